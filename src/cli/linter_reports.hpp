#pragma once

// --from: the reports of other linters.

#include "cli/options.hpp"

namespace gatehouse::cli {

/// Returns a result `lint:NAME` for each --from. The baseline is applied if the context says so.
std::vector<Result> imported_results(const CheckOptions& options, const git::Repository& repository,
                                     const Policy& policy, const Context& context);

}  // namespace gatehouse::cli
