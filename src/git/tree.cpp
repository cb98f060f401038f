#include "git/tree.hpp"

#include <charconv>
#include <map>

#include "base/hash.hpp"
#include "git/tree_contents.hpp"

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
  int bits = 0;
  std::from_chars(octal.data(), octal.data() + octal.size(), bits, 8);
  return static_cast<Mode>(bits);
}

void throw_unmerged(std::string_view path) {
  throw Blocked(concat(path, " has a merge conflict; resolve it and `git add` it"));
}

std::string octal(Mode mode) {
  std::array<char, 8> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<int>(mode), 8).ptr};
}

Tree::Tree() : contents_(std::make_shared<Contents>(std::vector<Entry>())) {}

Tree::Tree(const Repository& repository, const std::optional<Oid>& commit)
    : contents_(commit ? std::make_shared<Contents>(repository, *commit, std::vector<const Entry*>(), nullptr)
                       : std::make_shared<Contents>(list_entries(repository, std::nullopt))) {}

Tree::Tree(const Repository& repository, const Oid& base, std::vector<const Entry*> edits,
           std::shared_ptr<const void> owner)
    : contents_(std::make_shared<Contents>(repository, base, std::move(edits), std::move(owner))) {}

Tree Tree::with(const std::vector<Entry>& more) const {
  std::vector<Entry> all = entries();
  std::ranges::copy_if(more, std::back_inserter(all),
                       [this](const Entry& entry) { return find(entry.path) == nullptr; });
  Tree larger;
  larger.contents_ = std::make_shared<Contents>(std::move(all));
  return larger;
}

void Tree::preload(const Views& paths) const {
  contents_->preload(folders_above(paths));
}

const std::vector<Entry>& Tree::entries() const {
  return contents_->entries();
}

Views Tree::paths_in(std::string_view folder) const {
  return contents_->paths_in(folder);
}

const Entry* Tree::find(std::string_view path) const {
  return contents_->find(path);
}

bool Tree::has(const std::string& path) const {
  return find(path) != nullptr || contents_->has_folder(path + '/');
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

std::optional<std::string> read_committed_file(const Repository& repository, const Oid& commit,
                                               const std::string& path) {
  const auto file = Tree(repository, commit).find_file(repository, path, Links::inside);
  return file ? std::optional(file->read_text(repository)) : std::nullopt;
}

}  // namespace gatehouse::git
