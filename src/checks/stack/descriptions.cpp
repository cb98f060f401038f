#include "checks/stack/descriptions.hpp"

#include "base/pattern.hpp"

namespace gatehouse::stack {
namespace {

using Numbers = std::vector<uint32_t>;

constexpr std::string_view block_start = "<!-- gatehouse:stack -->";
constexpr std::string_view block_end = "<!-- /gatehouse:stack -->";

/// With both its markers; empty if there is none.
std::string_view block_in(std::string_view description) {
  const size_t end = description.find(block_end);
  const size_t start = description.rfind(block_start, end);
  return end == std::string_view::npos || start == std::string_view::npos
             ? ""
             : description.substr(start, end + block_end.size() - start);
}

Numbers among(Numbers numbers, const Numbers& wanted) {
  std::erase_if(numbers, [&wanted](uint32_t number) { return !includes(wanted, number); });
  return numbers;
}

/// What a description says of the order of `slices`, of which it belongs to `own`.
class StatedOrder {
 public:
  StatedOrder(std::string_view text, const Numbers& slices, uint32_t own) : slices_(slices), own_(own) {
    static const Pattern top_first(R"((?i)at (?:the )?bottom|bottom[ -](?:up|to|first)|newest first|reverse)",
                                   Pattern::Encoding::bytes);
    for (const std::string_view line : split(text, '\n')) {
      read(line);
    }
    const Numbers& order = in_a_line_.size() > 1 ? in_a_line_ : listed_;
    const Numbers right = among(slices, order);
    // Some tools list the top first.
    const bool is_in_order = order == right || ((!names_order_ || top_first.occurs_in(text)) &&
                                                std::equal(order.begin(), order.end(), right.rbegin()));
    is_stated = is_stated || names_order_ || (order.size() > 1 && is_in_order);
    is_right = is_right && (is_in_order || !names_order_);
  }

  bool is_stated = false;
  bool is_right = true;

 private:
  void read(std::string_view line) {
    static const Pattern merge_order(
        R"((?i)merg\w*[ -]order|order (?:of|to|for) merg|(?:merge|land)\w* (?:\w+ ){0,3}(?:order|bottom))",
        Pattern::Encoding::bytes);
    static const Pattern relation(
        R"((?i)depend|stacked on|based on|builds on|on top of|after|before|follow|first)",
        Pattern::Encoding::bytes);
    static const Pattern inversion(R"((?i)depend|stacked on|based on|builds on|on top of|after|follows)",
                                   Pattern::Encoding::bytes);
    static const Pattern item(R"(^\s*(?:[-*+|]|\d+[.)]))", Pattern::Encoding::bytes);
    const Numbers links = among(links_in(line), slices_);
    if (merge_order.occurs_in(line)) {
      // A list before the first such line is about something else.
      listed_ = names_order_ ? listed_ : Numbers{};
      names_order_ = true;
      in_a_line_ = !inversion.occurs_in(line) && links.size() > in_a_line_.size() ? links : in_a_line_;
    } else if (!links.empty() && item.occurs_in(line) &&
               !relation.occurs_in(line.substr(0, line.find('#')))) {
      add_missing(listed_, {links.front()});
    }
    if (!links.empty() && relation.occurs_in(line)) {
      is_stated = true;
      check_direction(line, links.front());
    }
  }

  /// Only a line whose subject must be this pull request is taken at its word.
  void check_direction(std::string_view line, uint32_t other) {
    static const Pattern claim(
        R"((?i)^\W*(?:this (?:pr |pull request )?)?(?:is )?(?:(depends on|stacked on|based on|builds on|(?:merge|land) (?:this )?(?:only )?after)|(?:merge|land) (?:this )?before)\W+(?:pr )?#?(?:\S*/pull/)?\d)",
        Pattern::Encoding::bytes);
    if (const auto groups = claim.groups(line); groups && other != own_) {
      is_right = is_right && groups->front().empty() !=
                                 (std::ranges::find(slices_, other) < std::ranges::find(slices_, own_));
    }
  }

  const Numbers& slices_;
  uint32_t own_;
  bool names_order_ = false;
  Numbers listed_;
  Numbers in_a_line_;
};

}  // namespace

std::string visible_text(const github::PullRequest& pull) {
  static const Pattern hidden(R"((?s)<!--.*?(?:-->|$)|```.*?(?:```|$)|`[^`\n]*`)", Pattern::Encoding::bytes);
  static const Pattern qualified(R"((([\w.-]+/[\w.-]+)(#|/pull/)\d+))", Pattern::Encoding::bytes);
  const std::string text = hidden.replace_all(pull.body.value_or(""), "");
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
  static const Pattern link(R"((&?#|/pull/)(\d{1,9})\b)", Pattern::Encoding::bytes);
  Numbers numbers;
  for (const Views& groups : link.all_groups(text)) {
    add_missing(numbers, groups.front() != "&#" ? Numbers{*parse_number(groups.back())} : Numbers{});
  }
  return numbers;
}

bool links_to(const github::PullRequest& pull, uint32_t number) {
  return includes(links_in(visible_text(pull)), number);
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
  // git allows a backtick in a branch's name, but no space.
  const auto named = [](const Slice& slice) {
    return slice.pull != nullptr ? slice.pull->shown()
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

std::string describe_hint(const Survey& survey, const github::PullRequest& pull) {
  // Through a pipe, a failure would empty the description.
  return run_hint(concat("text=$(stack-check", survey.request.source_options, " --pr ", pull.number,
                         " --description) && gh pr edit ", pull.number, " --body \"$text\""));
}

void check_descriptions(const Survey& survey, Stack& stack, Level level) {
  Numbers all;
  for (const Slice& slice : stack.slices) {
    add_missing(all, slice.pull != nullptr ? Numbers{slice.pull->number} : Numbers{});
  }
  for (Slice& slice : stack.slices) {
    if (all.size() < 2 || !slice.has_open_pull() || !slice.pull->body) {
      continue;
    }
    const std::string text = visible_text(*slice.pull);
    const std::string_view block = block_in(*slice.pull->body);
    const Numbers links = links_in(text);
    Strings unlinked;
    for (const Slice& other : stack.slices) {
      if (&other != &slice && other.has_open_pull() && !includes(links, other.pull->number)) {
        unlinked.push_back(other.pull->shown());
      }
    }
    const std::string hint = describe_hint(survey, *slice.pull);
    const bool has_open_sibling = std::ranges::count_if(stack.slices, &Slice::has_open_pull) > 1;
    if (const StatedOrder order(block.empty() ? text : block, all, slice.pull->number);
        !order.is_right || (!order.is_stated && has_open_sibling)) {
      slice.report("description-order",
                   order.is_right ? "does not state the merge order" : "states a wrong merge order", hint,
                   level);
    }
    if (!unlinked.empty()) {
      slice.report("description-links", concat("does not link ", join(unlinked, ", ")), hint, level);
    }
  }
}

}  // namespace gatehouse::stack
