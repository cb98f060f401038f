#include "git/checkout.hpp"

#include "git/config.hpp"
#include "git/lfs.hpp"

namespace gatehouse::git {
namespace {

std::string in_quotes(std::string_view text) {
  return concat('"', replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n"),
                '"');
}

std::string config_entry(std::string_view key, std::string_view value) {
  const size_t first = key.find('.');
  const size_t last = key.rfind('.');
  const std::string subsection =
      first == last ? "" : ' ' + in_quotes(key.substr(first + 1, last - first - 1));
  return concat('[', key.substr(0, first), subsection, "]\n\t", key.substr(last + 1), " = ", in_quotes(value),
                '\n');
}

/// The git folder is rewritten for every update, which undoes whatever a gate did to it. Only the index is
/// kept.
void write_git_folder(const Repository& source, const Oid& commit, const fs::path& git_dir,
                      const fs::path& lfs) {
  fs::create_directories(git_dir);
  for (const auto& entry : fs::directory_iterator(git_dir)) {
    if (entry.path().filename() != "index") {
      remove_tree(entry.path());
    }
  }
  std::vector<Setting> settings = settings_matching(
      source,
      R"(^(filter\..*|core\.(autocrlf|eol|symlinks|excludesfile|attributesfile)|user\.(name|email))$)");
  settings.insert(settings.end(), {{"core.repositoryFormatVersion", "1"},
                                   {"extensions.objectFormat", source.object_format()},
                                   {"core.hooksPath", git_dir / "hooks"},
                                   {"core.fsmonitor", "false"},
                                   {"core.splitIndex", "false"},
                                   {"gc.auto", "0"},
                                   {"submodule.active", "."},
                                   {"lfs.storage", lfs}});
  std::string config;
  for (const auto& [key, value] : settings) {
    config += config_entry(key, value);
  }
  write_file(git_dir / "config", config);
  write_file(git_dir / "HEAD", commit.hex + '\n');
  write_file(git_dir / "objects/info/alternates", concat((source.common_dir() / "objects").native(), '\n'));
  fs::create_directories(git_dir / "refs");
  write_file(git_dir / "packed-refs",
             source.run({"for-each-ref", "--format=%(objectname) %(refname)", "refs/remotes", "refs/tags"}));
  for (const char* name : {"shallow", "info/exclude", "info/attributes"}) {
    if (const auto content = read_file(source.common_dir() / name)) {
      write_file(git_dir / name, *content);
    }
  }
}

Repository open_or_block(const fs::path& git_dir, const fs::path& work_tree) {
  auto repository = Repository::open(git_dir, work_tree);
  if (!repository) {
    throw Blocked(
        concat("git cannot open ", git_dir.native(), "; run `gatehouse cache clear` and try again"));
  }
  return std::move(*repository);
}

Strings update(const Repository& source, const fs::path& user_root, const Oid& commit, const fs::path& folder,
               Keep keep, StaleSubmodule stale) {
  const fs::path git_dir = folder / ".git";
  const fs::path lfs = lfs_storage(source);
  write_git_folder(source, commit, git_dir, lfs);
  // The source repository does the checkout, because only it can fetch a partial clone's blobs and run its
  // filters.
  open_or_block(source.git_dir(), folder)
      .with("GIT_INDEX_FILE", (git_dir / "index").native())
      .with("GIT_LFS_SKIP_SMUDGE", "1")
      .run({"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c", "core.fsmonitor=false",
            "-c", "core.ignoreStat=false", "-c", "core.fileMode=true", "-c",
            concat("core.hooksPath=", (git_dir / "hooks").native()), "read-tree", "--reset", "-u",
            "--no-recurse-submodules", commit.hex});
  const Repository checkout = open_or_block(git_dir, folder);
  if (keep == Keep::nothing) {
    checkout.run({"clean", "-ffdqx"});
  }
  // Unlike the smudge filter, this never downloads.
  if (fs::exists(lfs / "objects") && Environment::current().find_program("git-lfs")) {
    checkout.run({"lfs", "checkout"});
  }

  Strings left_empty;
  const Tree tree(checkout, std::nullopt);
  for (const Entry& entry : tree.entries()) {
    if (entry.mode != Mode::submodule) {
      continue;
    }
    const fs::path inner = folder / entry.path;
    fs::create_directories(inner);
    const SubmoduleClone clone = find_clone(source, user_root, tree, entry);
    if (clone.is_stale && stale == StaleSubmodule::blocks) {
      throw Blocked(concat("submodule ", entry.path, " lacks commit ", entry.oid.abbreviated(),
                           "; run `git submodule update --init --recursive`"));
    }
    if (clone.repository) {
      for (const std::string& nested :
           update(*clone.repository, user_root / entry.path, entry.oid, inner, keep, stale)) {
        left_empty.push_back(concat(entry.path, '/', nested));
      }
    } else {
      remove_tree(inner);
      fs::create_directory(inner);
      left_empty.push_back(entry.path);
    }
  }
  return left_empty;
}

std::string submodule_name(const Repository& source, const Tree& tree, const std::string& path) {
  constexpr std::string_view section = "submodule.";
  const Entry* list = tree.find(".gitmodules");
  const std::string reply =
      list != nullptr ? source.try_run({"config", "-z", "--blob", list->oid.hex, "--list"}).out : "";
  const std::string ending = concat(".path\n", path);
  for (const std::string_view record : split(reply, '\0')) {
    if (record.starts_with(section) && record.ends_with(ending) && !contains(record, "..")) {
      return std::string(record.substr(section.size(), record.size() - section.size() - ending.size()));
    }
  }
  return path;
}

}  // namespace

SubmoduleClone find_clone(const Repository& source, const fs::path& user_root, const Tree& tree,
                          const Entry& submodule) {
  const fs::path stored = fs::path("modules") / submodule_name(source, tree, submodule.path);
  SubmoduleClone found;
  for (const fs::path& git_dir :
       {user_root / submodule.path / ".git", source.git_dir() / stored, source.common_dir() / stored}) {
    // Only objects are read, so any folder that exists will do as the working tree.
    if (auto clone = fs::exists(git_dir) ? Repository::open(git_dir, source.root()) : std::nullopt) {
      if (clone->find_commit(submodule.oid.hex)) {
        return {.repository = std::move(clone)};
      }
      found.is_stale = true;
    }
  }
  return found;
}

Strings update_checkout(const Repository& source, const Oid& commit, const fs::path& folder, Keep keep,
                        StaleSubmodule stale) {
  return update(source, source.root(), commit, folder, keep, stale);
}

std::string current_branch(const Repository& repository) {
  return std::string(trim(repository.run({"branch", "--show-current"})));
}

Repository open_checkout(const fs::path& folder) {
  return open_or_block(folder / ".git", folder);
}

void move_head_of_checkout(const fs::path& folder, const Oid& commit, const std::string& branch) {
  const std::string ref = branch.empty() ? "HEAD" : concat(branch_prefix, branch);
  write_file(folder / ".git/HEAD", concat("ref: ", ref, '\n'));
  write_file(folder / ".git" / ref, commit.hex + '\n');
}

bool is_checkout_touched(const Repository& checkout, const Oid& commit) {
  return !checkout.run({"diff-index", "--name-only", "--ignore-submodules", commit.hex, "--"}).empty() ||
         !checkout.run({"ls-files", "--others", "--exclude-standard"}).empty();
}

Strings ignored_in_checkout(const fs::path& folder) {
  constexpr std::string_view mark = "!! ";
  Strings paths;
  // A gate may have damaged the repository, and then its output files cannot be listed.
  const auto checkout = Repository::open(folder);
  if (!checkout) {
    return paths;
  }
  const ProcessResult reply =
      checkout->try_run({"status", "--porcelain", "-z", "--no-renames", "--ignored=matching",
                         "--untracked-files=normal", "--ignore-submodules=all"});
  for (const std::string_view record : split(reply.out, '\0')) {
    if (record.starts_with(mark)) {
      paths.emplace_back(record.substr(mark.size(), record.find_last_not_of('/') + 1 - mark.size()));
    }
  }
  if (fs::exists(folder / ".gitmodules")) {
    const Tree tree(*checkout, std::nullopt);
    for (const Entry& entry : tree.entries()) {
      for (const std::string& inner :
           entry.mode == Mode::submodule ? ignored_in_checkout(folder / entry.path) : Strings{}) {
        paths.push_back(concat(entry.path, '/', inner));
      }
    }
  }
  return paths;
}

Oids hash_in_checkout(const Repository& source, const fs::path& folder, const Strings& paths) {
  std::string request;
  for (const std::string& path : paths) {
    request += in_quotes(path) + '\n';
  }
  return oids_in_lines(open_or_block(source.git_dir(), folder)
                           .run({"-c", "core.safecrlf=false", "hash-object", "--stdin-paths"}, request));
}

void exclude_in_checkout(const fs::path& folder, const std::string& path) {
  const fs::path file = folder / ".git/info/exclude";
  write_file(file, concat(read_file(file).value_or(""), "\n/", path, '\n'));
}

}  // namespace gatehouse::git
