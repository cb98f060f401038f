#include <set>

#include "engine/rule.hpp"
#include "engine/text/file_versions.hpp"
#include "engine/text/scan.hpp"

namespace gatehouse {

namespace {

/// git is asked only about those that the scan of the texts has not met.
std::map<git::Oid, uint64_t> sizes_of(git::Oids objects, const RuleInput& input) {
  const auto* scanned = input.text_scan.is_computed() ? &*input.text_scan : nullptr;
  std::map<git::Oid, uint64_t> sizes;
  std::erase_if(objects, [&](const git::Oid& oid) {
    if (scanned != nullptr && scanned->sizes.contains(oid)) {
      sizes[oid] = scanned->sizes.at(oid);
    }
    return sizes.contains(oid);
  });
  const std::vector<uint64_t> asked = input.change.repository->sizes(objects);
  for (size_t i = 0; i < objects.size(); ++i) {
    sizes[objects[i]] = asked[i];
  }
  return sizes;
}

}  // namespace

Result check_large_files(const RuleInput& input) {
  const std::vector<content::CommitFile> passing = content::intermediate_files(input.change);
  std::vector<std::pair<const git::ChangedFile*, std::optional<git::Oid>>> files;
  git::Oids objects;
  const auto add = [&](const git::ChangedFile& file, const std::optional<git::Oid>& commit) {
    if (file.is_file() && input.policy.rule("large-files")->filter.selects(file.path)) {
      files.emplace_back(&file, commit);
      objects.push_back(file.oid);
    }
  };
  std::ranges::for_each(input.files, [&add](const git::ChangedFile* file) { add(*file, std::nullopt); });
  std::ranges::for_each(passing, [&add](const content::CommitFile& file) { add(file, file.commit); });

  const auto limit = static_cast<uint64_t>(input.yaml["max-kib"].integer()) * 1024;
  const auto sizes = sizes_of(std::move(objects), input);
  std::erase_if(files, [&](const auto& entry) { return sizes.at(entry.first->oid) <= limit; });
  git::Oids earlier;
  for (const auto& [file, commit] : files) {
    earlier.insert(earlier.end(), file->previous.begin(), file->previous.end());
  }
  const auto earlier_sizes = sizes_of(std::move(earlier), input);

  Result result;
  std::set<std::string> reported;
  for (const auto& [file, commit] : files) {
    // A lock file that is over the limit has to be able to grow a little.
    const auto was_large = [&, size = sizes.at(file->oid)](const git::Oid& oid) {
      return earlier_sizes.at(oid) > limit && size <= 2 * earlier_sizes.at(oid);
    };
    if (std::ranges::none_of(file->previous, was_large) && reported.insert(file->path).second) {
      result.findings.push_back({.code = "large-files/too-large",
                                 .message = concat((sizes.at(file->oid) + 1023) / 1024,
                                                   " KiB, over the limit of ", limit / 1024, " KiB"),
                                 .hint = commit ? content::rewrite_hint(input.change, *commit)
                                                : "keep it out of git, or store it with `git lfs track`",
                                 .path = file->path,
                                 .commit = commit,
                                 .fingerprint_key = "size"});
    }
  }
  return result;
}

Rule large_files_rule() {
  return {"large-files", Reads::files, check_large_files};
}

}  // namespace gatehouse
