#include "settings/large_files.hpp"

#include <set>

#include "engine/text/file_versions.hpp"
#include "engine/text/scan.hpp"

namespace gatehouse {
namespace {

using ObjectSizes = std::map<git::Oid, uint64_t>;

/// Asks git only for the sizes that are not known yet.
void add_sizes(ObjectSizes& sizes, git::Oids objects, const git::Repository& repository) {
  std::erase_if(objects, [&sizes](const git::Oid& oid) { return sizes.contains(oid); });
  const std::vector<uint64_t> found = repository.sizes(objects);
  for (size_t i = 0; i < objects.size(); ++i) {
    sizes[objects[i]] = found[i];
  }
}

Result check_large_files(const RuleInput& input, const LargeFilesSettings& settings) {
  const std::vector<CommitFile> intermediate = intermediate_files(input.change);
  std::vector<std::pair<const git::ChangedFile*, std::optional<git::Oid>>> files;
  git::Oids objects;
  const auto add = [&](const git::ChangedFile& file, const std::optional<git::Oid>& commit) {
    if (file.is_file() && input.rule.filter.selects(file.path)) {
      files.emplace_back(&file, commit);
      objects.push_back(file.oid);
    }
  };
  std::ranges::for_each(input.files, [&add](const git::ChangedFile* file) { add(*file, std::nullopt); });
  std::ranges::for_each(intermediate, [&add](const CommitFile& file) { add(file, file.commit); });

  const auto limit = static_cast<uint64_t>(settings.max_kib) * 1024;
  ObjectSizes sizes;
  if (input.text_scan.is_computed()) {
    for (const auto& [file, size] : input.text_scan->sizes) {
      sizes.emplace(file->oid, size);
    }
  }
  add_sizes(sizes, std::exchange(objects, {}), *input.change.repository);
  std::erase_if(files, [&](const auto& entry) { return sizes.at(entry.first->oid) <= limit; });
  for (const auto& [file, commit] : files) {
    append(objects, file->previous);
  }
  add_sizes(sizes, std::move(objects), *input.change.repository);

  Result result;
  std::set<std::string> reported;
  for (const auto& [file, commit] : files) {
    const uint64_t size = sizes.at(file->oid);
    // A lock file that is already over the limit must be able to grow a little.
    const auto was_large = [&](const git::Oid& old) {
      return sizes.at(old) > limit && size <= 2 * sizes.at(old);
    };
    if (std::ranges::none_of(file->previous, was_large) && reported.insert(file->path).second) {
      result.findings.push_back({.code = "large-files/too-large",
                                 .message = concat("the file has ", (size + 1023) / 1024,
                                                   " KiB, over the limit of ", settings.max_kib, " KiB"),
                                 .hint = commit ? rewrite_hint(input.change, *commit)
                                                : "keep it out of git, or store it with `git lfs track`",
                                 .path = file->path,
                                 .commit = commit,
                                 .fingerprint_key = "size"});
    }
  }
  return result;
}

}  // namespace

Rule large_files_rule() {
  return make_rule(Reads::files, check_large_files);
}

}  // namespace gatehouse
