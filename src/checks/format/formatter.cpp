#include "checks/format/formatter.hpp"

#include "policy/builtin.hpp"

namespace gatehouse::format {

const FormatSettings::Define* find_builtin_formatter(std::string_view name) {
  static const std::vector<FormatSettings::Define> builtin = [] {
    std::vector<FormatSettings::Define> definitions;
    for (const Node& node : builtin_data("formatters").children) {
      definitions.emplace_back().read(node);
    }
    return definitions;
  }();
  return find_by(builtin, name, &Settings::name);
}

std::string FormatterConfig::fingerprint() const {
  return concat(FoundConfig::fingerprint(), join(options, " "));
}

bool Formatter::may_load_code() const {
  // prettier loads plugins and black starts Python, both in the folder that holds the files.
  return !is_one_of(name, "clang-format ruff rustfmt gofmt swift-format shfmt nixfmt") ||
         command != find_builtin_formatter(name)->command;
}

std::variant<Tool, Finding> Formatter::find_tool(const Context& context, const fs::path& checkout) const {
  Finding problem = blocker("format/missing-formatter", "");
  try {
    Tool tool = Tool::require(context, {.name = command.front(),
                                        .root = checkout,
                                        .folders = search,
                                        .version = pinned_version,
                                        .version_arguments = version_arguments,
                                        .is_proxy = proxy,
                                        .packages = packages_of(*this),
                                        .runs_project_code = may_load_code()});
    tool.identity();  // A shim with no program behind it fails here.
    return tool;
  } catch (const MissingTool& error) {
    problem = blocker(error.has_wrong_version ? "format/wrong-version" : problem.code, error.what());
  } catch (const Blocked& error) {
    problem.message = error.what();
  }
  const std::string detail = !pinned_version.empty()
                                 ? ' ' + pinned_version.substr(pinned_version.starts_with('v') ? 1 : 0)
                                 : (install.empty() ? "" : concat(" (", install, ')'));
  problem.hint = concat("install ", name, detail, " and put it on PATH");
  return problem;
}

std::set<fs::path> Formatter::linked_paths(const FormatterConfig& found, const fs::path& checkout) const {
  std::set<fs::path> paths;
  for (const std::string& path : link) {
    paths.insert({fs::path(path), fs::path(found.folder.value_or("")) / path});
  }
  std::erase_if(paths, [&checkout](const fs::path& path) { return !fs::exists(checkout / path); });
  return paths;
}

FormatterSelector::FormatterSelector(const FormatSettings& settings, const git::Repository& repository,
                                     Lazy<git::Tree> tree)
    : repository_(repository), tree_(std::move(tree)) {
  Strings names = settings.formatters;
  if (!settings.formatters.is_set) {
    std::ranges::transform(settings.define, std::back_inserter(names), &Settings::name);
    std::stable_partition(names.begin(), names.end(),
                          [](const std::string& name) { return find_builtin_formatter(name) == nullptr; });
  }
  for (const std::string& name : names) {
    if (!includes(settings.without, name)) {
      const auto& definition = *std::ranges::find(settings.define, name, &Settings::name);
      formatters_.push_back({definition, Globs(definition.files),
                             settings.versions.contains(name) ? settings.versions.at(name) : "",
                             settings.formatters.is_set || !definition.config.is_set});
    }
  }
}

std::pair<const Formatter*, const FormatterConfig*> FormatterSelector::select(const git::Entry& file) {
  for (const Formatter& formatter : formatters_) {
    if (!file.is_file() || !formatter.file_globs.matches(file.path)) {
      continue;
    }
    const std::pair key(formatter.name, fs::path(file.path).parent_path().native());
    auto found = configs_.find(key);
    if (found == configs_.end()) {
      found = configs_.emplace(key, find_config(formatter, key.second)).first;
    }
    if (formatter.always_runs || found->second.folder) {
      return {&formatter, &found->second};
    }
  }
  return {};
}

FormatterConfig FormatterSelector::find_config(const Formatter& formatter, const fs::path& folder) {
  FormatterConfig config{finder_.find(ConfigSearch::of(formatter), folder)};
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
