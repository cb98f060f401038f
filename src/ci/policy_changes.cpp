#include "ci/policy_changes.hpp"

#include "engine/baseline.hpp"
#include "policy/remote_file.hpp"

namespace gatehouse::ci {
namespace {

constexpr std::string_view after_merge = "this takes effect once it is merged";
constexpr size_t max_listed_entries = 200;

Finding in_file(std::string_view path, Level level, Finding finding) {
  finding.path = path;
  finding.level = level;
  return finding;
}

/// The same error must read the same in any commit.
std::string message_without_commit(const UsageError& error) {
  const std::string message = error.what();
  return message.substr(0, message.rfind(" (in commit "));
}

std::string as_one_line(const Node& value) {
  if (value.kind == Node::Kind::null || value.kind == Node::Kind::scalar) {
    return value ? replace_all(trim(value.text), "\n", " ") : "(unset)";
  }
  Strings items;
  for (const Node& child : value.children) {
    items.push_back(concat(child.key, child.key.empty() ? "" : ": ", as_one_line(child)));
  }
  return value.kind == Node::Kind::map ? concat('{', join(items, ", "), '}')
                                       : concat('[', join(items, ", "), ']');
}

/// Adds a line such as "rules.size.limit: 500 -> 900" for each key that differs.
void add_differences(const Node& before, const Node& after, const std::string& path, Strings& lines) {
  if (before.kind == Node::Kind::map && after.kind == Node::Kind::map) {
    Strings keys = before.keys();
    add_missing(keys, after.keys());
    for (const std::string& key : keys) {
      add_differences(before[key], after[key], path.empty() ? key : concat(path, '.', key), lines);
    }
  } else if (before.fingerprint() != after.fingerprint()) {
    const auto summary = [](const Node& value) {
      return value.kind == Node::Kind::map ? "(set)" : as_one_line(value);
    };
    lines.push_back(concat(path, ": ", summary(before), " -> ", summary(after)));
  }
}

/// By the id of each rule and gate. A gate that does not run in CI counts as off.
std::map<std::string, Level> levels_in_ci(const Policy& policy) {
  std::map<std::string, Level> levels;
  for (const CheckPolicy& rule : policy.rules) {
    levels[rule.name] = rule.level;
  }
  for (const Gate& gate : policy.gates) {
    levels[gate.id()] = includes(gate.settings.when, Trigger::ci) ? gate.level : Level::off;
  }
  return levels;
}

std::optional<Finding> check_policy_file(const Target& target, const Policy& in_force) {
  const git::Repository& repository = *target.change.repository;
  std::optional<Policy> before;
  std::string old_error;
  try {
    before = policy_at(repository, *target.merge_base);
  } catch (const UsageError& error) {
    old_error = message_without_commit(error);
  } catch (const PolicyUnavailable& error) {
    old_error = error.what();
  }
  try {
    const Policy after = policy_at(repository, *target.change.head);
    if (before && before->source != policy_file_name && after.source == policy_file_name) {
      return in_file(
          policy_file_name, Level::note,
          {"policy/first",
           concat("this policy is valid; ", after_merge, ", and until then `", in_force.source, "` applies"),
           "to try it now, run `gatehouse check`"});
    }
    return before ? compare_policies(*before, after) : std::nullopt;
  } catch (const UsageError& error) {
    const Finding invalid =
        in_file(policy_file_name, Level::error, {"policy/invalid", message_without_commit(error)});
    return invalid.message != old_error ? std::optional(invalid) : std::nullopt;
  }
}

/// A damaged baseline accepts nothing.
Baseline old_baseline(const Target& target) try {
  return Baseline::in_commit(*target.change.repository, *target.merge_base);
} catch (const UsageError&) {
  return {};
}

std::optional<Finding> check_baseline_file(const Target& target) try {
  const Change& change = target.change;
  if (std::ranges::none_of(
          file_pairs(*change.repository, *target.merge_base, change.head), [](const git::FilePair& pair) {
            return pair.before.path == baseline_file_name || pair.after.path == baseline_file_name;
          })) {
    return std::nullopt;
  }
  const Baseline after = Baseline::in_commit(*change.repository, *change.head);
  const Baseline before = old_baseline(target);
  if (const Baseline::Entries added = after.added_since(before, *change.tree); !added.empty()) {
    Finding finding{
        "policy/baseline-grows",
        concat("the baseline accepts ", pluralize(added.size(), "more finding"), "; ", after_merge)};
    for (const auto& entry : std::span(added).first(std::min(added.size(), max_listed_entries))) {
      finding.detail += concat(entry.path, ' ', entry.code, ' ', entry.comment, '\n');
    }
    return in_file(baseline_file_name, Level::warn, finding);
  }
  if (after.entries().size() >= before.entries().size()) {
    return std::nullopt;
  }
  const size_t removed = before.entries().size() - after.entries().size();
  return in_file(baseline_file_name, Level::note,
                 {"policy/baseline-shrinks",
                  concat("this removes ", pluralize(removed, "finding"), " from the baseline")});
} catch (const UsageError& error) {
  return in_file(baseline_file_name, Level::error, {"policy/invalid", message_without_commit(error)});
}

}  // namespace

std::optional<Finding> compare_policies(const Policy& before, const Policy& after) {
  Strings differences;
  add_differences(before.yaml, after.yaml, "", differences);
  if (differences.empty()) {
    return std::nullopt;
  }
  Strings weakened;
  auto new_levels = levels_in_ci(after);
  for (const auto& [id, level] : levels_in_ci(before)) {
    if (new_levels[id] < level) {
      weakened.push_back(concat(id, new_levels[id] == Level::off ? " is switched off" : " only warns"));
    }
  }
  return in_file(
      policy_file_name, weakened.empty() ? Level::note : Level::warn,
      {.code = weakened.empty() ? "policy/changed" : "policy/weakened",
       .message = concat(weakened.empty() ? "the policy changes" : join(weakened, ", "), "; ", after_merge),
       .detail = join(differences, "\n")});
}

std::vector<Finding> check_policy_changes(const Target& target, const Policy& in_force) {
  std::vector<Finding> findings;
  for (const auto& finding : {check_policy_file(target, in_force), check_baseline_file(target)}) {
    if (finding) {
      findings.push_back(*finding);
    }
  }
  return findings;
}

std::optional<Policy> valid_policy_at(const git::Repository& repository, const git::Oid& commit) try {
  return policy_at(repository, commit);
} catch (const UsageError&) {
  return std::nullopt;
}

bool changes_only_policy(const Target& target) {
  const Change& change = target.change;
  const auto policy = valid_policy_at(*change.repository, *change.head);
  return target.merge_base && policy && !change.files->empty() &&
         std::ranges::all_of(*change.files, [&policy](const git::ChangedFile& file) {
           return includes(policy->files, file.path) ||
                  includes(Views{".gatehouse.yml", baseline_file_name}, file.path);
         });
}

std::optional<Finding> explain_newer_gate(const Target& target, const Policy& in_force,
                                          const Report& report) {
  const Lazy<std::optional<Policy>> old(
      [&] { return valid_policy_at(*target.change.repository, *target.merge_base); });
  for (const Gate& gate : in_force.gates) {
    const Result* result = report.find(gate.id());
    const auto is_same = [&gate](const Gate& other) {
      return other.name == gate.name && other.settings.run == gate.settings.run;
    };
    if (result != nullptr && result->status == Status::fail && *old &&
        std::ranges::none_of((*old)->gates, is_same)) {
      return note(
          "policy/behind",
          concat(
              gate.id(),
              " is new or has changed since this branch started, and may need files that the branch lacks"),
          "merge the base into the branch, or rebase it");
    }
  }
  return std::nullopt;
}

}  // namespace gatehouse::ci
