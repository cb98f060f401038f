#include "checks/format/formatter.hpp"

#include "policy/builtin.hpp"

namespace gatehouse::format {
namespace {

/// This built-in formatter came after the first release. A repository that has its config may not have the
/// program, and a stored policy may have a formatter of its own with that name.
constexpr std::string_view opt_in_formatter = "isort";

bool policy_sets(const Settings& settings, std::string_view key) {
  return includes(
      transformed<Views>(settings.location.keys, [](const auto& one) { return std::string_view(one.first); }),
      key);
}

/// The policy's keys are merged over the built-in ones. A complete definition of the opt-in formatter must
/// not inherit any.
bool is_complete_definition(const FormatSettings::Define& definition) {
  return definition.name == opt_in_formatter && definition.from.empty() &&
         policy_sets(definition, "command") && policy_sets(definition, "files");
}

void drop_inherited_keys(FormatSettings::Define& definition) {
  using Define = FormatSettings::Define;
  const auto reset = [&definition](std::string_view key, auto member) {
    if (!policy_sets(definition, key)) {
      definition.*member = Define().*member;
    }
  };
  reset("config", &Define::config);
  reset("reads", &Define::reads);
  reset("imports", &Define::imports);
  reset("exclusive", &Define::exclusive);
  reset("search", &Define::search);
  reset("version-arguments", &Define::version_arguments);
  reset("install", &Define::install);
}

std::string builtin_name_of(const Formatter& formatter) {
  return formatter.from.empty() ? formatter.name : lower(formatter.from);
}

/// "@file" makes clang-format read more arguments from a file, and "+name" chooses rustup's toolchain.
bool may_name_code(const std::string& argument) {
  return argument.starts_with('@') || argument.starts_with('+') ||
         (argument.starts_with('-') && (contains(argument, "-load") || contains(argument, "plugin")));
}

std::string install_hint_for(const Formatter& formatter) {
  const std::string version =
      formatter.pinned_version.substr(formatter.pinned_version.starts_with('v') ? 1 : 0);
  const std::string detail = !version.empty()
                                 ? ' ' + version
                                 : (formatter.install.empty() ? "" : concat(" (", formatter.install, ')'));
  const std::string& program = formatter.command.front();
  return concat("install ", builtin_name_of(formatter), detail, " and put it on PATH",
                known_package(program) ? concat(", or pin ", program,
                                                " under `tools` in the policy, so that Gatehouse installs it")
                                       : "");
}

/// Adds each of `paths` that the checkout has in `folder` or in a folder above it.
void add_present_paths(Strings& found, const Strings& paths, std::string_view folder,
                       const fs::path& checkout) {
  for (;; folder = folder_above(folder)) {
    for (const std::string& path : paths) {
      std::error_code ignored;
      if (fs::exists(checkout / folder / path, ignored)) {
        add_missing(found, {fs::path(folder) / path});
      }
    }
    if (folder.empty()) {
      return;
    }
  }
}

}  // namespace

std::optional<FormatSettings::Define> find_builtin_formatter(std::string_view name) {
  const Node all =
      builtin_data("formatters", [name](const Views& keys) { return keys.size() != 2 || keys[1] == name; });
  std::optional<FormatSettings::Define> definition;
  if (const Node& node = all[name]) {
    definition.emplace().read(node);
  }
  return definition;
}

std::string FormatterConfig::fingerprint_with_options() const {
  return concat(fingerprint(), join(options, " "));
}

bool Formatter::has_builtin_command() const {
  const auto builtin = find_builtin_formatter(builtin_name_of(*this));
  return builtin && command == builtin->command;
}

bool Formatter::may_load_code() const {
  // prettier loads plugins, and black and isort start Python, all in the folder that holds the files.
  return !is_one_of(builtin_name_of(*this), "clang-format ruff rustfmt gofmt swift-format shfmt nixfmt") ||
         !has_builtin_command() || std::ranges::any_of(args, may_name_code);
}

std::variant<Tool, Finding> Formatter::find_tool(const Context& context, const fs::path& checkout,
                                                 const FormatterConfig* found) const {
  std::optional<Tool> tool;
  try {
    tool = Tool::require(context, {.name = command.front(),
                                   .root = checkout,
                                   .folders = found != nullptr ? found->program_folders : Strings(search),
                                   .version = pinned_version,
                                   .version_arguments = version_arguments,
                                   .is_proxy = proxy,
                                   .packages = packages_of(*this),
                                   .runs_project_code = may_load_code()});
    tool->identity();  // A shim with no program behind it fails here.
    return std::move(*tool);
  } catch (const MissingTool& error) {
    return blocker(error.has_wrong_version ? "format/wrong-version" : "format/missing-formatter",
                   error.what(), install_hint_for(*this));
  } catch (const Blocked& error) {
    // The error about a pin that cannot be installed names its own remedy.
    return blocker("format/missing-formatter", error.what(), tool ? install_hint_for(*this) : "");
  }
}

FormatterSelector::FormatterSelector(const FormatSettings& settings, const git::Repository& repository,
                                     Lazy<git::Tree> tree)
    : repository_(repository), tree_(std::move(tree)), is_listed_(settings.formatters.is_set) {
  const Strings builtin_names =
      builtin_data("formatters", [](const Views& keys) { return keys.size() == 1; }).keys();
  Strings names;
  add_missing(names, is_listed_ ? Strings(settings.formatters)
                                : transformed<Strings>(settings.define, &Settings::name));
  for (const std::string& name : names) {
    FormatSettings::Define definition = *std::ranges::find(settings.define, name, &Settings::name);
    const bool is_in_policy = !definition.location.source.empty();
    if (includes(settings.without, name) || (name == opt_in_formatter && !is_listed_ && !is_in_policy)) {
      continue;
    }
    const bool is_complete = is_complete_definition(definition);
    if (is_complete) {
      drop_inherited_keys(definition);
    }
    formatters_.push_back({definition, Globs(definition.files),
                           settings.versions.contains(name) ? settings.versions.at(name) : "",
                           is_listed_ || !definition.config.is_set,
                           is_complete || !includes(builtin_names, name)});
  }
  if (!is_listed_) {
    std::stable_partition(formatters_.begin(), formatters_.end(), std::mem_fn(&Formatter::is_user_defined));
  }
}

std::vector<FormatterSelector::Selected> FormatterSelector::select_all(const git::Entry& file,
                                                                       std::string_view interpreter) {
  std::vector<Selected> selected;
  bool is_taken = false;
  for (const Formatter& formatter : formatters_) {
    if (!file.is_file() || (is_taken && !formatter.is_user_defined) ||
        !formatter.file_globs.matches(file.path, interpreter)) {
      continue;
    }
    const std::pair key(formatter.name, fs::path(file.path).parent_path().native());
    auto found = configs_.find(key);
    if (found == configs_.end()) {
      found = configs_.emplace(key, find_config(formatter, key.second)).first;
    }
    if (formatter.always_runs || found->second.folder) {
      selected.emplace_back(&formatter, &found->second);
      is_taken |= formatter.exclusive && !is_listed_;
    }
  }
  return selected;
}

FormatterConfig FormatterSelector::find_config(const Formatter& formatter, const fs::path& folder) {
  FormatterConfig config{finder_.find(ConfigSearch::of(formatter), folder)};
  if (formatter.always_runs || config.folder) {
    const std::string start = folder / "";
    add_present_paths(config.program_folders, formatter.search, start, repository_.root());
    add_present_paths(config.links, formatter.link, start, repository_.root());
    // A shared config may import packages of its own.
    for (const git::FoundFile& file : config.files) {
      add_present_paths(config.links, formatter.link, folder_of(file.path), repository_.root());
    }
  }
  const auto& option = formatter.option_from;
  for (fs::path current = folder;; current = current.parent_path()) {
    const auto source = option ? tree_->find_file(repository_, current / option->file) : std::nullopt;
    if (source && config.options.empty()) {
      if (const auto value = Pattern(option->pattern).find(finder_.text_of(*source))) {
        config.options = {option->option, std::string(*value)};
      }
    }
    if (current.empty()) {
      return config;
    }
  }
}

}  // namespace gatehouse::format
