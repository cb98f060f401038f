#pragma once

// --from: the reports of other linters.

#include "cli/options.hpp"

namespace gatehouse::cli {

/// A result `lint:NAME` for each --from, without what the baseline accepts if the context applies that.
std::vector<Result> imported_results(const CheckOptions& options, const git::Repository& repository,
                                     const Policy& policy, const Context& context);

}  // namespace gatehouse::cli
