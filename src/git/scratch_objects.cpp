#include "git/scratch_objects.hpp"

#include "git/config.hpp"
#include "git/diff.hpp"

namespace gatehouse::git {

ScratchObjects::ScratchObjects(const Repository& repository)
    : repository_(repository.with("GIT_OBJECT_DIRECTORY", folder_.path().native())) {
  write_file(folder_.path() / "info/alternates", repository.git_path("objects").native() + '\n');
}

std::optional<Oid> ScratchObjects::merge(const Oid& left, const Oid& right) const {
  const ProcessResult bases = repository_.try_run({"merge-base", "--all", left.hex, right.hex});
  if (!bases.ok()) {
    return std::nullopt;
  }
  // `merge-tree --write-tree` needs git 2.38. This merge has a linked worktree that git does not list, so
  // that its index and AUTO_MERGE are its own. That starts empty, and git writes only the files that it
  // changes.
  const TemporaryFolder scratch;
  fs::create_directory(scratch.path() / "tree");
  const fs::path git_dir = scratch.path() / "git";
  write_file(git_dir / "HEAD", left.hex + '\n');
  write_file(git_dir / "commondir", repository_.common_dir().native() + '\n');
  fs::create_directory(git_dir / "reftable");
  const Repository merging = repository_.with("GIT_DIR", git_dir.native())
                                 .with("GIT_WORK_TREE", (scratch.path() / "tree").native())
                                 .with("GIT_INDEX_FILE", (git_dir / "index").native());
  Strings isolated{"-C", scratch.path() / "tree"};
  for (const char* setting : {"core.hooksPath=/dev/null", "core.fsmonitor=", "core.splitIndex=false",
                              "core.sparseCheckout=false", "index.sparse=false", "submodule.recurse=false"}) {
    append(isolated, {"-c", setting});
  }
  for (const Setting& filter : settings_matching(repository_, R"(^filter\..+\.(smudge|process|required)$)")) {
    append(isolated, {"-c", filter.key + '='});
  }
  merging.run(isolated + Strings{"read-tree", left.hex});
  Strings merge = isolated + Strings{"merge-recursive"};
  append(merge, transformed<Strings>(oids_in_lines(bases.out), &Oid::hex));
  const ProcessResult reply = merging.try_run(merge + Strings{"--", left.hex, right.hex});
  if (reply.exit_code > 1) {
    throw Blocked(concat("git cannot merge ", left.abbreviated(), " and ", right.abbreviated(),
                         " on trial: ", first_line(reply.err)));
  }
  return reply.ok() ? std::optional(Oid(trim(merging.run(isolated + Strings{"write-tree"})))) : std::nullopt;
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
