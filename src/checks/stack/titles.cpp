#include "checks/stack/titles.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace gatehouse::stack {
namespace {

std::string spelled(size_t position, uint32_t total) {
  return concat('[', position, '/', total > 0 ? concat(total) : "N", ']');
}

const git::Oid* titled_commit(Survey& survey, const Slice& slice) {
  // An earlier one may be an old version of a lower slice's.
  const git::Oid* latest = nullptr;
  for (const git::Oid& commit : slice.commits) {
    latest = marker_in(survey.graph().find(commit)->subject) ? &commit : latest;
  }
  return latest;
}

class TitleCheck {
 public:
  TitleCheck(Survey& survey, Stack& stack, Level level) : survey_(survey), stack_(stack), level_(level) {
    for (size_t i = 0; i < stack.slices.size(); ++i) {
      if (const auto marker = marker_in(title_of(survey, stack.slices[i]))) {
        markers_.emplace(i, *marker);
      }
    }
  }

  void run() {
    number_slices();
    choose_total();
    for (size_t i = 0; i < stack_.slices.size(); ++i) {
      if (stack_.slices[i].is_open()) {
        check_marker(i);
        check_hole_below(i);
      }
    }
    if (Slice& top = stack_.slices.back(); top.is_open() && total_ > numbers_.back()) {
      top.report("incomplete", concat("is the top, though the titles count ", total_, " slices"),
                 concat("add the rest, or change the total to ", numbers_.back()),
                 std::min(level_, Level::warn));
    }
  }

 private:
  /// Markers that rise are believed, holes and all. Otherwise the slices count up from the least of them.
  void number_slices() {
    size_t least = markers_.empty() ? 1 : std::numeric_limits<size_t>::max();
    bool is_believed = true;
    for (size_t i = 0; i < stack_.slices.size(); ++i) {
      const size_t next = numbers_.empty() ? 1 : numbers_.back() + 1;
      const auto marker = markers_.find(i);
      numbers_.push_back(marker != markers_.end() ? marker->second.position : next);
      if (marker != markers_.end()) {
        is_believed =
            is_believed && numbers_.back() >= next &&
            (numbers_.back() == next || marker->second.total == 0 || numbers_.back() <= marker->second.total);
        least = std::min(least, numbers_.back());
      }
    }
    const size_t unmarked = markers_.empty() ? 0 : markers_.begin()->first;
    const size_t first = least > unmarked ? least - unmarked : 1;
    for (size_t i = 0; i < (is_believed ? unmarked : numbers_.size()); ++i) {
      numbers_[i] = first + i;
    }
  }

  /// The total that most open slices give, of those that are large enough.
  void choose_total() {
    std::map<uint32_t, size_t> votes;
    for (const auto& [position, marker] : markers_) {
      if (stack_.slices[position].is_open() && (marker.total == 0 || marker.total >= numbers_.back())) {
        ++votes[marker.total];
      }
    }
    total_ = votes.empty()
                 ? static_cast<uint32_t>(numbers_.back())
                 : std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
  }

  void check_marker(size_t position) {
    Slice& slice = stack_.slices[position];
    const bool has_own_title = slice.pull != nullptr && slice.pull->title;
    const std::string right = spelled(numbers_[position], total_);
    std::string title = title_of(survey_, slice);
    const auto report = [&](std::string_view kind, const std::string& message) {
      // A commit's subject only suggests what its pull request is called.
      slice.report(kind, message,
                   has_own_title
                       ? run_hint(concat("gh pr edit ", slice.pull->number, " --title ", shell_quote(title)))
                       : concat("reword it with `git switch ", shell_quote(stack_.slices.back().branch),
                                " && git rebase -i --update-refs ",
                                titled_commit(survey_, slice)->abbreviated(), "^`"),
                   has_own_title ? level_ : std::min(level_, Level::warn));
    };
    const auto found = markers_.find(position);
    if (found == markers_.end()) {
      title = concat(right, ' ', title);
      if (has_own_title && stack_.slices.size() > 1) {
        report("title-missing", concat("lacks ", right, " in its title"));
      }
    } else if (const Marker& marker = found->second;
               marker.position != numbers_[position] || marker.total != total_) {
      const std::string message =
          concat("is titled ", title.substr(marker.offset, marker.length), " but is ", right);
      title.replace(marker.offset, marker.length, right);
      report(marker.position != numbers_[position] ? "title-order" : "title-total", message);
    }
  }

  void check_hole_below(size_t position) {
    const size_t lacking = numbers_[position] - 1;
    if (lacking == (position > 0 ? numbers_[position - 1] : 0)) {
      return;
    }
    Slice& slice = stack_.slices[position];
    const std::string marker = spelled(lacking, total_);
    // With nothing open below, it may have landed; a squash or a merge keeps its title.
    const bool may_have_landed = stack_.parent_of(position) == nullptr;
    if (!may_have_landed || !has_message_with(survey_.repository, stack_.trunk.tip, {}, marker)) {
      slice.report("gap",
                   concat("follows ", marker, ", which is not in the stack",
                          may_have_landed ? " and not seen in " + stack_.trunk.branch : ""),
                   concat("find it with `gh pr list --state all --search ", shell_quote(marker + " in:title"),
                          "`, or number the titles again"),
                   may_have_landed || slice.pull == nullptr ? std::min(level_, Level::warn) : level_);
    }
  }

  Survey& survey_;
  Stack& stack_;
  Level level_;
  /// By the slice's position in the stack.
  std::map<size_t, Marker> markers_;
  /// What each slice's marker should say.
  std::vector<size_t> numbers_;
  uint32_t total_ = 0;
};

}  // namespace

std::optional<Marker> marker_in(std::string_view title) {
  if (!contains(title, "/")) {
    return std::nullopt;
  }
  static const Pattern marker(R"((\[ *([1-9]\d{0,2}) */ *([1-9]\d{0,2}|[nN]) *\]))",
                              Pattern::Encoding::bytes);
  const auto groups = marker.groups(title);
  if (!groups) {
    return std::nullopt;
  }
  return Marker{*parse_number((*groups)[1]), parse_number((*groups)[2]).value_or(0),
                offset_in(title, groups->front()), groups->front().size()};
}

std::string title_of(Survey& survey, const Slice& slice) {
  if (slice.pull != nullptr && slice.pull->title) {
    return *slice.pull->title;
  }
  const git::Oid* commit = titled_commit(survey, slice);
  return commit != nullptr ? survey.graph().find(*commit)->subject : "";
}

void check_titles(Survey& survey, Stack& stack, Level level) {
  if (level != Level::off) {
    TitleCheck(survey, stack, level).run();
  }
}

}  // namespace gatehouse::stack
