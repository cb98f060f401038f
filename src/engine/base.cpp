#include "engine/base.hpp"

#include "base/error.hpp"

namespace gatehouse {
namespace {

git::Oids gate_bases(const Change& change) {
  if (!change.remote) {
    return change.bases.empty() ? git::Oids{} : git::Oids{change.bases.front()};
  }
  if (change.remote->old_tip) {
    return {*change.remote->old_tip};
  }
  const git::Oids& forks = *change.remote->trunk_forks;
  return forks.empty() || forks.front() == change.head ? git::Oids{} : git::Oids{forks.front()};
}

git::Oids build_bases(const Change& change) {
  if (!change.remote) {
    return change.bases;
  }
  git::Oids bases = change.remote->old_tip ? git::Oids{*change.remote->old_tip} : git::Oids{};
  add_missing(bases, *change.remote->trunk_forks);
  if (includes(bases, *change.head)) {
    return {*change.head};
  }
  return bases.empty() ? change.bases : independent_commits(*change.repository, bases);
}

git::Oids test_bases(const Change& change) {
  git::Oids bases = gate_bases(change);
  try {
    // What another branch has published is still new to a mainline.
    const std::optional<git::ForkPoint>& fork = *change.fork;
    return fork && (fork->is_pull_request || bases.empty()) ? git::Oids{fork->commit} : bases;
  } catch (const Blocked&) {
    return bases;
  }
}

}  // namespace

git::Oids bases_for(const Change& change, BaseFor purpose) {
  switch (purpose) {
    case BaseFor::gate_inputs:
      return gate_bases(change);
    case BaseFor::builds:
      return build_bases(change);
    case BaseFor::pull_request:
      return *change.fork ? git::Oids{(*change.fork)->commit} : git::Oids{};
    case BaseFor::tests:
      return test_bases(change);
    case BaseFor::content:
      break;
  }
  return change.bases;
}

}  // namespace gatehouse
