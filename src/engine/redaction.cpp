#include "engine/redaction.hpp"

#include <set>

#include "git/binary.hpp"
#include "git/text_diff.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {

std::string redacted_diff(std::string_view before, std::string_view after) {
  const auto may_show = [](std::string_view text) {
    return git::binary_reason_of(text).empty() && secrets::find_secrets(text).empty();
  };
  return may_show(before) && may_show(after) ? git::unified_diff(before, after) : "";
}

void redact(Result& result) {
  const auto redact_text = [](std::string& text) { text = secrets::redacted(text); };
  for (Finding& finding : result.findings) {
    redact_text(finding.message);
    redact_text(finding.hint);
    redact_text(finding.detail);
  }
  redact_text(result.summary);
  for (Table& table : result.tables) {
    for (Strings& row : table.rows) {
      std::ranges::for_each(row, redact_text);
    }
  }
}

void hide_details_near_secrets(Report& report) {
  std::set<std::string> paths;
  for (const Result& result : report.results) {
    for (const Finding& finding : result.findings) {
      if (finding.is_secret && !finding.path.empty()) {
        paths.insert(finding.path);
      }
    }
  }
  for (Result& result : report.results) {
    for (Finding& finding : result.findings) {
      finding.detail = paths.contains(finding.path) ? "" : std::move(finding.detail);
    }
  }
}

}  // namespace gatehouse
