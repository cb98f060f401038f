#pragma once

#include <any>
#include <functional>
#include <span>

#include "engine/cache.hpp"
#include "engine/change.hpp"
#include "engine/result.hpp"
#include "git/difference.hpp"

namespace gatehouse {

/// One of several machines that share the work.
struct Shard {
  /// From 0.
  size_t index = 0;
  size_t count = 1;
};

/// How a judgement is carried out, as opposed to what is judged.
struct Context {
  Lazy<Cache> cache{Cache::for_user};
  /// How the user can call gatehouse, for hints.
  Lazy<std::string> program = Lazy<std::string>::of("gatehouse");
  /// Where a hint sends the user for a gate's log, if not to its file.
  std::string place_of_logs;
  /// Rule and gate ids: if any are given, only these run.
  Strings only;
  /// Rule and gate ids that the user skips.
  Strings skip;
  /// How they have said so.
  std::string skipped_by = "GATEHOUSE_SKIP";
  /// If not empty, nothing may be run that the change could have a say in, and this is why.
  std::string distrust;
  /// The coding agent at whose word this runs; empty for a person.
  std::string agent;
  bool applies_baseline = true;
  /// Gates with this in their `when` run.
  std::string occasion = "push";
  /// Someone waits in a hook: stop building once there is a refusal, and build only the short list.
  bool hurried = false;
  bool reuse_passes = true;
  /// Gates get none of their earlier output, and only a pass that was reached in that way is reused.
  bool starts_clean = false;
  /// These take the place of the policy's, if given.
  Strings architectures;
  std::optional<size_t> jobs;
  Shard shard;
  /// The caller will store a Result's `rewritten_message`.
  bool may_rewrite_message = false;
  /// Told what is going on, many times a second; an empty activity means that it has ended.
  std::function<void(std::string_view activity, std::string_view latest_output)> progress = [](auto, auto) {};

  /// Whether `only` leaves it in.
  bool wants(std::string_view id) const { return only.empty() || includes(only, id); }
  /// And `skip` too.
  bool runs(std::string_view id) const { return wants(id) && !includes(skip, id); }
  /// As under --no-cache.
  void reuse_nothing() {
    reuse_passes = false;
    starts_clean = true;
  }

  /// Passes of commands that ran in a snapshot. One that built on old output does not count where this
  /// context `starts_clean`.
  std::optional<std::string> recall_pass(const Digest& key) const;
  void remember_pass(const Digest& key, std::string_view value, bool was_clean) const;
  void forget_pass(const Digest& key) const;

  /// For a check that can do without one.
  const Cache* cache_if_any() const;
  /// For while another run has a lock.
  std::function<void()> says_waiting() const {
    return [this] { progress("waiting for another run to finish", ""); };
  }
};

/// The part of a change that a rule's `paths` and `exclude` leave.
struct RuleInput {
  const Change& change;
  const Policy& policy;
  const Node& settings;
  const Context& context;
  std::vector<const git::Commit*> commits{};
  std::vector<const git::ChangedFile*> files{};
  /// Where the rules of one run keep work that they share.
  std::any* shared = nullptr;

  /// A finding in a commit's message. The way to reword a commit that exists is added to `hint`.
  Finding message_finding(const git::Commit& commit, std::string code, std::string message, std::string hint,
                          size_t line = 0) const;
};

/// A rule never prints or exits. It throws Blocked if it cannot run at all.
struct Rule {
  /// A rule that reads `builds` is too slow for every commit, so it judges the index only on request.
  /// One that reads `records` runs where those for `files` do, but no baseline excuses it.
  enum class Reads { messages, finished_commits, files, records, pull_request, proposal, builds };

  /// Its key under `rules` in rules/schema.yaml.
  std::string_view id;
  Reads reads;
  Result (*check)(const RuleInput&);
};

Finding too_large_to_check(std::string_view rule, std::string path);

/// For a check that would run the change's code, where that is not trusted. It blocks if it was asked for.
Result withheld(const std::string& id, const Context& context);

/// Why builds and gates are left out after the results so far; empty if they are not.
std::string reason_not_to_build(const Report& report, const Change& change, const Context& context);

/// Runs those of `rules` that the policy has on and that apply to the change.
Report run_rules(const Change& change, const Policy& policy, std::span<const Rule> rules,
                 const Context& context);

}  // namespace gatehouse
