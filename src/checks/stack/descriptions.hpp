#pragma once

#include "checks/stack/context.hpp"

namespace gatehouse::stack {

/// The description without its comments and code, in which GitHub links nothing, and without its links to
/// other repositories.
std::string visible_text(const github::PullRequest& pull);
/// The numbers that `text` links to, as "#12" or as a URL. Each comes once, in the order of the text.
std::vector<uint32_t> links_in(std::string_view text);
bool links_to(const github::PullRequest& pull, uint32_t number);
/// Only the first links of a description, because each may cost a request.
std::vector<uint32_t> links_to_follow(const github::PullRequest& pull);

enum class StatedOrder { missing, right, wrong };

/// What the description of the pull request `own` says about the order of `slices`, which are bottom first.
StatedOrder stated_order(std::string_view text, const std::vector<uint32_t>& slices, uint32_t own);

/// The merge order as Markdown. The same block serves every slice and the reference.
std::string order_block(const Stack& stack);
/// `description` with that block in place of an earlier one, or else at its end.
std::string with_order_block(std::string_view description, const Stack& stack);
/// Reports a problem in the description of a slice, with the command that adds the block as its hint.
void report_description(const StackContext& context, Slice& slice, std::string_view kind,
                        std::string_view message, Level level = Level::error);

/// Checks that each description states the merge order and links to the other slices.
void check_descriptions(const StackContext& context, Stack& stack);

}  // namespace gatehouse::stack
