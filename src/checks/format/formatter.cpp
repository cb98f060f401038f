#include "checks/format/formatter.hpp"

#include "base/hash.hpp"
#include "base/pattern.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::format {

std::vector<Formatter> formatters_of(const Node& settings) {
  const Node built_in = builtin_data("formatters");
  const Node& defined = settings["define"];
  Strings names = settings["formatters"] ? settings["formatters"].texts() : defined.keys();
  if (!settings["formatters"]) {
    std::stable_partition(names.begin(), names.end(),
                          [&built_in](const std::string& name) { return !built_in[name]; });
  }
  std::erase_if(names, [without = settings["without"].texts()](const std::string& name) {
    return includes(without, name);
  });
  std::vector<Formatter> formatters;
  for (const std::string& name : names) {
    const Node& definition = defined[name];
    const std::string& input = definition["input"].text;
    formatters.push_back({.name = name,
                          .definition = definition,
                          .files = Globs(definition["files"].texts()),
                          .input = input == "stdin"    ? Formatter::Input::stream
                                   : input == "folder" ? Formatter::Input::folder
                                                       : Formatter::Input::files,
                          .wanted_version = settings["versions"][name].text,
                          .chosen = settings["formatters"] || !definition["config"]});
  }
  return formatters;
}

bool Formatter::is_inert() const {
  // prettier loads plugins and black starts Python, both in the folder with those files.
  constexpr std::array native{"clang-format", "ruff", "rustfmt", "gofmt", "swift-format", "shfmt", "nixfmt"};
  static const Node built_in = builtin_data("formatters");
  return includes(native, name) && definition["command"].texts() == built_in[name]["command"].texts();
}

std::string Setup::fingerprint() const {
  Hasher hasher;
  for (const git::Entry& file : files) {
    hasher.add(file.path).add(file.oid.hex);
  }
  return hasher.add(home.value_or("/")).add(join(options, " ")).digest().hex;
}

std::set<fs::path> linked_paths(const Formatter& formatter, const Setup& setup, const fs::path& root) {
  std::set<fs::path> paths;
  for (const std::string& name : formatter.definition["link"].texts()) {
    paths.insert({fs::path(name), fs::path(setup.home.value_or("")) / name});
  }
  std::erase_if(paths, [&root](const fs::path& path) { return !fs::exists(root / path); });
  return paths;
}

std::pair<const Formatter*, const Setup*> SetupFinder::assign(const git::Entry& file,
                                                              const std::vector<Formatter>& formatters) {
  for (const Formatter& formatter : formatters) {
    if (file.is_file() && formatter.files.matches(file.path)) {
      const Setup& setup = setup_for(formatter, file.path);
      if (formatter.chosen || setup.home) {
        return {&formatter, &setup};
      }
    }
  }
  return {};
}

const Setup& SetupFinder::setup_for(const Formatter& formatter, const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  const std::pair key(formatter.name, folder.native());
  auto found = setups_.find(key);
  if (found == setups_.end()) {
    found = setups_.emplace(key, discover(formatter.definition, folder)).first;
  }
  return found->second;
}

Setup SetupFinder::discover(const Node& definition, const fs::path& folder) {
  Setup setup;
  const Node& option = definition["option-from"];
  for (fs::path current = folder;; current = current.parent_path()) {
    for (const Node& config : definition["config"].children) {
      const auto file = add(definition, current / config["file"].text, setup);
      if (file && !setup.home &&
          (!config["contains"] || Pattern(config["contains"].text).occurs_in(content(*file)))) {
        setup.home = current;
      }
    }
    for (const std::string& name : definition["reads"].texts()) {
      add(definition, (current / name).lexically_normal(), setup);
    }
    const auto source = option ? tree_->find_file(repository_, current / option["file"].text) : std::nullopt;
    if (source && setup.options.empty()) {
      if (const auto value = Pattern(option["pattern"].text).find(content(*source))) {
        setup.options = {option["option"].text, std::string(*value)};
      }
    }
    if (current.empty()) {
      return setup;
    }
  }
}

std::optional<git::FoundFile> SetupFinder::add(const Node& definition, const std::string& path,
                                               Setup& setup) {
  auto file = tree_->find_file(repository_, path);
  if (!file || std::ranges::find(setup.files, path, &git::Entry::path) != setup.files.end()) {
    return file;
  }
  setup.files.push_back(*file);
  if (definition["follows"]) {
    const Pattern include(definition["follows"].text);
    std::string_view rest = content(*file);
    for (auto target = include.find(rest); target && !target->empty(); target = include.find(rest)) {
      // JavaScript's require() leaves the ending out.
      for (const char* ending : {"", ".js", ".json", "/index.js"}) {
        add(definition, path_beside(path, *target) + ending, setup);
      }
      rest.remove_prefix(static_cast<size_t>(target->end() - rest.begin()));
    }
  }
  return file;
}

const std::string& SetupFinder::content(const git::FoundFile& file) {
  auto found = contents_.find(file.oid);
  if (found == contents_.end()) {
    found = contents_.emplace(file.oid, without_bom(file.read(repository_))).first;
  }
  return found->second;
}

}  // namespace gatehouse::format
