#include "checks/format/rust_modules.hpp"

#include "code/lexer.hpp"

namespace gatehouse::format {

RustModules RustModules::of(const git::Repository& repository, const git::Tree& tree) {
  const auto files = filtered<std::vector<git::Entry>>(
      tree.entries(), [](const git::Entry& entry) { return entry.is_file() && entry.path.ends_with(".rs"); });
  const auto paths = transformed<Strings>(files, &git::Entry::path);
  RustModules modules({paths.begin(), paths.end()});
  repository.read_files(
      transformed<git::Oids>(files, &git::Entry::oid),
      [&](size_t i, std::string_view text) { modules.read(paths[i], text); }, [](size_t /*oversized*/) {});
  return modules;
}

void RustModules::read(const std::string& path, std::string_view text) {
  static const BytePattern is_relevant(R"(\bmod\s+[\w#]+\s*;|#!\[)");
  // Strings and characters are matched only so that the brackets in them do not count.
  static const BytePattern token(
      R"re((?s)\br#+".*?"#+|\br"[^"]*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|)re"
      R"re((#!?\s*\[(?:"[^"]*"|[^\]"])*\])|\bmod\s+(?:r#)?(\w+)\s*([;{])|([{};]))re");
  static const BytePattern skip(R"(^#!?\s*\[\s*(?:cfg_attr\b[^\]]*,\s*)?rustfmt(?:\s*::\s*|_)skip[\s,)]*\])");
  static const BytePattern path_attribute(R"re(^#\s*\[\s*path\s*=\s*"([^"]+)")re");
  if (!is_relevant.occurs_in(text)) {
    return;
  }
  struct Scope {
    /// The folders that its inline modules stand for.
    std::string inner{};
    bool is_skipped = false;
  };
  std::vector<Scope> scopes(1);
  // What the attributes before the next item say.
  bool skips_next = false;
  std::string_view next_path;
  const std::string source = code::without_comments(without_bom(text), *code::language_named("rust"));
  for (const Views& groups : token.all_groups(source)) {
    const std::string_view attribute = groups[0];
    const std::string_view name = groups[1];
    const std::string_view sign = name.empty() ? groups[3] : groups[2];
    if (!attribute.empty()) {
      (attribute.starts_with("#!") ? scopes.back().is_skipped : skips_next) |= skip.occurs_in(attribute);
      next_path = path_attribute.find(attribute).value_or(next_path);
    }
    if (sign.empty()) {
      continue;
    }
    Scope scope{scopes.back().inner, scopes.back().is_skipped || skips_next};
    if (sign == "{") {
      scope.inner += name.empty() ? "" : concat(next_path.empty() ? name : next_path, '/');
      scopes.push_back(std::move(scope));
    } else if (sign == "}" && scopes.size() > 1) {
      scopes.pop_back();
    } else if (!name.empty()) {
      declarations_[file_of(path, scope.inner, name, next_path)].push_back({path, scope.is_skipped});
    }
    skips_next = false;
    next_path = {};
  }
  if (scopes.front().is_skipped) {
    skipping_themselves_.insert(path);
  }
}

std::string RustModules::file_of(const std::string& declarer, const std::string& inner, std::string_view name,
                                 std::string_view path_attribute) const {
  // The modules of a.rs lie in a/, unless a.rs is the root of a crate, which only Cargo's manifest can tell.
  Strings folders{inner};
  if (!is_one_of(stem_of(declarer), "mod lib main") && (path_attribute.empty() || !inner.empty())) {
    folders.insert(folders.begin(), concat(stem_of(declarer), '/', inner));
  }
  const Strings files = path_attribute.empty() ? Strings{concat(name, ".rs"), concat(name, "/mod.rs")}
                                               : Strings{std::string(path_attribute)};
  for (const std::string& folder : folders) {
    for (const std::string& file : files) {
      if (std::string path = path_beside(declarer, folder + file); paths_.contains(path)) {
        return path;
      }
    }
  }
  return "";
}

bool RustModules::is_skipped(const std::string& path) const {
  std::set<std::string> visited;
  return !is_formatted(path, visited);
}

bool RustModules::is_formatted(const std::string& path, std::set<std::string>& visited) const {
  if (skipping_themselves_.contains(path) || !visited.insert(path).second) {
    return false;
  }
  if (const auto found = declarations_.find(path); found != declarations_.end()) {
    return std::ranges::any_of(found->second, [&](const Declaration& declaration) {
      return !declaration.is_skipped && is_formatted(declaration.path, visited);
    });
  }
  // A file that no module declares, as with include!(), goes by the module whose folder it lies in.
  for (std::string_view folder = folder_of(path); !folder.empty(); folder = folder_above(folder)) {
    for (const std::string& module :
         {concat(folder, "mod.rs"), concat(folder.substr(0, folder.size() - 1), ".rs")}) {
      if (declarations_.contains(module) && !visited.contains(module)) {
        return is_formatted(module, visited);
      }
    }
  }
  return true;
}

}  // namespace gatehouse::format
