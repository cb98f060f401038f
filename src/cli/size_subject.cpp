#include "cli/size_subject.hpp"

#include "cli/resolve.hpp"

namespace gatehouse::cli {
namespace {

/// Whether git reads it as one revision wherever it stands.
bool is_plain(std::string_view revision) {
  return !revision.starts_with('-') && !revision.starts_with('^') && !contains(revision, ":") &&
         !contains(revision, "..");
}

}  // namespace

Subject::Subject(const CheckOptions& options, bool includes_uncommitted) {
  const bool is_committed = !options.staged && !includes_uncommitted;
  if (is_committed && options.base && is_plain(*options.base) && is_plain(options.head.value_or(""))) {
    comparison_ = {*options.base + "^{commit}", options.head.value_or("HEAD") + "^{commit}"};
    head_start_.emplace(git::Repository::here(), Strings{"--merge-base", comparison_.base, comparison_.head});
    repository_ = git::Repository::discover_and_compare(comparison_);
  } else {
    repository_ = is_committed ? git::Repository::discover() : working_repository();
  }
  const std::optional<git::Oid>& known_head = comparison_.head_commit;
  policy_ = resolve_policy(repository_, options, known_head);
  if (!is_committed) {
    work_.emplace(repository_, options.staged ? git::UncommittedChanges::Extent::staged
                                              : git::UncommittedChanges::Extent::everything);
    repository_ = work_->repository();
  }
  head_ = work_ ? work_->commit() : known_head ? *known_head : resolve_head(repository_, options);
  fork_ = find_fork(options);
}

size::Measurement Subject::measure(const SizeSettings& settings) const {
  return size::measure(repository_, fork_.commit, head_, settings,
                       head_start_ && comparison_.head_commit ? &*head_start_ : nullptr);
}

git::ForkPoint Subject::find_fork(const CheckOptions& options) const {
  if (!options.base) {
    return repository_.head() || options.head ? default_fork(repository_, policy_, options, head_)
                                              : git::ForkPoint{repository_.empty_tree(), "the start"};
  }
  const std::string& base = *options.base;
  const bool is_known = comparison_.merge_bases.size() == 1 && !repository_.is_shallow();
  return {is_known ? comparison_.merge_bases.front()
                   : require_merge_base(repository_, resolve_base(repository_, base), head_),
          base};
}

}  // namespace gatehouse::cli
