#include "git/index.hpp"

namespace gatehouse::git {

bool index_is_provisional() {
  return variable("GIT_INDEX_FILE").ends_with(".lock");
}

Oid commit_index(const Repository& repository) {
  const TemporaryFolder scratch;
  const fs::path copy = scratch.path() / "index";
  if (const fs::path index = repository.git_path("index"); fs::exists(index)) {
    fs::copy_file(index, copy);
  }
  const std::string tree =
      repository.with("GIT_INDEX_FILE", copy.native()).run({"-c", "core.splitIndex=false", "write-tree"});
  Strings arguments{"-c",
                    "user.name=Gatehouse",
                    "-c",
                    "user.email=gatehouse@localhost",
                    "commit-tree",
                    "--no-gpg-sign",
                    "-m",
                    "Staged changes",
                    std::string(trim(tree))};
  if (repository.head()) {
    arguments.insert(arguments.end(), {"-p", repository.head()->hex});
  }
  return Oid(trim(repository.run(arguments)));
}

Strings edited_paths(const Repository& repository, Since since) {
  const std::string reply = repository.with("GIT_OPTIONAL_LOCKS", "0")
                                .run({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=no",
                                      "--ignore-submodules"});
  Strings paths;
  // "<staged><unstaged> <path>"
  for (const std::string_view record : split(reply, '\0')) {
    if (since == Since::head || record.at(1) != ' ') {
      paths.emplace_back(record.substr(3));
    }
  }
  return paths;
}

bool stores_crlf_as_lf(const Repository& repository, const std::string& path) {
  const Strings arguments{"hash-object", "--stdin", "--path=" + path};
  return repository.run(arguments, "a\r\n") == repository.run(arguments, "a\n");
}

void stage(const Repository& repository, const std::vector<NewContent>& files) {
  const TemporaryFolder scratch;
  std::string drafts;
  for (size_t i = 0; i < files.size(); ++i) {
    const fs::path draft = scratch.path() / std::to_string(i);
    write_file(draft, files[i].content);
    drafts += concat(draft.native(), '\n');
  }
  const std::string reply = repository.run({"hash-object", "-w", "--no-filters", "--stdin-paths"}, drafts);
  const Views oids = split(reply, '\n');
  std::string request;
  for (size_t i = 0; i < files.size(); ++i) {
    const Entry& entry = files[i].entry;
    request +=
        concat(entry.mode == Mode::executable ? "100755 " : "100644 ", oids.at(i), '\t', entry.path, '\0');
  }
  // A new entry loses these marks, and with them `commit -a` would pick up a private edit.
  std::string skipped;
  std::string assumed;
  const std::string listing = repository.run({"ls-files", "-v", "-z"});
  for (const std::string_view record : split(listing, '\0')) {
    skipped += record[0] == 'S' || record[0] == 's' ? concat(record.substr(2), '\0') : "";
    assumed += is_lower(record[0]) ? concat(record.substr(2), '\0') : "";
  }
  repository.run({"update-index", "-z", "--index-info"}, request);
  for (const auto& [mark, paths] : {std::pair("--skip-worktree", skipped), {"--assume-unchanged", assumed}}) {
    if (!paths.empty()) {
      repository.run({"update-index", mark, "-z", "--stdin"}, paths);
    }
  }
}

}  // namespace gatehouse::git
