#include "kernels/findings.hpp"

#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {
namespace {

constexpr std::string_view lacking_codes[] = {
    "kernels/no-nvcc",          "kernels/missing-tool", "kernels/missing-link",  "kernels/no-database",
    "kernels/unsupported-arch", "kernels/old-toolkit",  "kernels/missing-header"};

}  // namespace

void Findings::add(const std::vector<Finding>& findings, const Architectures& architectures) {
  for (const Finding& finding : findings) {
    const auto [position, is_new] =
        positions_.try_emplace({finding.path, finding.line, finding.message}, entries_.size());
    if (is_new) {
      entries_.emplace_back(finding, Architectures{});
    }
    add_missing(entries_[position->second].second, finding.path.empty() ? Architectures{} : architectures);
  }
}

bool Findings::is_excused(const Finding& finding) const {
  return excuses_lack_ && finding.blocks && includes(lacking_codes, finding.code);
}

bool Findings::would_refuse(const Finding& finding) const {
  return finding.blocks ? !is_excused(finding) : finding.level == Level::error;
}

void Findings::deliver(Result& result, bool has_built_any) const {
  bool has_left_out = false;
  for (auto [finding, architectures] : entries_) {
    std::ranges::sort(architectures);
    finding.message += architectures.empty() ? "" : concat(" (", join_names(architectures), ')');
    finding.path = shown_path(finding.path);
    if (is_excused(finding)) {
      finding.blocks = false;
      finding.level = has_built_any ? Level::warn : Level::note;
      finding.message = "not run: " + finding.message;
      has_left_out = true;
    }
    has_left_out |= !has_built_any && finding.code == "kernels/not-built";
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
