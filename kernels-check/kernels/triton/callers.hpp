#pragma once

#include "kernels/triton/functions.hpp"

namespace gatehouse::kernels::triton {

/// A short hash of the code in `caller` that chooses the constants and options with which it launches
/// `kernel`, such as a block size. A recorded launch is out of date once this changes. Empty if `caller` has
/// no such launch.
std::string digest_of_caller(const python::Files& files, const std::string& caller,
                             const python::Definition& kernel);

/// The parameters of a kernel. Empty if there is no such kernel.
std::vector<python::Tokens> parameters_of(const python::Files& files, const python::Definition& kernel);

}  // namespace gatehouse::kernels::triton
