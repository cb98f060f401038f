#include "checks/size/limit.hpp"

#include "code/markdown.hpp"
#include "git/history.hpp"

namespace gatehouse::size {

std::string stated_reason(std::string_view text) {
  if (!contains(lower(text), "size-exempt")) {
    return "";
  }
  static const BytePattern line(R"((?im)^[ \t]*(?:[-*] )?(?:\*\*)?Size-Exempt(?:\*\*)?:(?:\*\*)?[ \t]*(.*))");
  const std::string visible = markdown::without_code_and_comments(text);
  for (const Views& groups : line.all_groups(visible)) {
    const std::string_view reason = trim(groups.front());
    constexpr std::array empty_answers{"", "no", "none", "n/a", "false", "todo", "-", "..."};
    if (!includes(empty_answers, lower(reason)) && !(reason.starts_with('<') && reason.ends_with('>'))) {
      return std::string(reason);
    }
  }
  return "";
}

std::string find_exemption(const git::Repository& repository, const Measurement& measurement,
                           const SizeSettings& settings, const ExemptionSources& sources) {
  if (std::cmp_less_equal(measurement.counted(), settings.limit)) {
    return "";
  }
  for (const std::string& label : sources.labels) {
    const auto found = std::ranges::find(settings.exempt_labels, lower(trim(label)), lower);
    if (found != settings.exempt_labels.end()) {
      return "the label " + *found;
    }
  }
  if (!settings.exempt_by_reason) {
    return "";
  }
  if (!sources.reason.empty()) {
    return "a stated reason: " + sources.reason;
  }
  if (const std::string reason = stated_reason(sources.description); !reason.empty()) {
    return "the description: " + reason;
  }
  for (const auto& [commit, message] : messages_between(repository, measurement.base, measurement.head)) {
    if (const std::string reason = stated_reason(message); !reason.empty()) {
      return concat("commit ", commit.abbreviated(), ": ", reason);
    }
  }
  return "";
}

std::pair<Verdict, std::string> verdict_on(size_t lines, const SizeSettings& settings,
                                           const std::string& exemption) {
  const auto limit = static_cast<size_t>(settings.limit);
  if (lines <= limit) {
    return {Verdict::within_limit, ""};
  }
  const std::string excess = concat(pluralize(lines - limit, "line"), " over the limit");
  if (!exemption.empty()) {
    return {Verdict::exempt, concat(excess, ", but exempt by ", exemption)};
  }
  const bool is_tolerated = (lines - limit) * 100 <= limit * static_cast<size_t>(settings.tolerance);
  return {is_tolerated ? Verdict::tolerated : Verdict::too_large,
          concat(excess, ", which is ", is_tolerated ? "within" : "more than", " the ", settings.tolerance,
                 "% that is tolerated")};
}

std::string too_large_hint(const SizeSettings& settings, std::string_view split_command) {
  Strings ways;
  if (settings.exempt_by_reason) {
    ways.emplace_back("put a line `Size-Exempt: <why>` in a commit message");
  }
  if (!settings.exempt_labels.empty()) {
    ways.push_back("label the pull request " + settings.exempt_labels.front());
  }
  return concat('`', split_command, "` proposes smaller pull requests",
                ways.empty() ? "" : "; if the change cannot be split, " + join(ways, ", or "));
}

Result check_limit(const Figures& figures, const SizeSettings& settings) {
  const size_t excluded =
      figures.measurement.unlisted_excluded +
      static_cast<size_t>(std::ranges::count(figures.measurement.files, false, &FileSize::is_selected));
  Result result{.rule = std::string(SizeSettings::id)};
  result.summary =
      concat(figures.label(), ": ", pluralize(figures.counted(), "source line"), " added since ",
             figures.since, "; the limit is ", figures.limit,
             excluded > 0 ? concat("; the policy leaves out ", pluralize(excluded, "file")) : "");
  const auto [verdict, message] = verdict_on(figures.counted(), settings, figures.exemption);
  if (verdict == Verdict::too_large) {
    result.findings = {{"size/over-limit", message, too_large_hint(settings, "prsize --split")}};
  } else if (verdict != Verdict::within_limit) {
    result.findings = {note(verdict == Verdict::exempt ? "size/exempt" : "size/near-limit", message)};
  }
  return result;
}

}  // namespace gatehouse::size
