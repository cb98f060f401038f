#include "checks/stack/descriptions.hpp"
#include "checks/stack/discovery.hpp"
#include "checks/stack/titles.hpp"

namespace gatehouse::stack {
namespace {

using github::PullRequest;

std::optional<Marker> marker_of(const PullRequest* pull) {
  return pull != nullptr && pull->title ? marker_in(*pull->title) : std::nullopt;
}

class SeriesCompleter {
 public:
  SeriesCompleter(StackContext& context, Strings& names)
      : context_(context), pulls_(*context.request.pulls), names_(names) {}

  void add_from_stacks_api() {
    const auto first =
        std::ranges::find_if(names_, [this](const auto& name) { return context_.pull_of(name) != nullptr; });
    auto place = names_.begin();
    for (const uint32_t number :
         first != names_.end() ? pulls_.stack_of(*context_.pull_of(*first)) : std::vector<uint32_t>{}) {
      const PullRequest* pull = pulls_.numbered(number);
      if (const auto known = find(number); known != names_.end()) {
        place = known + 1;
      } else if (pull != nullptr) {
        place = names_.insert(place, context_.register_pull(*pull)) + 1;
      }
    }
  }

  void add_from_descriptions() {
    std::set<std::string> seen;
    const auto first_unseen = [&] {
      return std::ranges::find_if(names_, [&seen](const auto& name) { return !seen.contains(name); });
    };
    while (first_unseen() != names_.end() && seen.size() <= max_slices) {
      const PullRequest* member = context_.pull_of(*seen.insert(*first_unseen()).first);
      const auto marker = marker_of(member);
      for (const uint32_t number : marker ? links_to_follow(*member) : std::vector<uint32_t>{}) {
        const PullRequest* pull = pulls_.linked(number);
        const auto theirs = marker_of(pull);
        // A merged pull request need not link back: it was written before the later ones had numbers.
        if (theirs && ((pull->state == PullRequest::State::merged && theirs->position < marker->position &&
                        theirs->total == marker->total) ||
                       (pull->state != PullRequest::State::closed && links_to(*pull, member->number)))) {
          add_by_marker(*pull);
        }
      }
    }
  }

  void add_from_file() {
    const auto series = pulls_.is_file() ? numbered_series(pulls_) : std::map<uint32_t, const PullRequest*>{};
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
      const PullRequest* pull = context_.pull_of(name);
      return pull != nullptr && pull->number == number;
    });
  }

  void add_by_marker(const PullRequest& pull) {
    const uint32_t position = marker_of(&pull)->position;
    const auto position_of = [this](const std::string& name) {
      return marker_of(context_.pull_of(name)).value_or(Marker()).position;
    };
    if (find(pull.number) == names_.end() &&
        std::ranges::find(names_, position, position_of) == names_.end()) {
      const std::string name = context_.register_pull(pull);
      auto place =
          std::ranges::find_if(names_, [&](const auto& other) { return position_of(other) > position; });
      // After a reordering the titles may be out of date, so the commits decide.
      const auto tip = context_.tip_of(name);
      for (auto other = place; tip && other != names_.end(); ++other) {
        const auto theirs = context_.tip_of(*other);
        place =
            theirs && theirs != tip && context_.is_first_parent_ancestor(*tip, *theirs) ? other + 1 : place;
      }
      names_.insert(place, name);
    }
  }

  StackContext& context_;
  github::PullRequests& pulls_;
  Strings& names_;
};

}  // namespace

std::map<uint32_t, const PullRequest*> numbered_series(const github::PullRequests& file) {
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

void add_rest_of_series(StackContext& context, Strings& names) {
  if (context.request.pulls != nullptr) {
    SeriesCompleter series(context, names);
    series.add_from_stacks_api();
    series.add_from_descriptions();
    series.add_from_file();
  }
}

const PullRequest* only_stack_in(const github::PullRequests& file, const git::Branches& branches) {
  if (const auto series = numbered_series(file); series.size() > 1) {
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
    throw UsageError(concat("the file contains ", bottoms.size(),
                            " stacks; choose one with --pr, as in `--pr ", bottoms.front()->number, '`'));
  }
  // If none of them is a bottom, they form a cycle.
  return !bottoms.empty()   ? bottoms.front()
         : !stacked.empty() ? stacked.front()
         : all.size() == 1  ? all.front()
                            : nullptr;
}

}  // namespace gatehouse::stack
