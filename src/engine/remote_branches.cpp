#include "engine/remote_branches.hpp"

#include "git/history.hpp"

namespace gatehouse {

void RemoteBranches::add_report(const std::string& branch, git::Oid tip, bool is_known) {
  reports_[branch] = {std::move(tip), is_known};
}

void RemoteBranches::take_reports() {
  for (const auto& [branch, report] : reports_) {
    if (report.is_known) {
      tips_[branch] = report.tip;
    }
  }
}

void RemoteBranches::find(const git::Branches& branches, const Cache* cache) {
  if (tracked_) {
    return;
  }
  tracked_.emplace();
  bool agrees = false;
  bool disagrees = false;
  const std::string prefix = concat("refs/remotes/", remote_, '/');
  for (const git::Branches::Ref& ref : branches.refs()) {
    if (!ref.full_name.starts_with(prefix)) {
      continue;
    }
    const std::string branch = ref.full_name.substr(prefix.size());
    const auto report = reports_.find(branch);
    if (report != reports_.end() && report->second.tip != ref.tip) {
      disagrees = true;
      continue;
    }
    (*tracked_)[branch] = ref.tip;
    if (branches.is_mainline(branch)) {
      tips_[branch] = ref.tip;
      agrees |= report != reports_.end();
    }
  }
  const Tips assumed = tips_;
  take_reports();

  // A second connection takes time and may ask for a passphrase, so a URL is confirmed only once.
  const Digest confirmed =
      cache_key("remote").add(repository_.common_dir().native()).add(remote_).add(url_).digest();
  const bool is_confirmed =
      assumed.empty() ? !tips_.empty() : agrees || (cache != nullptr && cache->get(confirmed));
  if (disagrees || !is_confirmed) {
    ask();
    if (cache != nullptr && !disagrees && !assumed.empty() && std::ranges::includes(tips_, assumed)) {
      cache->put(confirmed);
    }
  }
}

bool RemoteBranches::ask() {
  const auto advertised = std::exchange(was_asked_, true) ? std::nullopt : advertised_refs(repository_, url_);
  if (!advertised) {
    return false;
  }
  auto objects = transformed<Strings>(*advertised, [](const auto& ref) { return ref.second.hex; });
  const auto commits = repository_.find_commits(objects);
  auto next = commits.begin();
  tips_.clear();
  for (const auto& [name, object] : *advertised) {
    const std::optional<git::Oid>& commit = *next++;
    if (!name.starts_with(git::branch_prefix)) {
      tags_.insert(tags_.end(), commit ? 1U : 0U, commit.value_or(git::Oid()));
    } else if (const std::string branch = name.substr(git::branch_prefix.size()); commit) {
      tips_[branch] = *commit;
    } else if (tracked_ && tracked_->contains(branch)) {
      // A tip that is not here is taken for later work on top of the one that was fetched.
      tips_[branch] = tracked_->at(branch);
    }
  }
  take_reports();
  return true;
}

}  // namespace gatehouse
