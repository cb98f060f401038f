#include "kernels/python/excerpt.hpp"

namespace gatehouse::kernels::python {
namespace {

DottedName without_first(const DottedName& name) {
  return {name.begin() + 1, name.end()};
}

}  // namespace

Excerpt::Excerpt(const Files& files, const Needs& needs, Filter keeps)
    : files_(files), keeps_(std::move(keeps)) {
  for (const auto& [file, name] : needs.definitions) {
    add_file(file);
    pending_.emplace_back(file, split(name, '.'));
  }
  std::ranges::for_each(needs.imports, [this](auto& one) { follow(one.first, one.second, DottedName{}); });
  std::set<Use> done;
  while (!pending_.empty()) {
    const auto [use, is_new] = done.insert(std::move(pending_.back()));
    pending_.pop_back();
    if (is_new) {
      add_use(*use);
    }
  }
  list_lines();
  add_data_files();
}

void Excerpt::add_file(const std::string& file) {
  if (!parts_.try_emplace(file).second) {
    return;
  }
  const std::vector<Statement>& statements = files_.module(file).statements();
  for (size_t i = 0; i < statements.size(); ++i) {
    if (const Views& tokens = statements[i].lines.front().tokens;
        tokens.size() > 1 && tokens[1] == "__future__") {
      std::ranges::for_each(statements[i].imports(),
                            [&](const Import& one) { parts_[file][i].insert(one.text()); });
    }
  }
}

void Excerpt::add_use(const Use& use) {
  const auto& [file, name] = use;
  const Module& module = files_.module(file);
  // A module that is used as a value may be asked for anything.
  for (size_t index = 0; name.empty() && index < module.statements().size(); ++index) {
    add_statement(file, index);
    for (const Import& one : module.statements()[index].imports()) {
      pending_.emplace_back(file, DottedName{one.bound_name()});
    }
  }
  for (const std::string_view bound : name.empty() ? Views{} : Views{name.front(), "*"}) {
    for (const size_t index : module.statements_for(bound)) {
      add_statement(file, index);
      for (const Import& one : module.statements()[index].imports()) {
        if (one.bound_name() == bound && parts_[file].contains(index)) {
          parts_[file][index].insert(one.text());
          follow(file, one, bound == "*" ? name : without_first(name));
        }
      }
    }
  }
}

void Excerpt::add_statement(const std::string& file, size_t index) {
  const std::vector<Statement>& statements = files_.module(file).statements();
  const Statement& statement = statements[index];
  if (parts_[file].contains(index) || !keeps_(file, statement)) {
    return;
  }
  parts_[file].try_emplace(index);
  const std::vector<DottedName>& used = statement.names_used();
  std::ranges::for_each(used, [&](const DottedName& name) { pending_.emplace_back(file, name); });
  for (const Import& one :
       statement.kind == Statement::Kind::other ? statement.imports() : std::vector<Import>()) {
    follow(file, one, std::nullopt);
    for (const DottedName& name : used) {
      if (name.front() == one.bound_name()) {
        follow(file, one, without_first(name));
      }
    }
  }
  if (statement.parent) {
    add_statement(file, *statement.parent);
  }
  // Whether a branch is taken depends on those before it.
  for (size_t other = statement.first_branch; statement.kind == Statement::Kind::branch && other < index;
       ++other) {
    if (statements[other].kind == Statement::Kind::branch &&
        statements[other].first_branch == statement.first_branch) {
      add_statement(file, other);
    }
  }
}

void Excerpt::follow(const std::string& file, const Import& import,
                     const std::optional<DottedName>& members) {
  std::string_view package = file;
  for (size_t level = 0; level < import.level; ++level) {
    package = level == 0 ? folder_of(package) : folder_above(package);
  }
  const auto root = import.level > 0 ? std::string(package) : files_.root_for(import, file);
  if (!root) {
    outside_modules_.insert(import.module.front());
    return;
  }
  if (import.level == 0) {
    roots_.try_emplace(std::string(import.module.front()), *root);
  }
  std::string stem = *root + join(import.module, "/");
  stem.resize(stem.size() - (stem.ends_with('/') ? 1 : 0));
  if (const std::string imported = files_.file_of(stem); !imported.empty()) {
    add_file(imported);
    if (import.member == "*") {
      pending_.emplace_back(imported, DottedName{"__all__"});
    }
  }
  // A plain `import a.b` binds a.
  if (import.member.empty() && import.alias.empty()) {
    stem = concat(*root, import.module.front());
  }
  DottedName name = import.member.empty() || import.member == "*" ? DottedName{} : DottedName{import.member};
  append(name, members.value_or(DottedName{}));
  // The name may be a member of the module, or a module below it.
  for (std::string module = files_.file_of(stem); !module.empty(); module = files_.file_of(stem)) {
    add_file(module);
    if (!name.empty() || members) {
      pending_.emplace_back(module, name);
    }
    if (name.empty()) {
      break;
    }
    if (files_.module(module).statements_for(name.front()).empty()) {
      pending_.emplace_back(module, DottedName{"__getattr__"});
    }
    stem = concat(stem, stem.empty() ? "" : "/", name.front());
    name = without_first(name);
  }
}

void Excerpt::list_lines() {
  for (const auto& [file, part] : parts_) {
    for (const auto& [index, imports] : part) {
      const Statement& statement = files_.module(file).statements()[index];
      for (const Line& line : statement.lines) {
        if (!line.is_docstring() && (statement.imports().empty() || imports_of(line).empty())) {
          lines_.push_back({file, &line});
        }
      }
    }
  }
}

/// Autotune configs are sometimes read from a file beside the module.
void Excerpt::add_data_files() {
  const auto may_name_file = [this](const auto& part) {
    return contains(files_.read(part.first), "__file__");
  };
  if (std::ranges::none_of(parts_, may_name_file) || std::ranges::none_of(lines_, [](const FileLine& one) {
        return includes(one.line->tokens, "__file__");
      })) {
    return;
  }
  Names names;
  std::ranges::transform(strings(), std::inserter(names, names.end()), file_name_of);
  for (const std::string& path : files_.paths()) {
    if (!path.ends_with(".py") &&
        (names.contains(file_name_of(path)) || names.contains(file_name_of(parent_of(path))))) {
      data_files_.insert(path);
    }
  }
}

Digest Excerpt::compute_digest() const {
  Hasher hasher;
  for (const auto& [file, part] : parts_) {
    hasher.add(file);
    for (const auto& [index, imports] : part) {
      const Statement& statement = files_.module(file).statements()[index];
      for (const Line& line : statement.lines) {
        if (!line.is_docstring()) {
          hasher.add(concat(
              line.depth, ' ',
              statement.kind == Statement::Kind::import ? join(imports, "; ") : join(line.tokens, " ")));
        }
      }
    }
  }
  std::ranges::for_each(data_files_,
                        [&](const std::string& path) { hasher.add(path).add(files_.read(path)); });
  return hasher.digest();
}

Names Excerpt::strings() const {
  Names all;
  for (const FileLine& one : lines_) {
    for (const std::string_view token : filtered<Views>(one.line->tokens, is_string)) {
      const size_t start = token.find_first_of("\"'") + 1;
      all.insert(token.substr(start, token.size() - start - 1));
    }
  }
  return all;
}

std::optional<size_t> Excerpt::position_of(std::string_view file, size_t line) const {
  const auto found = std::ranges::lower_bound(lines_, std::pair(file, line), {}, [](const FileLine& one) {
    return std::pair(one.file, one.line->last);
  });
  const bool is_inside = found != lines_.end() && found->file == file && found->line->first <= line;
  return is_inside ? std::optional<size_t>(found - lines_.begin()) : std::nullopt;
}

std::map<std::string, std::string> Excerpt::texts() const {
  std::map<std::string, std::string> texts;
  for (const auto& [file, part] : parts_) {
    std::string& text = texts[file];
    size_t number = 1;
    const auto write = [&](const Line& line, std::string_view content) {
      text.append(line.first - number, '\n').append(content);
      number = line.first + static_cast<size_t>(std::ranges::count(content, '\n'));
    };
    const std::vector<Statement>& statements = files_.module(file).statements();
    for (size_t index = 0; index < statements.size(); ++index) {
      const Statement& statement = statements[index];
      const Line& first = statement.lines.front();
      const auto needed = part.find(index);
      const bool is_later_branch =
          statement.kind == Statement::Kind::branch && statement.first_branch != index;
      if (needed != part.end() && statement.kind == Statement::Kind::import) {
        write(first, concat(first.indentation(), join(needed->second, "; ")));
      } else if (needed != part.end()) {
        std::ranges::for_each(statement.lines, [&write](const Line& line) { write(line, line.text); });
      } else if (statement.parent && part.contains(*statement.parent) && !is_later_branch) {
        write(first, concat(first.indentation(), "pass"));
      }
    }
    // A name that has been left out must not be exported.
    const auto is_needed = [&kept = part](size_t index) { return kept.contains(index); };
    text += std::ranges::any_of(files_.module(file).statements_for("__all__"), is_needed)
                ? "\n__all__ = list(globals().keys() & __all__)"
                : "\n";
  }
  std::ranges::for_each(data_files_, [&](const std::string& path) { texts[path] = files_.read(path); });
  return texts;
}

}  // namespace gatehouse::kernels::python
