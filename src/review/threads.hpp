#pragma once

#include "github/pull_request_api.hpp"

namespace gatehouse::review {

/// The changed paths, grouped by their code owners. Paths without an owner come first.
using PathsByOwners = std::map<Strings, Strings>;

/// Who is waiting for a reply, most important first.
enum class Rank { owner, person, bot };

constexpr auto names_of(Rank /*type*/) {
  return std::to_array<std::string_view>({"owner", "person", "bot"});
}

struct OpenThread {
  Rank rank;
  github::ReviewThread thread;
};

/// The unresolved threads whose last comment is not from the pull request's `author`, sorted by rank.
std::vector<OpenThread> awaiting_reply(const std::vector<github::ReviewThread>& threads,
                                       const std::string& author, const PathsByOwners& owners);

}  // namespace gatehouse::review
