#include "ci/policy_changes.hpp"

#include <set>

#include "engine/baseline.hpp"

namespace gatehouse::ci {
namespace {

const std::string takes_effect = "this takes effect once it is merged";

/// A policy, or what is wrong with it.
struct Reading {
  std::optional<Policy> policy{};
  std::string fault{};
};

Reading read_policy(const git::Repository& repository, const git::Oid& commit) try {
  return {.policy = policy_at(repository, commit)};
} catch (const UsageError& error) {
  return {.fault = error.what()};
}

std::string without_commit(const std::string& fault) {
  return fault.substr(0, fault.rfind(" (in commit "));
}

std::string shown(const Node& value) {
  if (value.kind == Node::Kind::null || value.kind == Node::Kind::scalar) {
    return value ? replace_all(trim(value.text), "\n", " ") : "(unset)";
  }
  Strings items;
  for (const Node& child : value.children) {
    items.push_back(concat(child.key, child.key.empty() ? "" : ": ", shown(child)));
  }
  return concat(value.kind == Node::Kind::map ? '{' : '[', join(items, ", "),
                value.kind == Node::Kind::map ? '}' : ']');
}

void add_differences(const Node& before, const Node& after, const std::string& path, Strings& lines) {
  if (before.kind == Node::Kind::map && after.kind == Node::Kind::map) {
    Strings keys = before.keys();
    add_missing(keys, after.keys());
    for (const std::string& key : keys) {
      add_differences(before[key], after[key], path.empty() ? key : concat(path, '.', key), lines);
    }
  } else if (before.fingerprint() != after.fingerprint()) {
    const auto abbreviated = [](const Node& value) {
      return value.kind == Node::Kind::map ? "(set)" : shown(value);
    };
    lines.push_back(concat(path, ": ", abbreviated(before), " -> ", abbreviated(after)));
  }
}

std::map<std::string, Level> levels_in(const Policy& policy) {
  std::map<std::string, Level> levels;
  for (const CheckPolicy& rule : policy.rules) {
    levels[rule.name] = rule.level;
  }
  for (const Gate& gate : policy.gates) {
    levels[gate.id()] = includes(gate.settings.when, Trigger::ci) ? gate.level : Level::off;
  }
  return levels;
}

Finding in_file(std::string_view path, Level level, Finding finding) {
  finding.path = path;
  finding.level = level;
  return finding;
}

std::string listing(const Baseline::Entries& entries) {
  constexpr size_t max_listed = 200;
  std::string text;
  for (size_t i = 0; i < std::min(entries.size(), max_listed); ++i) {
    text += concat(entries[i].path, ' ', entries[i].code, ' ', entries[i].remark, '\n');
  }
  return text;
}

class Amendments {
 public:
  Amendments(const Target& target, const Policy& in_force)
      : change_(target.change), repository_(*change_.repository), start_(*target.start), in_force_(in_force) {
    for (const git::FilePair& pair : file_pairs(repository_, start_, change_.head)) {
      touched_.insert({pair.before.path, pair.after.path});
    }
  }

  std::vector<Finding> find() {
    check_policy();
    if (touched_.contains(std::string(baseline_file_name))) {
      check_baseline();
    }
    return std::move(findings_);
  }

 private:
  void check_policy() {
    const Reading before = read_policy(repository_, start_);
    const Reading after = read_policy(repository_, *change_.head);
    if (!after.policy) {
      if (without_commit(after.fault) != without_commit(before.fault)) {
        findings_.push_back(
            in_file(policy_file_name, Level::error, {"policy/invalid", without_commit(after.fault)}));
      }
    } else if (before.policy && before.policy->source != policy_file_name &&
               after.policy->source == policy_file_name) {
      findings_.push_back(in_file(policy_file_name, Level::note,
                                  {"policy/first",
                                   concat("this policy is valid; ", takes_effect, ", and until then `",
                                          in_force_.source, "` applies"),
                                   "to try it now, run `gatehouse check`"}));
    } else if (before.policy) {
      compare(*before.policy, *after.policy);
    }
  }

  void compare(const Policy& before, const Policy& after) {
    Strings weakened;
    auto later_levels = levels_in(after);
    for (const auto& [id, level] : levels_in(before)) {
      if (later_levels[id] < level) {
        weakened.push_back(concat(id, later_levels[id] == Level::off ? " is switched off" : " only warns"));
      }
    }
    Strings differences;
    add_differences(before.yaml, after.yaml, "", differences);
    if (!differences.empty()) {
      Finding finding{
          weakened.empty() ? "policy/changed" : "policy/weakened",
          concat(weakened.empty() ? "the policy changes" : join(weakened, ", "), "; ", takes_effect)};
      finding.detail = join(differences, "\n");
      findings_.push_back(in_file(policy_file_name, weakened.empty() ? Level::note : Level::warn, finding));
    }
  }

  Baseline earlier_baseline() const try {
    return Baseline::in_commit(repository_, start_);
  } catch (const UsageError&) {
    return {};
  }

  void check_baseline() try {
    const Baseline after = Baseline::in_commit(repository_, *change_.head);
    const Baseline before = earlier_baseline();
    const Baseline::Entries added = after.added_since(before, *change_.tree);
    if (!added.empty()) {
      Finding finding{
          "policy/baseline-grows",
          concat("the baseline accepts ", pluralize(added.size(), "more finding"), "; ", takes_effect)};
      finding.detail = listing(added);
      findings_.push_back(in_file(baseline_file_name, Level::warn, finding));
    } else if (after.entries().size() < before.entries().size()) {
      findings_.push_back(
          in_file(baseline_file_name, Level::note,
                  {"policy/baseline-shrinks",
                   concat("the baseline drops ",
                          pluralize(before.entries().size() - after.entries().size(), "finding"))}));
    }
  } catch (const UsageError& error) {
    findings_.push_back(
        in_file(baseline_file_name, Level::error, {"policy/invalid", without_commit(error.what())}));
  }

  const Change& change_;
  const git::Repository& repository_;
  git::Oid start_;
  const Policy& in_force_;
  std::set<std::string> touched_;
  std::vector<Finding> findings_;
};

}  // namespace

Result judge_amendments(const Target& target, const Policy& in_force) {
  Result result{.rule = "policy"};
  if (target.start) {
    result.findings = Amendments(target, in_force).find();
  }
  result.update_status(Level::error);
  return result;
}

bool only_amends(const Target& target) {
  const Change& change = target.change;
  const Reading after = read_policy(*change.repository, *change.head);
  return target.start && after.policy && !change.files->empty() &&
         std::ranges::all_of(*change.files, [&after](const git::ChangedFile& file) {
           return includes(after.policy->files, file.path) ||
                  includes(Views{".gatehouse.yml", baseline_file_name}, file.path);
         });
}

std::optional<Finding> note_on_late_policy(const Target& target, const Policy& in_force,
                                           const Report& report) {
  const auto has_failed = [&report](const Gate& gate) {
    const auto result = std::ranges::find(report.results, gate.id(), &Result::rule);
    return result != report.results.end() && result->status == Status::fail;
  };
  if (!target.start || std::ranges::none_of(in_force.gates, has_failed)) {
    return std::nullopt;
  }
  const Reading earlier = read_policy(*target.change.repository, *target.start);
  for (const Gate& gate : in_force.gates) {
    if (earlier.policy && has_failed(gate) &&
        earlier.policy->yaml["gates"][gate.name]["run"].text != gate.settings.run) {
      return note(
          "policy/behind",
          concat(gate.id(),
                 " is new or has changed since this branch started, and may need files that it lacks"),
          "merge the base into the branch, or rebase it");
    }
  }
  return std::nullopt;
}

}  // namespace gatehouse::ci
