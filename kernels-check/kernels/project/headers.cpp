// Makes a unit of each header that would otherwise not be compiled.

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "kernels/project/revision.hpp"
#include "policy/policy.hpp"

namespace gatehouse::kernels {
namespace {

std::string instantiations(const Strings& items) {
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    const bool is_declaration = items[i].starts_with("template ") || items[i].ends_with(';');
    text += is_declaration ? concat(items[i], items[i].ends_with(';') ? " " : "; ")
                           : concat("auto gatehouse_instance_", i, " = &", items[i], "; ");
  }
  return text;
}

IncludeGraph graph_of(const Strings& headers, const SourceTree& tree) {
  return {tree, transformed<std::vector<Unit>>(headers, [](auto& path) { return Unit{path}; })};
}

/// Matches __global__, __device__, and the macros for them that `headers` define or include.
BytePattern device_qualifiers(const Strings& headers, const SourceTree& tree) {
  static const BytePattern macro(R"((?m)^\s*#\s*define\s+(\w+)\b.*\b__(?:global|device)__\b)");
  const IncludeGraph graph = graph_of(headers, tree);
  std::set<std::string_view> qualifiers{"__global__", "__device__"};
  for (const std::string_view text :
       tree.read(transformed<Strings>(graph.lines(), [](const auto& file) { return file.first; }))) {
    const bool may_define = contains(text, "__device__") || contains(text, "__global__");
    for (const Views& found : macro.all_groups(may_define ? text : "")) {
      qualifiers.insert(found[0]);
    }
  }
  return BytePattern(concat(R"(\b(?:)", join(qualifiers, "|"), R"()\b)"));
}

/// A header that only defines a macro for the qualifiers is usually meant for host compilers too.
bool has_device_code(std::string_view text, const BytePattern& qualifiers) {
  static const BytePattern directive(R"((?m)^\s*#.*)");
  return qualifiers.occurs_in(text) &&
         qualifiers.occurs_in(directive.replace_all(without_comments(text), ""));
}

/// The headers with device code that no source includes, and that no other such header includes either.
Strings outermost_unused_headers(const ProjectRevision& revision, const std::vector<Unit>& units) {
  const SourceTree& tree = revision.tree();
  // A header belongs to the source that includes it, even if that one is not built here or is for AMD's GPUs.
  std::vector<Unit> sources = cuda_sources(revision.settings(), tree);
  append(sources, units);
  Strings headers;
  for (const auto& [path, file] : tree.files()) {
    if (path.ends_with(".hip")) {
      sources.push_back({.file = path});
    } else if (is_header(path)) {
      headers.push_back(path);
    }
  }
  const IncludeGraph from_sources(tree, sources);
  std::erase_if(headers, [&](const std::string& path) { return from_sources.lines().contains(path); });
  headers = gpu_code_among(headers, revision.settings(), tree);

  const IncludeGraph from_headers = graph_of(headers, tree);
  std::set<std::string_view> included;
  for (const auto& [path, lines] : from_headers.lines()) {
    for (const IncludeGraph::Line& line : lines) {
      if (line.kind == IncludeGraph::Line::Kind::include && includes(headers, path)) {
        included.insert(file_name_of(line.header));
      }
    }
  }
  auto outermost =
      filtered<Strings>(headers, [&included](auto& path) { return !included.contains(file_name_of(path)); });
  // Of headers that include each other, none is the outermost.
  for (bool is_complete = false; !is_complete;) {
    const IncludeGraph graph = graph_of(outermost, tree);
    const auto left_out =
        std::ranges::find_if(headers, [&graph](auto& path) { return !graph.lines().contains(path); });
    is_complete = left_out == headers.end();
    append(outermost, is_complete ? Strings{} : Strings{*left_out});
  }
  return outermost;
}

}  // namespace

std::string path_as_source(std::string_view path) {
  return concat(folder_of(path), stem_of(path), ".cu");
}

Strings gpu_code_among(const Strings& paths, const KernelsSettings& settings, const SourceTree& tree) {
  const PathFilter filter = filter_of(settings);
  const Globs excluded(settings.exclude);
  const auto selected = filtered<Strings>(paths, [&](const std::string& path) {
    return (path.ends_with(".cu") || (is_header(path) && is_code(path))) && tree.resolve_file(path) == path &&
           tree.find(path)->submodule.empty() && !excluded.matches(path) &&
           (filter.selects(path) || filter.selects(path_as_source(path)));
  });
  const auto is_cuda = [](const std::string& path) {
    return path.ends_with(".cu") || path.ends_with(".cuh");
  };
  const BytePattern qualifiers = device_qualifiers(filtered<Strings>(selected, std::not_fn(is_cuda)), tree);
  return filtered<Strings>(selected, [&](const std::string& path) {
    return is_cuda(path) || has_device_code(tree.read({path}).front(), qualifiers);
  });
}

void add_header_units(const ProjectRevision& revision, Project& project) {
  std::map<std::string, std::string> wrappers;
  for (const std::string& header : outermost_unused_headers(revision, project.units)) {
    wrappers[header];
  }
  for (const KernelsSettings::Instantiate& entry : revision.settings().instantiate) {
    const std::string& header = entry.name;
    if (revision.tree().resolve_file(header).empty()) {
      project.errors.push_back({"kernels/instantiate",
                                concat("`instantiate` names ", header, ", which is not there"),
                                "correct the path, or remove that entry", std::string(policy_file_name)});
    } else {
      wrappers[header] = instantiations(entry.templates);
    }
  }
  const std::vector<Unit> sources = project.units;
  for (const auto& [header, wrapper] : wrappers) {
    const auto nearest = std::ranges::max_element(sources, {}, [&path = header](const Unit& unit) {
      return std::tuple(!unit.stops_at_ptx(), shared_folder_size(unit.file, path), !unit.is_restricted);
    });
    Unit& unit = project.units.emplace_back(nearest != sources.end() ? *nearest : Unit{});
    unit.file = header;
    unit.wrapper = wrapper;
    unit.visible_files = nullptr;
  }
}

}  // namespace gatehouse::kernels
