#include <gtest/gtest.h>

#include "checks/stack/descriptions.hpp"
#include "checks/stack/discovery.hpp"
#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

using PullNumbers = std::vector<uint32_t>;

github::PullRequest pull_with(std::string title, std::string body) {
  github::PullRequest pull;
  pull.number = 9;
  pull.project = "acme/widgets";
  pull.title = std::move(title);
  pull.body = std::move(body);
  return pull;
}

TEST(StackTitles, AMarkerCanBeAnywhere) {
  for (const auto& [title, expected] : {std::pair("[2/3] Add the kernel", "2 of 3"),
                                        {"Add the kernel [12/N]", "12 of 0"},
                                        {"[TICKET-7][ 1 / n ] Add", "1 of 0"},
                                        {"[0/3] Cover letter", ""},
                                        {"[1/0] Add", ""},
                                        {"[2024/12] Release", ""},
                                        {"(1/3) Add a/b", ""}}) {
    const auto marker = marker_in(title);
    EXPECT_EQ(marker ? concat(marker->position, " of ", marker->total) : "", expected) << title;
  }
}

TEST(StackTitles, RisingPositionsAreAcceptedAndOthersRenumbered) {
  for (const auto& [titles, positions] :
       std::vector<std::pair<const char*, PullNumbers>>{{"[1/3] [2/3] [3/3]", {1, 2, 3}},
                                                        {"none none", {1, 2}},
                                                        {"[1/3] none [3/3]", {1, 2, 3}},
                                                        {"[2/4] [3/4] [4/4]", {2, 3, 4}},
                                                        {"none [3/4] [4/4]", {2, 3, 4}},
                                                        {"[1/4] [2/4] [4/4]", {1, 2, 4}},
                                                        {"[1/N] [5/N]", {1, 5}},
                                                        {"[1/3] [2/3] [4/3]", {1, 2, 3}},
                                                        {"[2/3] [1/3] [3/3]", {1, 2, 3}},
                                                        {"[3/4] [2/4] [4/4]", {2, 3, 4}},
                                                        {"[1/2] [1/2]", {1, 2}},
                                                        {"none [1/2]", {1, 2}}}) {
    std::vector<std::optional<Marker>> markers;
    std::ranges::transform(split_words(titles), std::back_inserter(markers), marker_in);
    EXPECT_EQ(expected_positions(markers), positions) << titles;
  }
}

TEST(StackTitles, AFileHasASeriesOnlyIfItsTitlesMakeExactlyOne) {
  for (const auto& [titles, series] :
       std::vector<std::pair<const char*, PullNumbers>>{{"[2/2] [1/2] other", {2, 1}},
                                                        {"[1/2] [2/2] [1/2]", {}},
                                                        {"[1/2] [2/3]", {}},
                                                        {"[1/2] closed[1/2] [2/2]", {1, 3}}}) {
    Strings pulls;
    for (const std::string_view title : split_words(titles)) {
      pulls.push_back(concat(R"({"headRefName": "a", "baseRefName": "main", "number": )", pulls.size() + 1,
                             R"(, "title": ")", title, R"(", "state": ")",
                             title.starts_with("closed") ? "CLOSED" : "OPEN", "\"}"));
    }
    const auto file = github::pull_requests_in_file(concat('[', join(pulls, ","), ']'), "pulls.json");
    PullNumbers numbers;
    for (const auto& [position, pull] : numbered_series(*file)) {
      numbers.push_back(pull->number);
    }
    EXPECT_EQ(numbers, series) << titles;
  }
}

TEST(StackDescriptions, OnlyWhatGitHubLinksIsALink) {
  for (const auto& [body, links] : std::vector<std::pair<const char*, PullNumbers>>{
           {"#3, #1 and #3 again", {3, 1}},
           {"https://github.com/Acme/Widgets/pull/4/files and acme/widgets#5", {4, 5}},
           {"other/project#3 and https://github.com/other/project/pull/4", {}},
           {"`#1` <!-- #2 -->\n```\n#3\n```\n#4", {4}},
           {"&#12; and #12abc", {}}}) {
    EXPECT_EQ(links_in(visible_text(pull_with("", body))), links) << body;
  }
}

TEST(StackDescriptions, StateTheOrderWithAListOrWithWords) {
  using enum StatedOrder;
  for (const auto& [text, order] : {std::pair("Merge order: #1, #2, #3", right),
                                    {"Merge order:\n1. #1\n2. this one\n3. #3", right},
                                    {"- #1\n- #2\n- #3", right},
                                    {"- #3\n- #2\n- #1", right},
                                    {"Merge order, newest first:\n- #3\n- #2\n- #1", right},
                                    {"- #3\n- #1\n\nMerge order:\n- #1\n- #3", right},
                                    {"Depends on #1", right},
                                    {"Merge this before #3", right},
                                    {"Merge order:\n- #3\n- #2\n- #1", wrong},
                                    {"Merge order: #2, #1, #3", wrong},
                                    {"This PR depends on #3", wrong},
                                    {"Land before #1", wrong},
                                    {"- #2\n- #1\n- #3", missing},
                                    {"See #1 and #3", missing},
                                    {"Depends on #77", missing},
                                    {"", missing}}) {
    EXPECT_EQ(stated_order(text, {1, 2, 3}, 2), order) << text;
  }
}

TEST(StackDescriptions, TheBlockIsAddedOnceAndThenUpdated) {
  const Stack before{.trunk = {}, .slices = {{"a"}}};
  const Stack after{.trunk = {}, .slices = {{"a"}, {"b"}}};
  EXPECT_EQ(with_order_block(" \n", after), order_block(after));
  EXPECT_EQ(with_order_block("Text\n", after), "Text\n\n" + order_block(after));
  EXPECT_EQ(with_order_block(concat("Text\n", order_block(before), "More\n"), after),
            concat("Text\n", order_block(after), "More\n"));
}

TEST(StackReference, IsKnownByItsWordsUnlessItHasAMarker) {
  for (const auto& [title, body, expected] : {std::tuple("[Reference] All of it", "", true),
                                              {"All of it", "Not for merge.", true},
                                              {"DNM: all of it", "", true},
                                              {"All of it", "See #1 and #2.", true},
                                              {"[1/2] Reference PR", "Do not merge", false},
                                              {"Add a reference kernel", "See #1.", false},
                                              {"Add it", "#1 is not for merge.", false},
                                              {"Add it", "<!-- Do not merge -->", false}}) {
    EXPECT_EQ(looks_like_reference(pull_with(title, body)), expected) << title << ": " << body;
  }
}

}  // namespace
}  // namespace gatehouse::stack
