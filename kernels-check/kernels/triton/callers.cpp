#include "kernels/triton/callers.hpp"

namespace gatehouse::kernels::triton {
namespace {

using python::Line;
using python::Tokens;

/// The arguments of `NAME[grid](...)` or `wrap(NAME)[grid](...)` for one of `names`.
std::optional<Tokens> launch_arguments(Tokens tokens, const python::Names& names) {
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    const Tokens grid = tokens.subspan(i + (tokens[i + 1] == ")" ? 2 : 1));
    if (grid.front() != "[" || !names.contains(tokens[i])) {
      continue;
    }
    const Tokens call = grid.subspan(std::min(python::inside_brackets(grid).size() + 2, grid.size()));
    if (!call.empty() && call.front() == "(") {
      return python::inside_brackets(call);
    }
  }
  return std::nullopt;
}

/// Follows the values of some expressions back through one statement, which is usually a function or a class.
class Slice {
 public:
  explicit Slice(const python::Statement& statement) : statement_(statement) {}

  void add(Tokens expression) {
    if (!parts_.try_emplace(expression.front().data(), expression).second) {
      return;
    }
    for (const python::DottedName& name : python::names_read(expression)) {
      // A tensor is an input, wherever it comes from.
      const auto last = std::ranges::find_if(
          expression, [&name](auto token) { return token.data() == name.back().data(); });
      const bool is_tested = expression.end() - last > 1 && last[1] == "is";
      if (name.size() > 1 && is_one_of(name.front(), "self cls")) {
        add_member(name[1]);
      } else if (is_tested ||
                 (name.size() > 1 &&
                  is_one_of(name[1], "shape size stride numel dim ndim dtype device element_size"))) {
        locals_.insert(name.front());
      } else {
        add_name(name);
      }
    }
  }

  /// The names of local variables do not count, nor does a comma before a closing bracket.
  void hash(const Sources& files, const std::string& path, Hasher& hasher) const {
    Views seen;
    for (const auto& [start, tokens] : parts_) {
      for (size_t i = 0; i < tokens.size(); ++i) {
        if (locals_.contains(tokens[i]) && (i == 0 || tokens[i - 1] != ".")) {
          add_missing(seen, {tokens[i]});
          hasher.add(concat('$', std::ranges::find(seen, tokens[i]) - seen.begin()));
        } else if (tokens[i] != "," || i + 1 == tokens.size() || !is_one_of(tokens[i + 1], ") ] }")) {
          hasher.add(replace_all(tokens[i], "'", "\""));
        }
      }
    }
    hash_globals(files, path, hasher);
  }

 private:
  /// Adds each line that `sets` accepts, and the conditions around it. Returns whether there is any.
  bool add_lines(const std::function<bool(const Line&)>& sets) {
    bool has_any = false;
    std::vector<const Line*> blocks;
    for (const Line& line : statement_.lines) {
      std::erase_if(blocks, [&line](const Line* block) { return block->depth >= line.depth; });
      if (sets(line)) {
        has_any = true;
        const auto lines = line.defined_name().empty()
                               ? std::span(&line, 1)
                               : python::block_at({&line, &statement_.lines.back() + 1});
        std::ranges::for_each(lines, [this](const Line& one) { add(one.tokens); });
        std::ranges::for_each(blocks, [this](const Line* block) { add(block->tokens); });
      }
      if (line.defined_name().empty() && line.tokens.back() == ":") {
        blocks.push_back(&line);
      }
    }
    return has_any;
  }

  void add_member(std::string_view member) {
    const size_t class_depth = statement_.lines.front().depth + 1;
    add_lines([&](const Line& line) {
      const python::DottedName start = python::dotted_name_at(line.tokens);
      return (start.size() > 1 && start[1] == member && is_one_of(start.front(), "self cls")) ||
             (line.depth == class_depth && python::assigned_names(line).contains(member));
    });
  }

  void add_name(const python::DottedName& name) {
    const std::string_view own = name.front();
    if (locals_.contains(own) && followed_.contains(own)) {
      return;
    }
    bool is_local = false;
    for (const Line& line : statement_.lines) {
      for (const Tokens parameter :
           line.starts_function() ? python::parameters_of(line) : std::vector<Tokens>()) {
        const std::vector<Tokens> sides = python::split_at(parameter, "=");
        is_local |= parameter.front() == own;
        if (parameter.front() == own && sides.size() > 1) {
          add(sides.back());
        }
      }
    }
    const auto assigns = [own](const Line& line) {
      return line.defined_name().empty() && python::assigned_names(line).contains(own);
    };
    if (!is_local && std::ranges::none_of(statement_.lines, assigns)) {
      globals_.insert(name);
      return;
    }
    locals_.insert(own);
    followed_.insert(own);
    // A call such as `options.update(...)` changes it too.
    add_lines([&](const Line& line) {
      return assigns(line) || (line.tokens.front() == own && python::dotted_name_at(line.tokens).size() > 1);
    });
  }

  /// The bodies of kernels are left out. A change to one is checked by compiling it.
  void hash_globals(const Sources& files, const std::string& path, Hasher& hasher) const {
    python::Excerpt::Needs needs;
    for (const python::DottedName& name : globals_) {
      needs.definitions.push_back({path, join(name, ".")});
      for (const python::Import& one : statement_.imports()) {
        append(needs.imports, one.bound_name() == name.front() ? std::vector{std::pair(path, one)}
                                                               : decltype(needs.imports){});
      }
    }
    const python::Excerpt excerpt(files, needs);
    for (const auto& [file, line] : excerpt.lines()) {
      if (line->tokens.front() != "@" && !files.is_in_gpu_function(std::string(file), *line)) {
        hasher.add(join(line->tokens, " "));
      }
    }
    std::ranges::for_each(excerpt.data_files(), [&](const std::string& data) {
      hasher.add(replace_all(files.read(data), "\r", ""));
    });
  }

  const python::Statement& statement_;
  /// In the order of the text.
  std::map<const char*, Tokens> parts_;
  python::Names locals_;
  python::Names followed_;
  std::set<python::DottedName> globals_;
};

/// Hashes which arguments are given, and adds those to `slice` that are not known to be run-time values.
void add_arguments(Tokens arguments, const std::vector<Tokens>& parameters, Slice& slice, Hasher& hasher) {
  size_t position = 0;
  for (const Tokens argument : python::split_at(arguments, ",")) {
    const bool has_keyword = argument.size() > 2 && argument[1] == "=";
    const auto parameter =
        has_keyword ? std::ranges::find(parameters, argument.front(), [](Tokens one) { return one.front(); })
                    : parameters.begin() + static_cast<ptrdiff_t>(std::min(position++, parameters.size()));
    hasher.add(has_keyword ? argument.front() : "");
    if (argument.front() == "*") {
      // These are usually strides. The arguments after them could be for any parameter.
      position = parameters.size();
    } else if (argument.front() == "**" || parameter == parameters.end() ||
               includes(*parameter, "constexpr")) {
      slice.add(argument.subspan(has_keyword ? 2 : 0));
    }
  }
}

/// The kernel's name, and those under which the module imports or wraps it.
python::Names imported_names(std::string_view kernel, const python::Module& module) {
  python::Names names{kernel};
  for (const python::Statement& statement : module.statements()) {
    for (const python::Import& one : statement.imports()) {
      names.insert(one.member == kernel ? one.bound_name() : kernel);
    }
    if (const Views& tokens = statement.lines.front().tokens;
        tokens.size() > 2 && tokens[1] == "=" && includes(tokens, kernel)) {
      names.insert(tokens.front());
    }
  }
  return names;
}

/// The sites of one statement, without their digests.
std::vector<std::pair<const Line*, std::optional<Tokens>>> sites_in(const python::Statement& statement,
                                                                    python::Names names) {
  std::vector<std::pair<const Line*, std::optional<Tokens>>> launches;
  const Line* mention = nullptr;
  for (const Line& line : statement.lines) {
    if (std::ranges::none_of(line.tokens,
                             [&names](std::string_view token) { return names.contains(token); })) {
      continue;
    }
    if (const auto arguments = launch_arguments(line.tokens, names)) {
      launches.emplace_back(&line, arguments);
    } else if (python::imports_of(line).empty() && !names.contains(line.defined_name()) &&
               !names.contains(line.tokens.front())) {
      mention = mention != nullptr ? mention : &line;
      // It may be launched through the variable that it is assigned to.
      names.merge(line.tokens.size() > 2 && line.tokens[1] == "=" ? python::Names{line.tokens.front()}
                                                                  : python::Names{});
    }
  }
  if (launches.empty() && mention != nullptr) {
    launches.emplace_back(mention, std::nullopt);
  }
  return launches;
}

}  // namespace

std::vector<Tokens> parameters_of(const Sources& files, const python::Definition& kernel) {
  for (const GpuFunction& function : files.functions_in(kernel.file)) {
    if (function.definition == kernel && function.lines.front().starts_function()) {
      return python::parameters_of(function.lines.front());
    }
  }
  return {};
}

std::vector<CallSite> call_sites(const Sources& files, const std::string& caller,
                                 const python::Definition& kernel) {
  constexpr size_t digest_size = 8;
  const std::string_view name = std::string_view(kernel.name).substr(kernel.name.rfind('.') + 1);
  // Another file may have a kernel of its own under this name.
  if (!caller.ends_with(".py") || !contains(files.read(caller), name) ||
      (caller != kernel.file && files.line_of({caller, kernel.name}) > 0)) {
    return {};
  }
  const python::Module& module = files.module(caller);
  const python::Names names = imported_names(name, module);
  const std::vector<Tokens> parameters = parameters_of(files, kernel);
  std::vector<CallSite> sites;
  for (const python::Statement& statement : module.statements()) {
    for (const auto& [line, arguments] : sites_in(statement, names)) {
      if (files.is_in_gpu_function(caller, *line)) {
        continue;
      }
      Hasher hasher;
      Slice slice(statement);
      std::ranges::for_each(parameters, [&hasher](Tokens parameter) { hasher.add(parameter.front()); });
      add_arguments(arguments.value_or(Tokens()), parameters, slice, hasher);
      for (const Line& other : arguments ? std::span<const Line>() : statement.lines) {
        if (!other.is_docstring()) {
          slice.add(other.tokens);
        }
      }
      slice.hash(files, caller, hasher);
      sites.push_back(
          {caller, line, &statement, arguments.has_value(), hasher.digest().hex.substr(0, digest_size)});
    }
  }
  return sites;
}

std::vector<CallSite> call_sites(const Sources& files, const Paths& callers, const Paths& recorded,
                                 const python::Definition& kernel) {
  std::vector<CallSite> sites;
  bool has_lost_one = false;
  for (const std::string& caller : recorded) {
    const size_t count = sites.size();
    append(sites, call_sites(files, caller, kernel));
    has_lost_one |= !caller.empty() && sites.size() == count;
  }
  for (const std::string& caller : has_lost_one ? files.paths() : callers) {
    append(sites, recorded.contains(caller) ? std::vector<CallSite>() : call_sites(files, caller, kernel));
  }
  return sites;
}

}  // namespace gatehouse::kernels::triton
