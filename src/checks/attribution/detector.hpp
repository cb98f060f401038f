#pragma once

#include <set>

#include "checks/attribution/credit.hpp"
#include "git/history.hpp"
#include "settings/attribution.hpp"

namespace gatehouse::attribution {

/// Finds what the rule's `policy` and `allow` object to.
class Detector {
 public:
  explicit Detector(AttributionSettings::Policy policy, const Strings& allowed_keys = {});
  explicit Detector(const AttributionSettings& settings) : Detector(settings.policy, settings.allow) {}

  /// At most one credit a line, in the order of the message.
  std::vector<Credit> examine(std::string_view message);
  /// The tool that an author or committer is, if any.
  const Tool* identify_person(const git::Identity& person);

 private:
  std::vector<Credit> examine_lines(Views lines, const std::vector<const Tool*>& tools);
  bool gives_credit(const Trailer& trailer);
  void add_closing_paragraph(const Views& lines, std::vector<Credit>& credits) const;

  bool strict_;
  std::set<std::string> allowed_;
  Patterns patterns_;
};

}  // namespace gatehouse::attribution
