#pragma once

#include "checks/size/measure.hpp"
#include "cli/options.hpp"
#include "git/fork_point.hpp"
#include "git/index.hpp"
#include "policy/policy.hpp"

namespace gatehouse::cli {

/// What prsize measures. A git process takes a good part of the whole run, so those that can start at once
/// do.
class Subject {
 public:
  Subject(const CheckOptions& options, bool includes_uncommitted);

  const git::Repository& repository() const { return repository_; }
  const Policy& policy() const { return policy_; }
  const git::ForkPoint& fork() const { return fork_; }
  Strings unread_files() const { return work_ ? work_->left_out() : Strings{}; }

  size::Measurement measure(const SizeSettings& settings) const;

 private:
  git::ForkPoint find_fork(const CheckOptions& options) const;

  std::optional<size::HeadStart> head_start_;
  git::Repository repository_;
  Policy policy_;
  git::Comparison comparison_;
  std::optional<git::UncommittedChanges> work_;
  git::Oid head_;
  git::ForkPoint fork_;
};

}  // namespace gatehouse::cli
