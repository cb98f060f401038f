#pragma once

#include "checks/size/figures.hpp"
#include "model/result.hpp"

namespace gatehouse::size {

/// Proposes a linear series of smaller changes, and adds it to `figures` and `result`. Its findings are
/// notes, so the verdict stays. With a prefix, it creates the branches <prefix>-1, <prefix>-2 and so on.
/// Throws UsageError for more files than it can order.
void propose_split(const git::Repository& repository, const std::optional<std::string>& branch_prefix,
                   Figures& figures, Result& result);

}  // namespace gatehouse::size
