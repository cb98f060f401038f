#include "model/result.hpp"

namespace gatehouse {

Record Result::record() const {
  Record all = data.to_record();
  if (duration) {
    all["milliseconds"] = int64_t{duration->count()};
  }
  if (accepted > 0) {
    all["accepted"] = static_cast<int64_t>(accepted);
  }
  if (!log.empty()) {
    all["log"] = log.native();
  }
  return all;
}

void Result::record_time(std::chrono::steady_clock::time_point start) {
  duration = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
}

void Result::update_status(Level level) {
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

Result skipped(std::string rule, Finding reason) {
  return {.rule = std::move(rule), .status = Status::skipped, .findings = {std::move(reason)}};
}

Status Report::status() const {
  return results.empty() ? Status::pass : std::ranges::max_element(results, {}, &Result::status)->status;
}

}  // namespace gatehouse
