#include <set>

#include "checks/content/versions.hpp"
#include "checks/registry.hpp"

namespace gatehouse {

Result check_large_files(const RuleInput& input) {
  const git::Repository& repository = *input.change.repository;
  const std::vector<content::PassingFile> passing = content::passing_files(input.change);
  std::vector<std::pair<const git::ChangedFile*, std::optional<git::Oid>>> files;
  git::Oids objects;
  const auto add = [&](const git::ChangedFile& file, const std::optional<git::Oid>& commit) {
    if (file.is_file() && input.policy.rule("large-files")->filter.selects(file.path)) {
      files.emplace_back(&file, commit);
      objects.push_back(file.oid);
    }
  };
  std::ranges::for_each(input.files, [&add](const git::ChangedFile* file) { add(*file, std::nullopt); });
  std::ranges::for_each(passing, [&add](const content::PassingFile& file) { add(file, file.commit); });

  const auto limit = static_cast<uint64_t>(input.settings["max-kib"].integer()) * 1024;
  const std::vector<uint64_t> sizes = repository.sizes(objects);
  git::Oids earlier;
  for (size_t i = 0; i < files.size(); ++i) {
    add_missing(earlier, sizes[i] > limit ? files[i].first->previous : git::Oids{});
  }
  const std::vector<uint64_t> earlier_sizes = repository.sizes(earlier);
  const auto was_large = [&](const git::Oid& oid) {
    return earlier_sizes[static_cast<size_t>(std::ranges::find(earlier, oid) - earlier.begin())] > limit;
  };
  Result result;
  std::set<std::string> reported;
  for (size_t i = 0; i < files.size(); ++i) {
    const auto& [file, commit] = files[i];
    if (sizes[i] > limit && std::ranges::none_of(file->previous, was_large) &&
        reported.insert(file->path).second) {
      result.findings.push_back(
          {.code = "large-files/too-large",
           .message = concat((sizes[i] + 1023) / 1024, " KiB, over the limit of ", limit / 1024, " KiB"),
           .hint = commit ? content::rewrite_hint(input.change, *commit)
                          : "keep it out of git, or store it with `git lfs track`",
           .path = file->path,
           .commit = commit,
           .essence = "size"});
    }
  }
  return result;
}

}  // namespace gatehouse
