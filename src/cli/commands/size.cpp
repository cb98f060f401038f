// prsize: the rule `size` alone, with its breakdown, and the split.

#include "base/error.hpp"
#include "checks/size/breakdown.hpp"
#include "checks/size/limit.hpp"
#include "checks/size/split.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
#include "cli/size_subject.hpp"
#include "git/branches.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

struct SizeOptions : CheckOptions {
  bool uncommitted = false;
  SizeLimitOptions size;
  Strings labels;
  std::optional<std::string> reason;
  std::optional<std::string> description;
  bool lists_files = false;
  bool lists_lines = false;
  bool split = false;
  bool apply = false;
  std::optional<std::string> prefix;
};

constexpr size_t largest_files_shown = 10;

/// Takes "A...B" and "A..B" apart, as people type them for `git diff`.
SizeOptions with_range_spelled_out(SizeOptions options) {
  const size_t dots = !options.base ? std::string::npos : options.base->find("..");
  if (dots != std::string::npos && !options.head) {
    const std::string range = *options.base;
    const size_t rest = range.find_first_not_of('.', dots);
    options.base = dots > 0 ? range.substr(0, dots) : "HEAD";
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

size::ExemptionSources chosen_plea(const SizeOptions& options) {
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

std::string branch_prefix(const git::Repository& repository, const Policy& policy,
                          const SizeOptions& options) {
  const std::string branch =
      git::Branches(repository, policy.trunk, policy.long_lived).named_by(options.head.value_or("HEAD"));
  return options.prefix.value_or(branch.empty() ? "split" : branch + "-split");
}

/// The first thing that people try is to edit a file and run this.
void mention_unmeasured_work(const git::Repository& repository, const SizeOptions& options, Result& result) {
  if (!options.head && !options.uncommitted && repository.has_work_tree() &&
      has_uncommitted_work(repository)) {
    result.findings.push_back(
        note("size/uncommitted", "your uncommitted work was not measured", "pass --uncommitted"));
  }
}

Result examine(const Subject& subject, const size::Measurement& measurement, const CheckPolicy& rule,
               const SizeOptions& options) {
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

ExitCode measure_and_report(const SizeOptions& options) {
  const Subject subject(options, options.uncommitted);
  const CheckPolicy rule = resolve_size_rule(subject.policy(), options.size);
  const size::Measurement measurement = subject.measure(rule.parse<SizeSettings>());
  Report report{
      .base = measurement.base,
      .head = options.staged || options.uncommitted ? std::nullopt : std::optional(measurement.head),
      .policy_source = subject.policy().source,
      .policy_commit = subject.policy().commit};
  report.results.push_back(examine(subject, measurement, rule, options));
  return print_report(report, options.format);
}

ExitCode size_command(const SizeOptions& options) {
  return measure_and_report(with_range_spelled_out(options));
}

}  // namespace

void declare_prsize(const Parser& parser) {
  parser.describe_program(
      "prsize", "Counts the lines of source that a pull request adds, and proposes how to split it.");
  SizeOptions& options = parser.runs(size_command);
  add_report_options(parser, options);
  parser.option("base,--base", options.base, "REV",
                "The branch that the pull request targets; the default is the parent branch, or trunk");
  parser.option("head,--head", options.head, "REV",
                "The last commit of the pull request; the default is HEAD");
  const Option staged = parser.flag("--staged", options.staged, "Also count the staged changes");
  const Option uncommitted =
      parser
          .flag("--uncommitted", options.uncommitted, "Also count all uncommitted edits and untracked files")
          .excludes(staged);
  add_size_limit_options(parser, options.size);
  parser
      .option("--label", options.labels, "NAME,...",
              "The pull request's labels, which may exempt it from the limit")
      .comma_separated();
  parser.option("--reason", options.reason, "TEXT", "The reason why the change cannot be split");
  parser.option("--description", options.description, "FILE",
                "The pull request's description, which may state that reason");
  parser.flag("--files", options.lists_files, "List every file with its category and the reason for it");
  parser.flag("--lines", options.lists_lines, "List the lines that were counted");
  const Option split = parser.flag("--split", options.split,
                                   "Propose a series of pull requests that are each under the limit");
  const Option apply = parser.flag("--apply", options.apply, "Create a branch for each proposed pull request")
                           .needs(split)
                           .excludes(staged)
                           .excludes(uncommitted);
  parser
      .option("--prefix", options.prefix, "NAME",
              "Name those branches NAME-1, NAME-2 and so on; the default is <branch>-split")
      .needs(apply);
}

}  // namespace gatehouse::cli
