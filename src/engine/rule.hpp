#pragma once

// What a rule is given, and how it is defined. This is the one header that every rule needs.

#include "engine/base.hpp"
#include "engine/hints.hpp"
#include "exec/context.hpp"
#include "model/result.hpp"
#include "policy/policy.hpp"

namespace gatehouse {

struct TextCheck;
struct ScanResults;

struct RuleInput {
  const Change& change;
  const Policy& policy;
  /// What the policy says of this rule.
  const CheckPolicy& rule;
  const Context& context;
  /// The one scan that the text rules of this run share.
  const Lazy<ScanResults>& text_scan;
  /// The part of the change that the rule's `paths` and `exclude` leave, according to what it reads.
  std::vector<const git::Commit*> commits{};
  std::vector<const git::ChangedFile*> files{};

  /// A finding in a commit's message. The way to reword a commit that exists is added to `hint`.
  Finding message_finding(const git::Commit& commit, std::string code, std::string message, std::string hint,
                          size_t line = 0) const;
  /// The finding "<rule>/squash", for a `problem` that the commit would have if GitHub squashed the pull
  /// request. It is an error only where there is no other way to merge.
  std::vector<Finding> squash_findings(const std::string& part, std::string_view problem,
                                       std::string hint) const;

  /// Whether `exempt-authors` has the pull request's author. False outside a pull request.
  bool has_exempt_author() const;
  /// Whether `exempt-authors` has the commit's author. Anyone can commit under any name, so in a pull request
  /// the account that opened it must be exempt too.
  bool is_exempt(const git::Commit& commit) const;
  /// Whether GitHub made the commit, as it does when it merges. For the same reason, never in a pull request.
  bool is_by_github(const git::Commit& commit) const;
};

/// What a rule looks at, which decides when it runs.
enum class Reads {
  /// Commit messages, also that of a commit which git is about to make.
  messages,
  /// Commits that exist.
  finished_commits,
  /// The changed files.
  files,
  /// Gatehouse's own files. It runs where the rules for `files` do, but no baseline accepts its findings.
  records,
  /// The whole branch, since it left the one that it goes into.
  branch,
  /// The title, description and labels of a pull request.
  pull_request,
  /// What compiling or testing gives. That is too slow for every commit, so the index is checked only on
  /// request.
  builds,
};

/// A rule never prints or exits. It throws Blocked if it cannot run at all.
struct Rule {
  /// Its key under `rules` in rules/schema.yaml.
  std::string_view id;
  Reads reads;
  std::function<Result(const RuleInput&)> check;
  /// Set for a rule that takes part in the text scan.
  std::function<TextCheck(const CheckPolicy&)> text_check{};
  /// It puts the change's files into the cache, as a build does, so it does not run after a secret is found.
  bool copies_files = false;
};

/// The rule that `RuleSettings` belongs to.
template <typename RuleSettings>
Rule make_rule(Reads reads, Result (*check)(const RuleInput&, const RuleSettings&)) {
  return {RuleSettings::id, reads,
          [check](const RuleInput& input) { return check(input, input.rule.parse<RuleSettings>()); }};
}

Finding too_large_to_check(std::string_view rule, std::string path);

/// For a check that would run the change's code, where that is not trusted. It blocks if it was asked for.
Result skipped_as_untrusted(const std::string& id, const Context& context);

}  // namespace gatehouse
