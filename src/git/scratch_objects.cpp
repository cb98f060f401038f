#include "git/scratch_objects.hpp"

namespace gatehouse::git {

ScratchObjects::ScratchObjects(const Repository& repository)
    : repository_(repository.with("GIT_OBJECT_DIRECTORY", folder_.path().native())) {
  write_file(folder_.path() / "info/alternates", repository.git_path("objects").native() + '\n');
}

std::optional<Oid> ScratchObjects::merge(const Oid& left, const Oid& right) const {
  const Completed reply = repository_.attempt({"merge-tree", "--write-tree", left.hex, right.hex});
  return reply.ok() ? std::optional(Oid(first_line(reply.out))) : std::nullopt;
}

}  // namespace gatehouse::git
