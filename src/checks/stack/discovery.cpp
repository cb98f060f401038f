#include "checks/stack/discovery.hpp"

#include "checks/stack/parent_resolver.hpp"

namespace gatehouse::stack {
namespace {

void check_slice_count(size_t slices) {
  if (slices > max_slices) {
    throw UsageError(concat("a stack can have up to ", max_slices,
                            " slices; name fewer branches, or a nearer trunk with --trunk"));
  }
}

class StackFinder {
 public:
  explicit StackFinder(StackContext& context)
      : context_(context), request_(context.request), branches_(context.branches) {}

  Stack run() && {
    if (request_.branches.empty()) {
      discover();
    } else {
      use_named_branches();
    }
    git::Oids tips;
    for (const std::string& name : names_) {
      Slice& slice = stack_.slices.emplace_back(context_.slice_named(name));
      if (slice.tip) {
        tips.push_back(*slice.tip);
      } else if (slice.pull == nullptr && !request_.branches.empty()) {
        throw UsageError(concat("there is no branch '", name, "'; correct the name, or run `git fetch`"));
      }
      slice.side_branches = side_branches_[name];
      std::erase_if(slice.side_branches,
                    [this](const Strings& chain) { return includes(names_, chain.front()); });
    }
    context_.graph().add(tips);
    if (!stack_.reference) {
      stack_.reference = find_reference(context_, stack_);
    }
    return std::move(stack_);
  }

 private:
  void use_named_branches() {
    check_slice_count(request_.branches.size());
    stack_.sources = {"the command line"};
    stack_.trunk = choose_trunk(context_, request_.branches.front());
    for (const std::string& given : request_.branches) {
      const std::string branch = branches_.named_by(given);
      const std::string name = (given == "HEAD" || given == "@") && !branch.empty() ? branch : given;
      if (includes(names_, name)) {
        stack_.findings.push_back({"stack/cycle", name + " is named twice, so it would build on itself"});
      } else if (!names_.empty() || branch != stack_.trunk.branch) {
        names_.push_back(name);
      }
    }
    for (Finding& finding : stack_.findings) {
      finding.hint = run_hint("stack-check ", shell_line(names_));
    }
    stack_.checked_branch = request_.pull ? branch_of_requested_pull() : "";
  }

  std::string branch_of_requested_pull() const {
    if (const github::PullRequest* pull = request_.pulls->numbered(*request_.pull)) {
      return context_.register_pull(*pull);
    }
    if (request_.pulls->is_file()) {
      throw UsageError(concat("the file has no pull request ", *request_.pull,
                              "; correct the number, or list more with `--state all --limit 200`"));
    }
    throw Blocked(concat("GitHub answered 404 for pull request ", *request_.pull,
                         "; correct the number or GH_REPO, or set GH_TOKEN if the repository is private"));
  }

  /// For a branch that has just been created and not used yet, the branch that it was created from.
  std::string skip_unused_branch(const std::string& branch) const {
    const auto* own = branches_.local(branch);
    const git::BranchHistory& reflog = context_.reflog_of(branch);
    if (own == nullptr || reflog.start != own->tip || reflog.is_cut || branches_.is_published(branch) ||
        context_.recorded_parents.contains(branch)) {
      return branch;
    }
    const auto origin = std::ranges::find_if(branches_.refs(), [&](const git::Branches::Ref& ref) {
      return ref.remote.empty() && ref.tip == own->tip && !branches_.is_mainline(ref.branch) &&
             context_.claim_of(ref.branch, ref.tip) == git::BranchHistory::Claim::made;
    });
    return origin != branches_.refs().end() ? origin->branch : branch;
  }

  /// The branch that is checked out or pushed. On trunk it is empty, unless exactly one stack is recorded.
  std::string local_start() const {
    std::string branch = branches_.named_by(request_.revision);
    if (branch.empty()) {
      const auto tip = context_.repository.find_commit(request_.revision);
      const auto named = std::ranges::find(branches_.refs(), tip, &git::Branches::Ref::tip);
      branch = request_.push == nullptr && named != branches_.refs().end() ? named->branch
               : tip || request_.push != nullptr                           ? request_.revision
                                                                           : "";
    }
    if (!branch.empty() && !branches_.is_mainline(branch)) {
      return skip_unused_branch(branch);
    }
    Strings bottoms;
    for (const auto& [child, recorded] : context_.recorded_parents) {
      if (recorded.parent == branch && !branches_.is_mainline(child)) {
        bottoms.push_back(child);
      }
    }
    return bottoms.size() == 1 && request_.searches_from_trunk ? bottoms.front() : "";
  }

  void discover() {
    std::string start = stack_.checked_branch = request_.pull ? branch_of_requested_pull() : local_start();
    if (start.empty() && request_.searches_from_trunk && request_.pulls && request_.pulls->is_file()) {
      const github::PullRequest* bottom = only_stack_in(*request_.pulls, branches_);
      start = bottom != nullptr ? context_.register_pull(*bottom) : "";
    }
    stack_.trunk = choose_trunk(context_, start.empty() ? branches_.named_by(request_.revision) : start);
    if (start.empty() || start == stack_.trunk.branch) {
      return;
    }
    if (const github::PullRequest* slice = slice_of_reference(context_, start)) {
      stack_.reference = context_.slice_named(start);
      start = context_.register_pull(*slice);
    }
    if (context_.is_excluded(start)) {
      start = request_.searches_from_trunk ? related_slice(start) : "";
    }
    if (start.empty()) {
      return;
    }
    ParentResolver resolver(context_, stack_.trunk, start);
    walk_up(resolver, walk_down(resolver, start));
    for (const std::string& other : resolver.unordered_with(names_.front())) {
      stack_.findings.push_back(
          {.code = "stack/unclear-order",
           .message =
               concat(names_.front(), " and ", other,
                      " share commits, but neither contains the other and no reflog says which came first"),
           .hint = concat("name them bottom first, as in `stack-check ",
                          shell_line(Strings{other, names_.front()}), '`'),
           .level = Level::warn});
    }
    add_rest_of_series(context_, names_);
    check_slice_count(names_.size());
  }

  /// A slice that shares commits with a branch that is not a slice itself; empty if there is none.
  std::string related_slice(const std::string& branch) {
    const ParentInference inference(context_, branch);
    Strings others = inference.branches();
    std::erase(others, branch);
    const std::string parent = inference.parent_of(branch);
    return !parent.empty() || others.empty() ? parent : others.front();
  }

  /// The branches from the bottom of the stack up to `start`.
  Strings walk_down(ParentResolver& resolver, const std::string& start) {
    Strings path{start};
    for (std::string parent; !(parent = resolver.parent_of(path.front()).branch).empty();) {
      if (includes(path, parent)) {
        // A cycle among inferred parents is not the user's mistake, and there is nothing to correct.
        if (const std::string hint = context_.reparent_hint(path.front(), stack_.trunk.branch);
            !hint.empty()) {
          stack_.findings.push_back({"stack/cycle",
                                     concat(path.front(), " goes into ", parent,
                                            ", which leads back to it and never to ", stack_.trunk.branch),
                                     hint});
        }
        break;
      }
      path.insert(path.begin(), parent);
      check_slice_count(path.size());
    }
    return path;
  }

  /// Adds the branches of `path`, and continues from its end to the top of the stack.
  void walk_up(ParentResolver& resolver, const Strings& path) {
    for (std::string branch = path.front(); !branch.empty();) {
      const Strings children = add_with_merged_children(resolver, branch);
      const auto next =
          std::ranges::find_if(path, [this](const std::string& name) { return !includes(names_, name); });
      const std::string parent = std::exchange(branch, next != path.end() ? *next
                                                       : children.empty() ? ""
                                                                          : children.front());
      for (const std::string& child : children) {
        if (child != branch) {
          side_branches_[parent].push_back(chain_from(resolver, child));
        }
      }
    }
  }

  /// A child that was merged into its parent does not fork the stack. Returns the children that are not
  /// merged.
  Strings add_with_merged_children(ParentResolver& resolver, const std::string& branch) {
    Strings unmerged;
    for (Strings queue{branch}; !queue.empty(); queue.erase(queue.begin())) {
      names_.push_back(queue.front());
      check_slice_count(names_.size());
      if (const std::string& source = resolver.parent_of(names_.back()).source; !source.empty()) {
        add_missing(stack_.sources, {source});
      }
      for (const std::string& child : resolver.children_of(names_.back())) {
        const github::PullRequest* pull = context_.pull_of(child);
        if (!includes(names_, child)) {
          add_missing(pull != nullptr && pull->state == github::PullRequest::State::merged ? queue : unmerged,
                      {child});
        }
      }
    }
    return unmerged;
  }

  static Strings chain_from(ParentResolver& resolver, const std::string& bottom) {
    Strings chain{bottom};
    for (Strings children; !(children = resolver.children_of(chain.back())).empty() &&
                           !includes(chain, children.front()) && chain.size() < max_slices;) {
      chain.push_back(children.front());
    }
    return chain;
  }

  StackContext& context_;
  const Request& request_;
  const git::Branches& branches_;
  Stack stack_;
  /// The branches of the stack, bottom first.
  Strings names_;
  std::map<std::string, std::vector<Strings>> side_branches_;
};

}  // namespace

Stack find_stack(StackContext& context) {
  return StackFinder(context).run();
}

}  // namespace gatehouse::stack
