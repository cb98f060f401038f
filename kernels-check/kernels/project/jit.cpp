#include "kernels/project/jit.hpp"

#include "base/glob.hpp"
#include "base/paths.hpp"
#include "base/shell.hpp"
#include "kernels/project/revision.hpp"

namespace gatehouse::kernels {
namespace {

/// What torch.utils.cpp_extension.load() puts before a project's own flags.
Strings torch_load_flags() {
  return {"-DTORCH_EXTENSION_NAME=extension",
          "-DTORCH_API_INCLUDE_EXTENSION_H",
          "-D__CUDA_NO_HALF_OPERATORS__",
          "-D__CUDA_NO_HALF_CONVERSIONS__",
          "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
          "-D__CUDA_NO_HALF2_OPERATORS__",
          "--expt-relaxed-constexpr"};
}

constexpr std::string_view options_with_values =
    "-D -U -I -isystem -include -std --std -arch -gencode --generate-code -maxrregcount --maxrregcount -t "
    "--threads "
    "-Xcompiler --compiler-options -Xptxas --ptxas-options -Xcudafe -Xfatbin -ccbin -diag-suppress "
    "--diag-suppress";

/// The statements and functions at the top level.
Views top_level_blocks(std::string_view code) {
  Views blocks;
  size_t start = 0;
  for (const std::string_view line : lines_with_endings(code)) {
    if (is_identifier_byte(line.front())) {
      blocks.push_back(code.substr(start, offset_in(code, line) - start));
      start = offset_in(code, line);
    }
  }
  blocks.push_back(code.substr(start));
  return blocks;
}

/// The arguments of the call that has `argument` among them.
std::string_view call_around(std::string_view block, std::string_view argument) {
  size_t start = offset_in(block, argument);
  size_t end = start;
  for (int depth = 0; start > 0 && depth >= 0;) {
    --start;
    depth += block[start] == ')' ? 1 : block[start] == '(' ? -1 : 0;
  }
  for (int depth = 0; end < block.size() && depth >= 0; ++end) {
    depth += block[end] == '(' ? 1 : block[end] == ')' ? -1 : 0;
  }
  return block.substr(start, end - start);
}

Views sources_in(std::string_view code) {
  static const BytePattern source(R"(["'}]/?([\w./-]+\.cu)["'])");
  return transformed<Views>(source.all_groups(code), [](const Views& found) { return found[0]; });
}

}  // namespace

Strings literal_flags(std::string_view list) {
  static const BytePattern item(R"re(#.*|\bf"[^"\n]*"|\bf'[^'\n]*'|\([^()]*\)|"([^"\n]*)"|'([^'\n]*)')re");
  Strings flags;
  for (const Views& found : item.all_groups(list)) {
    // The value of an option such as -gencode is an item of its own.
    const std::string text = concat(found[0], found[1]);
    const bool is_value = !flags.empty() && is_one_of(flags.back(), options_with_values);
    if (text.starts_with('-') || (is_value && !text.empty())) {
      append(flags, is_value ? Strings{text} : shell_words(text));
    } else if (is_value) {
      flags.pop_back();
    }
  }
  return flags;
}

std::map<std::string, Strings> flags_by_source(std::string_view code) {
  static const BytePattern argument(R"(\bextra_cuda_cflags\s*=\s*(?:(\w+)\s*\+?\s*)?(\[[^\]]*\]|))");
  std::map<std::string, Strings> found;
  for (const std::string_view block : top_level_blocks(code)) {
    for (const Views& parts : argument.all_groups(block)) {
      const BytePattern assignment(
          concat(R"((?m)^\s*)", parts[0], R"((?::[^=\n]*)? = (?:\w+ \+ )?(\[[^\]]*\]))"));
      const auto list =
          parts[0].empty() ? std::nullopt : assignment.find(assignment.occurs_in(block) ? block : code);
      Views sources;
      for (const std::string_view scope : {call_around(block, parts[1]), block, code}) {
        sources = sources.empty() ? sources_in(scope) : sources;
      }
      for (const std::string_view source : sources.empty() ? Views{""} : sources) {
        found.try_emplace(std::string(source), literal_flags(list.value_or("")) + literal_flags(parts[1]));
      }
    }
  }
  std::ranges::for_each(sources_in(code), [&found](auto source) { found.try_emplace(std::string(source)); });
  if (found.empty() && contains(code, "load(")) {
    found.try_emplace("");
  }
  return found;
}

Project read_jit_sources(const ProjectRevision& revision) {
  const SourceTree& tree = revision.tree();
  const Globs globs(revision.settings().jit);
  Strings scripts;
  for (const auto& [path, file] : tree.files()) {
    if (path.ends_with(".py") && file.submodule.empty() && globs.matches(path)) {
      scripts.push_back(path);
    }
  }
  Project project{cuda_sources(revision.settings(), tree)};
  const Views texts = tree.read(scripts);
  const auto give_flags = [&](Unit& unit, size_t script, const Strings& flags) {
    unit.target = scripts[script];
    add_arguments(unit, contains(texts[script], "cpp_extension") ? torch_load_flags() + flags : flags,
                  paths_from(tree, "."));
    unit.is_restricted = !unit.architectures.empty();
  };
  std::map<size_t, Strings> for_unnamed;
  for (size_t i = 0; i < scripts.size(); ++i) {
    for (const auto& [written, flags] : flags_by_source(texts[i])) {
      const auto closeness = [&, &name = written](const Unit& unit) {
        return std::tuple(file_name_of(unit.file) == file_name_of(name), unit.file.ends_with(name),
                          shared_folder_size(unit.file, scripts[i]));
      };
      const auto unit = std::ranges::max_element(project.units, {}, closeness);
      if (written.empty() && contains(texts[i], "cpp_extension")) {
        for_unnamed[i] = flags;
      } else if (unit != project.units.end() && std::get<0>(closeness(*unit)) && unit->target.empty()) {
        give_flags(*unit, i, flags);
      }
    }
  }
  for (Unit& unit : project.units) {
    const auto nearest = std::ranges::max_element(
        for_unnamed, {}, [&](auto& entry) { return shared_folder_size(unit.file, scripts[entry.first]); });
    if (unit.target.empty() && nearest != for_unnamed.end()) {
      give_flags(unit, nearest->first, nearest->second);
    }
  }
  return project;
}

}  // namespace gatehouse::kernels
