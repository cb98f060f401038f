#include "policy/remote_file.hpp"

#include "base/cache_folder.hpp"
#include "base/hash.hpp"
#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "git/history.hpp"
#include "git/tree.hpp"

namespace gatehouse {

bool RemoteFile::is_named_by(std::string_view entry) {
  return contains(entry, "://") ||
         (contains(entry, "@") && entry.find(':', entry.find('@')) != std::string_view::npos);
}

std::optional<RemoteFile> RemoteFile::parse(std::string_view entry) {
  static const BytePattern form(R"(^([^-].*)@([0-9a-fA-F]{40}|[0-9a-fA-F]{64}):/?(.+)$)");
  const auto parts = form.groups(entry);
  if (!parts) {
    return std::nullopt;
  }
  return RemoteFile{std::string(parts->at(0)), git::Oid(lower(parts->at(1))),
                    path_beside("", std::string(parts->at(2)))};
}

std::optional<std::string> RemoteFile::read() const {
  // The commit determines the content, so a mirror or another form of the URL shares the copy.
  const fs::path copy =
      user_cache_folder() / cached_policies_folder / commit.hex / Hasher().add(path).digest().hex;
  if (auto text = read_file(copy)) {
    return text;
  }
  const TemporaryFolder folder;
  const git::Repository repository = git::Repository::create_bare(folder.path(), commit);
  // Other transports run a program that the URL chooses.
  if (const auto error = fetch(repository.with("GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file"),
                               {"--depth=1"}, url, {commit.hex})) {
    throw PolicyUnavailable(
        concat("the policy extends ", name(), ", which is not in the cache and could not be fetched (",
               *error, "); connect to the network once, and check the URL, the commit and your access"));
  }
  if (!repository.find_commit(commit.hex)) {
    return std::nullopt;
  }
  const auto file = git::Tree(repository, commit).find_file(repository, path, git::Links::inside);
  if (!file) {
    return std::nullopt;
  }
  std::string text = file->read_text(repository);
  try {
    fs::create_directories(copy.parent_path());
    AtomicFile(copy, text).commit();
  } catch (const std::runtime_error&) {
    // Without a cache that can be written, the file is fetched each time.
  }
  return text;
}

}  // namespace gatehouse
