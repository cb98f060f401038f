#include "kernels/findings.hpp"

#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {

Finding out_of_time(std::string_view left) {
  return {.code = "kernels/out-of-time",
          .message = concat("not run: the hook's time was up with ", left, " left to check"),
          .hint = "leave them to CI, run `kernels-check`, or raise the rule's `push-time`",
          .level = Level::warn,
          .is_not_run = true};
}

void FindingCollector::add(const KernelFinding& finding, const Architectures& architectures) {
  const auto [position, is_new] =
      positions_.try_emplace({finding.path, finding.line, finding.message}, entries_.size());
  if (is_new) {
    entries_.emplace_back(finding, Architectures{});
  }
  add_missing(entries_[position->second].second, finding.path.empty() ? Architectures{} : architectures);
}

bool FindingCollector::would_refuse(const KernelFinding& finding) const {
  return finding.is_error() || (finding.blocks && !is_skipped(finding));
}

void FindingCollector::write_to(Result& result, bool has_built_any) const {
  bool has_left_out = false;
  for (auto [finding, architectures] : entries_) {
    std::ranges::sort(architectures);
    finding.message += architectures.empty() ? "" : concat(" (", join_names(architectures), ')');
    finding.path = display_path(finding.path);
    if (is_skipped(finding)) {
      finding.blocks = false;
      finding.level = has_built_any ? Level::warn : Level::note;
      finding.message = "not run: " + finding.message;
    }
    has_left_out |= !has_built_any && finding.kind != KernelFinding::Kind::other;
    result.findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(result.findings, std::greater<>(), [](const Finding& finding) {
    return std::tuple(finding.blocks ? Level::error : finding.level, !finding.blocks,
                      std::string_view(finding.code));
  });
  if (has_left_out && !result.findings.front().blocks && result.findings.front().level == Level::note) {
    result.status = Status::skipped;
  }
}

}  // namespace gatehouse::kernels
