// prsize: the rule `size` alone, with its breakdown, and the split.

#include "base/error.hpp"
#include "checks/size/breakdown.hpp"
#include "checks/size/limit.hpp"
#include "checks/size/split.hpp"
#include "cli/choices.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/size_subject.hpp"
#include "git/branches.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

constexpr size_t largest_files_shown = 10;

/// Takes "A...B" and "A..B" apart, as people type them for `git diff`.
Options with_range_spelled_out(Options options) {
  const size_t dots = options.bases.empty() ? std::string::npos : options.bases.front().find("..");
  if (dots != std::string::npos && !options.head) {
    const std::string range = options.bases.front();
    const size_t rest = range.find_first_not_of('.', dots);
    options.bases = {dots > 0 ? range.substr(0, dots) : "HEAD"};
    options.head = rest != std::string::npos ? std::optional(range.substr(rest)) : std::nullopt;
  }
  if (options.head && (options.staged || options.uncommitted)) {
    throw UsageError("--staged and --uncommitted take the place of HEAD; give only a base");
  }
  if (options.lists_lines && options.format == "markdown") {
    throw UsageError("--lines has no Markdown form; use --format text or json");
  }
  return options;
}

size::ExemptionSources chosen_plea(const Options& options) {
  size::ExemptionSources plea{.labels = options.labels,
                              .reason = std::string(trim(options.reason.value_or("")))};
  if (options.reason && plea.reason.empty()) {
    throw UsageError("--reason is empty; say why the change cannot be split");
  }
  if (options.description) {
    plea.description = read_pull_request_text(*options.description);
  }
  return plea;
}

std::string counted_lines(const git::Repository& repository, const size::Measurement& measurement) {
  std::vector<const size::FileSize*> files;
  git::Oids objects;
  for (const size::FileSize& file : measurement.files) {
    if (file.counted() > 0) {
      files.push_back(&file);
      objects.push_back(file.pair.after.oid);
    }
  }
  const Strings contents = repository.read(objects);
  std::string text;
  for (size_t i = 0; i < files.size(); ++i) {
    const Views lines = split(without_bom(contents[i]), '\n');
    for (const uint32_t number : files[i]->counted_lines) {
      text += printable(concat(files[i]->path(), ':', number, ": ", trim_end(lines.at(number - 1)))) + '\n';
    }
  }
  return text;
}

std::string branch_prefix(const git::Repository& repository, const Policy& policy, const Options& options) {
  const std::string branch =
      git::Branches(repository, policy.trunk, policy.long_lived).named_by(options.head.value_or("HEAD"));
  return options.prefix.value_or(branch.empty() ? "split" : branch + "-split");
}

/// The first thing that people try is to edit a file and run this.
void mention_unmeasured_work(const git::Repository& repository, const Options& options, Result& result) {
  if (!options.head && !options.uncommitted && repository.has_work_tree() &&
      has_uncommitted_work(repository)) {
    result.findings.push_back(
        note("size/uncommitted", "your uncommitted work was not measured", "pass --uncommitted"));
  }
}

Result examine(const Subject& subject, const size::Measurement& measurement, const CheckPolicy& rule,
               const Options& options) {
  const git::Repository& repository = subject.repository();
  const auto settings = rule.parse<SizeSettings>();
  size::Figures figures{measurement, subject.fork().from, static_cast<size_t>(settings.limit),
                        find_exemption(repository, measurement, settings, chosen_plea(options)),
                        options.lists_lines};
  Result result = check_limit(figures, settings);
  for (const std::string& path : subject.unread_files()) {
    result.findings.push_back(note("size/not-read",
                                   "this untracked file is larger than 4 MiB and was not read",
                                   "`git add` it to have it measured"));
    result.findings.back().path = path;
  }
  if (measurement.files.empty()) {
    mention_unmeasured_work(repository, options, result);
  }
  if (options.lists_lines && options.format != "json") {
    print(stdout, counted_lines(repository, measurement));
  }
  if (options.lists_files) {
    result.tables = {table_of_files(measurement)};
  } else if (!options.split && !options.lists_lines) {
    result.tables = {table_of_categories(measurement), table_of_folders(measurement),
                     table_of_largest_files(measurement, largest_files_shown)};
  }
  if (options.split) {
    for (Finding& finding : result.findings) {
      finding.hint.clear();
    }
    size::Split split(repository, measurement, figures.limit);
    if (options.apply) {
      split.create_branches(branch_prefix(repository, subject.policy(), options));
    }
    figures.slices = split.report(result);
  }
  result.data = RuleData(std::move(figures));
  result.update_status(rule.level);
  return result;
}

ExitCode measure_and_report(const Options& options) {
  const Subject subject(options);
  const CheckPolicy rule = chosen_size_rule(subject.policy(), options);
  const size::Measurement measurement = subject.measure(rule.parse<SizeSettings>());
  Report report{
      .base = measurement.base,
      .head = options.staged || options.uncommitted ? std::nullopt : std::optional(measurement.head),
      .policy_source = subject.policy().source,
      .policy_commit = subject.policy().commit};
  report.results.push_back(examine(subject, measurement, rule, options));
  return deliver(report, options);
}

}  // namespace

ExitCode size_command(const Options& options) {
  return measure_and_report(with_range_spelled_out(options));
}

}  // namespace gatehouse::cli
