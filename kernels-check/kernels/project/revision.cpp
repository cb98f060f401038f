#include "kernels/project/revision.hpp"

#include "kernels/project/cmake.hpp"

namespace gatehouse::kernels {
namespace {

std::string content_hash(const fs::path& path) {
  const auto content = fs::is_regular_file(path) ? read_file(path) : std::nullopt;
  return content ? Hasher().add(*content).digest().hex : "";
}

}  // namespace

ProjectRevision::ProjectRevision(const Session& session, size_t slot, const std::optional<git::Oid>& commit,
                                 const Lazy<git::Tree>& tree, Node settings)
    : commit_(commit),
      settings_(std::move(settings)),
      tree_(session.repository, *tree),
      checkout_(session, slot, commit, tree, settings_["link"].texts()),
      project_([this] { return find_project(settings_, tree_, checkout_); }),
      graph_([this] { return IncludeGraph(tree_, project_->units); }),
      header_names_([this] {
        Hasher hasher;
        for (const auto& [path, file] : tree_.files()) {
          if (is_header(path)) {
            hasher.add(path);
          }
        }
        return hasher.digest();
      }) {}

Checkout& ProjectRevision::checkout_for(const Unit& unit) {
  const auto& generated = project_->generated;
  const bool writes_beside_sources =
      std::ranges::any_of(generated, [](const auto& file) { return !file.first.starts_with(build_mark); });
  if (!is_materialised_ && !generated.empty() && (writes_beside_sources || unit.needs_build_folder())) {
    CmakeProject(settings_, tree_, checkout_).materialise(*project_);
    is_materialised_ = true;
  }
  return checkout_;
}

const std::string& ProjectRevision::identity(const std::string& path) const {
  const auto known = identities_.find(path);
  return (known != identities_.end() ? known : identities_.emplace(path, find_identity(path)).first)->second;
}

std::string ProjectRevision::find_identity(const std::string& path) const {
  const std::string target = tree_.resolve(path);
  if (target.starts_with('/')) {
    return content_hash(target);
  }
  if (const auto made = project_->generated.find(target); made != project_->generated.end()) {
    return made->second;
  }
  if (const SourceTree::File* file = tree_.find(target)) {
    return file->oid.hex;
  }
  const bool is_linked = std::ranges::any_of(
      checkout_.links(), [&target](const std::string& link) { return is_in_folder(target, link); });
  return is_linked ? content_hash(tree_.root() / target) : "";
}

bool ProjectRevision::can_identify(const Inputs& inputs) const {
  return std::ranges::none_of(inputs.files,
                              [this](const std::string& path) { return identity(path).empty(); });
}

Strings ProjectRevision::tracked(const Inputs& inputs) const {
  Strings paths;
  for (const std::string& path : inputs.files) {
    if (std::string target = tree_.resolve(path); tree_.find(target) != nullptr) {
      paths.push_back(std::move(target));
    }
  }
  return paths;
}

/// The files that an #include of one of the inputs could also mean. The compiler does not say how a
/// header was spelt, so every ending of its path is tried in every folder that is searched.
Paths ProjectRevision::rivals(const Unit& unit, const Inputs& inputs) const {
  Paths folders;
  for (const std::string& folder : all_search_folders(unit, tree_.root())) {
    folders.insert(folder);
  }
  for (const std::string& path : inputs.files) {
    if (!path.starts_with('/')) {
      folders.insert(parent_of(path));
    }
  }
  Paths found;
  std::set<std::string_view> names;
  std::ranges::transform(inputs.files, std::inserter(names, names.end()), file_name_of);
  for (const auto& [path, hash] : project_->generated) {
    if (names.contains(file_name_of(path))) {
      found.insert(path);
    }
  }
  for (const std::string& path : inputs.files) {
    const Views& namesakes = tree_.named(file_name_of(path));
    const std::string itself = namesakes.empty() ? "" : tree_.resolve(path);
    if (namesakes.empty() || (namesakes.size() == 1 && namesakes.front() == itself)) {
      continue;
    }
    for (size_t start = 0; start < path.size(); start = std::min(path.find('/', start), path.size()) + 1) {
      for (const std::string& folder : folders) {
        const std::string rival = tree_.resolve(concat(folder, '/', std::string_view(path).substr(start)));
        if (rival != itself && tree_.find(rival) != nullptr) {
          found.insert(rival);
        }
      }
    }
  }
  return found;
}

Digest ProjectRevision::fingerprint(const Unit& unit, const Inputs& inputs) const {
  Hasher hasher;
  for (const std::string& path : inputs.files) {
    hasher.add(path).add(identity(path));
  }
  for (const std::string& path : inputs.probed) {
    hasher.add(path).add(path == any_header       ? header_names_->hex
                         : identity(path).empty() ? "absent"
                                                  : "present");
  }
  return hasher.add(join(rivals(unit, inputs), "\n")).digest();
}

}  // namespace gatehouse::kernels
