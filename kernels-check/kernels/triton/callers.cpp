#include "kernels/triton/callers.hpp"

namespace gatehouse::kernels::triton {
namespace {

using python::Line;
using python::Tokens;

/// The arguments of `NAME[grid](...)` or `wrap(NAME)[grid](...)` for one of `names`.
std::optional<Tokens> launch_arguments(Tokens tokens, const python::Names& names) {
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    const Tokens grid = tokens.subspan(i + (tokens[i + 1] == ")" ? 2 : 1));
    if (!names.contains(tokens[i]) || grid.front() != "[") {
      continue;
    }
    const Tokens call = grid.subspan(std::min(python::inside_brackets(grid).size() + 2, grid.size()));
    if (!call.empty() && call.front() == "(") {
      return python::inside_brackets(call);
    }
  }
  return std::nullopt;
}

/// The arguments that are not known to be plain run-time values.
std::vector<Tokens> constants_among(Tokens arguments, const std::vector<Tokens>& parameters) {
  std::vector<Tokens> constants;
  size_t position = 0;
  for (const Tokens argument : python::split_at(arguments, ",")) {
    const bool has_keyword = argument.size() > 1 && argument[1] == "=";
    const auto parameter =
        has_keyword ? std::ranges::find(parameters, argument.front(), [](Tokens one) { return one.front(); })
                    : parameters.begin() + static_cast<ptrdiff_t>(std::min(position++, parameters.size()));
    if (argument.front() == "*") {
      // These are usually strides. The arguments after them could be for any parameter.
      position = parameters.size();
    } else if (argument.front() == "**" || parameter == parameters.end() ||
               includes(*parameter, "constexpr")) {
      constants.push_back(argument);
    }
  }
  return constants;
}

/// Follows the values of some expressions back through one statement, which is usually a function.
class Slice {
 public:
  explicit Slice(std::span<const Line> lines) : lines_(lines) {}

  void add(Tokens expression) {
    if (!parts_.try_emplace(expression.front().data(), expression).second) {
      return;
    }
    for (const python::DottedName& name : python::names_read(expression)) {
      // A tensor is an input, wherever it comes from.
      const auto after = std::ranges::find_if(
          expression, [&name](auto token) { return token.data() == name.back().data(); });
      const bool is_tested = expression.end() - after > 1 && after[1] == "is";
      if (!is_tested && !(name.size() > 1 &&
                          is_one_of(name[1], "shape size stride numel dim ndim dtype device element_size"))) {
        add_name(name);
      } else {
        locals_.insert(name.front());
      }
    }
  }

  /// The names of local variables do not count, nor does a comma before a closing bracket.
  void hash(Hasher& hasher) const {
    Views seen;
    for (const auto& [start, tokens] : parts_) {
      for (size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view next = i + 1 < tokens.size() ? tokens[i + 1] : "";
        if (locals_.contains(tokens[i]) && (i == 0 || tokens[i - 1] != ".")) {
          add_missing(seen, {tokens[i]});
          hasher.add(concat('$', std::ranges::find(seen, tokens[i]) - seen.begin()));
        } else if (tokens[i] != "," || !is_one_of(next, ") ] }")) {
          hasher.add(replace_all(tokens[i], "'", "\""));
        }
      }
    }
  }

  /// What it reads from its module.
  const std::set<python::DottedName>& globals() const { return globals_; }

 private:
  void add_name(const python::DottedName& name) {
    bool is_local = false;
    std::vector<const Line*> blocks;
    for (const Line& line : lines_) {
      std::erase_if(blocks, [&line](const Line* block) { return block->depth >= line.depth; });
      if (line.starts_function()) {
        for (const Tokens parameter : python::parameters_of(line)) {
          if (parameter.front() == name.front()) {
            is_local = true;
            add_default(parameter);
          }
        }
      } else if (python::assigned_names(line).contains(name.front())) {
        is_local = true;
        add(line.tokens);
        std::ranges::for_each(blocks, [this](const Line* block) { add(block->tokens); });
      }
      if (line.defined_name().empty() && line.tokens.back() == ":") {
        blocks.push_back(&line);
      }
    }
    if (is_local) {
      locals_.insert(name.front());
    } else {
      globals_.insert(name);
    }
  }

  void add_default(Tokens parameter) {
    if (const std::vector<Tokens> sides = python::split_at(parameter, "="); sides.size() > 1) {
      add(sides.back());
    }
  }

  std::span<const Line> lines_;
  /// In the order of the text.
  std::map<const char*, Tokens> parts_;
  python::Names locals_;
  std::set<python::DottedName> globals_;
};

/// The kernel's name, and those under which the module imports it.
python::Names imported_names(std::string_view kernel, const python::Module& module) {
  python::Names names{kernel};
  for (const python::Statement& statement : module.statements()) {
    for (const python::Import& one : statement.imports()) {
      names.insert(one.member == kernel ? one.bound_name() : kernel);
    }
  }
  return names;
}

/// Adds the variables to which the statement assigns one of `names`.
python::Names with_variables(python::Names names, const python::Statement& statement) {
  for (const Line& line : statement.lines) {
    if (line.tokens.size() > 2 && line.tokens[1] == "=" &&
        std::ranges::any_of(line.tokens,
                            [&names](std::string_view token) { return names.contains(token); })) {
      names.insert(line.tokens.front());
    }
  }
  return names;
}

/// The bodies of kernels are left out. A change to one is checked by compiling it.
void hash_host_code(const python::Files& files, const std::vector<python::Definition>& definitions,
                    Hasher& hasher) {
  const python::Excerpt excerpt(files, definitions);
  std::map<std::string_view, std::vector<GpuFunction>> functions;
  for (const auto& [file, line] : excerpt.lines()) {
    if (!functions.contains(file)) {
      functions[file] = gpu_functions_in(files, std::string(file));
    }
    const auto has_line = [own = line](const GpuFunction& one) { return python::has_line(one.lines, *own); };
    if (line->tokens.front() != "@" && std::ranges::none_of(functions[file], has_line)) {
      hasher.add(join(line->tokens, " "));
    }
  }
}

}  // namespace

std::vector<Tokens> parameters_of(const python::Files& files, const python::Definition& kernel) {
  for (const GpuFunction& function : gpu_functions_in(files, kernel.file)) {
    if (function.definition == kernel && function.lines.front().starts_function()) {
      return python::parameters_of(function.lines.front());
    }
  }
  return {};
}

std::string digest_of_caller(const python::Files& files, const std::string& caller,
                             const python::Definition& kernel) {
  constexpr size_t digest_size = 8;
  const std::string_view name = std::string_view(kernel.name).substr(kernel.name.rfind('.') + 1);
  if (!caller.ends_with(".py") || !contains(files.read(caller), name)) {
    return "";
  }
  const python::Module& module = files.module(caller);
  const python::Names imported = imported_names(name, module);
  const std::vector<Tokens> parameters = parameters_of(files, kernel);
  Hasher hasher;
  std::vector<python::Definition> globals;
  bool has_launch = false;
  for (const python::Statement& statement : module.statements()) {
    const python::Names names = with_variables(imported, statement);
    Slice slice(statement.lines);
    for (const Line& line : statement.lines) {
      const auto arguments = launch_arguments(line.tokens, names);
      has_launch |= arguments.has_value();
      for (const Tokens constant : constants_among(arguments.value_or(Tokens()), parameters)) {
        const bool has_keyword = constant.size() > 2 && constant[1] == "=";
        hasher.add(has_keyword ? constant.front() : "");
        slice.add(constant.subspan(has_keyword ? 2 : 0));
      }
    }
    slice.hash(hasher);
    for (const python::DottedName& global : slice.globals()) {
      globals.push_back({caller, join(global, ".")});
    }
  }
  hash_host_code(files, globals, hasher);
  return has_launch ? hasher.digest().hex.substr(0, digest_size) : "";
}

}  // namespace gatehouse::kernels::triton
