#pragma once

// Compares a measurement with the limit.

#include "checks/size/figures.hpp"
#include "model/result.hpp"

namespace gatehouse::size {

/// What can exempt a change, apart from its commit messages.
struct ExemptionSources {
  Strings labels{};
  std::string description{};
  /// From --reason.
  std::string reason{};
};

/// The reason in a line "Size-Exempt: <reason>" of `text`; empty if there is none. The comments and
/// placeholders of a template are ignored.
std::string stated_reason(std::string_view text);

/// What exempts the change, in words; empty if nothing does or if it is within the limit.
std::string find_exemption(const git::Repository& repository, const Measurement& measurement,
                           const SizeSettings& settings, const ExemptionSources& sources);

enum class Verdict { within_limit, exempt, tolerated, too_large };

/// The verdict on so many counted lines, and the message of its finding.
std::pair<Verdict, std::string> verdict_on(size_t lines, const SizeSettings& settings,
                                           const std::string& exemption);

/// The hint for a change that is too large. `split_command` is the call of prsize that splits it.
std::string too_large_hint(const SizeSettings& settings, std::string_view split_command);

/// The summary and the finding. The caller adds the figures as `data`.
Result check_limit(const Figures& figures, const SizeSettings& settings);

}  // namespace gatehouse::size
