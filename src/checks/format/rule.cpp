#include <set>

#include "base/parallel.hpp"
#include "cache/key_set.hpp"
#include "checks/format/batch.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace format {
namespace {

/// Starting a formatter costs as much as formatting a few files, and memory grows with a batch.
constexpr size_t smallest_batch = 2;
constexpr size_t largest_batch = 256;

std::vector<Batch> spread_over_cores(const std::map<std::string, Batch>& groups) {
  std::vector<Batch> batches;
  for (const auto& [name, group] : groups) {
    const size_t size =
        std::clamp((group.jobs.size() + core_count() - 1) / core_count(), smallest_batch, largest_batch);
    for (size_t i = 0; i < group.jobs.size(); ++i) {
      if (i % size == 0) {
        batches.push_back({group.formatter, group.program, group.setup, {}});
      }
      batches.back().jobs.push_back(group.jobs[i]);
    }
  }
  return batches;
}

/// Walking all of node_modules would take too long, but a package manager keeps its records at the top.
std::string installed_state(const fs::path& path) {
  if (!fs::is_directory(path)) {
    return file_identity(path);
  }
  std::set<std::string> records;
  for (const auto& entry : fs::directory_iterator(path)) {
    if (entry.is_regular_file()) {
      records.insert(file_identity(entry));
    }
  }
  return join(records, "\n");
}

class FormatCheck {
 public:
  explicit FormatCheck(const RuleInput& input)
      : input_(input),
        repository_(*input.change.repository),
        formatters_(formatters_of(input.yaml)),
        finder_(repository_, input.change.tree) {}

  Result run() {
    for (const git::ChangedFile* file : input_.files) {
      plan(*file);
    }
    const std::vector<Batch> batches = spread_over_cores(groups_);
    const std::chrono::seconds timeout(input_.yaml["timeout"].integer());
    std::vector<std::vector<Fault>> faults(batches.size());
    parallel_for(batches.size(), [&](size_t i) { faults[i] = check(batches[i], timeout); });
    remember_passes(batches, faults);
    std::ranges::for_each(faults, [this](std::vector<Fault>& some) { collect(some); });
    finish();
    if (files_ == 0 && !result_.findings.empty() &&
        std::ranges::all_of(result_.findings, [](const Finding& finding) { return finding.is_not_run; })) {
      result_.status = Status::skipped;
    }
    return std::move(result_);
  }

 private:
  /// Not before there is a file to format, as there may be no place for a cache.
  KeySet& passes() { return passes_ ? *passes_ : passes_.emplace(*input_.context.cache); }

  /// Puts a file with others that share its formatter and setup, unless it has passed before.
  void plan(const git::ChangedFile& file) {
    const auto [formatter, setup] = finder_.assign(file, formatters_);
    const Program* program =
        formatter != nullptr && may_run(*formatter, *setup, file) ? program_for(*formatter) : nullptr;
    if (program == nullptr) {
      return;
    }
    const std::string& group = group_key(*formatter, *program, *setup);
    Job job{&file, input_.yaml["lines"].text == "all" ? git::Oids{} : file.previous, {}};
    Hasher hasher = cache_key("format").add(group).add(file.path).add(file.oid.hex);
    for (const git::Oid& previous : job.previous) {
      hasher.add(previous.hex);
    }
    job.key = hasher.digest();
    ++files_;
    if (input_.context.reuse_results && passes().has(job.key)) {
      ++reused_;
    } else {
      groups_.try_emplace(group, Batch{formatter, program, setup, {}})
          .first->second.jobs.push_back(std::move(job));
    }
  }

  /// Where the change is not trusted, it may supply nothing but the text to format.
  bool may_run(const Formatter& formatter, const Setup& setup, const git::Entry& file) {
    if (input_.context.untrusted_reason.empty()) {
      return true;
    }
    const auto [old_formatter, old_setup] = old_finder_.assign(file, formatters_);
    const bool has_old_setup = old_formatter == &formatter && old_setup->fingerprint() == setup.fingerprint();
    if (formatter.is_inert() && has_old_setup) {
      return true;
    }
    const std::string message =
        concat(formatter.name, " was not run, as ",
               formatter.is_inert() ? "the change edits its config" : "it can load code", " and ",
               input_.context.untrusted_reason);
    if (blockers_.insert(message).second) {
      result_.findings.push_back(not_run("format", message));
    }
    return false;
  }

  const std::string& group_key(const Formatter& formatter, const Program& program, const Setup& setup) {
    std::string& key = group_keys_[&setup];
    if (key.empty()) {
      key = concat(formatter.definition.fingerprint(), program.identity, setup.fingerprint());
      for (const fs::path& link : linked_paths(formatter, setup, repository_.root())) {
        key += installed_state(repository_.root() / link);
      }
    }
    return key;
  }

  const Program* program_for(const Formatter& formatter) {
    auto found = programs_.find(&formatter);
    if (found == programs_.end()) {
      // The checkout may be the change's, with a program of its own in .venv.
      const auto elsewhere =
          input_.context.untrusted_reason.empty() ? nullptr : std::make_unique<TemporaryFolder>();
      const fs::path& root = elsewhere ? elsewhere->path() : repository_.root();
      found = programs_.emplace(&formatter, locate(formatter, root, *input_.context.cache)).first;
      if (const auto* problem = std::get_if<Finding>(&found->second)) {
        result_.findings.push_back(*problem);
      }
    }
    return std::get_if<Program>(&found->second);
  }

  /// Runs on several threads. One formatter that cannot work does not hide what the others find.
  std::vector<Fault> check(const Batch& batch, std::chrono::seconds timeout) const {
    try {
      return batch.check(repository_, timeout);
    } catch (const BrokenFormatter& error) {
      Finding finding =
          blocker("format/formatter-failed", concat(batch.formatter->name, " does not run here"),
                  "correct its config, or install the version that the config is written for");
      finding.detail = error.what();
      return {{nullptr, std::move(finding), std::nullopt}};
    } catch (const git::ObjectTooLarge&) {
      throw;
    } catch (const std::runtime_error& error) {
      return {{nullptr, blocker_for_error("format/blocked", error), std::nullopt}};
    }
  }

  void remember_passes(const std::vector<Batch>& batches, const std::vector<std::vector<Fault>>& faults) {
    std::vector<Digest> passed;
    for (size_t i = 0; i < batches.size(); ++i) {
      for (const Job& job : batches[i].jobs) {
        // A fault without a file is one of the whole batch.
        if (std::ranges::none_of(faults[i], [&job](const Fault& fault) {
              return fault.file == nullptr || fault.file == job.file;
            })) {
          passed.push_back(job.key);
        }
      }
    }
    if (!passed.empty()) {
      passes().add(passed);
    }
  }

  void collect(std::vector<Fault>& faults) {
    for (Fault& fault : faults) {
      if (fault.mended) {
        result_.fixes.push_back({*fault.file, std::move(*fault.mended)});
      }
      if (fault.file != nullptr || blockers_.insert(fault.finding.message).second) {
        result_.findings.push_back(std::move(fault.finding));
      }
    }
  }

  void finish() {
    Strings paths;
    for (const git::NewContent& fix : result_.fixes) {
      paths.push_back(fix.entry.path);
    }
    const std::string hint = paths.empty() ? "" : fix_hint(input_.change, paths, *input_.context.program);
    const bool only_warns =
        input_.change.kind == Change::Kind::whole_tree && input_.yaml["whole-tree"].text == "warn";
    for (Finding& finding : result_.findings) {
      finding.hint = finding.code == "format/unformatted" ? hint : finding.hint;
      finding.level = only_warns && !finding.blocks ? Level::warn : finding.level;
    }
    std::ranges::stable_sort(result_.findings, {}, &Finding::path);
    result_.cached = files_ > 0 && reused_ == files_ && result_.findings.empty();
    result_.untyped = {{"files", files_}, {"reused", reused_}};
  }

  const RuleInput& input_;
  const git::Repository& repository_;
  std::vector<Formatter> formatters_;
  SetupFinder finder_;
  SetupFinder old_finder_{repository_, Lazy<git::Tree>([&change = input_.change] {
                            return change.bases.empty() ? git::Tree()
                                                        : git::Tree(*change.repository, change.bases.front());
                          })};
  std::map<const Formatter*, std::variant<Program, Finding>> programs_;
  std::map<const Setup*, std::string> group_keys_;
  std::map<std::string, Batch> groups_;
  std::optional<KeySet> passes_;
  std::set<std::string> blockers_;
  int64_t files_ = 0;
  int64_t reused_ = 0;
  Result result_;
};

}  // namespace
}  // namespace format

Result check_format(const RuleInput& input) {
  return format::FormatCheck(input).run();
}

Rule format_rule() {
  return {"format", Reads::files, check_format};
}

}  // namespace gatehouse
