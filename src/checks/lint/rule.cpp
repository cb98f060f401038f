#include "checks/lint/rule.hpp"

#include "base/parallel.hpp"
#include "cache/key_set.hpp"
#include "checks/lint/project_copy.hpp"
#include "checks/lint/verdict.hpp"
#include "exec/search_paths.hpp"
#include "gates/machine.hpp"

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
    std::vector<Batch> batches;
    for (const Linter& linter : linters) {
      if (context_.is_due(linter.id(), linter.when) && !(context_.only_fixes && cannot_fix(linter))) {
        append(batches, batches_of(linter));
      }
    }
    std::vector<Verdict> verdicts =
        check_batches(std::move(batches), change_, executor_, input_.rule.filter.exclude);
    // The first fix for a file wins, so the linters must be in their order.
    std::ranges::stable_sort(verdicts, {}, [](const Verdict& verdict) { return verdict.batch.linter; });
    if (context_.wants_fixes) {
      add_fixes(verdicts, executor_);
    }
    collect(verdicts);
    return std::move(result_);
  }

 private:
  struct Keys {
    /// For a pass without any problem, which holds against every base.
    Digest clean;
    Digest against_base;
  };

  static bool cannot_fix(const Linter& linter) { return linter.fix.empty() && !linter.is_script(); }

  KeySet& passes() { return passes_ ? *passes_ : passes_.emplace(*context_.cache); }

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
      drop_passed_files(group);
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

  std::string group_key(const Batch& group) {
    const Linter& linter = *group.linter;
    Hasher hasher = cache_key("lint");
    hasher.add(linter.id())
        .add(linter.fingerprint())
        .add(group.tool->identity())
        .add(input_.rule.yaml["exclude"].fingerprint());
    // Plugins and type stubs change the result, and they can come and go beside a tool that is not pinned.
    if (!group.tool->is_pinned()) {
      hasher.add(installed_->hex).add(change_stamp(group.tool->path().parent_path()));
      for (const fs::path& folder : site_packages_of(group.tool->path().parent_path().parent_path())) {
        hasher.add(change_stamp(folder));
      }
    }
    for (const std::string& link : linked_paths(linter, *group.config, repository_.root())) {
      hasher.add(shallow_identity(repository_.root() / link));
    }
    if (!linter.needs_project()) {
      return hasher.add(group.config->fingerprint()).digest().hex;
    }
    const auto database = compile_commands_for(linter, repository_.root());
    hasher.add(database ? file_identity(*database) : "").add(input_.policy.yaml["tools"].fingerprint());
    // A script may ask git for the difference to the base.
    return hasher.add(tree_digest_->hex)
        .add(linter.is_script() ? git::oid_lines(change_.bases) : "")
        .digest()
        .hex;
  }

  void drop_passed_files(Batch& group) {
    const Linter& linter = *group.linter;
    const std::string key = group_key(group);
    const bool has_imports = linter.imports != Imports::none && !linter.needs_project();
    std::vector<git::FoundFile> objects;
    for (const git::ChangedFile* file : has_imports ? group.files : std::vector<const git::ChangedFile*>()) {
      objects.push_back({*file});
    }
    const std::vector<WorkspaceFile> sources = load_files(repository_, objects);
    for (size_t i = 0; i < group.files.size(); ++i) {
      const git::ChangedFile& file = *group.files[i];
      Hasher hasher = Hasher().add(key).add(file.path).add(file.oid.hex).add(git::octal(file.mode));
      for (const WorkspaceFile& imported : has_imports
                                               ? executor_.imported_files().of(linter.imports, sources[i])
                                               : std::vector<WorkspaceFile>()) {
        hasher.add(imported.path).add(imported.content);
      }
      const Digest clean = hasher.digest();
      for (const git::Entry& origin : file.origins) {
        hasher.add(origin.path).add(origin.oid.hex);
      }
      keys_[{&linter, &file}] = {
          clean, hasher.add(linter.needs_project() ? git::oid_lines(change_.bases) : "base").digest()};
    }
    file_count_ += std::ssize(group.files);
    reused_count_ += static_cast<int64_t>(std::erase_if(group.files, [&](const git::ChangedFile* file) {
      const Keys& keys = keys_.at({&linter, file});
      return context_.reuse_results && (passes().has(keys.clean) || passes().has(keys.against_base));
    }));
  }

  void remember_passes(const Verdict& verdict, std::vector<Digest>& passed) const {
    const Linter& linter = *verdict.batch.linter;
    // Only a linter that looks at one file at a time and names it can pass some files while it refuses
    // others.
    const bool is_per_file =
        !linter.needs_project() && !linter.is_script() &&
        std::ranges::none_of(verdict.findings, [](const Finding& one) { return one.path.empty(); });
    for (const git::ChangedFile* file : verdict.batch.files) {
      if (verdict.findings.empty() ||
          (is_per_file && find_by(verdict.findings, file->path, &Finding::path) == nullptr)) {
        const Keys& keys = keys_.at({&linter, file});
        passed.push_back(verdict.has_old_problems ? keys.against_base : keys.clean);
      }
    }
  }

  void collect(std::vector<Verdict>& verdicts) {
    const bool only_warns = change_.kind == Change::Kind::whole_tree && options_.whole_tree == Level::warn;
    const Lazy<std::string> fix([&] {
      return fix_hint(change_,
                      transformed<Strings>(input_.files, [](const auto* file) { return file->path; }),
                      *context_.program);
    });
    std::vector<Digest> passed;
    for (Verdict& verdict : verdicts) {
      const Linter& linter = *verdict.batch.linter;
      remember_passes(verdict, passed);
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
    if (!passed.empty()) {
      passes().add(passed);
    }
    std::ranges::stable_sort(result_.findings, {}, &Finding::path);
    result_.cached = file_count_ > 0 && reused_count_ == file_count_ && result_.findings.empty();
    result_.data = RuleData(LintData{file_count_, reused_count_});
  }

  const RuleInput& input_;
  const LintOptions& options_;
  const Change& change_ = input_.change;
  const Context& context_ = input_.context;
  const git::Repository& repository_ = *change_.repository;
  LinterSelector selector_{repository_, change_.tree};
  Executor executor_{change_, context_, options_.timeout};
  Lazy<Digest> installed_{[] { return installed_packages(Environment::for_tools()); }};
  Lazy<Digest> tree_digest_{[this] {
    Hasher hasher;
    for (const git::Entry& entry : change_.tree->entries()) {
      hasher.add(entry.path).add(entry.oid.hex).add(git::octal(entry.mode));
    }
    return hasher.digest();
  }};
  std::map<const Linter*, Tool> tools_;
  std::map<std::pair<const Linter*, const git::ChangedFile*>, Keys> keys_;
  std::optional<KeySet> passes_;
  std::set<std::string> seen_;
  int64_t file_count_ = 0;
  int64_t reused_count_ = 0;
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
