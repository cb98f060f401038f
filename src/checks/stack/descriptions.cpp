#include "checks/stack/descriptions.hpp"

#include "code/markdown.hpp"

namespace gatehouse::stack {
namespace {

using Numbers = std::vector<uint32_t>;

constexpr std::string_view block_start = "<!-- gatehouse:stack -->";
constexpr std::string_view block_end = "<!-- /gatehouse:stack -->";

/// The block that order_block() wrote, with both its markers; empty if there is none.
std::string_view block_in(std::string_view description) {
  const size_t end = description.find(block_end);
  const size_t start = description.rfind(block_start, end);
  return end == std::string_view::npos || start == std::string_view::npos
             ? ""
             : description.substr(start, end + block_end.size() - start);
}

Numbers only_those_in(Numbers numbers, const Numbers& wanted) {
  std::erase_if(numbers, [&wanted](uint32_t number) { return !includes(wanted, number); });
  return numbers;
}

/// Whether a line such as "Depends on #12" or "Merge before #12" has the wrong direction. Only a line whose
/// subject must be this pull request is checked.
bool has_wrong_direction(std::string_view line, bool is_other_below) {
  static const BytePattern claim(
      R"((?i)^\W*(?:this (?:pr |pull request )?)?(?:is )?(?:(depends on|stacked on|based on|builds on|(?:merge|land) (?:this )?(?:only )?after)|(?:merge|land) (?:this )?before)\W+(?:pr )?#?(?:\S*/pull/)?\d)");
  const auto groups = claim.groups(line);
  return groups && groups->front().empty() == is_other_below;
}

}  // namespace

StatedOrder stated_order(std::string_view text, const Numbers& slices, uint32_t own) {
  constexpr auto bytes = Pattern::Encoding::bytes;
  static const Pattern merge_order(
      R"((?i)merg\w*[ -]order|order (?:of|to|for) merg|(?:merge|land)\w* (?:\w+ ){0,3}(?:order|bottom))",
      bytes);
  static const Pattern relation(
      R"((?i)depend|stacked on|based on|builds on|on top of|after|before|follow|first)", bytes);
  static const Pattern inversion(R"((?i)depend|stacked on|based on|builds on|on top of|after|follows)",
                                 bytes);
  static const Pattern list_item(R"(^\s*(?:[-*+|]|\d+[.)]))", bytes);
  static const Pattern top_first(R"((?i)at (?:the )?bottom|bottom[ -](?:up|to|first)|newest first|reverse)",
                                 bytes);
  bool mentions_order = false;
  bool mentions_relation = false;
  Numbers in_list;
  Numbers in_one_line;
  for (const std::string_view line : split(text, '\n')) {
    const Numbers links = only_those_in(links_in(line), slices);
    if (merge_order.occurs_in(line)) {
      // A list before the first such line is about something else.
      in_list = std::exchange(mentions_order, true) ? in_list : Numbers{};
      in_one_line = !inversion.occurs_in(line) && links.size() > in_one_line.size() ? links : in_one_line;
    } else if (!links.empty() && list_item.occurs_in(line) &&
               !relation.occurs_in(line.substr(0, line.find('#')))) {
      add_missing(in_list, {links.front()});
    }
    if (!links.empty() && relation.occurs_in(line)) {
      mentions_relation = true;
      if (links.front() != own && has_wrong_direction(line, std::ranges::find(slices, links.front()) <
                                                                std::ranges::find(slices, own))) {
        return StatedOrder::wrong;
      }
    }
  }
  const Numbers& order = in_one_line.size() > 1 ? in_one_line : in_list;
  const Numbers actual = only_those_in(slices, order);
  // Some tools list the top of the stack first.
  const bool is_in_order = order == actual || ((!mentions_order || top_first.occurs_in(text)) &&
                                               std::equal(order.begin(), order.end(), actual.rbegin()));
  if (mentions_order) {
    return is_in_order ? StatedOrder::right : StatedOrder::wrong;
  }
  return mentions_relation || (order.size() > 1 && is_in_order) ? StatedOrder::right : StatedOrder::missing;
}

std::string visible_text(const github::PullRequest& pull) {
  static const BytePattern qualified(R"((([\w.-]+/[\w.-]+)(#|/pull/)\d+))");
  const std::string text =
      markdown::without_code_and_comments(pull.body.value_or(""), markdown::CodeSpans::remove);
  std::string own;
  size_t kept_to = 0;
  for (const Views& groups : qualified.all_groups(text)) {
    if (pull.project.empty() ? groups[2] == "#" : lower(groups[1]) != lower(pull.project)) {
      const size_t start = offset_in(text, groups[0]);
      own += text.substr(kept_to, start - kept_to);
      kept_to = start + groups[0].size();
    }
  }
  return own + text.substr(kept_to);
}

Numbers links_in(std::string_view text) {
  static const BytePattern link(R"((&?#|/pull/)(\d{1,9})\b)");
  Numbers numbers;
  for (const Views& groups : link.all_groups(text)) {
    // "&#12;" is an HTML entity.
    if (groups.front() != "&#") {
      add_missing(numbers, {*parse_number(groups.back())});
    }
  }
  return numbers;
}

bool links_to(const github::PullRequest& pull, uint32_t number) {
  // This is asked for every pair of pull requests, so the Markdown is parsed only if it has the number.
  return pull.body && contains(*pull.body, concat(number)) && includes(links_in(visible_text(pull)), number);
}

Numbers links_to_follow(const github::PullRequest& pull) {
  constexpr size_t max_links = 20;
  Numbers numbers = links_in(visible_text(pull));
  numbers.resize(std::min(numbers.size(), max_links));
  add_missing(numbers, links_in(block_in(pull.body.value_or(""))));
  numbers.resize(std::min(numbers.size(), max_links + max_slices));
  return numbers;
}

std::string order_block(const Stack& stack) {
  // A branch name may contain a backtick, which would end the code span.
  const auto named = [](const Slice& slice) {
    return slice.pull != nullptr ? slice.pull->display_name()
                                 : concat('`', replace_all(slice.branch, "`", "'"), '`');
  };
  std::string text = concat(block_start, "\n**Merge order**\n\n");
  for (size_t i = 0; i < stack.slices.size(); ++i) {
    text += concat(i + 1, ". ", named(stack.slices[i]), '\n');
  }
  if (stack.reference) {
    text += concat("\nThe reference, ", named(*stack.reference),
                   ", holds the whole change and is not for merge.\n");
  }
  return concat(text, block_end, '\n');
}

std::string with_order_block(std::string_view description, const Stack& stack) {
  const std::string_view old = block_in(description);
  if (old.empty()) {
    return concat(trim_end(description), trim(description).empty() ? "" : "\n\n", order_block(stack));
  }
  const size_t start = offset_in(description, old);
  return concat(description.substr(0, start), trim_end(order_block(stack)),
                trim_end(description.substr(start + old.size())), '\n');
}

void report_description(const StackContext& context, Slice& slice, std::string_view kind,
                        std::string_view message, Level level) {
  // With a pipe instead of the variable, a failure of stack-check would empty the description.
  const std::string hint =
      run_hint("text=$(stack-check", context.request.arguments, " --pr ", slice.pull->number,
               " --description) && gh pr edit ", slice.pull->number, " --body \"$text\"");
  slice.report(kind, message, hint, level).is_fixed_on_github = true;
}

void check_descriptions(const StackContext& context, Stack& stack) {
  const Level level = context.settings.descriptions;
  auto all = transformed<Numbers>(stack.pulls(), &github::PullRequest::number);
  for (Slice& slice : stack.slices) {
    if (all.size() < 2 || !slice.has_open_pull() || !slice.pull->body) {
      continue;
    }
    const std::string text = visible_text(*slice.pull);
    const std::string_view block = block_in(*slice.pull->body);
    const StatedOrder order = stated_order(block.empty() ? text : block, all, slice.pull->number);
    if (order == StatedOrder::wrong) {
      report_description(context, slice, "description-order", "states a wrong merge order", level);
    } else if (order == StatedOrder::missing &&
               std::ranges::count_if(stack.slices, &Slice::has_open_pull) > 1) {
      report_description(context, slice, "description-order", "does not state the merge order", level);
    }
    const Numbers links = links_in(text);
    Strings unlinked;
    for (const Slice& other : stack.slices) {
      if (&other != &slice && other.has_open_pull() && !includes(links, other.pull->number)) {
        unlinked.push_back(other.pull->display_name());
      }
    }
    if (!unlinked.empty()) {
      report_description(context, slice, "description-links", "does not link to " + join(unlinked, ", "),
                         level);
    }
  }
}

}  // namespace gatehouse::stack
