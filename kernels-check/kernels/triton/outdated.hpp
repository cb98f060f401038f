#pragma once

#include "kernels/findings.hpp"
#include "kernels/triton/side.hpp"

namespace gatehouse::kernels::triton {

constexpr std::string_view record_command =
    "`kernels-check --record -- COMMAND`, where COMMAND is a test or script that launches the kernel";

/// Reports the places that now launch the kernel in another way than was recorded. Returns whether the change
/// edits any code that launches it.
bool check_call_sites(const Sides& sides, const python::Definition& kernel, const KernelsSettings& settings,
                      FindingCollector& findings);

}  // namespace gatehouse::kernels::triton
