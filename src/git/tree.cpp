#include "git/tree.hpp"

#include <charconv>
#include <map>

#include "base/hash.hpp"

namespace gatehouse::git {
namespace {

std::optional<std::string> read_in_submodule(const Repository& repository, const Entry& submodule,
                                             const std::string& path) {
  const fs::path folder = repository.root() / submodule.path;
  const auto clone = Repository::open(folder);
  if (!clone || !clone->find_commit(submodule.oid.hex)) {
    throw Blocked(concat(path, " is in a submodule that is not fetched; run `git submodule update --init`"));
  }
  ProcessResult reply = clone->try_run(
      {"cat-file", "blob", concat(submodule.oid.hex, ':', path.substr(submodule.path.size() + 1))});
  return reply.ok() ? std::optional(std::move(reply.out)) : std::nullopt;
}

}  // namespace

Mode parse_mode(std::string_view octal) {
  return static_cast<Mode>(std::stoi(std::string(octal), nullptr, 8));
}

void throw_unmerged(std::string_view path) {
  throw Blocked(concat(path, " has a merge conflict; resolve it and `git add` it"));
}

std::string octal(Mode mode) {
  std::array<char, 8> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<int>(mode), 8).ptr};
}

Tree::Tree(const Repository& repository, const std::optional<Oid>& commit) {
  const std::string reply = commit ? repository.run({"ls-tree", "-r", "-z", "--full-tree", commit->hex})
                                   : repository.run({"ls-files", "--stage", "-z"});
  const Views records = split(reply, '\0');
  entries_.reserve(records.size());
  for (const std::string_view record : records) {
    // "<mode> <type> <oid>\t<path>" from a commit, "<mode> <oid> <stage>\t<path>" from the index.
    const size_t tab = record.find('\t');
    const size_t first = record.find(' ');
    const size_t last = record.rfind(' ', tab);
    const std::string_view second = record.substr(first + 1, last - first - 1);
    const std::string_view third = record.substr(last + 1, tab - last - 1);
    if (!commit && third != "0") {
      throw_unmerged(record.substr(tab + 1));
    }
    entries_.push_back({std::string(record.substr(tab + 1)), parse_mode(record.substr(0, first)),
                        Oid(commit ? third : second)});
  }
}

Tree Tree::with(const std::vector<Entry>& more) const {
  Tree larger = *this;
  std::ranges::copy_if(more, std::back_inserter(larger.entries_),
                       [this](const Entry& entry) { return find(entry.path) == nullptr; });
  std::ranges::sort(larger.entries_, {}, &Entry::path);
  return larger;
}

const Entry* Tree::find(std::string_view path) const {
  const auto found = std::ranges::lower_bound(entries_, path, std::less<>(), &Entry::path);
  return found != entries_.end() && found->path == path ? &*found : nullptr;
}

bool Tree::has(const std::string& path) const {
  const std::string inside = path + '/';
  const auto next = std::ranges::lower_bound(entries_, inside, {}, &Entry::path);
  return find(path) != nullptr || (next != entries_.end() && next->path.starts_with(inside));
}

const Entry* Tree::enclosing_submodule(std::string_view path) const {
  for (std::string_view folder = folder_of(path); !folder.empty(); folder = folder_above(folder)) {
    if (const Entry* entry = find(folder.substr(0, folder.size() - 1));
        entry != nullptr && entry->mode == Mode::submodule) {
      return entry;
    }
  }
  return nullptr;
}

std::string Tree::resolve(const Repository& repository, std::string_view path) const {
  std::map<std::string, std::string> targets;
  return follow_links(path, [&](const std::string& step) -> const std::string* {
    const Entry* entry = find(step);
    if (entry == nullptr || entry->mode != Mode::symlink) {
      return nullptr;
    }
    return &(targets.contains(step) ? targets[step] : targets[step] = repository.read({entry->oid}).front());
  });
}

std::optional<FoundFile> Tree::find_file(const Repository& repository, const std::string& path,
                                         Links links) const {
  const std::string target = resolve(repository, path);
  const Entry* entry = find(target);
  if (entry != nullptr) {
    return entry->is_file() ? std::optional(FoundFile{{path, entry->mode, entry->oid}}) : std::nullopt;
  }
  std::optional<std::string> content;
  // A link may lead out of the repository, to a config that several repositories share.
  if (std::error_code unreadable; links == Links::anywhere && target != path && escapes_root(target) &&
                                  fs::is_regular_file(repository.root() / target, unreadable)) {
    content = read_file(repository.root() / target);
  }
  if (const Entry* submodule = enclosing_submodule(target)) {
    content = read_in_submodule(repository, *submodule, target);
  }
  return content
             ? std::optional(FoundFile{{path, Mode::file, Oid(Hasher().add(*content).digest().hex)}, content})
             : std::nullopt;
}

RootFile read_root_file(const Repository& repository, const Oid& commit, const std::string& name) {
  const std::string reply =
      repository.run({"cat-file", "--batch=%(objectsize) %(objecttype)", "--follow-symlinks"},
                     concat(commit.hex, "^{tree}\n", commit.hex, ':', name, '\n'));
  std::string_view rest = reply;
  const auto next = [&rest](std::string_view type) -> std::optional<std::string> {
    const std::string header(rest.substr(0, rest.find('\n')));
    if (!header.ends_with(type)) {
      return std::nullopt;
    }
    std::string content(rest.substr(header.size() + 1, std::stoull(header)));
    rest.remove_prefix(header.size() + content.size() + 2);
    return content;
  };
  // If the tree cannot be read, the file may still be listed in it.
  const auto root = next(" tree");
  return {!root || contains(*root, concat(' ', name, '\0')), next(" blob")};
}

}  // namespace gatehouse::git
