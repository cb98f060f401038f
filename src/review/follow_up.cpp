// What has become of an earlier review: whether it still holds, and which of its threads wait for a reply.

#include "base/pattern.hpp"
#include "git/patch_id.hpp"
#include "review/bundle.hpp"

namespace gatehouse::review {
namespace {

Strings differing_paths(const git::PatchId& before, const git::PatchId& after) {
  std::set<std::string> paths;
  for (const auto& [one, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    for (const auto& [path, effect] : *one) {
      if (const auto found = other->find(path);
          found == other->end() || found->second.lines != effect.lines) {
        paths.insert(path);
      }
    }
  }
  return {paths.begin(), paths.end()};
}

/// REST calls an app "name[bot]", and GraphQL "name".
std::string account_of(std::string_view login) {
  return lower(login.substr(0, login.find('[')));
}

OpenThread::Rank rank_of(const github::Remark& remark, const Bundle& bundle) {
  const std::string handle = '@' + account_of(remark.author);
  const bool is_owner = std::ranges::any_of(bundle.paths_by_owners, [&handle](const auto& entry) {
    return std::ranges::find(entry.first, handle, lower) != entry.first.end();
  });
  return remark.is_by_bot ? OpenThread::Rank::bot
         : is_owner       ? OpenThread::Rank::owner
                          : OpenThread::Rank::person;
}

}  // namespace

std::string Stamp::text() const {
  return concat("<!-- gatehouse:review 1 head=", head.hex, " guidance=", guidance, " -->");
}

std::optional<Stamp> Stamp::in(std::string_view text) {
  const std::string stamp = "<!-- gatehouse:review 1 head=([0-9a-f]{40,64}) guidance=([0-9a-f]+) -->";
  // In a bundle's JSON, the change's own text comes first, and could hold a stamp.
  const bool is_bundle =
      Pattern(R"(^\s*\{\s*"version")", Pattern::Encoding::bytes).occurs_in(without_bom(text));
  const auto groups =
      Pattern(is_bundle ? R"([{,]\s*"stamp":\s*")" + stamp : stamp, Pattern::Encoding::bytes).groups(text);
  return groups ? std::optional(Stamp{git::Oid(groups->front()), std::string(groups->back())}) : std::nullopt;
}

Freshness freshness_of(const Stamp& recorded, const Bundle& bundle, const ci::Target& target) {
  Freshness freshness{recorded.head, "current", "it was made for this commit"};
  if (recorded.head != bundle.stamp.head) {
    ci::Fetcher history = target.history();
    if (!history.find(recorded.head)) {
      return {recorded.head, "stale", "the commit that it was made for is gone"};
    }
    try {
      const auto effects =
          patch_ids_of(*target.change.repository,
                       {{history.connect(bundle.measurement.base, recorded.head), recorded.head},
                        {bundle.measurement.base, bundle.stamp.head}});
      if (Strings paths = differing_paths(effects[0], effects[1]); !paths.empty()) {
        return {recorded.head, "stale", concat("the change now differs in ", pluralize(paths.size(), "file")),
                std::move(paths)};
      }
    } catch (const git::UnrelatedHistories&) {
      return {recorded.head, "stale", "it was made for another history"};
    }
    freshness = {recorded.head, "rebased", "the commits are others, but make the same change"};
  }
  if (!recorded.guidance.empty() && recorded.guidance != bundle.stamp.guidance) {
    return {recorded.head, "stale", "the guidance has changed at the base"};
  }
  return freshness;
}

std::vector<OpenThread> awaiting_reply(std::vector<github::ReviewThread> threads, const std::string& author,
                                       const Bundle& bundle) {
  std::vector<OpenThread> open;
  for (github::ReviewThread& thread : threads) {
    if (!thread.is_resolved && account_of(thread.last.author) != account_of(author)) {
      const OpenThread::Rank last = rank_of(thread.last, bundle);
      const bool is_own = account_of(thread.first.author) == account_of(author);
      const OpenThread::Rank rank = is_own ? last : std::min(rank_of(thread.first, bundle), last);
      open.push_back({rank, std::move(thread)});
    }
  }
  std::ranges::stable_sort(open, {}, &OpenThread::rank);
  return open;
}

}  // namespace gatehouse::review
