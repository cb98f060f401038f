#include "gates/inputs.hpp"

#include "base/shell.hpp"

namespace gatehouse {
namespace {

git::Oids gate_input_bases(const Change& change) {
  return bases_for(change, BaseFor::gate_inputs);
}

/// After a rebase or a merge, a comparison with the tip on the remote would take trunk's files for the
/// branch's.
git::Oids own_work_bases(const Change& change) {
  const git::Oids bases = gate_input_bases(change);
  return bases.empty() || bases == bases_for(change, BaseFor::builds) ? bases : upstream_bases(change);
}

std::optional<Policy> policy_if_valid(const git::Repository& repository, const git::Oid& commit) try {
  return policy_at(repository, commit);
} catch (const UsageError&) {
  return std::nullopt;
}

}  // namespace

git::Oids upstream_bases(const Change& change) {
  if (!change.remote) {
    return change.bases;
  }
  git::Oids bases = bases_for(change, BaseFor::tests);
  add_missing(bases, *change.remote->trunk_forks);
  return bases.size() > 1 ? independent_commits(*change.repository, bases) : bases;
}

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

GateInputs::Comparison::Comparison(const Change& change, git::Oids (*find_bases)(const Change&))
    : bases([&change, find_bases] { return find_bases(change); }),
      files([&change, commits = bases] { return changed_files(*change.repository, *commits, change.head); }) {
}

GateInputs::GateInputs(const Change& change, const Policy& policy, const Machine& machine)
    : change_(change),
      policy_(policy),
      machine_(machine),
      since_base_(change, gate_input_bases),
      own_work_(change, own_work_bases),
      policies_([this] {
        // The policy in force will not do for a commit: in CI it is trunk's, which may have moved on.
        std::vector<std::optional<Policy>> policies{
            change_.head ? policy_if_valid(*change_.repository, *change_.head) : policy_};
        for (const git::Oid& base : *own_work_.bases) {
          policies.push_back(policy_if_valid(*change_.repository, base));
        }
        return policies;
      }) {}

bool GateInputs::have_changed(const Gate& gate) const {
  if (!gate.takes_sources()) {
    // An edit to the policy may have added or changed the gate.
    return touches_files_of(gate, since_base_) || edits_policy(since_base_);
  }
  const auto pins_of = [](const Policy& policy) {
    return policy.yaml["tools"].fingerprint() + lock_text(policy.pins.lock);
  };
  return touches_files_of(gate, own_work_) || has_new_settings(gate) || policy_differs_in(pins_of);
}

bool GateInputs::touches_files_of(const Gate& gate, const Comparison& comparison) const {
  if (gate.filter.selects_all() || comparison.bases->empty()) {
    return true;
  }
  const GateFiles files(gate);
  return std::ranges::any_of(*comparison.files,
                             [&files](const git::Entry& file) { return files.contains(file); }) ||
         std::ranges::any_of(gate.needs, [&](const std::string& need) {
           return touches_files_of(policy_.gate(need), comparison);
         });
}

bool GateInputs::edits_policy(const Comparison& comparison) const {
  return std::ranges::any_of(*comparison.files,
                             [this](const git::Entry& file) { return includes(policy_.files, file.path); });
}

bool GateInputs::policy_differs_in(const std::function<std::string(const Policy&)>& part_of) const {
  if (!edits_policy(own_work_)) {
    return false;
  }
  const std::optional<Policy>& own = policies_->front();
  return !own || std::none_of(
                     policies_->begin() + 1, policies_->end(),
                     [&](const std::optional<Policy>& old) { return old && part_of(*old) == part_of(*own); });
}

bool GateInputs::has_new_settings(const Gate& gate) const {
  return policy_differs_in([&gate](const Policy& policy) {
    std::string settings;
    for (const Gate& one : policy.gates) {
      if (one.name == gate.name || includes(gate.needs, one.name)) {
        settings += one.settings.fingerprint();
      }
    }
    return settings;
  });
}

Strings GateInputs::sources(const Gate& gate) const {
  const Globs patterns(gate.settings.sources);
  const auto is_source = [&](const git::Entry& file) {
    return (patterns.empty() || patterns.matches(file.path)) && gate.filter.selects(file.path);
  };
  const GateFiles files(gate);
  const auto affects_all = [&](const git::Entry& file) {
    return !includes(policy_.files, file.path) && files.contains(file) &&
           (patterns.empty() || !is_source(file));
  };
  Strings paths;
  const auto add = [&](const git::Entry& file) {
    if (file.is_file() && is_source(file)) {
      paths.push_back(file.path);
    }
  };
  if (own_work_.bases->empty() || has_new_settings(gate) ||
      std::ranges::any_of(*own_work_.files, affects_all)) {
    std::ranges::for_each(change_.tree->entries(), add);
  } else {
    std::ranges::for_each(*own_work_.files, add);
  }
  return paths;
}

std::pair<Digest, Strings> GateInputs::identify_files(const Gate& gate) const {
  // Listing a large tree takes as long as the rest of a push whose gates have passed, so the answer is
  // cached.
  constexpr size_t min_cached_entries = 500;
  using Identity = std::pair<Digest, Strings>;
  const ResultCache results = machine_.context().results();
  const Digest key = cache_key("gate files")
                         .add(change_.head.value_or(git::Oid()).hex)
                         .add(gate.settings.fingerprint())
                         .digest();
  if (auto known = change_.head ? results.get<Identity>(key) : std::nullopt) {
    return std::move(*known);
  }
  const GateFiles files(gate);
  Hasher hasher;
  Strings submodules;
  for (const git::Entry& entry : change_.tree->entries()) {
    if (files.contains(entry)) {
      hasher.add(entry.path).add(entry.oid.hex).add(octal(entry.mode));
      if (entry.mode == git::Mode::submodule) {
        submodules.push_back(entry.path);
      }
    }
  }
  Identity identity(hasher.digest(), std::move(submodules));
  if (change_.head && change_.tree->entries().size() >= min_cached_entries) {
    results.put(key, identity);
  }
  return identity;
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
  const auto [files, submodules] = identify_files(gate);
  hasher.add(files.hex);
  for (const std::string& submodule : submodules) {
    hasher.add(fs::exists(root / submodule / ".git") ? "fetched" : "");
  }
  return keys_[gate.name] = hasher.digest();
}

}  // namespace gatehouse
