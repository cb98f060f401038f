#pragma once

#include "kernels/compile/plan.hpp"

namespace gatehouse::kernels {

/// Whose fault it is that the head did not compile: the change's (an error), the machine's (a blocker) or
/// that of older code (a warning). The pair's bases must have been built. Empty if the source fails
/// as it did before and the change probably does not reach it.
std::vector<Finding> judge_failure(const CompilePair& pair, const BaseRevisions& bases);

/// The base's figures are part of the verdict, so what kept them from being read blocks too.
std::vector<Finding> unread_bases(const CompilePair& pair);

}  // namespace gatehouse::kernels
