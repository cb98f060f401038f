#include "engine/result.hpp"

#include <array>

#include "git/binary.hpp"
#include "git/content.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {

std::string shown_difference(std::string_view before, std::string_view after) {
  const auto may_show = [](std::string_view text) {
    return git::binary_reason_of(text).empty() && secrets::find_secrets(text).empty();
  };
  return may_show(before) && may_show(after) ? git::unified_diff(before, after) : "";
}

Finding note(std::string code, std::string message, std::string hint) {
  return {
      .code = std::move(code), .message = std::move(message), .hint = std::move(hint), .level = Level::note};
}

Finding blocker(std::string code, std::string message, std::string hint) {
  return {.code = std::move(code), .message = std::move(message), .hint = std::move(hint), .blocks = true};
}

Finding obstacle(std::string code, const std::exception& error) {
  // Gatehouse's own errors read "cause; remedy". Those of git and the system give no remedy.
  return blocker(
      std::move(code), error.what(),
      contains(error.what(), "; ")
          ? ""
          : "check that TMPDIR and the folder that `gatehouse cache` names are writable and have space");
}

void Result::record_time(std::chrono::steady_clock::time_point start) {
  data["milliseconds"] = (std::chrono::steady_clock::now() - start) / std::chrono::milliseconds(1);
}

void Result::settle(Level level) {
  status = Status::pass;
  for (Finding& finding : findings) {
    if (finding.blocks) {
      status = std::max(status, Status::blocked);
      continue;
    }
    finding.level = std::min(finding.level, level);
    if (finding.level != Level::note) {
      status = std::max(status, finding.level == Level::error ? Status::fail : Status::warn);
    }
  }
}

void Result::redact() {
  const auto redact_text = [](std::string& text) { text = secrets::redacted(text); };
  const auto redact_record = [&redact_text](Record& record) {
    for (auto& [name, value] : record) {
      if (auto* text = std::get_if<std::string>(&value)) {
        redact_text(*text);
      }
    }
  };
  for (Finding& finding : findings) {
    redact_text(finding.message);
    redact_text(finding.hint);
    redact_text(finding.detail);
  }
  redact_text(summary);
  redact_record(data);
  for (auto& [name, records] : lists) {
    std::ranges::for_each(records, redact_record);
  }
  for (Table& table : tables) {
    for (Strings& row : table.rows) {
      std::ranges::for_each(row, redact_text);
    }
  }
}

Result skipped(std::string rule, Finding reason) {
  return {.rule = std::move(rule), .status = Status::skipped, .findings = {std::move(reason)}};
}

Status Report::status() const {
  return results.empty() ? Status::pass : std::ranges::max_element(results, {}, &Result::status)->status;
}

std::string_view name_of(Status status) {
  constexpr std::array names{"skipped", "pass", "warn", "blocked", "fail"};
  return names.at(static_cast<size_t>(status));
}

std::string_view name_of(Level level) {
  constexpr std::array names{"off", "note", "warn", "error"};
  return names.at(static_cast<size_t>(level));
}

}  // namespace gatehouse
