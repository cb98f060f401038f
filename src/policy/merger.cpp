#include "policy/merger.hpp"

#include "base/paths.hpp"
#include "policy/builtin.hpp"
#include "policy/remote_file.hpp"
#include "policy/schema.hpp"
#include "policy/yaml.hpp"

namespace gatehouse {
namespace {

constexpr std::string_view format_version = "1";
constexpr size_t max_extended_files = 64;

}  // namespace

void merge_into(Node& merged, Node later) {
  const std::vector<Node>& earlier = merged["rules"]["never-commit"]["paths"].children;
  if (later["rules"]["never-commit"]["paths"]) {
    std::vector<Node>& paths = later.find("rules")->find("never-commit")->find("paths")->children;
    paths.insert(paths.begin(), earlier.begin(), earlier.end());
  }
  merged.overlay(std::move(later));
}

Node Merger::merge(Node file, const std::string& path, bool is_addition) {
  // A file from a later release should be named as such, not refused for its first new key.
  if (const Node& version = file["version"]; version && version.text != format_version) {
    version.reject(concat("policy version '", version.text, "' is not known to this release; use `version: ",
                          format_version, "` or upgrade Gatehouse"));
  }
  validate(file, partial_schema(file));
  Node merged = chain_.empty() && !is_addition && !file["extends"] ? pack(default_pack) : Node{};
  chain_.push_back(path);
  for (const Node& extended : file["extends"].children) {
    if (Node part = resolve(extended, path)) {
      merge_into(merged, std::move(part));
    }
  }
  chain_.pop_back();
  merge_into(merged, std::move(file));
  return merged;
}

Node Merger::pack(std::string_view name) {
  // Each style builds on `recommended`, which must not undo the style before it.
  if (includes(packs_, name) && !chain_.empty() && includes(packs_, chain_.back())) {
    return {};
  }
  packs_.emplace_back(name);
  const Strings outer = std::exchange(chain_, {std::string(name)});
  Node merged = merge(builtin_data(concat("packs/", name)), std::string(name));
  chain_ = outer;
  return merged;
}

Node Merger::resolve(const Node& extended, const std::string& from) {
  if (includes(builtin_packs(), lower(extended.text))) {
    return pack(lower(extended.text));
  }
  if (extended.text.find_first_of("./") == std::string::npos) {
    extended.reject(concat("unknown pack '", extended.text, "'; ", suggest(extended.text, builtin_packs())));
  }
  const bool is_remote = RemoteFile::is_named_by(extended.text);
  const std::string& located = is_remote ? extended.text : from;
  std::optional<RemoteFile> remote =
      RemoteFile::is_named_by(located) ? RemoteFile::parse(located) : std::nullopt;
  if (is_remote && !remote) {
    extended.reject(
        concat(extended.text,
               " is not pinned to a file in one commit; write URL@COMMIT:PATH, with the commit's full id"));
  }
  // A path in a file of another repository leads to a file of the same commit there.
  const std::string path =
      is_remote ? remote->path : path_beside(remote ? remote->path : from, extended.text);
  if (escapes_root(path)) {
    extended.reject(concat(extended.text, " lies outside the repository; copy it in"));
  }
  if (remote) {
    remote->path = path;
    return merge_file(extended, remote->name(), [&remote] { return remote->read(); });
  }
  files_.push_back(path);
  return merge_file(extended, path, [&] { return read_(path); });
}

Node Merger::merge_file(const Node& extended, const std::string& path,
                        const std::function<std::optional<std::string>()>& read) {
  if (includes(chain_, path)) {
    extended.reject(concat(path, " ends up extending itself; break the cycle"));
  }
  if (++file_count_ > max_extended_files) {
    extended.reject(concat("more than ", max_extended_files, " files are extended; merge some"));
  }
  const auto text = read();
  if (!text) {
    extended.reject(concat(path, " does not exist; correct the path, or add and commit the file"));
  }
  return merge(parse_yaml(*text, path), path);
}

}  // namespace gatehouse
