#pragma once

#include <functional>

#include "base/lazy.hpp"
#include "cache/result_cache.hpp"
#include "policy/policy.hpp"
#include "settings/enums.hpp"

namespace gatehouse {

/// A check would run code that the change could have a say in, and the change is not trusted. The engine
/// reports the check as not run. It is not a runtime_error, so no handler takes it for a failure.
struct Untrusted : std::exception {};

/// One of several machines that share the work.
struct Shard {
  /// From 0.
  size_t index = 0;
  size_t count = 1;
};

/// How the checks of a run are carried out, as opposed to what they check.
struct Context {
  Lazy<Cache> cache{Cache::for_user};
  /// How the user can call gatehouse, for hints.
  Lazy<std::string> program = Lazy<std::string>::of("gatehouse");
  /// Where Gatehouse's own programs are.
  Lazy<fs::path> programs_folder;
  /// Where a hint sends the user for a gate's log, if not to its file.
  std::string log_location;
  /// Rule and gate ids: if any are given, only these run.
  Strings only;
  /// Rule and gate ids that the user skips.
  Strings skip;
  /// How they have said so.
  std::string skipped_by = "GATEHOUSE_SKIP";
  /// If not empty, nothing may be run that the change could have a say in, and this is why.
  std::string untrusted_reason;
  /// The coding agent that started this run; empty for a person.
  std::string agent;
  bool applies_baseline = true;
  /// Gates with this in their `when` run.
  Trigger trigger = Trigger::push;
  /// Someone waits in a hook: stop building once there is a refusal, and build only the short list.
  bool fail_fast = false;
  bool reuse_results = true;
  /// Gates get none of their earlier output, and only a pass that was reached in that way is reused.
  bool starts_clean = false;
  /// These take the place of the policy's, if given.
  Strings architectures;
  std::optional<size_t> jobs;
  Shard shard;
  /// The kernels for which the report should have the difference in machine code.
  std::string diff_kernel;
  /// The policy's pinned tools.
  ToolPins pins;
  /// Those of trunk. CI has none, because only the base of a change may choose the tools that judge it.
  Lazy<ToolPins> pins_of_trunk;
  /// The caller will apply fixes, so a rule should also work out those that take another run of a program.
  bool wants_fixes = false;
  /// It wants nothing else, so a linter that cannot fix anything is left out.
  bool only_fixes = false;
  /// The caller will store a Result's `rewritten_message`.
  bool may_rewrite_message = false;
  /// Told what is going on, many times a second; an empty activity means that it has ended.
  std::function<void(std::string_view activity, std::string_view latest_output)> progress = [](auto, auto) {};
  /// Told a sentence that the user should see at once, also where there is no terminal.
  std::function<void(std::string_view)> announce = [](auto) {};

  /// A branch from before the policy gets trunk's tools, as contributors may have no others.
  ToolPins pins_for(const Policy& policy) const;

  /// Whether `only` leaves it in. An id such as "lint:mypy" names a part of a rule.
  bool wants(std::string_view id) const;
  /// And `skip` too.
  bool runs(std::string_view id) const { return wants(id) && !includes(skip, id); }
  /// For a part of a rule: whether this run is one of those in `when`, or names it in `only`.
  bool is_due(std::string_view id, const std::vector<Trigger>& when) const {
    return wants(id) && (includes(when, trigger) || includes(only, id));
  }
  /// As under --no-cache.
  void reuse_nothing() {
    reuse_results = false;
    starts_clean = true;
  }

  bool is_trusted() const { return untrusted_reason.empty(); }
  /// The one trust check. Tool and Snapshot call it, so no rule runs a program without it. Throws Untrusted.
  void require_trust() const;

  ResultCache results() const;
  /// Null where there is no place for a cache.
  const Cache* cache_if_any() const;
  /// For while another run has a lock.
  std::function<void()> on_waiting() const {
    return [this] { progress("waiting for another run to finish", ""); };
  }
};

}  // namespace gatehouse
