#include "checks/lint/rule.hpp"

#include "base/parallel.hpp"
#include "checks/lint/passes.hpp"

namespace gatehouse {
namespace lint {
namespace {

/// Starting a linter costs as much as linting several files, and a command line has a limit.
constexpr size_t smallest_lint_batch = 8;
constexpr size_t largest_lint_batch = 256;
constexpr size_t largest_project_batch = 4096;

class LintCheck {
 public:
  LintCheck(const RuleInput& input, const LintOptions& options) : input_(input), options_(options) {}

  Result run(const std::vector<Linter>& linters) {
    std::vector<Verdict> verdicts = check(linters);
    // A config can name files in more ways than a definition knows of, so a linter that fails gets the
    // project.
    std::vector<Linter> in_project;
    for (const Linter& linter : linters) {
      const auto is_its_own = [&linter](const Verdict& verdict) { return verdict.batch.linter == &linter; };
      if (!linter.needs_project() && std::ranges::any_of(verdicts, [&](const Verdict& verdict) {
            return is_its_own(verdict) && find_by(verdict.findings, true, &Finding::blocks) != nullptr;
          })) {
        std::erase_if(verdicts, is_its_own);
        in_project.emplace_back(linter).scope = Linter::Scope::project;
        counts_.erase(linter.name);
      }
    }
    append(verdicts, check(in_project));
    // The first fix for a file wins, so the linters must be in their order.
    std::ranges::stable_sort(verdicts, {}, [&linters](const Verdict& verdict) {
      return find_by(linters, verdict.batch.linter->name, &Settings::name);
    });
    passes_.remember(verdicts);
    if (context_.wants_fixes) {
      add_fixes(verdicts, executor_);
    }
    collect(verdicts);
    return std::move(result_);
  }

 private:
  std::vector<Verdict> check(const std::vector<Linter>& linters) {
    std::vector<Batch> batches;
    for (const Linter& linter : linters) {
      if (context_.is_due(linter.id(), linter.when) && !(context_.only_fixes && cannot_fix(linter))) {
        append(batches, batches_of(linter));
      }
    }
    return check_batches(std::move(batches), change_, executor_, input_.rule.filter);
  }

  static bool cannot_fix(const Linter& linter) { return linter.fix.empty() && !linter.is_script(); }

  void add_once(Finding finding) {
    const auto is_same = [&finding](const Finding& other) {
      return std::tie(other.code, other.path, other.line, other.message, other.detail) ==
             std::tie(finding.code, finding.path, finding.line, finding.message, finding.detail);
    };
    if (seen_.insert(concat(finding.code, finding.path, ':', finding.line)).second ||
        std::ranges::none_of(result_.findings, is_same)) {
      result_.findings.push_back(std::move(finding));
    }
  }

  /// The files that have not passed before, grouped by their config.
  std::vector<Batch> batches_of(const Linter& linter) {
    std::map<std::string, Batch> groups;
    for (const git::ChangedFile* file : input_.files) {
      if (const FoundConfig* config = selector_.select(linter, *file)) {
        // A script gets all its files at once, unless it starts in the folder of its config.
        const std::string group = linter.needs_project() && linter.start_in == Linter::StartIn::root ? ""
                                  : linter.needs_project() ? config->folder.value_or("")
                                                           : config->fingerprint();
        groups.try_emplace(group, Batch{&linter, nullptr, config, {}}).first->second.files.push_back(file);
      }
    }
    const Tool* tool = groups.empty() ? nullptr : tool_for(linter);
    std::vector<Batch> batches;
    if (tool == nullptr) {
      return batches;
    }
    for (auto& [name, group] : groups) {
      group.tool = tool;
      if (linter.input == Linter::Input::text_files) {
        drop_binary_files(group);
      }
      counts_[linter.name].files += std::ssize(group.files);
      counts_[linter.name].reused += static_cast<int64_t>(passes_.drop_passed_files(group));
      const size_t count = group.files.size();
      const size_t size = !linter.takes_files()          ? count
                          : linter.batch.value_or(0) > 0 ? static_cast<size_t>(linter.batch.value_or(0))
                          : linter.needs_project()       ? largest_project_batch
                                                   : std::clamp((count + core_count() - 1) / core_count(),
                                                                smallest_lint_batch, largest_lint_batch);
      for (size_t i = 0; i < count; i += size) {
        const auto files = std::span(group.files).subspan(i, std::min(size, count - i));
        batches.push_back({&linter, tool, group.config, {files.begin(), files.end()}});
      }
    }
    return batches;
  }

  void drop_binary_files(Batch& batch) const {
    std::vector<const git::ChangedFile*> texts;
    repository_.read_texts(transformed<git::Oids>(batch.files, [](const auto* file) { return file->oid; }),
                           [&](size_t i, std::string_view /*text*/) { texts.push_back(batch.files[i]); });
    batch.files = std::move(texts);
  }

  const Tool* tool_for(const Linter& linter) try {
    if (includes(context_.skip, linter.id())) {
      add_once(
          note(linter.rule_code("skipped"), concat(linter.name, " was skipped by ", context_.skipped_by)));
      return nullptr;
    }
    return &tools_.emplace(&linter, linter.find_tool(context_, repository_.root(), *change_.tree))
                .first->second;
  } catch (const Blocked& error) {
    Finding finding = linter.missing_finding(error);
    finding.blocks = linter.level == Level::error;
    finding.level = linter.level;
    add_once(std::move(finding));
    return nullptr;
  }

  void collect(std::vector<Verdict>& verdicts) {
    const bool only_warns = change_.kind == Change::Kind::whole_tree && options_.whole_tree == Level::warn;
    const Lazy<std::string> fix([&] {
      return fix_hint(change_,
                      transformed<Strings>(input_.files, [](const auto* file) { return file->path; }),
                      *context_.program);
    });
    for (Verdict& verdict : verdicts) {
      const Linter& linter = *verdict.batch.linter;
      for (Finding& finding : verdict.findings) {
        if (finding.hint.empty() && !verdict.fixes.empty() &&
            finding.code == linter.finding_code("changes")) {
          finding.hint = *fix;
        } else if (finding.hint.empty()) {
          finding.hint = linter.fix.empty() || context_.wants_fixes
                             ? concat("correct what ", linter.name, " reports")
                             : concat(linter.name, " may be able to correct this: ", *fix);
        }
        finding.blocks &= linter.level == Level::error;
        finding.level = std::min(
            {finding.level, linter.level, only_warns && !finding.blocks ? Level::warn : Level::error});
        add_once(std::move(finding));
      }
      append(result_.fixes, std::move(verdict.fixes));
    }
    LintData total;
    for (const auto& [name, counts] : counts_) {
      total = {total.files + counts.files, total.reused + counts.reused};
    }
    std::ranges::stable_sort(result_.findings, {}, &Finding::path);
    result_.cached = total.files > 0 && total.reused == total.files && result_.findings.empty();
    result_.data = RuleData(total);
  }

  const RuleInput& input_;
  const LintOptions& options_;
  const Change& change_ = input_.change;
  const Context& context_ = input_.context;
  const git::Repository& repository_ = *change_.repository;
  LinterSelector selector_{repository_, change_.tree};
  Executor executor_{change_, context_, options_.timeout};
  Passes passes_{input_, executor_};
  std::map<const Linter*, Tool> tools_;
  /// By linter.
  std::map<std::string, LintData> counts_;
  std::set<std::string> seen_;
  Result result_;
};

Result check_lint(const RuleInput& input, const LintSettings& settings) {
  return run_linters(input, linters_of(settings), {settings.whole_tree, settings.timeout});
}

}  // namespace

Record LintData::record() const {
  return {{"files", files}, {"reused", reused}};
}

Result run_linters(const RuleInput& input, const std::vector<Linter>& linters, const LintOptions& options) {
  return LintCheck(input, options).run(linters);
}

}  // namespace lint

Rule lint_rule() {
  Rule rule = make_rule(Reads::files, lint::check_lint);
  rule.copies_files = true;
  return rule;
}

}  // namespace gatehouse
