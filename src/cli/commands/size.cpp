// prsize: the rule `size` on its own, with tables and with --split.

#include "checks/size/limit.hpp"
#include "checks/size/split.hpp"
#include "checks/size/tables.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resolve.hpp"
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

/// Splits "A...B" or "A..B", as people type them for `git diff`, into the base and the head.
SizeOptions with_range_split(SizeOptions options) {
  if (options.base && contains(*options.base, "..") && !options.head) {
    const std::string range = *options.base;
    const size_t dots = range.find("..");
    const size_t rest = range.find_first_not_of('.', dots);
    options.base = dots > 0 ? range.substr(0, dots) : "HEAD";
    options.head = rest != std::string::npos ? std::optional(range.substr(rest)) : std::nullopt;
  }
  return options;
}

/// Whether git reads it as a single revision in any position on a command line.
bool is_plain_revision(std::string_view revision) {
  return !revision.starts_with('-') && !revision.starts_with('^') && !contains(revision, ":") &&
         !contains(revision, "..");
}

/// What prsize measures. Starting git takes a large part of the run, so each process starts as early as it
/// can.
struct MeasuredRange {
  std::shared_ptr<size::DiffReader> started_diff;
  git::Repository repository;
  Policy policy;
  std::optional<git::UncommittedChanges> uncommitted;
  git::Oid head;
  git::ForkPoint fork;

  explicit MeasuredRange(const SizeOptions& options) {
    const bool is_committed = !options.staged && !options.uncommitted;
    git::Comparison comparison;
    if (is_committed && options.base && is_plain_revision(*options.base) &&
        is_plain_revision(options.head.value_or(""))) {
      comparison = {*options.base + "^{commit}", options.head.value_or("HEAD") + "^{commit}"};
      const auto diff =
          size::start_diff(git::Repository::here(), {"--merge-base", comparison.base, comparison.head});
      repository = git::Repository::discover_and_compare(comparison);
      started_diff = comparison.head_commit ? diff : nullptr;
    } else {
      repository = is_committed ? git::Repository::discover() : working_repository();
    }
    policy = resolve_policy(repository, options, comparison.head_commit);
    if (is_committed) {
      head = comparison.head_commit ? *comparison.head_commit : resolve_head(repository, options);
    } else {
      using Extent = git::UncommittedChanges::Extent;
      head = uncommitted.emplace(repository, options.staged ? Extent::staged : Extent::everything).commit();
      repository = uncommitted->repository();
    }
    if (!options.base) {
      fork = repository.head() || options.head ? default_fork(repository, policy, options, head)
                                               : git::ForkPoint{repository.empty_tree(), "the start"};
    } else if (comparison.merge_bases.size() == 1 && !repository.is_shallow()) {
      fork = {comparison.merge_bases.front(), *options.base};
    } else {
      fork = {require_merge_base(repository, resolve_base(repository, *options.base), head), *options.base};
    }
  }
};

void print_counted_lines(const git::Repository& repository, const size::Measurement& measurement) {
  std::vector<const size::FileSize*> files;
  git::Oids blobs;
  for (const size::FileSize& file : measurement.files) {
    if (file.counted() > 0) {
      files.push_back(&file);
      blobs.push_back(file.pair.after.oid);
    }
  }
  std::string output;
  repository.read_texts(blobs, [&](size_t i, std::string_view text) {
    const Views lines = split(text, '\n');
    for (const uint32_t number : files[i]->counted_lines) {
      output += printable(concat(files[i]->path(), ':', number, ": ", trim_end(lines.at(number - 1)))) + '\n';
    }
  });
  print(stdout, output);
}

/// Nothing without --apply.
std::optional<std::string> split_branch_prefix(const MeasuredRange& range, const SizeOptions& options) {
  if (!options.apply || options.prefix) {
    return options.prefix;
  }
  const git::Branches branches(range.repository, range.policy.trunk, range.policy.long_lived);
  const std::string branch = branches.named_by(options.head.value_or("HEAD"));
  return branch.empty() ? "split" : branch + "-split";
}

Result size_result(const MeasuredRange& range, const SizeOptions& options) {
  constexpr size_t largest_files_shown = 10;
  const git::Repository& repository = range.repository;
  const SizeSettings settings = resolve_size_settings(range.policy, options.size);
  size::Figures figures{
      size::measure(repository, range.fork.commit, range.head, settings, range.started_diff), range.fork.from,
      static_cast<size_t>(settings.limit)};
  const size::Measurement& measurement = figures.measurement;
  figures.lists_lines = options.lists_lines;
  figures.exemption =
      find_exemption(repository, measurement, settings,
                     {options.labels, options.description ? read_pull_request_text(*options.description) : "",
                      std::string(trim(options.reason.value_or("")))});
  Result result = check_limit(figures, settings);
  for (const std::string& path : range.uncommitted ? range.uncommitted->left_out() : Strings{}) {
    result.findings.push_back(note("size/not-read",
                                   "this untracked file is larger than 4 MiB and was not read",
                                   "stage it with `git add` to have it measured"));
    result.findings.back().path = path;
  }
  // The first thing that people try is to edit a file and run prsize.
  if (measurement.files.empty() && !options.head && !options.uncommitted && repository.has_work_tree() &&
      has_uncommitted_work(repository)) {
    result.findings.push_back(
        note("size/uncommitted", "your uncommitted work was not measured", "pass --uncommitted"));
  }
  if (options.lists_lines && options.format != "json") {
    print_counted_lines(repository, measurement);
  }
  if (options.lists_files) {
    result.tables = {table_of_files(measurement)};
  } else if (!options.split && !options.lists_lines) {
    result.tables = {table_of_categories(measurement), table_of_folders(measurement),
                     table_of_largest_files(measurement, largest_files_shown)};
  }
  if (options.split) {
    // The hint for a large change is to run --split.
    std::ranges::for_each(result.findings, [](Finding& finding) { finding.hint.clear(); });
    propose_split(repository, split_branch_prefix(range, options), figures, result);
  }
  result.data = RuleData(std::move(figures));
  result.update_status(settings.level);
  return result;
}

ExitCode size_command(const SizeOptions& given) {
  const SizeOptions options = with_range_split(given);
  if (options.head && (options.staged || options.uncommitted)) {
    throw UsageError("--staged and --uncommitted take the place of HEAD; give only a base");
  }
  if (options.lists_lines && options.format == "markdown") {
    throw UsageError("--lines cannot be printed as Markdown; use --format text or json");
  }
  if (options.reason && trim(*options.reason).empty()) {
    throw UsageError("--reason is empty; say why the change cannot be split");
  }
  const MeasuredRange range(options);
  Report report{range.fork.commit, range.uncommitted ? std::nullopt : std::optional(range.head),
                range.policy.source, range.policy.commit};
  report.results.push_back(size_result(range, options));
  return print_report(report, options.format);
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
