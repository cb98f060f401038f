#include "gates/inputs.hpp"

#include "base/shell.hpp"

namespace gatehouse {

GateFiles::GateFiles(const Gate& gate) : filter_(gate.filter) {
  const std::string_view command = gate.settings.run;
  for (const std::string_view word : command_words(command)) {
    named_.insert(fs::path(word).lexically_normal());
    const size_t start = offset_in(command, word);
    if (start > 0 && includes(std::string_view("$}"), command[start - 1]) && includes(word, '/')) {
      suffixes_.emplace_back(word.substr(word.find('/')));
    }
    if (word == "make") {
      named_.insert({"Makefile", "makefile", "GNUmakefile"});
    }
  }
}

bool GateFiles::contains(const git::Entry& entry) const {
  // A glob may be meant for files inside a submodule, so every submodule counts unless it is excluded.
  const bool is_submodule =
      entry.mode == git::Mode::submodule && !filter_.exclude.matches(entry.path + "/.git");
  return is_submodule || filter_.selects(entry.path) || names(entry.path);
}

bool GateFiles::names(const std::string& path) const {
  const auto is_suffix = [&path](const std::string& suffix) { return ('/' + path).ends_with(suffix); };
  return named_.contains(path) || std::ranges::any_of(suffixes_, is_suffix);
}

bool GateInputs::have_changed(const Gate& gate) const {
  if (gate.filter.selects_all() || base_->empty()) {
    return true;
  }
  const GateFiles files(gate);
  // An edit to the policy may have added or changed the gate.
  const auto matters = [&](const git::Entry& file) {
    return files.contains(file) || includes(policy_.files, file.path);
  };
  return std::ranges::any_of(*changed_since_base_, matters) ||
         std::ranges::any_of(gate.needs,
                             [this](const std::string& need) { return have_changed(policy_.gate(need)); });
}

Strings GateInputs::sources(const Gate& gate) const {
  const Globs patterns(gate.settings.sources);
  const auto is_source = [&](const git::Entry& file) {
    return (patterns.empty() || patterns.matches(file.path)) && gate.filter.selects(file.path);
  };
  const GateFiles files(gate);
  const auto affects_all = [&](const git::Entry& file) {
    return includes(policy_.files, file.path) ||
           (files.contains(file) && (patterns.empty() || !is_source(file)));
  };
  Strings paths;
  const auto add = [&](const git::Entry& file) {
    if (file.is_file() && is_source(file)) {
      paths.push_back(file.path);
    }
  };
  if (base_->empty() || std::ranges::any_of(*changed_since_base_, affects_all)) {
    std::ranges::for_each(change_.tree->entries(), add);
  } else {
    std::ranges::for_each(*changed_since_base_, add);
  }
  return paths;
}

const Digest& GateInputs::key(const Gate& gate) {
  if (const auto known = keys_.find(gate.name); known != keys_.end()) {
    return known->second;
  }
  const fs::path& root = change_.repository->root();
  Hasher hasher = cache_key("gate");
  hasher.add(gate.name)
      .add(gate.settings.fingerprint())
      .add(gate.runs_tests ? "tests" : "")
      .add(machine_.environment_key(gate, root).hex);
  for (const std::string& source : gate.takes_sources() ? sources(gate) : Strings{}) {
    hasher.add(source);
  }
  if (gate.measures_base()) {
    hasher.add(base_for(change_, BaseFor::tests).value_or(git::Oid()).hex);
  }
  for (const std::string& need : gate.needs) {
    hasher.add(key(policy_.gate(need)).hex);
  }
  const GateFiles files(gate);
  for (const git::Entry& entry : change_.tree->entries()) {
    if (files.contains(entry)) {
      hasher.add(entry.path).add(entry.oid.hex).add(std::to_string(static_cast<int>(entry.mode)));
      const bool is_fetched = entry.mode == git::Mode::submodule && fs::exists(root / entry.path / ".git");
      hasher.add(is_fetched ? "fetched" : "");
    }
  }
  return keys_[gate.name] = hasher.digest();
}

}  // namespace gatehouse
