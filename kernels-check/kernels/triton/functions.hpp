#pragma once

// The GPU functions of a Python file: those of Triton, and those of languages that cannot be compiled here.

#include "kernels/python/excerpt.hpp"

namespace gatehouse::kernels::triton {

constexpr std::string_view language_name = "Triton";

struct GpuFunction {
  /// "Class.method" for a method. For a function inside another, the outermost one.
  python::Definition definition;
  std::string_view language;
  /// From the line with `def` on. For `name = triton.jit(...)`, that line alone.
  std::span<const python::Line> lines;
  /// It is defined inside another function, so it does not exist until that one runs.
  bool is_nested = false;

  bool can_be_compiled() const { return language == language_name && !is_nested; }
  size_t line() const { return lines.front().first; }
};

/// A quick test, which is true of every file that has a GPU function.
bool may_have_gpu_functions(std::string_view source);

/// Python files, and the GPU functions in them.
class Sources : public python::Files {
 public:
  using Files::Files;

  /// A name occurs twice if two branches define it.
  const std::vector<GpuFunction>& functions_in(const std::string& path) const;
  bool is_in_gpu_function(const std::string& path, const python::Line& line) const;

 private:
  mutable std::map<std::string, std::vector<GpuFunction>> functions_;
};

}  // namespace gatehouse::kernels::triton
