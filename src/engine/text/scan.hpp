#pragma once

#include "engine/text/text_rule.hpp"

namespace gatehouse::content {

/// What the one scan of a run has found.
struct ScanResults {
  /// By rule.
  std::map<std::string, Result> results;
  /// Of the objects that it read.
  std::map<git::Oid, uint64_t> sizes;
};

/// Reads each changed text once, for all of `rules` that take part in the scan.
ScanResults scan_texts(const Change& change, const Policy& policy, std::span<const Rule> rules,
                       const Context& context);

/// A rule that looks at one text at a time. The scan reads the files for it, obeys waivers and `fixtures`,
/// and takes out what the base had already.
template <typename RuleSettings>
Rule make_text_rule(TextCheck (*make_check)(const RuleSettings&)) {
  return {RuleSettings::id, Reads::files,
          [](const RuleInput& input) { return input.text_scan->results.at(input.rule.name); },
          [make_check](const CheckPolicy& rule) {
            const auto settings = rule.parse<RuleSettings>();
            TextCheck check = make_check(settings);
            if constexpr (requires { settings.fixtures; }) {
              check.fixtures = settings.fixtures;
            }
            return check;
          }};
}

/// For the rules that still take a Node.
inline Rule untyped_text_rule(std::string_view id, TextCheck (*make_check)(const Node&)) {
  return {id, Reads::files,
          [](const RuleInput& input) { return input.text_scan->results.at(input.rule.name); },
          [make_check](const CheckPolicy& rule) {
            TextCheck check = make_check(rule.yaml);
            check.fixtures = rule.yaml["fixtures"].texts();
            return check;
          }};
}

/// The result of one inspector that takes no part in the shared scan.
Result scan_with(const RuleInput& input, TextCheck inspector);

Finding finding_for(TextFinding fault, std::string_view rule, const std::string& path);

}  // namespace gatehouse::content
