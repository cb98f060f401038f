#pragma once

#include "kernels/architecture.hpp"
#include "model/result.hpp"
#include "policy/node.hpp"

namespace gatehouse::kernels {

/// The findings of a run. What several compiles have found is said once, with a list of architectures.
class Findings {
 public:
  /// Under `if-missing: skip`, what this machine lacks is said and does not block.
  explicit Findings(const Node& settings) : excuses_lack_(settings["if-missing"].text == "skip") {}

  void add(const std::vector<Finding>& findings, const Architectures& architectures = {});
  bool would_refuse(const Finding& finding) const;
  /// Gives `result` the findings, the weightiest first, as a long list is cut. What was excused is still no
  /// pass.
  void deliver(Result& result, bool has_built_any) const;

 private:
  bool is_excused(const Finding& finding) const;

  bool excuses_lack_;
  std::vector<std::pair<Finding, Architectures>> entries_;
  std::map<std::tuple<std::string, size_t, std::string>, size_t> positions_;
};

}  // namespace gatehouse::kernels
