#pragma once

#include "kernels/architecture.hpp"
#include "model/result.hpp"

namespace gatehouse::kernels {

struct KernelFinding : Finding {
  enum class Kind {
    other,
    /// This machine lacks something that a compile needs, so `if-missing` applies.
    missing_prerequisite,
    /// The project does not build a source.
    not_built,
  };

  KernelFinding(Finding finding, Kind its_kind = Kind::other) : Finding(std::move(finding)), kind(its_kind) {}

  Kind kind;
};
using KernelFindings = std::vector<KernelFinding>;

/// `left` says what a hook had no time for.
Finding out_of_time(std::string_view left);

/// Collects the findings of a run. What several compiles find is reported once, with their architectures.
class FindingCollector {
 public:
  /// `skips_missing` is for `if-missing: skip`, under which a missing prerequisite does not block.
  explicit FindingCollector(bool skips_missing) : skips_missing_(skips_missing) {}

  void add(const KernelFinding& finding, const Architectures& architectures = {});
  bool would_refuse(const KernelFinding& finding) const;
  bool has_error() const {
    return std::ranges::any_of(entries_, [](const auto& entry) { return entry.first.is_error(); });
  }
  /// Adds the findings to `result`, with the most severe first, because a long list is cut. If sources were
  /// left out and nothing was built, the result is `skipped` rather than a pass.
  void write_to(Result& result, bool has_built_any) const;

 private:
  bool is_skipped(const KernelFinding& finding) const {
    return skips_missing_ && finding.kind == KernelFinding::Kind::missing_prerequisite;
  }

  bool skips_missing_;
  std::vector<std::pair<KernelFinding, Architectures>> entries_;
  std::map<std::tuple<std::string, size_t, std::string>, size_t> positions_;
};

}  // namespace gatehouse::kernels
