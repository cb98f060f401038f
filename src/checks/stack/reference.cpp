#include "checks/stack/reference.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "checks/stack/descriptions.hpp"
#include "checks/stack/own_commits.hpp"
#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

using github::PullRequest;
using Pulls = github::PullRequests::List;

bool has_marker(const PullRequest& pull) {
  return marker_in(pull.title.value_or("")).has_value();
}

bool is_titled_reference(const PullRequest& pull) {
  static const Pattern tag(
      R"((?i)[\[(] *ref(?:erence)?\b[^\])]*[\])]|^\W*reference *[:-]|\breference (?:pr|pull request|only)\b)",
      Pattern::Encoding::bytes);
  return tag.occurs_in(pull.title.value_or(""));
}

/// A line that links another pull request, as the merge order's last does, may be speaking of that one.
bool says_not_for_merge(const PullRequest& pull, const Pulls& slices) {
  static const Pattern notice(
      R"((?i)\bnot[ -](?:\w+ )?(?:for|to be|be)[ -]merg|(?:\bnot|n't|never)[ -]merge|\bDNM\b|\breference only\b)",
      Pattern::Encoding::bytes);
  const std::string text = concat(pull.title.value_or(""), '\n', visible_text(pull));
  return std::ranges::any_of(split(text, '\n'), [&](std::string_view line) {
    return notice.occurs_in(line) && std::ranges::all_of(links_in(line), [&](uint32_t number) {
             return number == pull.number ||
                    std::ranges::find(slices, number, &PullRequest::number) != slices.end();
           });
  });
}

/// 2 where a slice leaves no doubt that `pull` is the reference, and 1 where it may only be citing it.
int weight_of_mentions(const PullRequest& pull, const Pulls& slices) {
  static const Pattern outright(
      R"((?i)reference (?:pr|pull|branch)|the reference,|(?:whole|full|complete|entire) (?:change|diff))",
      Pattern::Encoding::bytes);
  int weight = 0;
  for (const PullRequest* slice : slices) {
    const std::string text = visible_text(*slice);
    for (const std::string_view line : split(text, '\n')) {
      if (includes(links_in(line), pull.number)) {
        weight = std::max(weight, outright.occurs_in(line) ? 2 : contains(lower(line), "reference") ? 1 : 0);
      }
    }
  }
  return weight;
}

/// It takes a link either way, and two signs.
bool is_reference(const PullRequest& pull, const Pulls& slices) {
  if (!pull.is_open() || has_marker(pull) || includes(slices, &pull)) {
    return false;
  }
  const auto links = links_in(visible_text(pull));
  const auto listed = std::ranges::count_if(
      slices, [&links](const PullRequest* slice) { return includes(links, slice->number); });
  // Anyone may link the slices, so a stranger's pull request counts only if a slice links it too.
  const bool is_linked = std::ranges::any_of(slices, [&](const PullRequest* slice) {
    return links_to(*slice, pull.number) ||
           (listed > 0 && pull.author == slice->author && pull.is_from_fork == slice->is_from_fork);
  });
  return is_linked && weight_of_mentions(pull, slices) + (listed > 1 ? 1 : 0) +
                              (is_titled_reference(pull) ? 1 : 0) +
                              (says_not_for_merge(pull, slices) ? 1 : 0) >=
                          2;
}

Pulls pulls_of(const Stack& stack) {
  Pulls pulls;
  for (const Slice& slice : stack.slices) {
    add_missing(pulls, slice.pull != nullptr ? Pulls{slice.pull} : Pulls{});
  }
  return pulls;
}

Slice named_reference(Survey& survey, const std::string& name) {
  Slice reference = survey.slice_named(name);
  if (!reference.tip && reference.pull == nullptr) {
    throw UsageError(
        concat("the reference '", name,
               "' is no branch and no known pull request; correct it, or pass --github or --pulls"));
  }
  return reference;
}

/// The reference may hold work that is in no slice yet, so the hint starts with a look.
std::string drift_hint(const Survey& survey, const Slice& reference, const Slice& top) {
  std::string look =
      concat("see `git diff ", shell_quote(top.revision), ' ', shell_quote(reference.revision), '`');
  const PullRequest* pull = reference.pull;
  if (survey.branches.is_mainline(pull != nullptr ? pull->head : reference.branch) ||
      (pull != nullptr && pull->is_from_fork)) {
    return look;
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
  return concat(look, "; if the slices lack nothing, ", run_hint(join(commands, " && ")));
}

void check_drift(Survey& survey, const Stack& stack, Slice& reference) {
  const Slice& top = stack.slices.back();
  if (!reference.tip) {
    reference.report(
        "reference-drift", "was not compared with the top slice, as this clone lacks its commits",
        run_hint(concat("git fetch origin refs/pull/", reference.pull->number, "/head")), Level::warn);
  }
  if (!reference.tip || !top.tip || !top.is_open()) {
    return;
  }
  survey.graph().add({*reference.tip});
  // Either may be on a later trunk than the other.
  const git::ScratchObjects& scratch = survey.scratch();
  const bool has_same_footing = fork_of(survey, stack.trunk, *reference.tip) == top.fork;
  const auto whole = has_same_footing ? reference.tip : scratch.merge(stack.trunk.tip, *reference.tip);
  const auto sliced = has_same_footing ? top.tip : scratch.merge(stack.trunk.tip, *top.tip);
  const auto pairs = file_pairs(scratch.repository(), whole && sliced ? *whole : *reference.tip,
                                whole && sliced ? sliced : top.tip);
  if (!pairs.empty()) {
    reference.report("reference-drift",
                     concat("differs from ", top.shown(), " in ", pairs.front().path(),
                            pairs.size() > 1 ? " and " + pluralize(pairs.size() - 1, "more file") : ""),
                     drift_hint(survey, reference, top), Level::warn);
  }
}

}  // namespace

bool calls_itself_reference(const PullRequest& pull) {
  return !has_marker(pull) && (is_titled_reference(pull) || says_not_for_merge(pull, {}) ||
                               links_in(visible_text(pull)).size() > 1);
}

std::optional<Slice> find_reference(Survey& survey, const Stack& stack) {
  if (survey.request.reference) {
    return named_reference(survey, survey.reference_branch());
  }
  const Pulls slices = pulls_of(stack);
  if (slices.size() < 2) {
    return std::nullopt;
  }
  for (const PullRequest* slice : slices) {
    for (const uint32_t number : links_to_follow(*slice)) {
      survey.request.pulls->linked(number);
    }
  }
  for (const PullRequest* pull : survey.request.pulls->known()) {
    if (is_reference(*pull, slices)) {
      return survey.slice_named(survey.adopt(*pull));
    }
  }
  return std::nullopt;
}

const PullRequest* slice_referred_to(Survey& survey, const std::string& branch) {
  const PullRequest* pull = survey.pull_of(branch);
  if (pull == nullptr || !pull->is_open() || has_marker(*pull) ||
      (!survey.branches.is_mainline(pull->base) && survey.pull_of(pull->base) != nullptr) ||
      (!pull->is_from_fork && !survey.branches.is_mainline(pull->head) &&
       !survey.request.pulls->into(pull->head).empty())) {
    return nullptr;
  }
  Pulls slices;
  for (const uint32_t number : links_to_follow(*pull)) {
    const PullRequest* linked = survey.request.pulls->linked(number);
    add_missing(slices, linked != nullptr && has_marker(*linked) ? Pulls{linked} : Pulls{});
  }
  return !slices.empty() && is_reference(*pull, slices) ? slices.front() : nullptr;
}

void check_reference(Survey& survey, Stack& stack) {
  Slice& reference = *stack.reference;
  check_drift(survey, stack, reference);
  const PullRequest* pull = reference.pull;
  if (pull == nullptr || !pull->is_open()) {
    return;
  }
  if (!pull->is_draft.value_or(true)) {
    reference.report("reference-not-draft", "holds the whole change, but is no draft",
                     run_hint(concat("gh pr ready ", pull->number, " --undo")));
  }
  if (pull->body && !says_not_for_merge(*pull, pulls_of(stack))) {
    reference.report("reference-notice", "does not say that it is not for merge",
                     describe_hint(survey, *pull));
  }
  Strings unlisted;
  for (Slice& slice : stack.slices) {
    if (slice.pull != nullptr && pull->body && !links_to(*pull, slice.pull->number)) {
      unlisted.push_back(slice.pull->shown());
    }
    if (slice.has_open_pull() && slice.pull->body && !links_to(*slice.pull, pull->number)) {
      slice.report("reference-unlinked", concat("does not link the reference, ", pull->shown()),
                   describe_hint(survey, *slice.pull));
    }
  }
  if (!unlisted.empty()) {
    reference.report("reference-list", concat("does not list ", join(unlisted, ", ")),
                     describe_hint(survey, *pull));
  }
}

}  // namespace gatehouse::stack
