#include "kernels/python/files.hpp"

namespace gatehouse::kernels::python {

Files::Files(Paths paths, Reader reader) : paths_(std::move(paths)), reader_(std::move(reader)) {
  for (const std::string& path : paths_) {
    const std::string_view own = path.ends_with(".py") ? folder_of(path) : "";
    for (std::string_view folder = own; !folder.empty() && folders_.insert(folder).second;) {
      folder = folder_above(folder);
    }
    if (!own.empty() && file_name_of(path) == "__init__.py" &&
        !paths_.contains(concat(folder_above(own), "__init__.py"))) {
      package_roots_.emplace(file_name_of(own.substr(0, own.size() - 1)), folder_above(own));
    }
  }
}

const Module& Files::module(const std::string& path) const {
  const auto known = modules_.find(path);
  return known != modules_.end() ? known->second : modules_.try_emplace(path, read(path)).first->second;
}

size_t Files::line_of(const Definition& definition) const {
  const Module& owner = module(definition.file);
  const Views parts = split(definition.name, '.');
  for (const size_t index : owner.statements_for(parts.at(0))) {
    for (const Line& line : owner.statements()[index].lines) {
      if (assigned_names(line).contains(parts.back())) {
        return line.first;
      }
    }
  }
  return 0;
}

std::string Files::file_of(const std::string& stem) const {
  const std::string folder = stem.empty() ? "" : stem + '/';
  const bool is_package = paths_.contains(folder + "__init__.py");
  return !is_package && paths_.contains(stem + ".py") ? stem + ".py"
         : stem.empty() || folders_.contains(folder)  ? folder + "__init__.py"
                                                      : "";
}

std::optional<std::string> Files::root_for(const Import& import, const std::string& importer) const {
  const std::string_view name = import.module.front();
  const std::string_view below = import.module.size() > 1 ? import.module[1] : import.member;
  // Many projects keep their kernels in a folder of this name, and their bindings in one named torch.
  if (is_one_of(name, "triton torch")) {
    return std::nullopt;
  }
  for (std::string_view folder = folder_of(importer);; folder = folder_above(folder)) {
    const bool is_on_path = folder.empty() || !paths_.contains(concat(folder, "__init__.py"));
    // Python prefers an installed package to a folder without an __init__.py, such as packaging/.
    const bool has_it = paths_.contains(file_of(concat(folder, name))) ||
                        (!below.empty() && !file_of(concat(folder, name, '/', below)).empty());
    if (is_on_path && has_it) {
      return std::string(folder);
    }
    if (folder.empty()) {
      break;
    }
  }
  // The importer may have put any folder on the search path.
  for (const std::string_view folder :
       contains(read(importer), "sys.path") ? folders_ : std::set<std::string_view>()) {
    if (paths_.contains(concat(folder, name, ".py")) && !paths_.contains(concat(folder, "__init__.py"))) {
      return std::string(folder);
    }
  }
  const auto [first, last] = package_roots_.equal_range(name);
  const auto nearest = std::ranges::max_element(
      first, last, {}, [&importer](const auto& entry) { return shared_folder_size(entry.second, importer); });
  return nearest != last ? std::optional(std::string(nearest->second)) : std::nullopt;
}

}  // namespace gatehouse::kernels::python
