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
  Hasher hasher;
  for (const git::Entry& file : files) {
    hasher.add(file.path).add(file.oid.hex);
  }
  return hasher.add(folder.value_or("/")).add(join(options, " ")).digest().hex;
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
  FormatterConfig config;
  const auto& option = formatter.option_from;
  for (fs::path current = folder;; current = current.parent_path()) {
    for (const FormatSettings::Define::Config& wanted : formatter.config) {
      const auto file = add_file(formatter, current / wanted.file, config);
      if (file && !config.folder &&
          (wanted.contains.empty() || Pattern(wanted.contains).occurs_in(text_of(*file)))) {
        config.folder = current;
      }
    }
    for (const std::string& name : formatter.reads) {
      add_file(formatter, (current / name).lexically_normal(), config);
    }
    const auto source = option ? tree_->find_file(repository_, current / option->file) : std::nullopt;
    if (source && config.options.empty()) {
      if (const auto value = Pattern(option->pattern).find(text_of(*source))) {
        config.options = {option->option, std::string(*value)};
      }
    }
    if (current.empty()) {
      return config;
    }
  }
}

std::optional<git::FoundFile> FormatterSelector::add_file(const Formatter& formatter, const std::string& path,
                                                          FormatterConfig& config) {
  auto file = tree_->find_file(repository_, path);
  if (!file || std::ranges::find(config.files, path, &git::Entry::path) != config.files.end()) {
    return file;
  }
  config.files.push_back(*file);
  if (!formatter.follows.empty()) {
    const Pattern include(formatter.follows);
    std::string_view rest = text_of(*file);
    for (auto target = include.find(rest); target && !target->empty(); target = include.find(rest)) {
      // JavaScript's require() leaves the extension out.
      for (const char* extension : {"", ".js", ".json", "/index.js"}) {
        add_file(formatter, path_beside(path, *target) + extension, config);
      }
      rest.remove_prefix(offset_in(rest, *target) + target->size());
    }
  }
  return file;
}

const std::string& FormatterSelector::text_of(const git::FoundFile& file) {
  auto found = texts_.find(file.oid);
  if (found == texts_.end()) {
    found = texts_.emplace(file.oid, file.read_text(repository_)).first;
  }
  return found->second;
}

}  // namespace gatehouse::format
