#include "checks/lint/problems.hpp"

#include "checks/format/edits.hpp"
#include "engine/redaction.hpp"
#include "engine/subtract.hpp"
#include "git/binary.hpp"

namespace gatehouse::lint {
namespace {

constexpr size_t shown_output_lines = 40;

/// A count is a number that a word follows, as in "2 errors", and neither a position nor a time.
uint64_t sum_of_counts(std::string_view line) {
  static const BytePattern other(
      R"((?i)(?:line|lines|col|column)\s+\d+|\d+ ?(?:m?s|sec\w*|(?:source )?files?)\b)");
  static const BytePattern count(R"((?:^|\s)(\d{1,9}) [A-Za-z])");
  const std::string rest = other.replace_all(std::string(line), "");
  uint64_t sum = 0;
  for (const Views& found : count.all_groups(rest)) {
    sum += parse_number(found.front()).value_or(0);
  }
  return sum;
}

auto message_key(const Problem& problem) {
  const Finding& finding = problem.finding;
  return std::tuple(problem.kind, finding.path, finding.code,
                    problem.kind == Problem::Kind::reported ? without_numbers(finding.message) : "");
}

auto exact_key(const Problem& problem) {
  return std::pair(message_key(problem), problem.finding.fingerprint_key);
}

/// Whether a line lies in the span or beside it. `line` counts from 1.
bool touches(const git::LineSpan& span, size_t line) {
  return line >= span.begin && line <= span.end + 1;
}

/// A problem is also old if the change has only edited the line that it is reported at, as when a parameter
/// is added to a function that never had a docstring.
void drop_problems_of_edited_lines(std::vector<Problem>& added, std::vector<Problem> gone, const LintRun& now,
                                   const LintRun& before) {
  std::map<std::string, std::vector<git::Hunk>> hunks;
  const auto is_same_place = [&](const Finding& old, const Finding& finding) {
    const std::string& path = finding.path;
    if (!hunks.contains(path)) {
      hunks[path] =
          before.texts.contains(path) && now.texts.contains(path)
              ? git::diff_lines(before.texts.at(path), now.texts.at(path), git::Whitespace::significant)
              : std::vector<git::Hunk>();
    }
    return (old.line <= 1 && finding.line <= 1) ||
           std::ranges::any_of(hunks[path], [&](const git::Hunk& hunk) {
             return touches(hunk.before, old.line) && touches(hunk.after, finding.line);
           });
  };
  std::erase_if(added, [&](const Problem& problem) {
    const auto old = std::ranges::find_if(gone, [&](const Problem& one) {
      return one.kind == Problem::Kind::reported && one.finding.code == problem.finding.code &&
             message_key(one) == message_key(problem) && is_same_place(one.finding, problem.finding);
    });
    const bool is_old = old != gone.end();
    if (is_old) {
      gone.erase(old);
    }
    return is_old;
  });
}

}  // namespace

std::string without_numbers(std::string_view text) {
  static const BytePattern number(R"(\b\d+(?:m?s)?\b)");
  return number.replace_all(std::string(trim(text)), "");
}

std::vector<Finding> parse_findings(const Linter& linter, std::string_view output) {
  std::vector<Finding> findings;
  for (auto& groups : linter.finding_pattern->all_named_groups(output)) {
    const std::string_view place = groups["place"];
    findings.push_back({.code = linter.finding_code(groups.contains("code") ? groups["code"] : "finding"),
                        .message = concat(place, place.empty() ? "" : ": ", trim(groups["message"])),
                        .path = std::string(groups["path"]),
                        .line = parse_number(groups["line"]).value_or(0),
                        .level = groups.contains("warning") ? Level::warn : Level::error});
  }
  return findings;
}

void add_reported(LintRun& run, std::vector<Finding> findings) {
  const auto identity = [](const Finding& one) {
    return std::tie(one.path, one.line, one.code, one.message);
  };
  // A header is reported once for each source that includes it.
  std::ranges::sort(findings, {}, identity);
  const auto is_same = [&identity](const Finding& a, const Finding& b) { return identity(a) == identity(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), is_same), findings.end());
  // A linter that fails on warnings alone has been told to be strict.
  const bool is_strict = run.exit_code != 0 && std::ranges::none_of(findings, &Finding::is_error);
  Views lines;
  for (size_t i = 0; i < findings.size(); ++i) {
    Finding finding = findings[i];
    if (i == 0 || finding.path != findings[i - 1].path) {
      lines = run.texts.contains(finding.path) ? split(without_bom(run.texts[finding.path]), '\n') : Views{};
    }
    const std::string_view line = finding.line - 1 < lines.size() ? trim(lines[finding.line - 1]) : "";
    finding.fingerprint_key = line.empty() ? without_numbers(finding.message) : std::string(line);
    finding.level = is_strict ? Level::error : finding.level;
    finding.origin = Finding::Origin::linter;
    run.problems.push_back({Problem::Kind::reported, std::move(finding)});
  }
}

void add_output_lines(LintRun& run, const Linter& linter, const Strings& paths) {
  const auto names_file = [&paths](std::string_view line) {
    return std::ranges::any_of(paths, [line](const std::string& path) { return contains(line, path); });
  };
  const Views all = split(run.output, '\n');
  auto lines = filtered<Views>(all, names_file);
  lines = lines.empty() ? all : lines;
  // The empty line stands for the failure itself.
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  lines.emplace_back();
  for (const std::string_view line : lines) {
    run.problems.push_back({Problem::Kind::output,
                            {.code = linter.finding_code("failed"),
                             .message = concat(linter.name, " failed with exit code ", run.exit_code),
                             .path = paths.size() == 1 ? paths.front() : "",
                             .fingerprint_key = without_numbers(line)},
                            sum_of_counts(line)});
  }
}

void add_edits(LintRun& run, const Linter& linter) {
  for (const Rewrite& rewrite : run.rewrites) {
    const bool is_new = rewrite.creates();
    const bool is_deleted = rewrite.deletes();
    // pre-commit does not refuse a new file either.
    Finding finding{.code = linter.finding_code("changes"),
                    .message = concat(linter.name, " would ",
                                      is_new       ? "create"
                                      : is_deleted ? "delete"
                                                   : "change",
                                      " this file"),
                    .path = rewrite.entry.path,
                    .level = is_new ? Level::warn : Level::error};
    const bool has_edits = !is_new && !is_deleted && rewrite.before != rewrite.content &&
                           git::binary_reason_of(rewrite.before).empty();
    if (!has_edits) {
      finding.fingerprint_key =
          is_new ? "created" : Hasher().add(rewrite.before).add(rewrite.content).digest().hex;
      run.problems.push_back({Problem::Kind::edit, std::move(finding)});
      continue;
    }
    const Views lines = lines_with_endings(rewrite.before);
    for (const format::Edit& edit : format::edits_between(rewrite.before, rewrite.content)) {
      finding.line = std::min(edit.lines.begin + 1, lines.size());
      finding.fingerprint_key = percent_encoded(
          concat(join(std::span(lines).subspan(edit.lines.begin, edit.lines.end - edit.lines.begin), ""),
                 '\n', edit.replacement));
      run.problems.push_back({Problem::Kind::edit, finding});
    }
  }
}

std::vector<Problem> new_problems(std::vector<Problem> problems, const LintRun& now, const LintRun& before) {
  std::vector<Problem> gone = subtract_old(before.problems, problems, exact_key);
  std::vector<Problem> added =
      subtract_old(std::move(problems), before.problems, exact_key, &Problem::amount);
  drop_problems_of_edited_lines(added, std::move(gone), now, before);
  return added;
}

std::vector<Finding> findings_of(const std::vector<Problem>& problems, const LintRun& run) {
  // A program that rewrites a file usually fails for that reason.
  const bool has_edit = std::ranges::any_of(
      problems, [](const Problem& one) { return one.kind == Problem::Kind::edit && one.finding.is_error(); });
  std::vector<Finding> findings;
  for (const auto& [kind, finding, amount] : problems) {
    if (kind == Problem::Kind::output && has_edit) {
      continue;
    }
    if (kind != Problem::Kind::reported && !findings.empty() && findings.back().code == finding.code &&
        findings.back().path == finding.path) {
      findings.back().fingerprint_key += '\n' + finding.fingerprint_key;
      continue;
    }
    findings.push_back(finding);
    if (kind == Problem::Kind::output) {
      findings.back().detail = output_tail(run);
    }
    for (const Rewrite& rewrite : run.rewrites) {
      if (kind == Problem::Kind::edit && rewrite.entry.path == finding.path && finding.line > 0) {
        findings.back().detail = redacted_diff(rewrite.before, rewrite.content);
      }
    }
  }
  return findings;
}

std::string output_tail(const LintRun& run) {
  const Views lines = split(trim(run.output), '\n');
  return join(std::span(lines).last(std::min(lines.size(), shown_output_lines)), "\n");
}

}  // namespace gatehouse::lint
