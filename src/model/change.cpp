#include "model/change.hpp"

namespace gatehouse {

Strings PushInfo::branches() const {
  return transformed<Strings>(refs, &Ref::branch);
}

const PushInfo::Ref* PushInfo::find(const std::string& branch, const git::Branches& all) const {
  auto found = std::ranges::find(refs, branch, &Ref::branch);
  if (found == refs.end()) {
    found =
        std::ranges::find_if(refs, [&](const Ref& ref) { return all.named_by(ref.local_side) == branch; });
  }
  return found != refs.end() ? &*found : nullptr;
}

std::string PullRequestInfo::label_among(const Strings& wanted) const {
  // Projects group their labels, as in "type: bug" and "kind/bug".
  const auto is_same = [](const std::string& name, const std::string& label) {
    return includes(Strings{lower(trim(label)), lower(trim(label.substr(label.find_last_of(":/") + 1)))},
                    lower(name));
  };
  const auto found = std::ranges::find_first_of(wanted, labels, is_same);
  return found != wanted.end() ? *found : "";
}

}  // namespace gatehouse
