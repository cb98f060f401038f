#pragma once

#include "kernels/project/checkout.hpp"

namespace gatehouse::kernels::triton {

struct Recording {
  /// For the user.
  Strings messages{};
  bool has_launches = false;
};

/// Runs `command` in the working tree, and adds the launches that it makes to the file of launches.
/// `on_output` gets what it prints. Throws UsageError or Blocked, and the file is then unchanged.
Recording record_launches(const Session& session, const KernelsSettings& settings, const Strings& command,
                          const std::function<void(std::string_view)>& on_output);

}  // namespace gatehouse::kernels::triton
