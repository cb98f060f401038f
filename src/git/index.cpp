#include "git/index.hpp"

#include "git/diff.hpp"
#include "git/history.hpp"

namespace gatehouse::git {

bool index_is_temporary() {
  return env_value("GIT_INDEX_FILE").ends_with(".lock");
}

ScratchIndex::ScratchIndex(const Repository& repository)
    : repository_(repository.with("GIT_INDEX_FILE", (folder_.path() / "index").native())) {}

void ScratchIndex::copy_from(const fs::path& index) const {
  if (fs::exists(index)) {
    fs::copy_file(index, folder_.path() / "index");
    // git uses the index's time to detect files that were edited in the same instant as it was written.
    fs::last_write_time(folder_.path() / "index", fs::last_write_time(index));
  }
}

std::string ScratchIndex::run(const Strings& arguments, std::string_view input) const {
  const Strings options{"-c", "core.splitIndex=false", "-c", "core.hooksPath=/dev/null",
                        "-c", "core.safecrlf=false"};
  return repository_.run(options + arguments, input);
}

void ScratchIndex::read_tree(const Oid& commit) const {
  run({"-c", "core.sparseCheckout=false", "read-tree", commit.hex});
}

void ScratchIndex::put(const std::vector<Entry>& entries) const {
  // git needs an object id of the right length even for a removal.
  const std::string none(repository_.object_format() == "sha1" ? 40 : 64, '0');
  std::string request;
  for (const Entry& entry : entries) {
    request += concat(octal(entry.mode), ' ', entry.mode == Mode::absent ? none : entry.oid.hex, '\t',
                      entry.path, '\0');
  }
  run({"update-index", "--replace", "-z", "--index-info"}, request);
}

void ScratchIndex::add_working_files() const {
  run({"add", "--all"});
}

Oid ScratchIndex::write_tree() const {
  // --missing-ok is for a partial clone, which lacks blobs.
  return Oid(trim(run({"write-tree", "--missing-ok"})));
}

Oid ScratchIndex::commit(const Oids& parents) const {
  Strings arguments{"commit-tree", "--no-gpg-sign", "-m", "Staged changes", write_tree().hex};
  for (const Oid& parent : parents) {
    arguments.insert(arguments.end(), {"-p", parent.hex});
  }
  return Oid(trim(repository_.run(
      Strings{"-c", "user.name=Gatehouse", "-c", "user.email=gatehouse@localhost"} + arguments)));
}

Oid store_blob(const Repository& repository, std::string_view content) {
  return Oid(trim(repository.run({"hash-object", "-w", "--stdin", "--no-filters"}, content)));
}

Oid commit_index(const Repository& repository) {
  const ScratchIndex index(repository);
  index.copy_from(repository.index_file());
  return index.commit(repository.head() ? Oids{*repository.head()} : Oids{});
}

UncommittedChanges::UncommittedChanges(const Repository& repository, Extent extent) : objects_(repository) {
  // Many checkouts have large untracked files, such as checkpoints and data sets.
  constexpr uintmax_t max_untracked_bytes = 4 << 20;
  const ScratchIndex index(objects_.repository());
  index.copy_from(repository.index_file());
  if (extent == Extent::everything) {
    std::string untracked;
    const std::string listing = index.run({"ls-files", "--others", "--exclude-standard", "-z"});
    for (const std::string_view path : split(listing, '\0')) {
      const fs::path file = repository.root() / path;
      if (fs::is_regular_file(fs::symlink_status(file)) && fs::file_size(file) > max_untracked_bytes) {
        left_out_.emplace_back(path);
      } else if (!path.ends_with('/')) {
        untracked += concat(path, '\0');
      }
    }
    index.run({"add", "--update", "--sparse"});
    index.run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, untracked);
  } else if (repository.head()) {
    // This is called only for its error, which names a file that has a conflict.
    file_pairs(repository, *repository.head(), std::nullopt);
  }
  commit_ = index.commit(next_parents(repository));
}

Strings edited_paths(const Repository& repository, Since since) {
  const std::string reply = repository.run(
      {"status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules"});
  Strings paths;
  // "<staged><unstaged> <path>"
  for (const std::string_view record : split(reply, '\0')) {
    if (since == Since::head || record.at(1) != ' ') {
      paths.emplace_back(record.substr(3));
    }
  }
  return paths;
}

bool has_uncommitted_work(const Repository& repository) {
  return !repository.run({"status", "--porcelain", "--ignore-submodules"}).empty();
}

std::optional<std::string> read_working_file(const fs::path& root, const std::string& path, size_t limit) {
  if (auto text = read_file(root / path, limit)) {
    return text;
  }
  // Avoid starting git unless the checkout may be sparse: that would slow commit-msg wherever there is no
  // policy.
  if (!fs::is_regular_file(root / ".git") && !fs::exists(root / ".git/info/sparse-checkout")) {
    return std::nullopt;
  }
  const Repository repository = Repository::here(root);
  // A symbolic link may be checked out while its target is not.
  const bool is_left_out =
      fs::is_symlink(root / path) ||
      repository.try_run({"ls-files", "-t", "--", ":(literal)" + path}).out.starts_with("S ");
  const auto file = is_left_out ? Tree(repository, std::nullopt).find_file(repository, path) : std::nullopt;
  return file ? std::optional(file->read_text(repository)) : std::nullopt;
}

Strings working_paths(const Repository& repository) {
  const std::string reply = repository.run({"ls-files", "-z", "--cached", "--others", "--exclude-standard"});
  const Views found = split(reply, '\0');
  return {found.begin(), found.end()};
}

Strings tracked_paths(const Repository& repository, const Strings& paths) {
  const std::string reply =
      repository.with("GIT_LITERAL_PATHSPECS", "1").run(Strings{"ls-files", "-z", "--"} + paths);
  const Views found = split(reply, '\0');
  return {found.begin(), found.end()};
}

bool stores_crlf_as_lf(const Repository& repository, const std::string& path) {
  const Strings arguments{"hash-object", "--stdin", "--path=" + path};
  return repository.run(arguments, "a\r\n") == repository.run(arguments, "a\n");
}

std::vector<NewContent> contents_to_reach(const Repository& repository, const Tree& before,
                                          const Tree& after) {
  std::vector<NewContent> changes;
  Oids objects;
  for (const Entry& entry : after.entries()) {
    if (const Entry* old = before.find(entry.path);
        entry.mode != Mode::submodule && (old == nullptr || *old != entry)) {
      changes.push_back({{entry.path, entry.mode, old != nullptr ? old->oid : Oid()}, ""});
      objects.push_back(entry.oid);
    }
  }
  Strings contents = repository.read(objects);
  for (size_t i = 0; i < changes.size(); ++i) {
    changes[i].content = std::move(contents[i]);
  }
  for (const Entry& entry : before.entries()) {
    if (entry.mode != Mode::submodule && after.find(entry.path) == nullptr) {
      changes.push_back({{entry.path, Mode::absent, entry.oid}, ""});
    }
  }
  return changes;
}

Strings stage(const Repository& repository, const std::vector<NewContent>& files, const Tree& expected) {
  const TemporaryFolder scratch;
  std::string blob_files;
  for (size_t i = 0; i < files.size(); ++i) {
    const fs::path blob_file = scratch.path() / std::to_string(i);
    write_file(blob_file, files[i].content);
    blob_files += concat(blob_file.native(), '\n');
  }
  const std::string reply =
      repository.run({"hash-object", "-w", "--no-filters", "--stdin-paths"}, blob_files);
  const Views oids = split(reply, '\n');

  // "<mark> <mode> <oid> <stage>\t<path>". It is read last, to keep the window for a concurrent change short.
  const std::string listing = repository.run({"ls-files", "--stage", "-v", "-z"});
  std::map<std::string_view, std::string_view> records;
  for (const std::string_view record : split(listing, '\0')) {
    records[record.substr(record.find('\t') + 1)] = record.substr(0, record.find('\t'));
  }
  Strings changed;
  std::string request;
  std::string skipped;
  std::string assumed;
  for (size_t i = 0; i < files.size(); ++i) {
    const Entry& entry = files[i].entry;
    const Entry* checked = expected.find(entry.path);
    const std::string_view record = records.contains(entry.path) ? records[entry.path] : "H ";
    const bool is_unchanged =
        checked != nullptr ? checked->oid == entry.oid &&
                                 record.substr(2) == concat(octal(checked->mode), ' ', checked->oid.hex, " 0")
                           : record.substr(2).empty();
    if (!is_unchanged) {
      changed.push_back(entry.path);
      continue;
    }
    request += concat(octal(entry.mode), ' ', oids.at(i), '\t', entry.path, '\0');
    // Replacing an entry clears these flags, and without them `commit -a` would pick up a private edit.
    if (entry.mode != Mode::absent) {
      skipped += record[0] == 'S' || record[0] == 's' ? entry.path + '\0' : "";
      assumed += is_lower(record[0]) ? entry.path + '\0' : "";
    }
  }
  repository.run({"update-index", "-z", "--index-info"}, request);
  for (const auto& [mark, paths] : {std::pair("--skip-worktree", skipped), {"--assume-unchanged", assumed}}) {
    if (!paths.empty()) {
      repository.run({"update-index", mark, "-z", "--stdin"}, paths);
    }
  }
  return changed;
}

std::set<std::string> filtered_paths(const Repository& repository, const Strings& paths) {
  const std::string reply =
      repository.run({"check-attr", "--stdin", "-z", "filter", "ident", "working-tree-encoding"},
                     join(paths, std::string(1, '\0')) + '\0');
  const Views fields = split(reply, '\0');
  std::set<std::string> filtered;
  for (size_t i = 0; i + 2 < fields.size(); i += 3) {
    if (fields[i + 2] != "unspecified" && fields[i + 2] != "unset") {
      filtered.emplace(fields[i]);
    }
  }
  return filtered;
}

std::string cleaned(const Repository& repository, const std::string& path, std::string_view working) {
  const Oid object(trim(repository.run(
      {"-c", "core.safecrlf=false", "hash-object", "-w", "--stdin", "--path=" + path}, working)));
  return repository.read({object}).front();
}

std::string smudged(const Repository& repository, const std::string& path, std::string_view stored) {
  return repository.run({"cat-file", "--filters", "--path=" + path, store_blob(repository, stored).hex});
}

}  // namespace gatehouse::git
