#include "git/tree.hpp"

#include <charconv>
#include <map>

#include "base/error.hpp"
#include "base/hash.hpp"

namespace gatehouse::git {
namespace {

Mode parse_mode(std::string_view octal) {
  return static_cast<Mode>(std::stoi(std::string(octal), nullptr, 8));
}

[[noreturn]] void throw_unmerged(std::string_view path) {
  throw Blocked(concat(path, " has a merge conflict; resolve it and `git add` it"));
}

/// Moves `i` to the last record of the pair.
FilePair take_pair(const Views& records, size_t& i) {
  // ":<old mode> <new mode> <old oid> <new oid> <status>", then the path; a rename has two.
  const Views fields = split(records[i].substr(1), ' ');
  const char status = fields.at(4).front();
  const std::string_view old_path = records.at(++i);
  if (status == 'U') {
    throw_unmerged(old_path);
  }
  return {{std::string(old_path), parse_mode(fields[0]), Oid(fields[2])},
          {std::string(status == 'R' ? records.at(++i) : old_path), parse_mode(fields[1]), Oid(fields[3])}};
}

std::vector<ChangedFile> differences(const Repository& repository, const Oid& base,
                                     const std::optional<Oid>& head) {
  std::vector<ChangedFile> files;
  for (FilePair& pair : file_pairs(repository, base, head)) {
    if (pair.is_renamed()) {
      files.push_back({{pair.before.path, Mode::absent, {}}, {}, {pair.before}});
    }
    files.push_back(ChangedFile::of(std::move(pair)));
  }
  return files;
}

std::optional<std::string> read_in_submodule(const Repository& repository, const Entry& submodule,
                                             const std::string& path) {
  const fs::path folder = repository.root() / submodule.path;
  const auto clone = Repository::open(folder / ".git", folder);
  if (!clone || !clone->find_commit(submodule.oid.hex)) {
    throw Blocked(
        concat(path, " lies in a submodule that is not fetched; run `git submodule update --init`"));
  }
  Completed reply = clone->attempt(
      {"cat-file", "blob", concat(submodule.oid.hex, ':', path.substr(submodule.path.size() + 1))});
  return reply.ok() ? std::optional(std::move(reply.out)) : std::nullopt;
}

}  // namespace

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

std::string Tree::resolve(const Repository& repository, std::string path) const {
  constexpr int most_links = 8;
  size_t end = 0;
  for (int links = 0; end < path.size() && links < most_links;) {
    end = std::min(path.find('/', end + 1), path.size());
    if (const Entry* entry = find(std::string_view(path).substr(0, end));
        entry != nullptr && entry->mode == Mode::symlink) {
      path = path_beside(entry->path, repository.read({entry->oid}).front() + path.substr(end));
      end = 0;
      ++links;
    }
  }
  return path;
}

std::optional<FoundFile> Tree::find_file(const Repository& repository, const std::string& path,
                                         Links links) const {
  const std::string target = resolve(repository, path);
  const Entry* entry = find(target);
  if (entry != nullptr) {
    return entry->is_file() ? std::optional(FoundFile{{path, entry->mode, entry->oid}}) : std::nullopt;
  }
  std::optional<std::string> content;
  // A link may lead out of the repository, to a config that several share.
  if (std::error_code unreadable; links == Links::anywhere && target != path &&
                                  (target.starts_with('/') || target.starts_with("../")) &&
                                  fs::is_regular_file(repository.root() / target, unreadable)) {
    content = read_file(repository.root() / target);
  }
  for (fs::path above = fs::path(target).parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    if (const Entry* holder = find(above.native()); holder != nullptr && holder->mode == Mode::submodule) {
      content = read_in_submodule(repository, *holder, target);
    }
  }
  return content
             ? std::optional(FoundFile{{path, Mode::file, Oid(Hasher().add(*content).digest().hex)}, content})
             : std::nullopt;
}

TopFile read_top_file(const Repository& repository, const Oid& commit, const std::string& name) {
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
  // A tree that cannot be read is not known to lack the name.
  const auto root = next(" tree");
  return {!root || contains(*root, concat(' ', name, '\0')), next(" blob")};
}

std::string path_beside(std::string_view path, std::string_view relative) {
  return (fs::path(path).parent_path() / relative).lexically_normal();
}

std::vector<FilePair> file_pairs(const Repository& repository, const Oid& base,
                                 const std::optional<Oid>& head) {
  Strings arguments =
      head ? Strings{"diff-tree", "-r"} : Strings{"diff-index", "--cached", "--ita-invisible-in-index"};
  arguments.insert(arguments.end(), file_pair_options.begin(), file_pair_options.end());
  arguments.push_back(base.hex);
  if (head) {
    arguments.push_back(head->hex);
  }
  arguments.emplace_back("--");
  return parse_file_pairs(repository.run(arguments));
}

std::vector<FilePair> parse_file_pairs(std::string_view reply) {
  const Views records = split(reply, '\0');
  std::vector<FilePair> pairs;
  for (size_t i = 0; i < records.size(); ++i) {
    pairs.push_back(take_pair(records, i));
  }
  return pairs;
}

ChangedFile ChangedFile::of(FilePair pair) {
  return {std::move(pair.after), pair.before.is_file() ? Oids{pair.before.oid} : Oids{},
          pair.is_added() ? std::vector<Entry>{} : std::vector{pair.before}};
}

std::vector<std::pair<Oid, FilePair>> pairs_by_commit(const Repository& repository, const Oids& commits) {
  Strings arguments{"diff-tree", "-r", "--stdin"};
  arguments.insert(arguments.end(), file_pair_options.begin(), file_pair_options.end());
  const std::string reply = repository.run(arguments, one_to_a_line(commits));
  const Views records = split(reply, '\0');
  std::vector<std::pair<Oid, FilePair>> pairs;
  Oid commit;
  for (size_t i = 0; i < records.size(); ++i) {
    if (records[i].starts_with(':')) {
      pairs.emplace_back(commit, take_pair(records, i));
    } else {
      commit = Oid(records[i]);
    }
  }
  return pairs;
}

std::vector<ChangedFile> changed_files(const Repository& repository, const Oids& bases,
                                       const std::optional<Oid>& head) {
  std::vector<ChangedFile> files;
  if (bases.empty()) {
    const Tree tree(repository, head);
    for (const Entry& entry : tree.entries()) {
      files.push_back({entry, {}});
    }
    return files;
  }
  files = differences(repository, bases.front(), head);
  for (size_t i = 1; i < bases.size(); ++i) {
    std::map<std::string, ChangedFile> others;
    for (ChangedFile& other : differences(repository, bases[i], head)) {
      others.emplace(other.path, other);
    }
    std::erase_if(files, [&others](const ChangedFile& file) { return !others.contains(file.path); });
    for (ChangedFile& file : files) {
      std::ranges::copy(others[file.path].previous, std::back_inserter(file.previous));
      std::ranges::copy(others[file.path].origins, std::back_inserter(file.origins));
    }
  }
  return files;
}

}  // namespace gatehouse::git
