#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// A description without its comments and code, where GitHub links nothing, and without its links into other
/// repositories.
std::string visible_text(const github::PullRequest& pull);
/// The numbers that `text` links, as "#12" or as a URL, each once and in order.
std::vector<uint32_t> links_in(std::string_view text);
bool links_to(const github::PullRequest& pull, uint32_t number);
/// The first links of a description, as each may cost a request.
std::vector<uint32_t> links_to_follow(const github::PullRequest& pull);

/// The merge order as Markdown. One block serves every slice and the reference.
std::string order_block(const Stack& stack);
/// `description` with the block in place of an earlier one, or else at its end.
std::string with_order_block(std::string_view description, const Stack& stack);
/// The command that does that to a pull request.
std::string describe_hint(const Survey& survey, const github::PullRequest& pull);

/// Whether each description states the merge order and links the other slices.
void check_descriptions(const Survey& survey, Stack& stack, Level level);

}  // namespace gatehouse::stack
