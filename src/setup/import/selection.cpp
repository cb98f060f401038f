#include "setup/import/selection.hpp"

#include "base/glob.hpp"
#include "setup/import/expressions.hpp"

namespace gatehouse::setup {
namespace {

bool is_every_file(const Strings& globs) {
  return globs == Strings{"*"};
}

/// The files that have any of these types. A rare name is listed only if the project has such a file.
Strings globs_of_types(const Strings& types, const ProjectFiles& project) {
  Strings globs;
  for (const std::string& type : types) {
    const Node& usual = precommit_data()["types"][type];
    if (!usual) {
      throw NotImportable(concat("no path pattern stands for its file type '", type, "'"));
    }
    add_missing(globs, usual.texts());
    add_missing(globs,
                filtered<Strings>(precommit_data()["rare-names"][type].texts(),
                                  [&project](const std::string& glob) { return project.has_match(glob); }));
  }
  return types.empty() || includes(globs, "*") ? Strings{"*"} : globs;
}

Strings globs_of_hook_types(const ConfigHook& hook, const ProjectFiles& project) {
  Strings globs = globs_of_types(hook["types_or"].texts(), project);
  for (const std::string& type : hook["types"].texts()) {
    const Strings others = globs_of_types({type}, project);
    if (is_every_file(globs)) {
      globs = others;
    } else if (!is_every_file(others)) {
      // Each glob stands for one kind of name, so two different ones do not match the same file.
      std::erase_if(globs, [&others](const std::string& glob) { return !includes(others, glob); });
    }
  }
  if (globs.empty()) {
    throw NotImportable("no file has all of its types");
  }
  return globs;
}

Strings regex_patterns(const std::string& expression) {
  return transformed<Strings>(readable_alternatives(checked_expression(expression)),
                              [](const std::string& one) { return concat(regex_prefix, one); });
}

void narrow_to(Strings& paths, const std::string& expression) {
  if (is_one_of(expression, "^ .* ^.* ^.*$") || expression.empty()) {
    return;
  }
  if (const auto parts = split_look_ahead(expression)) {
    narrow_to(paths, parts->required);
    append(paths, negated(regex_patterns(parts->refused)));
  } else if (is_every_file(paths)) {
    paths = regex_patterns(expression);
  } else {
    add_missing(paths, {concat('&', regex_prefix, checked_expression(expression))});
  }
}

/// An `exclude` of everything but some paths narrows `paths` instead.
Strings exclusions(const Node& exclude, Strings& paths) {
  const std::string expression = respelled(exclude.text);
  if (!exclude || expression == "^$") {
    return {};
  }
  if (const auto parts = split_look_ahead(expression); parts && is_one_of(parts->required, "^ ^.* ^.*$")) {
    narrow_to(paths, parts->refused);
    return {};
  }
  // An empty expression occurs in every path.
  return expression.empty() ? Strings{"*"} : regex_patterns(expression);
}

}  // namespace

Strings negated(const Strings& patterns) {
  return transformed<Strings>(patterns, [](const std::string& pattern) { return '!' + pattern; });
}

Strings FileSelection::all_excluded() const {
  Strings all = excluded_everywhere;
  add_missing(all, excluded);
  return all;
}

Strings FileSelection::as_one_list() const {
  Strings all = paths;
  append(all, negated(excluded));
  return all;
}

FileSelection files_of(const ConfigHook& hook, const ProjectFiles& project) {
  FileSelection selection;
  selection.paths = globs_of_hook_types(hook, project);
  Strings excluded_types = hook["exclude_types"].texts();
  const bool wants_text = std::erase(excluded_types, "binary") > 0 ||
                          includes(hook["types"].texts(), "text") ||
                          includes(hook["types_or"].texts(), "text");
  selection.needs_text = wants_text && is_every_file(selection.paths);
  narrow_to(selection.paths, respelled(hook["files"].text));
  narrow_to(selection.paths, respelled(hook.config["files"].text));
  selection.excluded = exclusions(hook["exclude"], selection.paths);
  selection.excluded_everywhere = exclusions(hook.config["exclude"], selection.paths);
  // Only files are ever passed.
  std::erase_if(excluded_types, [](const std::string& type) { return is_one_of(type, "symlink directory"); });
  if (!excluded_types.empty()) {
    add_missing(selection.excluded, globs_of_types(excluded_types, project));
  }
  return selection;
}

}  // namespace gatehouse::setup
