#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {

Checkout& ProjectRevision::checkout_for(const Unit& unit) {
  const auto is_needed = [&unit](const auto& file) {
    return !file.first.starts_with(build_placeholder) || unit.needs_build_folder();
  };
  if (!has_generated_files_ && std::ranges::any_of(project_->generated, is_needed)) {
    restore_generated_files(*this);
    has_generated_files_ = true;
  }
  return checkout_;
}

std::set<const Unit*> ProjectRevision::units_including(const Paths& paths) const {
  const auto is_target = [&paths](const std::string& path) { return paths.contains(path); };
  return paths.empty() ? std::set<const Unit*>{} : graph_->units_reaching(project_->units, is_target);
}

const std::string& ProjectRevision::content_id(const std::string& path) const {
  const auto known = content_ids_.find(path);
  return known != content_ids_.end() ? known->second : content_ids_[path] = compute_content_id(path);
}

std::string ProjectRevision::compute_content_id(const std::string& path) const {
  const std::string target = tree_.resolve(path);
  if (!target.starts_with('/')) {
    if (const auto generated = project_->generated.find(target); generated != project_->generated.end()) {
      return generated->second;
    }
    if (const SourceTree::File* file = tree_.find(target)) {
      return file->oid.hex;
    }
    if (std::ranges::none_of(settings_.link, [&target](auto& link) { return is_in_folder(target, link); })) {
      return "";
    }
  }
  // The file lies outside the repository or below a link, and is used where it is.
  const fs::path file = tree_.root() / target;
  const auto content = fs::is_regular_file(file) ? read_file(file) : std::nullopt;
  return content ? Hasher().add(*content).digest().hex : "";
}

bool ProjectRevision::can_identify(const Inputs& inputs) const {
  return std::ranges::none_of(inputs.files, [this](auto& path) { return content_id(path).empty(); });
}

Strings ProjectRevision::tracked(const Inputs& inputs) const {
  Strings paths;
  for (const std::string& path : inputs.files) {
    paths.push_back(tree_.resolve_file(path));
  }
  std::erase(paths, "");
  return paths;
}

/// The other files that the #include of an input could mean. The compiler does not report how a header was
/// spelt, so every suffix of its path is tried in every search folder.
Paths ProjectRevision::shadowing_files(const Unit& unit, const Inputs& inputs) const {
  const Strings searched = repository_search_folders(unit, tree_.root());
  Paths folders(searched.begin(), searched.end());
  std::set<std::string_view> names;
  for (const std::string& path : inputs.files) {
    names.insert(file_name_of(path));
    if (!path.starts_with('/')) {
      folders.insert(parent_of(path));
    }
  }
  Paths found;
  for (const auto& [path, hash] : project_->generated) {
    if (names.contains(file_name_of(path))) {
      found.insert(path);
    }
  }
  for (const std::string& path : inputs.files) {
    const Views& same_name = tree_.named(file_name_of(path));
    const std::string itself = same_name.empty() ? "" : tree_.resolve(path);
    if (same_name.empty() || same_name == Views{itself}) {
      continue;
    }
    for (size_t start = 0; start < path.size(); start = std::min(path.find('/', start), path.size()) + 1) {
      for (const std::string& folder : folders) {
        const std::string other = tree_.resolve_file(concat(folder, '/', path.substr(start)));
        if (!other.empty() && other != itself) {
          found.insert(other);
        }
      }
    }
  }
  return found;
}

Digest ProjectRevision::hash_header_names() const {
  Hasher hasher;
  for (const auto& [path, file] : tree_.files()) {
    if (is_header(path)) {
      hasher.add(path);
    }
  }
  return hasher.digest();
}

Digest ProjectRevision::fingerprint(const Unit& unit, const Inputs& inputs) const {
  Hasher hasher;
  for (const std::string& path : inputs.files) {
    hasher.add(path).add(content_id(path));
  }
  for (const std::string& path : inputs.probed) {
    hasher.add(path).add(path == any_header         ? header_names_->hex
                         : content_id(path).empty() ? "absent"
                                                    : "present");
  }
  return hasher.add(join(shadowing_files(unit, inputs), "\n")).digest();
}

}  // namespace gatehouse::kernels
