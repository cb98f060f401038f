#include "exec/installed_packages.hpp"

#include "exec/search_paths.hpp"

namespace gatehouse {

bool InstalledPackage::is_complete() const {
  return std::ranges::all_of(files, [this](const std::string& file) {
    return file.ends_with(".pyc") || is_present(site_packages / file);
  });
}

std::vector<InstalledPackage> installed_packages(const fs::path& virtual_environment) {
  std::vector<InstalledPackage> packages;
  for (const fs::path& site_packages : site_packages_of(virtual_environment)) {
    for (const fs::path& metadata : list_folder(site_packages)) {
      if (metadata.extension() != ".dist-info") {
        continue;
      }
      const std::string record = read_file(metadata / "RECORD").value_or("");
      Strings files;
      for (const std::string_view line : split(record, '\n')) {
        if (!line.starts_with('"')) {
          files.emplace_back(line.substr(0, line.find(',')));
        }
      }
      packages.push_back({metadata.stem(), site_packages, std::move(files)});
    }
  }
  return packages;
}

}  // namespace gatehouse
