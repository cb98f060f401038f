// The reference is a draft pull request that contains the whole change, for people who want to read or try
// it.

#include "checks/stack/checks.hpp"
#include "checks/stack/descriptions.hpp"
#include "checks/stack/discovery.hpp"
#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

using github::PullRequest;
using Pulls = github::PullRequests::List;

bool has_marker(const PullRequest& pull) {
  return marker_in(pull.title.value_or("")).has_value();
}

bool is_titled_reference(const PullRequest& pull) {
  static const BytePattern tag(
      R"((?i)[\[(] *ref(?:erence)?\b[^\])]*[\])]|^\W*reference *[:-]|\breference (?:pr|pull request|only)\b)");
  return tag.occurs_in(pull.title.value_or(""));
}

/// A line that links to a pull request outside the stack does not count, because it may be about that one.
bool says_not_for_merge(const PullRequest& pull, const Pulls& slices) {
  static const BytePattern notice(
      R"((?i)\bnot[ -](?:\w+ )?(?:for|to be|be)[ -]merg|(?:\bnot|n't|never)[ -]merge|\bDNM\b|\breference only\b)");
  const std::string text = concat(pull.title.value_or(""), '\n', visible_text(pull));
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
    return notice.occurs_in(line) && std::ranges::all_of(links_in(line), [&](uint32_t number) {
             return number == pull.number ||
                    std::ranges::find(slices, number, &PullRequest::number) != slices.end();
           });
  });
}

/// 2 if a slice clearly calls `pull` the reference, and 1 if it only uses that word next to the link.
int mention_score(const PullRequest& pull, const Pulls& slices) {
  static const BytePattern explicit_mention(
      R"((?i)reference (?:pr|pull|branch)|the reference,|(?:whole|full|complete|entire) (?:change|diff))");
  int score = 0;
  for (const PullRequest* slice : slices) {
    const std::string text = visible_text(*slice);
    for (const std::string_view line : split(text, '\n')) {
      if (includes(links_in(line), pull.number)) {
        score = std::max(score, explicit_mention.occurs_in(line)     ? 2
                                : contains(lower(line), "reference") ? 1
                                                                     : 0);
      }
    }
  }
  return score;
}

/// A reference must be linked with a slice, in either direction, and show two of the signs in docs/stack.md.
bool is_reference(const PullRequest& pull, const Pulls& slices) {
  if (!pull.is_open() || has_marker(pull) || includes(slices, &pull)) {
    return false;
  }
  const auto links = links_in(visible_text(pull));
  const auto listed = std::ranges::count_if(
      slices, [&links](const PullRequest* slice) { return includes(links, slice->number); });
  // Anyone can link to the slices, so another author's pull request counts only if a slice links back to it.
  const bool is_linked = std::ranges::any_of(slices, [&](const PullRequest* slice) {
    return links_to(*slice, pull.number) ||
           (listed > 0 && pull.author == slice->author && pull.is_from_fork == slice->is_from_fork);
  });
  if (!is_linked) {
    return false;
  }
  const std::array signs{listed > 1, is_titled_reference(pull), says_not_for_merge(pull, slices)};
  return mention_score(pull, slices) + std::ranges::count(signs, true) >= 2;
}

/// The reference may contain work that is in no slice yet, so the hint starts with a comparison.
std::string drift_hint(const StackContext& context, const Slice& reference, const Slice& top) {
  std::string compare =
      concat("see `git diff ", shell_quote(top.revision), ' ', shell_quote(reference.revision), '`');
  const PullRequest* pull = reference.pull;
  if (context.branches.is_mainline(pull != nullptr ? pull->head : reference.branch) ||
      (pull != nullptr && pull->is_from_fork)) {
    return compare;
  }
  Strings commands;
  if (reference.is_local) {
    commands.push_back(
        concat("git switch -C ", shell_quote(reference.branch), ' ', shell_quote(top.revision)));
  }
  if (pull != nullptr || !reference.is_local) {
    commands.push_back(concat("git push --force-with-lease origin ",
                              shell_quote(concat(top.revision, ":refs/heads/", reference.branch))));
  }
  return concat(compare, "; if nothing is missing from the slices, ", run_hint(join(commands, " && ")));
}

void check_drift(StackContext& context, const Stack& stack, Slice& reference) {
  const Slice& top = stack.slices.back();
  if (!reference.tip) {
    reference.report("reference-drift",
                     "was not compared with the top slice, because this clone lacks its commits",
                     run_hint("git fetch origin refs/pull/", reference.pull->number, "/head"), Level::warn);
  }
  if (!reference.tip || !top.tip || !top.is_open()) {
    return;
  }
  context.graph().add({*reference.tip});
  // One of the two may be based on a newer trunk. Then both are merged with trunk first.
  const git::ScratchObjects& scratch = context.scratch();
  const bool has_same_fork = context.fork_point(stack.trunk, *reference.tip) == top.fork;
  const auto whole = has_same_fork ? reference.tip : scratch.merge(stack.trunk.tip, *reference.tip);
  const auto sliced = has_same_fork ? top.tip : scratch.merge(stack.trunk.tip, *top.tip);
  const auto pairs = file_pairs(scratch.repository(), whole && sliced ? *whole : *reference.tip,
                                whole && sliced ? sliced : top.tip);
  if (!pairs.empty()) {
    reference.report("reference-drift",
                     concat("differs from ", top.display_name(), " in ", pairs.front().path(),
                            pairs.size() > 1 ? " and " + pluralize(pairs.size() - 1, "more file") : ""),
                     drift_hint(context, reference, top), Level::warn);
  }
}

}  // namespace

bool looks_like_reference(const PullRequest& pull) {
  return !has_marker(pull) && (is_titled_reference(pull) || says_not_for_merge(pull, {}) ||
                               links_in(visible_text(pull)).size() > 1);
}

std::optional<Slice> find_reference(StackContext& context, const Stack& stack) {
  if (context.request.reference) {
    Slice reference = context.slice_named(context.reference_branch());
    if (!reference.tip && reference.pull == nullptr) {
      throw UsageError(
          concat("the reference '", context.reference_branch(),
                 "' is neither a branch nor a known pull request; correct it, or pass --github or --pulls"));
    }
    return reference;
  }
  const Pulls slices = stack.pulls();
  if (slices.size() < 2) {
    return std::nullopt;
  }
  // Load the linked pull requests, so that known() includes them.
  for (const PullRequest* slice : slices) {
    for (const uint32_t number : links_to_follow(*slice)) {
      context.request.pulls->linked(number);
    }
  }
  for (const PullRequest* pull : context.request.pulls->known()) {
    if (is_reference(*pull, slices)) {
      return context.slice_named(context.register_pull(*pull));
    }
  }
  return std::nullopt;
}

const PullRequest* slice_of_reference(StackContext& context, const std::string& branch) {
  const PullRequest* pull = context.pull_of(branch);
  // A pull request that has a parent or a child is a slice.
  if (pull == nullptr || !pull->is_open() || has_marker(*pull) ||
      (!context.branches.is_mainline(pull->base) && context.pull_of(pull->base) != nullptr) ||
      (!pull->is_from_fork && !context.branches.is_mainline(pull->head) &&
       !context.request.pulls->into(pull->head).empty())) {
    return nullptr;
  }
  Pulls slices;
  for (const uint32_t number : links_to_follow(*pull)) {
    const PullRequest* linked = context.request.pulls->linked(number);
    if (linked != nullptr && has_marker(*linked)) {
      slices.push_back(linked);
    }
  }
  return !slices.empty() && is_reference(*pull, slices) ? slices.front() : nullptr;
}

void check_reference(StackContext& context, Stack& stack) {
  Slice& reference = *stack.reference;
  check_drift(context, stack, reference);
  const PullRequest* pull = reference.pull;
  if (pull == nullptr || !pull->is_open()) {
    return;
  }
  if (!pull->is_draft.value_or(true)) {
    reference.report("reference-not-draft", "contains the whole change, but is not a draft",
                     run_hint("gh pr ready ", pull->number, " --undo"));
  }
  if (pull->body && !says_not_for_merge(*pull, stack.pulls())) {
    report_description(context, reference, "reference-notice", "does not say that it is not for merge");
  }
  Strings unlisted;
  for (Slice& slice : stack.slices) {
    if (slice.pull != nullptr && pull->body && !links_to(*pull, slice.pull->number)) {
      unlisted.push_back(slice.pull->display_name());
    }
    if (slice.has_open_pull() && slice.pull->body && !links_to(*slice.pull, pull->number)) {
      report_description(context, slice, "reference-unlinked",
                         concat("does not link to the reference, ", pull->display_name()));
    }
  }
  if (!unlisted.empty()) {
    report_description(context, reference, "reference-list", concat("does not list ", join(unlisted, ", ")));
  }
}

}  // namespace gatehouse::stack
