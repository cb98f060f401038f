#pragma once

#include "base/files.hpp"
#include "base/text.hpp"

namespace gatehouse {

/// A package in a virtual environment.
struct InstalledPackage {
  /// As in "mypy-1.18.2".
  std::string release;
  fs::path site_packages;
  /// What its wheel brings, relative to `site_packages`. A name that has a comma or a quote is left out.
  Strings files;

  bool is_complete() const;
};

std::vector<InstalledPackage> installed_packages(const fs::path& virtual_environment);

}  // namespace gatehouse
