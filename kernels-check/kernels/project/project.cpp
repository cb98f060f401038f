#include "kernels/project/project.hpp"

#include "base/pattern.hpp"
#include "kernels/project/build_toml.hpp"
#include "kernels/project/cmake.hpp"
#include "kernels/project/compile_commands.hpp"

namespace gatehouse::kernels {
namespace {

/// A folder that starts with $NAME or ~ lies in another place on each machine. Nothing if that is not set.
std::optional<std::string> with_variable(const std::string& folder) {
  static const Pattern start(R"(^(?:~|\$\{(\w+)\}|\$(\w+))(/.*|)$)");
  const auto parts = start.groups(folder);
  if (!parts) {
    return folder;
  }
  const std::string name = folder.starts_with('~') ? "HOME" : concat(parts->at(0), parts->at(1));
  const std::string_view value = env_value(name.c_str());
  return value.empty() ? std::nullopt : std::optional(concat(value, parts->at(2)));
}

Project described_project(const Node& settings, const SourceTree& tree, Checkout& checkout) {
  if (settings["cmake"]) {
    return CmakeProject(settings, tree, checkout).find();
  }
  if (const Node& database = settings["compile-commands"]) {
    return {.units = read_users_database(database.text, tree, checkout.session().repository)};
  }
  if (const Node& manifests = settings["build-toml"]) {
    return read_build_tomls(Globs(manifests.texts()), tree, checkout.links());
  }
  return {.units = cuda_sources(settings, tree)};
}

}  // namespace

std::vector<Unit> cuda_sources(const Node& settings, const SourceTree& tree) {
  const PathFilter filter = filter_of(settings);
  std::vector<Unit> units;
  for (const auto& [path, file] : tree.files()) {
    // A submodule's sources are another project's, unless `paths` leads into it.
    const auto leads_there = [&prefix = tree.prefix_of(file)](const Node& glob) {
      return glob.text.starts_with(prefix) || glob.text.starts_with('/' + prefix);
    };
    const bool is_own = file.store == 0 || std::ranges::any_of(settings["paths"].children, leads_there);
    if (path.ends_with(".cu") && file.mode != git::Mode::submodule && is_own && filter.selects(path)) {
      units.push_back({.file = path});
    }
  }
  return units;
}

PathReader tree_paths(const SourceTree& tree, const std::string& folder) {
  const auto locate = [&tree, folder](const std::string& written) -> std::string {
    const fs::path whole = (tree.root() / folder / written / ".").lexically_normal().parent_path();
    return is_in_folder(whole.native(), tree.root().native()) ? whole.lexically_relative(tree.root()) : whole;
  };
  return {.locate = locate, .read = [&tree, locate](const std::string& written) {
            const std::string path = locate(written);
            return path.starts_with('/') ? read_file(path) : tree.read(path);
          }};
}

Project find_project(const Node& settings, const SourceTree& tree, Checkout& checkout) {
  Project project = described_project(settings, tree, checkout);
  const PathFilter filter = filter_of(settings);
  std::erase_if(project.units, [&filter](const Unit& unit) { return !filter.selects(unit.file); });

  Strings arguments;
  for (const std::string& folder : settings["include"].texts()) {
    if (const auto path = with_variable(folder)) {
      arguments.insert(arguments.end(), {"-I", *path});
    }
  }
  std::ranges::copy(settings["flags"].words(), std::back_inserter(arguments));
  Unit added{.file = std::string(policy_file_name)};
  add_arguments(added, arguments, tree_paths(tree, "."));
  for (Unit& unit : project.units) {
    std::ranges::copy(added.flags, std::back_inserter(unit.flags));
    if (unit.architectures.empty()) {
      unit.architectures = added.architectures;
      unit.adapts_to_toolkit = added.adapts_to_toolkit;
    }
  }
  return project;
}

}  // namespace gatehouse::kernels
