#pragma once

// The file of launches, which docs/triton.md describes.

#include "kernels/architecture.hpp"
#include "kernels/python/excerpt.hpp"
#include "settings/kernels.hpp"

namespace gatehouse::kernels::triton {

constexpr size_t max_launch_file_bytes = size_t{16} << 20;

/// Its path in the repository.
std::string launch_file(const KernelsSettings& settings);

struct Launch {
  python::Definition kernel;
  /// The file that made it, and the digest of its CallSite at that time. A launch that was written by hand
  /// has neither.
  std::string caller{};
  std::string caller_digest{};
  /// If there are any, it is compiled only for these.
  Architectures architectures{};
  /// A JSON object with the keys `args` and `options`.
  std::string arguments{};
  /// The Triton functions among the arguments.
  std::vector<python::Definition> functions{};
  /// In the file, from 1.
  size_t line = 0;

  /// Throws LaunchError.
  static Launch parse(std::string_view json, size_t line = 0);
  /// One line of JSON.
  std::string text() const;
};
using Launches = std::vector<Launch>;

/// The text says what is wrong with a line, and how to correct it.
struct LaunchError : std::runtime_error {
  LaunchError(const std::string& problem, size_t at) : std::runtime_error(problem), line(at) {}
  size_t line;
};

/// An empty text has none. Throws LaunchError.
Launches parse_launches(std::string_view text);
/// Sorted, and without duplicates.
std::string text_of(const Launches& launches);

}  // namespace gatehouse::kernels::triton
