#include "kernels/analysis/unchecked.hpp"

namespace gatehouse::kernels {

UncheckedCode::UncheckedCode(const ProjectRevision& head, const BaseRevisions& bases) : head_(head) {
  const Paths paths = changed_in_all(bases);
  const Strings edited = gpu_code_among({paths.begin(), paths.end()}, head.settings(), head.tree());
  edited_.insert(edited.begin(), edited.end());
}

void UncheckedCode::mark_checked(const CompileTask& task) {
  edited_.erase(task.unit.file);
  mark_checked(task.result->inputs.value_or(Inputs{}));
}

void UncheckedCode::mark_checked(const Inputs& inputs) {
  std::ranges::for_each(head_.tracked(inputs), [this](const std::string& path) { edited_.erase(path); });
}

Paths UncheckedCode::needed_from(const Unit& unit) const {
  // Another shard may have compiled a header.
  const Paths reachable = edited_.empty() || head_.session().context.shard.count > 1
                              ? Paths{unit.file}
                              : head_.graph().reachable(unit).paths;
  Paths needed;
  std::ranges::set_intersection(edited_, reachable, std::inserter(needed, needed.end()));
  return needed;
}

void UncheckedCode::explain(const Unit& unit, const std::string& reason) {
  reasons_.try_emplace(unit.file, reason);
  for (const std::string& path : needed_from(unit)) {
    reasons_.try_emplace(path, reason);
  }
}

void UncheckedCode::explain_rest(const std::string& reason) {
  std::ranges::for_each(edited_, [&](const std::string& path) { reasons_.try_emplace(path, reason); });
}

void UncheckedCode::report_rest(FindingCollector& findings) {
  const std::string reason = "no source that is compiled here includes it for these architectures";
  for (const std::string& path : edited_) {
    if (reasons_.contains(path)) {
      continue;
    }
    if (path.ends_with(".cu") && !head_.graph().lines().contains(path)) {
      reasons_[path] = "the project does not build it here";
    } else if (find_by(head_.project().units, path, &Unit::file) != nullptr) {
      reasons_[path] = "it is not built for these architectures";
    } else {
      reasons_[path] = reason;
      findings.add(
          {Finding{.code = "kernels/not-built",
                   .message = "not checked, as " + reason,
                   .hint = "name it in `instantiate` to have it compiled alone, or add it to `exclude`",
                   .path = path,
                   .level = Level::warn},
           KernelFinding::Kind::not_built});
    }
  }
}

std::vector<UncheckedFile> UncheckedCode::list() const {
  return transformed<std::vector<UncheckedFile>>(reasons_, [](const auto& entry) {
    return UncheckedFile{display_path(entry.first), entry.second};
  });
}

}  // namespace gatehouse::kernels
