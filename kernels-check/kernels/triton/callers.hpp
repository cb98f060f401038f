#pragma once

#include "kernels/triton/functions.hpp"

namespace gatehouse::kernels::triton {

/// A place at which ordinary code launches a kernel, or hands it to other code.
struct CallSite {
  std::string file;
  const python::Line* line = nullptr;
  const python::Statement* statement = nullptr;
  /// It has the form `kernel[grid](...)`.
  bool is_launch = false;
  /// A short hash of the code that chooses the constants and options, such as a block size. A recorded launch
  /// is out of date once it changes. Unless the site is a launch, it covers the whole statement.
  std::string digest{};
};

std::vector<CallSite> call_sites(const Sources& files, const std::string& caller,
                                 const python::Definition& kernel);

/// Those in `callers` and `recorded`. If one of `recorded` has none any more, they may have moved, so every
/// file is searched.
std::vector<CallSite> call_sites(const Sources& files, const Paths& callers, const Paths& recorded,
                                 const python::Definition& kernel);

/// The parameters of a kernel. Empty if there is no such kernel.
std::vector<python::Tokens> parameters_of(const Sources& files, const python::Definition& kernel);

}  // namespace gatehouse::kernels::triton
