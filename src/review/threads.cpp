#include "review/threads.hpp"

namespace gatehouse::review {
namespace {

/// "@name". The REST API calls an app "name[bot]", and GraphQL calls it "name".
std::string handle_of(std::string_view login) {
  return '@' + lower(login.substr(0, login.find('[')));
}

Rank rank_of(const github::Comment& comment, const PathsByOwners& owners) {
  const bool is_owner = std::ranges::any_of(owners, [&comment](const auto& group) {
    return std::ranges::count(group.first, handle_of(comment.author), lower) > 0;
  });
  return comment.is_by_bot ? Rank::bot : is_owner ? Rank::owner : Rank::person;
}

}  // namespace

std::vector<OpenThread> awaiting_reply(const std::vector<github::ReviewThread>& threads,
                                       const std::string& author, const PathsByOwners& owners) {
  std::vector<OpenThread> open;
  for (const github::ReviewThread& thread : threads) {
    if (!thread.is_resolved && handle_of(thread.last.author) != handle_of(author)) {
      const github::Comment& opener =
          handle_of(thread.first.author) == handle_of(author) ? thread.last : thread.first;
      open.push_back({std::min(rank_of(opener, owners), rank_of(thread.last, owners)), thread});
    }
  }
  std::ranges::stable_sort(open, {}, &OpenThread::rank);
  return open;
}

}  // namespace gatehouse::review
