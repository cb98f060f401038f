#include "kernels/triton/side.hpp"

namespace gatehouse::kernels::triton {
namespace {

Sources files_of(const SourceTree& tree, const SourceTree& head) {
  Paths paths;
  Strings to_load;
  const auto is_shared = [&tree, &head](const std::string& path) {
    return &tree != &head && head.has(path) && head.find(path)->oid == tree.find(path)->oid;
  };
  for (const auto& [path, file] : tree.files()) {
    if (tree.has(path) && file.mode != git::Mode::symlink && file.submodule.empty()) {
      paths.insert(paths.end(), path);
      append(to_load, path.ends_with(".py") && !is_shared(path) ? Strings{path} : Strings{});
    }
  }
  tree.read(to_load);  // Loads them all with one git process.
  return {std::move(paths), [&tree, &head, is_shared](const std::string& path) {
            return (is_shared(path) ? head : tree).read({path}).front();
          }};
}

}  // namespace

Side::Side(const SourceTree& tree, const KernelsSettings& settings, const SourceTree& head)
    : files_(files_of(tree, head)) {
  try {
    launches_ = parse_launches(tree.read({tree.resolve(launch_file(settings))}).front());
  } catch (const LaunchError& error) {
    launch_error_ = error;
  }
}

std::vector<const Launch*> Side::launches_of(const python::Definition& kernel) const {
  std::vector<const Launch*> found;
  for (const Launch& launch : launches_) {
    if (launch.kernel == kernel) {
      found.push_back(&launch);
    }
  }
  return found;
}

bool Side::defines(const python::Definition& definition) const {
  return files_.line_of(definition) > 0;
}

const python::Excerpt& Side::excerpt_of(const std::vector<python::Definition>& definitions) const {
  return excerpts_.emplace_back(files_, python::Excerpt::Needs{definitions});
}

const python::Excerpt& Side::gpu_code_of(const python::Definition& function) const {
  const auto keeps = [&](const std::string& file, const python::Statement& statement) {
    const auto has_function = [&statement](const GpuFunction& one) {
      return python::has_line(statement.lines, one.lines.front());
    };
    const auto defines_nothing = [](const python::Line& line) { return line.defined_name().empty(); };
    return statement.kind != python::Statement::Kind::branch &&
           (file == function.file || std::ranges::all_of(statement.lines, defines_nothing) ||
            std::ranges::any_of(functions_in(file), has_function));
  };
  // The methods of a class all need the whole class.
  const python::Definition outermost{function.file, function.name.substr(0, function.name.find('.'))};
  return gpu_code_.try_emplace(outermost, files_, python::Excerpt::Needs{{outermost}}, keeps).first->second;
}

Sides::Sides(const SourceTree& tree, const BaseRevisions& revisions, const KernelsSettings& settings)
    : head(tree, settings, tree), changed(changed_in_all(revisions)) {
  std::ranges::for_each(revisions,
                        [&](const BaseRevision& base) { bases.emplace_back(base.tree(), settings, tree); });
}

PathFilter python_filter(const KernelsSettings& settings) {
  return {Globs(settings.triton.value_or(KernelsSettings::Triton()).paths), Globs(settings.exclude)};
}

Strings files_with_gpu_functions(const Side& side, const PathFilter& filter) {
  return filtered<Strings>(side.files().paths(), [&](const std::string& path) {
    return path.ends_with(".py") && filter.selects(path) && !side.functions_in(path).empty();
  });
}

}  // namespace gatehouse::kernels::triton
