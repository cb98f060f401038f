#include "checks/size/verdict.hpp"

namespace gatehouse::size {
namespace {

constexpr std::string_view reason_key = "Size-Exempt";

int64_t figure(size_t count) {
  return static_cast<int64_t>(count);
}

std::string_view label_for(size_t lines, size_t limit) {
  for (const auto& [label, percent] : {std::pair("XS", 2U), {"S", 20U}, {"M", 50U}, {"L", 100U}}) {
    if (lines * 100 <= limit * percent) {
      return label;
    }
  }
  return "XL";
}

/// The text of a line "Size-Exempt: ...". A template's comment or placeholder states nothing.
std::string stated_reason(std::string_view text) {
  if (!contains(lower(text), lower(reason_key))) {
    return "";
  }
  static const Pattern hidden(R"((?s)<!--.*?(?:-->|$)|```.*?(?:```|$))", Pattern::Encoding::bytes);
  static const Pattern line(
      concat(R"((?im)^[ \t]*(?:[-*] )?(?:\*\*)?)", reason_key, R"((?:\*\*)?:(?:\*\*)?[ \t]*(.*))"),
      Pattern::Encoding::bytes);
  const std::string visible = hidden.replace_all(std::string(without_bom(text)), "");
  for (const Views& groups : line.all_groups(visible)) {
    const std::string_view reason = trim(groups.front());
    constexpr std::array empty_answers{"", "no", "none", "n/a", "false", "todo", "-", "..."};
    if (!includes(empty_answers, lower(reason)) && !(reason.starts_with('<') && reason.ends_with('>'))) {
      return std::string(reason);
    }
  }
  return "";
}

/// Why the change may be as large as it is; empty if nothing says so.
std::string exemption(const git::Repository& repository, const Measurement& measurement, const Node& settings,
                      const Plea& plea) {
  for (const std::string& label : plea.labels) {
    for (const std::string& exempting : settings["exempt-labels"].texts()) {
      if (lower(trim(label)) == lower(exempting)) {
        return concat("the label ", exempting);
      }
    }
  }
  if (!settings["exempt-by-reason"].flag()) {
    return "";
  }
  if (!plea.reason.empty()) {
    return "a stated reason: " + plea.reason;
  }
  if (const std::string reason = stated_reason(plea.description); !reason.empty()) {
    return "the description: " + reason;
  }
  for (const auto& [commit, message] : messages_between(repository, measurement.base, measurement.head)) {
    if (const std::string reason = stated_reason(message); !reason.empty()) {
      return concat("commit ", commit.abbreviated(), ": ", reason);
    }
  }
  return "";
}

std::string remedy(const Node& settings) {
  Strings ways;
  if (settings["exempt-by-reason"].flag()) {
    ways.push_back(concat("put a line `", reason_key, ": <why>` in a commit message"));
  }
  if (const Strings labels = settings["exempt-labels"].texts(); !labels.empty()) {
    ways.push_back(concat("label the pull request ", labels.front()));
  }
  return concat("`prsize --split` proposes smaller pull requests",
                ways.empty() ? "" : "; if it cannot be split, " + join(ways, ", or "));
}

}  // namespace

size_t limit_of(const Node& settings) {
  return static_cast<size_t>(settings["limit"].integer());
}

std::vector<Record> records_of(const Measurement& measurement, LineNumbers numbers) {
  std::vector<Record> records;
  for (const FileSize& file : measurement.files) {
    if (!file.is_selected) {
      continue;
    }
    Record& record = records.emplace_back(Record{{"path", file.path()},
                                                 {"category", std::string(name_of(file.category()))},
                                                 {"reason", file.placement.reason},
                                                 {"source", figure(file.source())},
                                                 {"moved", figure(file.moved_lines.size())},
                                                 {"counted", figure(file.counted())},
                                                 {"added", figure(file.added)},
                                                 {"deleted", figure(file.deleted)}});
    if (file.pair.is_renamed()) {
      record["renamed_from"] = file.pair.before.path;
    }
    if (numbers == LineNumbers::listed) {
      record["counted_lines"] = file.counted_lines;
      record["moved_lines"] = file.moved_lines;
    }
  }
  return records;
}

Result judge(const git::Repository& repository, const Measurement& measurement, const std::string& since,
             const Node& settings, const Plea& plea) {
  const size_t lines = measurement.counted();
  const size_t moved = measurement.moved();
  const size_t limit = limit_of(settings);
  const auto tolerance = static_cast<size_t>(settings["tolerance"].integer());
  const std::string label(label_for(lines, limit));
  const auto left_out =
      static_cast<size_t>(std::ranges::count(measurement.files, false, &FileSize::is_selected));
  Result result{.rule = "size"};
  result.untyped = {{"source", figure(lines + moved)}, {"moved", figure(moved)}, {"counted", figure(lines)},
                    {"limit", figure(limit)},          {"label", label},         {"since", since},
                    {"base", measurement.base.hex}};
  result.summary =
      concat(label, ": ", pluralize(lines, "source line"), " added since ", since, "; the limit is ", limit,
             left_out > 0 ? concat("; the policy leaves out ", pluralize(left_out, "file")) : "");
  if (lines <= limit) {
    return result;
  }
  const std::string excess = concat(pluralize(lines - limit, "line"), " over the limit");
  if (const std::string why = exemption(repository, measurement, settings, plea); !why.empty()) {
    result.untyped["exemption"] = why;
    result.findings.push_back(note("size/exempt", concat(excess, ", but exempt by ", why)));
  } else if ((lines - limit) * 100 <= limit * tolerance) {
    result.findings.push_back(
        note("size/near-limit", concat(excess, ", which is within the ", tolerance, "% that is tolerated")));
  } else {
    result.findings.push_back(
        {.code = "size/over-limit",
         .message = concat(excess, ", which is more than the ", tolerance, "% that is tolerated"),
         .hint = remedy(settings)});
  }
  return result;
}

}  // namespace gatehouse::size
