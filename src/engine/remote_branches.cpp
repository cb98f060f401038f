#include "engine/remote_branches.hpp"

#include "git/history.hpp"

namespace gatehouse {
namespace {

using Tips = std::map<std::string, git::Oid>;

Tips tracked_tips(const git::Branches& branches, const std::string& remote) {
  const std::string prefix = concat("refs/remotes/", remote, '/');
  Tips tips;
  for (const git::Branches::Ref& ref : branches.refs()) {
    if (ref.full_name.starts_with(prefix)) {
      tips[ref.full_name.substr(prefix.size())] = ref.tip;
    }
  }
  return tips;
}

/// A tip that is not here is taken for later work on top of the one that was fetched.
Tips known_tips(const git::Repository& repository, const Tips& advertised, const Tips& tracked) {
  Strings objects;
  std::ranges::transform(advertised, std::back_inserter(objects),
                         [](const auto& tip) { return tip.second.hex; });
  const auto commits = repository.find_commits(objects);
  auto commit = commits.begin();
  Tips tips;
  for (const auto& [branch, tip] : advertised) {
    if (*commit++) {
      tips[branch] = tip;
    } else if (tracked.contains(branch)) {
      tips[branch] = tracked.at(branch);
    }
  }
  return tips;
}

}  // namespace

Tips RemoteBranches::find(const git::Repository& repository, const git::Branches& branches,
                          const Cache* cache) const {
  Tips tips = tracked_tips(branches, remote);
  bool agrees = false;
  bool disagrees = false;
  for (const auto& [branch, report] : reported) {
    if (const auto tracked = tips.find(branch); tracked != tips.end() && tracked->second != report.tip) {
      disagrees = true;
      tips.erase(tracked);
    } else {
      agrees |= report.is_known;
    }
  }

  // A second connection takes time and may ask for a passphrase, so a URL is confirmed only once.
  const Digest confirmed =
      cache_key("remote").add(repository.common_dir().native()).add(remote).add(url).digest();
  if (disagrees || (!agrees && (tips.empty() || cache == nullptr || !cache->recall(confirmed)))) {
    const Tips tracked = tips;
    if (const auto advertised = advertised_branches(repository, url)) {
      tips = known_tips(repository, *advertised, tracked);
    }
    const auto still_holds = [&](const auto& tip) {
      return !branches.is_mainline(tip.first) ||
             (tips.contains(tip.first) && tips.at(tip.first) == tip.second);
    };
    if (cache != nullptr && !disagrees && !tracked.empty() && std::ranges::all_of(tracked, still_holds)) {
      cache->remember(confirmed);
    }
  }
  for (const auto& [branch, report] : reported) {
    if (report.is_known) {
      tips[branch] = report.tip;
    }
  }
  return tips;
}

}  // namespace gatehouse
