#include "base/error.hpp"
#include "checks/content/ban.hpp"
#include "checks/docs/claim.hpp"
#include "code/markdown.hpp"
#include "engine/rule.hpp"
#include "engine/text/scan.hpp"

namespace gatehouse {
namespace docs {
namespace {

bool is_aimed_at(const content::Ban& ban, const std::string& path) {
  return ban.filter.selects(path) && !ban.is_spelled_out_in(path) &&
         (!ban.filter.paths.empty() || content::is_markdown_path(path) ||
          includes(Views{"rst", "adoc"}, lower(extension_of(path))));
}

content::TextFindings find_phrases(const std::vector<content::Ban>& bans, const content::Text& text) {
  content::TextFindings faults;
  const auto passages =
      text.is_markdown()
          ? markdown::parse(text.bytes()).prose
          : std::vector<markdown::Document::Span>{{replace_all(text.bytes(), "\r\n", "\n"), 1}};
  for (const auto& [passage, line, lead] : passages) {
    const std::string unwrapped = replace_all(passage, "\n", " ");
    const content::Text lines(text.path(), passage);
    for (const content::Ban& ban : bans) {
      for (const std::string_view found :
           is_aimed_at(ban, text.path()) ? ban.pattern.matches(unwrapped) : Views{}) {
        faults.push_back(ban.fault(
            text, found, line + lines.line_of(lines.bytes().substr(offset_in(unwrapped, found))) - 1));
      }
    }
  }
  return faults;
}

content::TextCheck banned_phrases(const Node& settings) {
  const auto bans = content::bans_in(settings["phrases"], "(?i)");
  return {.inspect = [bans](const content::Text& text) { return find_phrases(bans, text); },
          .wants =
              [bans](const std::string& path) {
                return std::ranges::any_of(
                    bans, [&path](const content::Ban& ban) { return is_aimed_at(ban, path); });
              }};
}

/// The rule's settings before the change. Nothing if the change leaves the policy alone.
std::optional<Node> earlier_claims(const RuleInput& input) try {
  const Change& change = input.change;
  // In CI the policy is the base's, so the change has written none of its claims.
  if (change.bases.empty() || (input.policy.commit && input.policy.commit != change.head) ||
      std::ranges::none_of(*change.files, [&input](const git::Entry& file) {
        return includes(input.policy.files, file.path);
      })) {
    return std::nullopt;
  }
  return policy_at(*change.repository, change.bases.front()).yaml["rules"]["claims"];
} catch (const UsageError&) {
  return Node{};
}

std::vector<Finding> new_failures(const Node& claim, bool is_new, const RuleInput& input) {
  const Change& change = input.change;
  const Globs docs(claim["doc"].texts());
  const Globs sources(claim["in"].texts());
  if (!is_new && !change.bases.empty() && std::ranges::none_of(input.files, [&](const git::Entry* file) {
        return docs.matches(file->path) || sources.matches(file->path);
      })) {
    return {};
  }
  std::vector<Finding> findings = test_claim(claim, *change.repository, *change.tree);
  for (size_t i = 0; !is_new && i < change.bases.size() && !findings.empty(); ++i) {
    for (const Finding& old :
         test_claim(claim, *change.repository, git::Tree(*change.repository, change.bases[i]))) {
      if (const auto same = std::ranges::find_if(findings,
                                                 [&old](const Finding& one) {
                                                   return one.fingerprint_key == old.fingerprint_key &&
                                                          one.path == old.path;
                                                 });
          same != findings.end()) {
        // The change is not to blame for a stale claim, but its doc has not been checked.
        if (same->code == "claims/stale") {
          same->level = Level::warn;
        } else {
          findings.erase(same);
        }
      }
    }
  }
  return findings;
}

}  // namespace
}  // namespace docs

Result check_claims(const RuleInput& input) {
  Result result = content::scan_with(input, docs::banned_phrases(input.yaml));
  const std::optional<Node> earlier = docs::earlier_claims(input);
  for (const char* kind : {"symbols", "values"}) {
    for (const Node& claim : input.yaml[kind].children) {
      result.cached = false;
      if (level_of(claim["level"]) != Level::off) {
        const bool is_new = earlier && (*earlier)[kind][claim.key].fingerprint() != claim.fingerprint();
        std::ranges::move(docs::new_failures(claim, is_new, input), std::back_inserter(result.findings));
      }
    }
  }
  return result;
}

Rule claims_rule() {
  return {"claims", Reads::files, check_claims};
}

}  // namespace gatehouse
