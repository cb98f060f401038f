#include "checks/stack/find.hpp"

#include "base/shell.hpp"
#include "checks/stack/kinship.hpp"
#include "checks/stack/reference.hpp"
#include "checks/stack/series.hpp"
#include "checks/stack/trunk.hpp"

namespace gatehouse::stack {
namespace {

void require_sane_height(size_t slices) {
  if (slices > max_slices) {
    throw UsageError(concat("a stack may have up to ", max_slices,
                            " slices; name fewer branches, or a nearer trunk with --trunk"));
  }
}

class Finder {
 public:
  explicit Finder(Survey& survey) : survey_(survey), request_(survey.request) {}

  Stack run() && {
    if (request_.branches.empty()) {
      discover();
    } else {
      take_given();
    }
    git::Oids tips;
    for (const std::string& name : names_) {
      Slice& slice = stack_.slices.emplace_back(survey_.slice_named(name));
      if (!slice.tip && slice.pull == nullptr && !request_.branches.empty()) {
        throw UsageError(concat("there is no branch '", name, "'; correct the name, or run `git fetch`"));
      }
      slice.offshoots = offshoots_[name];
      std::erase_if(slice.offshoots, [this](const Strings& line) { return includes(names_, line.front()); });
      add_missing(tips, slice.tip ? git::Oids{*slice.tip} : git::Oids{});
    }
    survey_.graph().add(tips);
    if (!stack_.reference) {
      stack_.reference = find_reference(survey_, stack_);
    }
    return std::move(stack_);
  }

 private:
  void take_given() {
    require_sane_height(request_.branches.size());
    stack_.sources = {"the command line"};
    stack_.trunk = choose_trunk(survey_, request_.branches.front());
    for (const std::string& given : request_.branches) {
      const std::string branch = survey_.branches.named_by(given);
      const std::string name = (given == "HEAD" || given == "@") && !branch.empty() ? branch : given;
      if (includes(names_, name)) {
        stack_.findings.push_back(
            {.code = "stack/cycle", .message = concat(name, " is named twice, so it would build on itself")});
      } else if (!names_.empty() || branch != stack_.trunk.branch) {
        names_.push_back(name);
      }
    }
    for (Finding& finding : stack_.findings) {
      finding.hint = run_hint("stack-check " + shell_line(names_));
    }
    if (request_.pull) {
      stack_.focus = survey_.adopt(asked_pull());
    }
  }

  const github::PullRequest& asked_pull() const {
    const github::PullRequest* pull = request_.pulls->numbered(*request_.pull);
    if (pull != nullptr) {
      return *pull;
    }
    if (request_.pulls->is_file()) {
      throw UsageError(concat("the file has no pull request ", *request_.pull,
                              "; correct the number, or list more with `--state all --limit 200`"));
    }
    throw Blocked(concat("GitHub answered 404 for pull request ", *request_.pull,
                         "; correct the number or GH_REPO, or set GH_TOKEN if the repository is private"));
  }

  /// A branch that has only just been made stands for the one that it was made from.
  std::string unless_unused(const std::string& branch) const {
    const auto* own = survey_.branches.local(branch);
    const git::BranchHistory& upbringing = survey_.upbringing_of(branch);
    if (own == nullptr || upbringing.start != own->tip || upbringing.is_cut ||
        survey_.branches.is_published(branch) || survey_.declared.contains(branch)) {
      return branch;
    }
    const auto maker = std::ranges::find_if(survey_.branches.refs(), [&](const git::Branches::Ref& ref) {
      return ref.remote.empty() && ref.tip == own->tip && !survey_.branches.is_mainline(ref.branch) &&
             survey_.claim_of(ref.branch, ref.tip) == git::BranchHistory::Claim::made;
    });
    return maker != survey_.branches.refs().end() ? maker->branch : branch;
  }

  /// The branch that is checked out or pushed. Empty on trunk, unless just one stack is known.
  std::string local_start() const {
    std::string branch = survey_.branches.named_by(request_.revision);
    if (branch.empty()) {
      const auto tip = survey_.repository.find_commit(request_.revision);
      const auto named = std::ranges::find(survey_.branches.refs(), tip, &git::Branches::Ref::tip);
      branch = request_.push == nullptr && named != survey_.branches.refs().end() ? named->branch
               : tip || request_.push != nullptr                                  ? request_.revision
                                                                                  : "";
    }
    if (!branch.empty() && !survey_.branches.is_mainline(branch)) {
      return unless_unused(branch);
    }
    Strings bottoms;
    for (const auto& [child, declaration] : survey_.declared) {
      add_missing(bottoms, declaration.parent == branch && !survey_.branches.is_mainline(child)
                               ? Strings{child}
                               : Strings{});
    }
    return bottoms.size() == 1 && request_.may_leave_trunk ? bottoms.front() : "";
  }

  void discover() {
    std::string start = request_.pull ? survey_.adopt(asked_pull()) : local_start();
    stack_.focus = start;
    if (start.empty() && request_.may_leave_trunk && request_.pulls != nullptr && request_.pulls->is_file()) {
      const github::PullRequest* bottom = only_stack_in(*request_.pulls, survey_.branches);
      start = bottom != nullptr ? survey_.adopt(*bottom) : "";
    }
    stack_.trunk =
        choose_trunk(survey_, start.empty() ? survey_.branches.named_by(request_.revision) : start);
    if (start.empty() || start == stack_.trunk.branch) {
      return;
    }
    if (const github::PullRequest* slice = slice_referred_to(survey_, start)) {
      stack_.reference = survey_.slice_named(start);
      start = survey_.adopt(*slice);
    }
    if (survey_.is_no_slice(start)) {
      start = request_.may_leave_trunk ? slice_beside(start) : "";
      if (start.empty()) {
        return;
      }
    }
    Kinship kinship(survey_, stack_.trunk, start);
    climb(kinship, descend(kinship, start));
    for (const std::string& rival : kinship.rivals_of(names_.front())) {
      stack_.findings.push_back(
          {.code = "stack/unclear-order",
           .message =
               concat(names_.front(), " and ", rival,
                      " share commits, but neither holds the other and no reflog says which came first"),
           .hint = concat("name them bottom first, as in `stack-check ", shell_quote(rival), ' ',
                          shell_quote(names_.front()), '`'),
           .level = Level::warn});
    }
    add_rest_of_series(survey_, names_);
    require_sane_height(names_.size());
  }

  /// A slice that shares commits with a branch that is none; empty if there is none.
  std::string slice_beside(const std::string& branch) {
    const Lineage lineage(survey_, branch);
    Strings others = lineage.members();
    std::erase(others, branch);
    const std::string parent = lineage.parent_of(branch);
    return !parent.empty() || others.empty() ? parent : others.front();
  }

  /// The branches from the bottom up to `start`.
  Strings descend(Kinship& kinship, const std::string& start) {
    Strings path{start};
    for (std::string parent; !(parent = kinship.tie_of(path.front()).parent).empty();) {
      if (includes(path, parent)) {
        report_cycle(path.front(), parent);
        break;
      }
      path.insert(path.begin(), parent);
      require_sane_height(path.size());
    }
    return path;
  }

  void report_cycle(const std::string& branch, const std::string& parent) {
    const auto declaration = survey_.declared.find(branch);
    const github::PullRequest* pull = survey_.pull_of(branch);
    if (declaration != survey_.declared.end() || pull != nullptr) {
      stack_.findings.push_back(
          {.code = "stack/cycle",
           .message = concat(branch, " goes into ", parent, ", which leads back to it and never to ",
                             stack_.trunk.branch),
           .hint = declaration != survey_.declared.end()
                       ? declaration->second.how_to_move(branch, stack_.trunk.branch)
                       : run_hint(retarget_command(*pull, stack_.trunk.branch))});
    }
  }

  bool is_merged(const std::string& branch) {
    const github::PullRequest* pull = survey_.pull_of(branch);
    return pull != nullptr && pull->state == github::PullRequest::State::merged;
  }

  /// Goes up along `path`, and on from its end.
  void climb(Kinship& kinship, const Strings& path) {
    for (std::string branch = path.front(); !branch.empty();) {
      Strings children;
      // A child that was merged into its parent is no second way up, but its own children are.
      for (Strings waiting{branch}; !waiting.empty(); waiting.erase(waiting.begin())) {
        add(kinship, waiting.front());
        for (const std::string& child : kinship.children_of(names_.back())) {
          add_missing(is_merged(child) ? waiting : children,
                      includes(names_, child) ? Strings{} : Strings{child});
        }
      }
      const auto next =
          std::ranges::find_if(path, [this](const std::string& name) { return !includes(names_, name); });
      const std::string parent = std::exchange(branch, next != path.end() ? *next
                                                       : children.empty() ? ""
                                                                          : children.front());
      for (const std::string& child : children) {
        if (child != branch) {
          offshoots_[parent].push_back(line_from(kinship, child));
        }
      }
    }
  }

  static Strings line_from(Kinship& kinship, const std::string& bottom) {
    Strings line{bottom};
    for (Strings children; !(children = kinship.children_of(line.back())).empty() &&
                           !includes(line, children.front()) && line.size() < max_slices;) {
      line.push_back(children.front());
    }
    return line;
  }

  void add(Kinship& kinship, const std::string& branch) {
    names_.push_back(branch);
    require_sane_height(names_.size());
    const std::string& source = kinship.tie_of(branch).source;
    add_missing(stack_.sources, source.empty() ? Strings{} : Strings{source});
  }

  Survey& survey_;
  const Request& request_;
  Stack stack_;
  Strings names_;
  std::map<std::string, std::vector<Strings>> offshoots_;
};

}  // namespace

Stack find_stack(Survey& survey) {
  return Finder(survey).run();
}

}  // namespace gatehouse::stack
