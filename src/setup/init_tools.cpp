#include "setup/init_tools.hpp"

#include "checks/format/formatter.hpp"
#include "checks/format/rule.hpp"
#include "checks/lint/linter.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::setup {
namespace {

/// Enough to tell whether a project follows its formatter, and done in seconds even for a large one.
constexpr size_t largest_sample = 300;
/// With fewer files, misformatting says nothing about a project's habits.
constexpr size_t smallest_meaningful_sample = 20;

using ChangedFiles = std::vector<const git::ChangedFile*>;

template <typename RuleSettings>
RuleSettings default_settings() {
  return parse_policy(concat("rules: {", RuleSettings::id, ": {}}"), "init", {})
      .template settings_for<RuleSettings>();
}

/// The files that each formatter or linter would get through its own config files.
struct FoundTools {
  std::map<std::string, ChangedFiles> files;
  std::set<std::string> vendor_folders;

  void add(const std::string& tool, const git::ChangedFile& file) {
    if (const auto folder = vendor_folder_of(file.path)) {
      vendor_folders.insert(*folder);
    } else {
      files[tool].push_back(&file);
    }
  }
};

FoundTools find_formatters(const Change& change) {
  FoundTools found;
  format::FormatterSelector selector(default_settings<FormatSettings>(), *change.repository, change.tree);
  for (const git::ChangedFile& file : *change.files) {
    if (const format::Formatter* formatter = selector.select(file).first) {
      found.add(formatter->name, file);
    }
  }
  return found;
}

/// The program that formats the project's Python code, if that is not ruff.
std::optional<std::string> rival_of_ruff(const PolicyDraft& draft) {
  const ProjectFiles& project = draft.project;
  const std::string configs = concat(project.text_of("pyproject.toml"), '\n', project.text_of("setup.cfg"),
                                     '\n', project.text_of("ruff.toml"), '\n', project.text_of(".ruff.toml"));
  const auto has_section = [&configs](std::string_view name) {
    return BytePattern(concat(R"((?m)^\s*\[(?:tool\.)?)", name, R"(\])")).occurs_in(configs);
  };
  const bool configures_ruff_format = has_section(R"((?:ruff\.)?format)");
  for (std::string name : {"black", "yapf", "autopep8"}) {
    if (contains(draft.imported.commands, name) || has_section(name) ||
        project.has_file(name == "autopep8" ? ".pep8" : ".style." + name) ||
        (!configures_ruff_format && project.requires_package(name))) {
      return name;
    }
  }
  return std::nullopt;
}

/// Returns whether the project names a version.
bool pin_as_project_does(PolicyDraft& draft, const std::string& program) {
  const auto package = known_package(program);
  const auto pin = package ? draft.project.pin_of(package_name(*package)) : std::nullopt;
  if (pin && draft.policy["tools"].find(program) == nullptr) {
    draft.policy["tools"].set(program, pin->version);
    draft.messages.push_back(concat(program, " is pinned to ", pin->version, ", as in ", pin->file, '.'));
  }
  return pin.has_value();
}

void leave_out(PolicyDraft& draft, Outline& rule, const std::string& tool, const std::string& reason) {
  draft.messages.push_back(concat(tool, " is left out: ", reason));
  Outline& without = rule["without"];
  without.kind = Outline::Kind::list;
  without.values.push_back(tool);
  without.comment += draft.messages.back() + '\n';
}

/// Runs a formatter on some of its files. One that cannot run here says nothing about the project.
void try_formatter(PolicyDraft& draft, Outline& rule, const std::string& name, const ChangedFiles& files) {
  ChangedFiles sample(std::min(files.size(), largest_sample));
  for (size_t i = 0; i < sample.size(); ++i) {
    sample[i] = files[i * files.size() / sample.size()];
  }
  auto settings = default_settings<FormatSettings>();
  settings.formatters = {name};
  Context context = draft.context;
  context.pins = parse_policy(yaml_of({.children = {draft.policy["tools"]}}), "init", {}).pins;
  context.progress("trying " + name, "");
  const std::vector<Finding> findings = format::check_files(draft.change, sample, settings, context).findings;
  context.progress("", "");
  const auto failures = static_cast<size_t>(std::ranges::count_if(findings, &Finding::is_error));
  if (const auto block = std::ranges::find_if(findings, &Finding::blocks); block != findings.end()) {
    draft.messages.push_back(concat(name, " is in the policy, but could not be tried here: ", block->message,
                                    block->hint.empty() ? "" : ". To run it, " + block->hint, '.'));
  } else if (sample.size() >= smallest_meaningful_sample && failures * 2 > sample.size()) {
    leave_out(draft, rule, name,
              concat("it would change ", failures, " of ", sample.size(), " files tried."));
  } else if (failures > 0 || sample.size() < files.size()) {
    rule.set("whole-tree", "warn").comment =
        "`gatehouse check --all` only warns; `gatehouse fix --all` fixes everything.";
  }
}

/// Whether the hooks have settled which formatters run. Then a config file must not switch on another one.
bool hooks_choose_formatters(const PolicyDraft& draft, const Outline& rule, const FoundTools& found) {
  return rule.find("formatters") != nullptr || std::ranges::any_of(found.files, [&draft](const auto& entry) {
           return contains(draft.imported.commands, entry.first);
         });
}

/// Why a config file alone is not enough for a linter. Empty if it is.
std::string obstacle_to(const lint::Linter& linter, const ProjectFiles& project) {
  if (linter.name == "clang-tidy") {
    return "it needs a compile_commands.json on every machine.";
  }
  return known_package(linter.name) || project.has_node_package(linter.name)
             ? ""
             : "it cannot be pinned, so everyone would have to install it.";
}

}  // namespace

std::optional<std::string> vendor_folder_of(std::string_view path) {
  static const Node vendored = builtin_data("categories")["vendored"];
  static const Strings anywhere = vendored["folders"].texts();
  static const Strings at_the_top = vendored["top-folders"].texts();
  const Views folders = split(folder_of(path), '/');
  if (!folders.empty() && includes(at_the_top, lower(folders.front()))) {
    return concat('/', folders.front(), '/');
  }
  const auto found = std::ranges::find_if(folders, [](auto name) { return includes(anywhere, lower(name)); });
  return found != folders.end() ? std::optional(concat(*found, '/')) : std::nullopt;
}

void add_format_rule(PolicyDraft& draft) {
  Outline& rule = draft.policy["rules"]["format"];
  rule.comment = "Refuses misformatted lines that a change introduces. Old lines do not count.";
  FoundTools found = find_formatters(draft.change);
  if (hooks_choose_formatters(draft, rule, found)) {
    rule["formatters"].kind = Outline::Kind::list;
    for (const auto& [name, files] : found.files) {
      if (!includes(rule["formatters"].values, name) && !contains(draft.imported.commands, name)) {
        draft.messages.push_back(name + " has a config file but no hook. To use it, add it to `formatters`.");
      }
    }
    return;
  }
  rule.add_line("# A formatter runs wherever its own config file, such as .clang-format, applies.");
  rule.set("level", "error");
  if (const auto rival = found.files.contains("ruff") ? rival_of_ruff(draft) : std::nullopt) {
    found.files.erase("ruff");
    leave_out(draft, rule, "ruff", concat("the project formats with ", *rival, '.'));
  }
  rule.set_if_any("exclude", {found.vendor_folders.begin(), found.vendor_folders.end()});
  for (const auto& [name, files] : found.files) {
    if (!pin_as_project_does(draft, name) && known_package(name)) {
      draft.messages.push_back(
          concat("Versions of ", name, " format differently, so pin your team's under `tools`."));
    }
    try_formatter(draft, rule, name, files);
  }
}

void add_lint_rule(PolicyDraft& draft) {
  const Change& change = draft.change;
  const std::vector<lint::Linter> linters = lint::linters_of(default_settings<LintSettings>());
  lint::LinterSelector selector(*change.repository, change.tree);
  FoundTools found;
  for (const lint::Linter& linter : linters) {
    const bool may_have_config = std::ranges::any_of(
        linter.config, [&draft](const auto& config) { return draft.project.has_match("**/" + config.file); });
    for (const git::ChangedFile& file : *change.files) {
      if (may_have_config && selector.select(linter, file) != nullptr) {
        found.add(linter.name, file);
      }
    }
  }
  Outline rule{.key = "lint"};
  Strings used;
  for (const lint::Linter& linter : linters) {
    if (!found.files.contains(linter.name)) {
      continue;
    }
    if (const std::string obstacle = obstacle_to(linter, draft.project); !obstacle.empty()) {
      leave_out(draft, rule, linter.name, obstacle);
      continue;
    }
    used.push_back(linter.name);
    if (!pin_as_project_does(draft, linter.name) && known_package(linter.name)) {
      draft.messages.push_back(concat("The project names no version of ", linter.name,
                                      ". Pin one under `tools`, or everyone has to install it."));
    } else if (linter.name == "mypy") {
      rule["define"]["mypy"].set_list("args", {"--ignore-missing-imports"}).comment =
          "A pinned mypy sees only the packages that its `with` lists.";
    }
  }
  if (!used.empty()) {
    rule.comment =
        concat("Refuses new findings. These run where their config files apply: ", join(used, ", "), '.');
    rule.set_if_any("exclude", {found.vendor_folders.begin(), found.vendor_folders.end()});
    rule.set("whole-tree", "warn");
    draft.policy["rules"].children.push_back(std::move(rule));
  }
}

}  // namespace gatehouse::setup
