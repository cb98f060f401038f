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

/// A quick test, which is true of every file for which gpu_functions_in() has a result.
bool may_have_gpu_functions(std::string_view source);
/// A name occurs twice if two branches define it.
std::vector<GpuFunction> gpu_functions_in(const python::Files& files, const std::string& path);

}  // namespace gatehouse::kernels::triton
