#pragma once

// The remedies that many rules share.

#include "model/change.hpp"

namespace gatehouse {

/// How to have `gatehouse fix` correct these files. `program` is how the user can call gatehouse.
std::string fix_hint(const Change& change, const Strings& paths, std::string_view program);
/// How to edit the message of one of the change's commits; empty for a pending one.
std::string reword_hint(const Change& change, const git::Commit& commit);

}  // namespace gatehouse
