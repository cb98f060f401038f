// Reads each changed text once, for all the rules that look into it, and keeps the faults that are new.

#include "engine/text/scan.hpp"

#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "engine/rule.hpp"
#include "engine/text/file_versions.hpp"
#include "engine/text/known_secrets.hpp"

namespace gatehouse {
namespace content {
namespace {

/// Below this, a second git process costs more than it saves.
constexpr size_t least_files_for_a_core = 100;

struct Task {
  const CheckPolicy* rule;
  TextCheck inspector;
  /// What a generator writes must stay as it is, so it is not mended.
  Globs generated{};

  bool covers(const std::string& path) const {
    return rule->filter.selects(path) && inspector.wants(path) && !generated.matches(path);
  }
};

/// Takes out the faults that an earlier version had. `old_texts` goes with the file's origins.
TextFindings only_new(TextFindings faults, const Task& task, const git::ChangedFile& file,
                      std::string_view text, const std::vector<std::optional<std::string>>& old_texts) {
  for (size_t i = 0; i < old_texts.size() && !faults.empty(); ++i) {
    if (const std::string& path = file.origins[i].path; old_texts[i] && task.covers(path)) {
      drop_old(faults, text, inspect(task.inspector, task.rule->name, Text(path, *old_texts[i])),
               *old_texts[i]);
    }
  }
  return faults;
}

Globs outputs_of_generators(const Policy& policy) {
  Strings outputs;
  if (const CheckPolicy* rule = policy.rule("generated")) {
    for (const Node& generator : rule->yaml["generators"].children) {
      add_missing(outputs, generator["outputs"].texts());
    }
  }
  return Globs(outputs);
}

class Scan {
 public:
  Scan(const Change& change, const Context& context, std::vector<Task> tasks)
      : change_(change), context_(context), tasks_(std::move(tasks)) {}

  ScanResults run() && {
    std::ranges::for_each(*change_.files, [this](const git::ChangedFile& file) { plan(file, nullptr); });
    if (std::ranges::any_of(tasks_, [](const Task& task) { return task.inspector.finds_secrets; })) {
      passing_ = outgoing_files(change_);
      std::ranges::for_each(passing_, [this](const CommitFile& file) { plan(file, &file.commit); });
    }
    const Digest pass = key();
    const Cache* cache = context_.cache_if_any();
    const bool is_known = cache != nullptr && !jobs_.empty() && context_.reuse_results && cache->get(pass);
    if (!is_known && !jobs_.empty()) {
      find_faults();
      drop_old_faults();
      if (jobs_.empty() && cache != nullptr) {
        cache->put(pass);
      }
    }
    for (size_t task = 0; task < tasks_.size(); ++task) {
      scanned_.results[tasks_[task].rule->name] =
          is_known ? Result{.rule = "", .cached = true} : report(task);
    }
    return std::move(scanned_);
  }

 private:
  struct Job {
    const git::ChangedFile* file;
    /// Null for a file of the head.
    const git::Oid* commit;
    /// By task. Those that do not cover the file have no entry.
    std::map<size_t, TextFindings> faults{};
    /// Kept only if there is a fault to compare.
    std::string text{};
    std::vector<std::optional<std::string>> old_texts{};
    /// It is new, and too large to read.
    bool is_unread = false;
    /// It is in Git LFS, and has not been fetched.
    bool is_absent = false;

    bool is_clean() const {
      return !is_unread && !is_absent &&
             std::ranges::all_of(faults, [](const auto& entry) { return entry.second.empty(); });
    }
  };

  void plan(const git::ChangedFile& file, const git::Oid* commit) {
    Job job{&file, commit};
    for (size_t task = 0; file.is_file() && task < tasks_.size(); ++task) {
      if ((commit == nullptr || tasks_[task].inspector.finds_secrets) && tasks_[task].covers(file.path)) {
        job.faults.try_emplace(task);
      }
    }
    // A revert or a merge brings a version again that an earlier commit has answered for.
    if (!job.faults.empty() && (commit == nullptr || versions_.emplace(file.path, file.oid).second)) {
      jobs_.push_back(std::move(job));
    }
  }

  /// One for the whole scan: an entry for each file would take longer to write than the file to read.
  Digest key() const {
    Hasher hasher = cache_key("content");
    for (const Task& task : tasks_) {
      hasher.add(task.rule->name).add(task.rule->yaml.fingerprint());
    }
    for (const Job& job : jobs_) {
      hasher.add(job.file->path)
          .add(job.file->oid.hex)
          .add(concat(job.faults.size(), job.commit != nullptr ? " passing" : ""));
      for (const git::Entry& origin : job.file->origins) {
        hasher.add(origin.path).add(origin.oid.hex);
      }
    }
    return hasher.digest();
  }

  void examine(Job& job, std::string_view stored) {
    const auto fetched = lfs_.content_of(stored, &job.is_absent);
    const Text text(job.file->path, fetched ? *fetched : stored);
    for (auto& [task, faults] : job.faults) {
      if (!fetched || tasks_[task].inspector.finds_secrets) {
        faults = inspect(tasks_[task].inspector, tasks_[task].rule->name, text);
      }
    }
    job.text = job.is_clean() || job.file->origins.empty() ? "" : text.bytes();
  }

  void find_faults() {
    const git::Repository& repository = *change_.repository;
    const size_t shares = std::clamp<size_t>(jobs_.size() / least_files_for_a_core, 1, core_count());
    std::vector<std::vector<uint64_t>> sizes(shares);
    parallel_for(shares, [&](size_t share) {
      git::Oids objects;
      for (size_t i = share; i < jobs_.size(); i += shares) {
        objects.push_back(jobs_[i].file->oid);
      }
      sizes[share] = repository.read_files(
          objects,
          [&](size_t index, std::string_view bytes) { examine(jobs_[share + index * shares], bytes); },
          [&](size_t index) {
            Job& job = jobs_[share + index * shares];
            job.is_unread = !includes(job.file->previous, job.file->oid);
          });
    });
    for (size_t i = 0; i < jobs_.size(); ++i) {
      scanned_.sizes.emplace(jobs_[i].file->oid, sizes[i % shares].at(i / shares));
    }
    std::erase_if(jobs_, std::mem_fn(&Job::is_clean));
  }

  void drop_old_faults() {
    git::Oids objects;
    std::vector<std::optional<std::string>*> places;
    for (Job& job : jobs_) {
      job.old_texts.resize(job.file->origins.size());
      for (size_t i = 0; i < job.old_texts.size(); ++i) {
        if (job.file->origins[i].is_file()) {
          objects.push_back(job.file->origins[i].oid);
          places.push_back(&job.old_texts[i]);
        }
      }
    }
    change_.repository->read_files(
        objects,
        [&](size_t index, std::string_view bytes) {
          *places[index] = lfs_.content_of(bytes).value_or(std::string(bytes));
        },
        [](size_t /*excuses_nothing*/) {});
    for (Job& job : jobs_) {
      for (auto& [task, faults] : job.faults) {
        faults = only_new(std::move(faults), tasks_[task], *job.file, job.text, job.old_texts);
      }
    }
    std::erase_if(jobs_, std::mem_fn(&Job::is_clean));
  }

  std::vector<git::Attributes> attributes_of(const Strings& paths) const {
    Strings names;
    git::Oids objects;
    for (const std::string& name : git::attribute_files_for(paths)) {
      if (const git::Entry* entry = change_.tree->find(name); entry != nullptr && entry->is_file()) {
        names.push_back(name);
        objects.push_back(entry->oid);
      }
    }
    std::map<std::string, std::string> files;
    change_.repository->read_texts(
        objects, [&](size_t index, std::string_view bytes) { files[names[index]] = bytes; });
    return files.empty() ? std::vector<git::Attributes>(paths.size())
                         : attributes_under(*change_.repository, files, paths);
  }

  static TextFix text_fix_for(const Task& task, const Job& job) {
    // It may be applied to a formatter's output, so the faults are looked for again.
    return {*job.file, [task, file = *job.file, old_texts = job.old_texts](const std::string& bytes) {
              const Text text(file.path, bytes);
              return task.inspector.mend(text, only_new(inspect(task.inspector, task.rule->name, text), task,
                                                        file, bytes, old_texts));
            }};
  }

  Result report(size_t index) {
    const Task& task = tasks_[index];
    std::vector<Job*> faulty;
    Strings paths;
    for (Job& job : jobs_) {
      if (job.faults.contains(index) && !job.faults[index].empty()) {
        faulty.push_back(&job);
        paths.push_back(job.file->path);
      }
    }
    const auto attributes =
        task.inspector.is_exempt != nullptr ? attributes_of(paths) : std::vector<git::Attributes>();
    const std::string hint =
        task.inspector.mend != nullptr && !paths.empty() ? fix_hint(change_, paths, *context_.program) : "";
    Result result;
    std::set<std::string> reported;
    for (size_t i = 0; i < faulty.size(); ++i) {
      Job& job = *faulty[i];
      if (task.inspector.is_exempt != nullptr && task.inspector.is_exempt(attributes[i])) {
        continue;
      }
      for (TextFinding& fault : job.faults[index]) {
        if (job.commit != nullptr
                ? reported.contains(fault.fingerprint_key) ||
                      known_.is_reported_at_head(fault.fingerprint_key, job.file->path, task.rule->name)
                : task.inspector.finds_secrets && known_.was_moved(fault.fingerprint_key)) {
          continue;
        }
        reported.insert(task.inspector.finds_secrets ? fault.fingerprint_key : "");
        fault.hint = job.commit != nullptr ? rewrite_hint(change_, *job.commit)
                     : hint.empty()        ? fault.hint
                                           : hint;
        result.findings.push_back(finding_for(std::move(fault), task.rule->name, job.file->path));
        result.findings.back().commit = job.commit != nullptr ? std::optional(*job.commit) : std::nullopt;
        result.findings.back().is_secret = task.inspector.finds_secrets;
      }
      if (task.inspector.mend != nullptr) {
        result.text_fixes.push_back(text_fix_for(task, job));
      }
    }
    warn_in_fixtures(result, task.inspector.fixtures);
    report_unread(index, result);
    return result;
  }

  void report_unread(size_t index, Result& result) const {
    constexpr size_t max_named = 5;
    const std::string& rule = tasks_[index].rule->name;
    Strings absent;
    for (const Job& job : jobs_) {
      if (job.is_unread && job.faults.contains(index)) {
        result.findings.push_back(too_large_to_check(rule, job.file->path));
      } else if (job.is_absent && job.faults.contains(index) && tasks_[index].inspector.finds_secrets) {
        absent.push_back(job.file->path);
      }
    }
    // What this clone lacks, it cannot upload either.
    if (!absent.empty() && !context_.fail_fast) {
      result.findings.push_back(
          note(rule + "/not-read",
               "not read, as Git LFS has not fetched the content: " + join_first(absent, max_named),
               "run `git lfs fetch` first"));
    }
  }

  const Change& change_;
  const Context& context_;
  std::vector<Task> tasks_;
  std::vector<CommitFile> passing_;
  std::set<std::pair<std::string, git::Oid>> versions_;
  git::LfsReader lfs_{*change_.repository};
  KnownSecrets known_{change_, lfs_};
  std::vector<Job> jobs_;
  ScanResults scanned_;
};

}  // namespace

Finding finding_for(TextFinding fault, std::string_view rule, const std::string& path) {
  return {.code = concat(rule, '/', fault.kind),
          .message = std::move(fault.message),
          .hint = std::move(fault.hint),
          .path = path,
          .line = fault.line,
          .detail = std::move(fault.detail),
          .level = fault.level,
          .fingerprint_key = concat(fault.fingerprint_key, ' ', fault.amount)};
}

Result scan_with(const RuleInput& input, TextCheck inspector) {
  return Scan(input.change, input.context, {{&input.rule, std::move(inspector)}})
      .run()
      .results.begin()
      ->second;
}

ScanResults scan_texts(const Change& change, const Policy& policy, std::span<const Rule> rules,
                       const Context& context) {
  std::vector<Task> tasks;
  for (const Rule& rule : rules) {
    const CheckPolicy* settings = policy.rule(rule.id);
    if (rule.text_check && settings != nullptr && context.runs(rule.id)) {
      tasks.push_back({settings, rule.text_check(*settings)});
      tasks.back().generated =
          tasks.back().inspector.mend != nullptr ? outputs_of_generators(policy) : Globs();
    }
  }
  return Scan(change, context, std::move(tasks)).run();
}

}  // namespace content
}  // namespace gatehouse
