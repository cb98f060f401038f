#include "kernels/triton/functions.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels::triton {
namespace {

using python::Line;

/// `name` is a decorator with the module that it is imported from. Empty if it marks no GPU code.
std::string_view language_of(const std::string& name) {
  static const std::pair<Pattern, std::string_view> languages[] = {
      {Pattern(R"((?:.*\.)?(?:triton|gluon)\.(?:runtime\.)?(?:jit\.)?jit)"), language_name},
      {Pattern(R"((?:.*\.)?cute\.(?:kernel|jit))"), "CuTe DSL"},
      {Pattern(R"(tilelang\..*(?:jit|prim_func|macro))"), "TileLang"},
      {Pattern(R"((?:tvm|tirx)\..*(?:jit|prim_func|macro))"), "TIRx"},
      {Pattern(R"(cuda\.tile\.(?:kernel|function))"), "cuTile"},
      {Pattern(R"(helion\.(?:kernel|jit))"), "Helion"},
      {Pattern(R"(numba\.cuda\.jit)"), "Numba"}};
  const auto* found =
      std::ranges::find_if(languages, [&name](const auto& one) { return one.first.matches_all_of(name); });
  return found != std::end(languages) ? found->second : "";
}

std::string_view language_of(const python::DottedName& decorator, const python::Files& files,
                             const std::string& path, const std::vector<python::Import>& imports) {
  if (decorator.empty()) {
    return "";
  }
  for (const python::Import& one : imports) {
    if (one.bound_name() == decorator.front() && !(one.member.empty() && one.alias.empty())) {
      python::DottedName full = one.module;
      append(full, one.member.empty() ? Views{} : Views{one.member});
      append(full, std::span(decorator).subspan(1));
      if (const std::string_view language = language_of(join(full, ".")); !language.empty()) {
        return language;
      }
    }
  }
  const std::string_view language = language_of(join(decorator, "."));
  // The project may pass Triton's decorator on from a module of its own.
  const bool is_triton = language.empty() && decorator.back() == "jit" &&
                         python::Excerpt(files, {{{path, join(decorator, ".")}}}).imports("triton");
  return is_triton ? language_name : language;
}

void add_functions(const python::Statement& statement, const std::string& path,
                   const std::function<std::string_view(const python::DottedName&)>& language_for,
                   std::vector<GpuFunction>& functions) {
  // The classes and functions that the line lies in.
  std::vector<const Line*> scopes;
  std::string_view language;
  for (size_t i = 0; i < statement.lines.size(); ++i) {
    const Line& line = statement.lines[i];
    const python::Tokens tokens = line.tokens;
    std::erase_if(scopes, [&line](const Line* scope) { return scope->depth >= line.depth; });
    const bool is_assignment = tokens.size() > 2 && tokens[1] == "=" && includes(tokens, "jit");
    if (language.empty() && (tokens.front() == "@" || is_assignment)) {
      language = language_for(python::dotted_name_at(tokens.subspan(is_assignment ? 2 : 1)));
    }
    if (!language.empty() && tokens.front() != "@") {
      const bool is_nested = std::ranges::any_of(scopes, &Line::starts_function);
      auto names = transformed<Views>(scopes, &Line::defined_name);
      names.push_back(line.defined_name().empty() ? tokens.front() : line.defined_name());
      functions.push_back({{path, is_nested ? std::string(names.front()) : join(names, ".")},
                           std::exchange(language, ""),
                           python::block_at(statement.lines.subspan(i)),
                           is_nested});
    }
    if (!line.defined_name().empty()) {
      scopes.push_back(&line);
    }
  }
}

}  // namespace

bool may_have_gpu_functions(std::string_view source) {
  static const BytePattern marker(
      R"((?m)(?:^[ \t]*@|= *)(?:\w+\.)*(?:jit|kernel|prim_func|macro|function)\b[^.])");
  static const BytePattern renamed(R"(\b(?:jit|kernel|prim_func) +as\b)");
  return marker.occurs_in(source) || renamed.occurs_in(source);
}

const std::vector<GpuFunction>& Sources::functions_in(const std::string& path) const {
  const auto [known, is_new] = functions_.try_emplace(path);
  if (is_new && path.ends_with(".py") && may_have_gpu_functions(read(path))) {
    const std::vector<python::Statement>& statements = module(path).statements();
    std::vector<python::Import> imports;
    std::ranges::for_each(statements,
                          [&imports](const auto& statement) { append(imports, statement.imports()); });
    for (const python::Statement& statement : statements) {
      add_functions(
          statement, path, [&](auto& decorator) { return language_of(decorator, *this, path, imports); },
          known->second);
    }
  }
  return known->second;
}

bool Sources::is_in_gpu_function(const std::string& path, const Line& line) const {
  return std::ranges::any_of(functions_in(path),
                             [&line](auto& one) { return python::has_line(one.lines, line); });
}

}  // namespace gatehouse::kernels::triton
