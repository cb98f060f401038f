#include "kernels/python/module.hpp"

namespace gatehouse::kernels::python {
namespace {

/// Python allows no more. The limit keeps a damaged file from overflowing the stack.
constexpr size_t max_depth = 100;

Views declared_globals(std::span<const Line> lines) {
  Views names;
  for (const Line& line : lines) {
    if (line.tokens.front() == "global") {
      append(names, filtered<Views>(Tokens(line.tokens).subspan(1), is_name));
    }
  }
  return names;
}

/// `locals` are the variables of the functions around `lines`.
void add_names_used(std::span<const Line> lines, const Names& locals, std::vector<DottedName>& used) {
  const auto add = [&used](Tokens tokens, const Names& hidden) {
    std::ranges::copy_if(names_read(tokens), std::back_inserter(used),
                         [&hidden](const DottedName& name) { return !hidden.contains(name.front()); });
  };
  while (!lines.empty()) {
    const Line& line = lines.front();
    if (!line.starts_function() || line.depth > max_depth) {
      add(imports_of(line).empty() ? Tokens(line.tokens) : Tokens(), locals);
      lines = lines.subspan(1);
      continue;
    }
    const std::span<const Line> body = block_at(lines).subspan(1);
    Names inner = locals;
    std::ranges::for_each(body, [&inner](const Line& one) { inner.merge(assigned_names(one)); });
    std::ranges::for_each(declared_globals(body), [&inner](std::string_view name) { inner.erase(name); });
    for (const Tokens parameter : parameters_of(line)) {
      inner.insert(parameter.front());
      add(parameter.subspan(1), locals);
    }
    // The return type, and a body on the same line.
    const Tokens signature(std::ranges::find(line.tokens, "("), line.tokens.end());
    add(signature.subspan(std::min(inside_brackets(signature).size() + 2, signature.size())), inner);
    add_names_used(body, inner, used);
    lines = lines.subspan(body.size() + 1);
  }
}

/// The lines of the statement at the start of `lines`.
std::span<const Line> whole_statement(std::span<const Line> lines) {
  size_t size = 0;
  bool goes_on = true;
  while (goes_on) {
    const bool is_decorator = lines[size].tokens.front() == "@";
    size += block_at(lines.subspan(size)).size();
    goes_on = size < lines.size() &&
              (is_decorator || is_one_of(lines[size].tokens.front(), "elif else except finally"));
  }
  return lines.first(size);
}

}  // namespace

std::span<const Line> block_at(std::span<const Line> lines) {
  const auto is_outside = [&lines](const Line& line) { return line.depth <= lines.front().depth; };
  return {lines.begin(), std::find_if(lines.begin() + 1, lines.end(), is_outside)};
}

const std::vector<DottedName>& Statement::names_used() const {
  if (!known_names) {
    std::vector<DottedName> used;
    add_names_used(lines, {}, used);
    const std::set<DottedName> distinct(used.begin(), used.end());
    known_names.emplace(distinct.begin(), distinct.end());
  }
  return *known_names;
}

const std::vector<Import>& Statement::imports() const {
  if (!known_imports) {
    std::vector<Import> all;
    std::ranges::for_each(lines, [&all](const Line& line) { append(all, imports_of(line)); });
    known_imports = std::move(all);
  }
  return *known_imports;
}

Module::Module(std::string_view source) : lines_(lines_of(source)) {
  add_statements(lines_, std::nullopt);
}

void Module::add_statements(std::span<const Line> block, std::optional<size_t> parent) {
  while (!block.empty()) {
    std::span<const Line> lines = whole_statement(block);
    block = block.subspan(lines.size());
    const Line& first = lines.front();
    const auto has_own_block = [&first](const Line& line) {
      return line.depth > first.depth || line.tokens.back() == ":";
    };
    if (first.tokens.front() != "if" || first.depth > max_depth ||
        !std::ranges::all_of(lines, has_own_block)) {
      const bool is_import = is_one_of(first.tokens.front(), "import from") && !includes(first.tokens, ";");
      statements_.push_back({is_import ? Statement::Kind::import : Statement::Kind::other, lines, parent});
      add_names(statements_.size() - 1);
      continue;
    }
    const size_t first_branch = statements_.size();
    while (!lines.empty()) {
      const std::span<const Line> branch = block_at(lines);
      statements_.push_back({Statement::Kind::branch, branch.first(1), parent, first_branch});
      add_names(statements_.size() - 1);
      add_statements(branch.subspan(1), statements_.size() - 1);
      lines = lines.subspan(branch.size());
    }
  }
}

void Module::add_names(size_t statement) {
  std::span<const Line> lines = statements_[statement].lines;
  while (!lines.empty()) {
    const Line& line = lines.front();
    for (const std::string_view name : assigned_names(line)) {
      by_name_[name].insert(statement);
      variables_.insert(name);
    }
    for (const Import& one : imports_of(line)) {
      by_name_[one.bound_name()].insert(statement);
    }
    // A call such as `CONFIGS.append(...)`.
    if (dotted_name_at(line.tokens).size() > 1 && variables_.contains(line.tokens.front())) {
      by_name_[line.tokens.front()].insert(statement);
    }
    // A call of a function that sets them.
    for (auto [set, end] = globals_.equal_range(line.tokens.front()); set != end; ++set) {
      by_name_[set->second].insert(statement);
    }
    const std::span<const Line> block = line.defined_name().empty() ? lines.first(1) : block_at(lines);
    std::ranges::for_each(declared_globals(block),
                          [&](auto name) { globals_.emplace(line.defined_name(), name); });
    lines = lines.subspan(block.size());
  }
}

std::vector<size_t> Module::statements_for(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? std::vector(found->second.begin(), found->second.end())
                                 : std::vector<size_t>();
}

}  // namespace gatehouse::kernels::python
