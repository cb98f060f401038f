#include "checks/stack/series.hpp"

#include "checks/stack/descriptions.hpp"
#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

using github::PullRequest;

std::optional<Marker> marker_of(const PullRequest* pull) {
  return pull != nullptr && pull->title ? marker_in(*pull->title) : std::nullopt;
}

/// The pull requests of a file by their place in its one series; none if their titles do not make just one.
std::map<uint32_t, const PullRequest*> whole_series(const github::PullRequests& file) {
  std::map<uint32_t, const PullRequest*> series;
  for (const PullRequest* pull : file.known()) {
    if (const auto marker = marker_of(pull); marker && pull->state != PullRequest::State::closed) {
      const PullRequest* other = series.empty() ? pull : series.begin()->second;
      if (pull->author != other->author || marker->total != marker_of(other)->total ||
          !series.emplace(marker->position, pull).second) {
        return {};
      }
    }
  }
  return series;
}

class Series {
 public:
  Series(Survey& survey, Strings& names) : survey_(survey), pulls_(*survey.request.pulls), names_(names) {}

  void add_listed() {
    const auto first =
        std::ranges::find_if(names_, [this](const auto& name) { return survey_.pull_of(name) != nullptr; });
    auto place = names_.begin();
    for (const uint32_t number :
         first != names_.end() ? pulls_.stack_of(*survey_.pull_of(*first)) : std::vector<uint32_t>{}) {
      const PullRequest* pull = pulls_.numbered(number);
      if (const auto known = find(number); known != names_.end()) {
        place = known + 1;
      } else if (pull != nullptr) {
        place = names_.insert(place, survey_.adopt(*pull)) + 1;
      }
    }
  }

  void add_linked() {
    std::set<std::string> seen;
    const auto first_unseen = [&] {
      return std::ranges::find_if(names_, [&seen](const auto& name) { return !seen.contains(name); });
    };
    while (first_unseen() != names_.end() && seen.size() <= max_slices) {
      const PullRequest* member = survey_.pull_of(*seen.insert(*first_unseen()).first);
      const auto marker = marker_of(member);
      for (const uint32_t number : marker ? links_to_follow(*member) : std::vector<uint32_t>{}) {
        const PullRequest* pull = pulls_.linked(number);
        const auto theirs = marker_of(pull);
        // One that has landed was written before the later ones had numbers.
        if (theirs && ((pull->state == PullRequest::State::merged && theirs->position < marker->position &&
                        theirs->total == marker->total) ||
                       (pull->state != PullRequest::State::closed && links_to(*pull, member->number)))) {
          add_by_marker(*pull);
        }
      }
    }
  }

  void add_rest_of_file() {
    const auto series = pulls_.is_file() ? whole_series(pulls_) : std::map<uint32_t, const PullRequest*>{};
    if (std::ranges::any_of(
            series, [this](const auto& entry) { return find(entry.second->number) != names_.end(); })) {
      for (const auto& [position, pull] : series) {
        add_by_marker(*pull);
      }
    }
  }

 private:
  Strings::iterator find(uint32_t number) {
    return std::ranges::find_if(names_, [&](const std::string& name) {
      const PullRequest* pull = survey_.pull_of(name);
      return pull != nullptr && pull->number == number;
    });
  }

  void add_by_marker(const PullRequest& pull) {
    const uint32_t position = marker_of(&pull)->position;
    const auto position_of = [this](const std::string& name) {
      return marker_of(survey_.pull_of(name)).value_or(Marker()).position;
    };
    if (find(pull.number) == names_.end() &&
        std::ranges::find(names_, position, position_of) == names_.end()) {
      const std::string name = survey_.adopt(pull);
      auto place =
          std::ranges::find_if(names_, [&](const auto& other) { return position_of(other) > position; });
      // Titles may lag behind a reordering.
      const auto tip = survey_.tip_of(name);
      for (auto other = place; tip && other != names_.end(); ++other) {
        const auto theirs = survey_.tip_of(*other);
        place = theirs && theirs != tip && survey_.is_on_spine(*tip, *theirs) ? other + 1 : place;
      }
      names_.insert(place, name);
    }
  }

  Survey& survey_;
  github::PullRequests& pulls_;
  Strings& names_;
};

}  // namespace

void add_rest_of_series(Survey& survey, Strings& names) {
  if (survey.request.pulls != nullptr) {
    Series series(survey, names);
    series.add_listed();
    series.add_linked();
    series.add_rest_of_file();
  }
}

const PullRequest* only_stack_in(const github::PullRequests& file, const git::Branches& branches) {
  if (const auto series = whole_series(file); series.size() > 1) {
    return series.begin()->second;
  }
  const auto all = file.known();
  std::set<std::string> heads;
  std::set<std::string> bases;
  for (const PullRequest* pull : all) {
    heads.insert(pull->is_from_fork || branches.is_mainline(pull->head) ? "" : pull->head);
    bases.insert(pull->base);
  }
  auto stacked = all;
  std::erase_if(stacked, [&](const PullRequest* pull) {
    return !heads.contains(pull->head) || !bases.contains(pull->head);
  });
  auto bottoms = stacked;
  std::erase_if(bottoms, [&heads](const PullRequest* pull) { return heads.contains(pull->base); });
  if (bottoms.size() > 1) {
    throw UsageError(concat("the file holds ", bottoms.size(), " stacks; choose one with --pr, as in `--pr ",
                            bottoms.front()->number, '`'));
  }
  // With no bottom, they form a cycle.
  return !bottoms.empty()   ? bottoms.front()
         : !stacked.empty() ? stacked.front()
         : all.size() == 1  ? all.front()
                            : nullptr;
}

}  // namespace gatehouse::stack
