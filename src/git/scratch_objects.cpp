#include "git/scratch_objects.hpp"

#include "git/diff.hpp"

namespace gatehouse::git {

ScratchObjects::ScratchObjects(const Repository& repository)
    : repository_(repository.with("GIT_OBJECT_DIRECTORY", folder_.path().native())) {
  write_file(folder_.path() / "info/alternates", repository.git_path("objects").native() + '\n');
}

std::optional<Oid> ScratchObjects::merge(const Oid& left, const Oid& right) const {
  const ProcessResult reply = repository_.try_run({"merge-tree", "--write-tree", left.hex, right.hex});
  return reply.ok() ? std::optional(Oid(first_line(reply.out))) : std::nullopt;
}

bool ScratchObjects::lacks(const Oid& commit, const Oid& change, const PatchId& files) const {
  const auto merged = merge(commit, change);
  return merged && differ(commit, *merged, files);
}

bool ScratchObjects::reproduces(const CommitPair& step, const Oid& change, const PatchId& files) const {
  const auto merged = merge(step.from, change);
  return merged && !differ(step.to, *merged, files);
}

bool ScratchObjects::differ(const Oid& left, const Oid& right, const PatchId& files) const {
  return std::ranges::any_of(file_pairs(repository_, left, right),
                             [&files](const FilePair& pair) { return files.contains(pair.path()); });
}

}  // namespace gatehouse::git
