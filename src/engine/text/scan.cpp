#include "engine/text/scan.hpp"

#include <bitset>
#include <set>

#include "base/parallel.hpp"
#include "engine/text/file_versions.hpp"
#include "engine/text/known_secrets.hpp"
#include "settings/generated.hpp"

namespace gatehouse {
namespace {

/// Below this, a second git process costs more than it saves.
constexpr size_t min_files_per_core = 100;
constexpr size_t max_text_rules = 64;

/// The content of each of a file's origins; nothing for one that is not a readable file.
using OldTexts = std::vector<std::optional<std::string>>;

struct ScanRule {
  const CheckPolicy* policy;
  TextCheck check;
  /// A generator's output must stay as the generator writes it, so a rule that fixes files skips it.
  Globs generated{};

  bool covers(const std::string& path, std::string_view interpreter) const {
    return policy->filter.selects(path, interpreter) && check.applies_to(path, interpreter) &&
           !generated.matches(path);
  }

  TextFindings run(const TextFile& file) const { return check.run(policy->name, file); }

  TextFindings only_new(TextFindings findings, const git::ChangedFile& file, std::string_view bytes,
                        const OldTexts& old_texts) const {
    for (size_t i = 0; i < old_texts.size() && !findings.empty(); ++i) {
      if (const git::Entry& old = file.origins[i]; old_texts[i] && covers(old.path, file.interpreter)) {
        findings = new_findings(std::move(findings), bytes, run({old, file.interpreter, *old_texts[i]}),
                                *old_texts[i]);
      }
    }
    return findings;
  }
};

class TextScan {
 public:
  TextScan(const Change& change, const Context& context, std::vector<ScanRule> rules)
      : change_(change), context_(context), rules_(std::move(rules)) {}

  ScanResults run() && {
    for (const git::ChangedFile& file : *change_.files) {
      add_version(file, nullptr);
    }
    if (std::ranges::any_of(rules_, [](const ScanRule& rule) { return rule.check.finds_secrets; })) {
      outgoing_ = outgoing_files(change_);
      std::ranges::for_each(outgoing_, [this](const CommitFile& file) { add_version(file, &file.commit); });
    }
    const Digest key = scan_key();
    const bool is_cached = !versions_.empty() && context_.results().get(key);
    if (!is_cached && !versions_.empty()) {
      check_files();
      drop_old_findings();
      if (jobs_.empty()) {
        context_.results().put(key);
      }
    }
    for (const ScanRule& rule : rules_) {
      output_.results[rule.policy->name] = is_cached ? Result{.rule = "", .cached = true} : result_of(rule);
    }
    return std::move(output_);
  }

 private:
  /// One version of a file to check. A change may have very many, so this is small.
  struct Version {
    const git::ChangedFile* file;
    /// Null for a file of the head.
    const git::Oid* commit;
    /// The positions of the rules that cover it.
    std::bitset<max_text_rules> rules{};
  };

  /// A version that is being checked, which is kept only if something is wrong with it.
  struct Job {
    const git::ChangedFile* file;
    /// Nothing for a file of the head.
    std::optional<git::Oid> commit;
    /// Only the rules that cover the file have an entry.
    std::map<const ScanRule*, TextFindings> findings{};
    /// Kept only if there are findings to compare with an old version's.
    std::string bytes{};
    OldTexts old_texts{};
    bool is_too_large = false;
    /// The file is in Git LFS, and has not been fetched.
    bool is_absent = false;

    bool is_clean() const {
      return !is_too_large && !is_absent &&
             std::ranges::all_of(findings, [](const auto& entry) { return entry.second.empty(); });
    }
  };

  void add_version(const git::ChangedFile& file, const git::Oid* commit) {
    Version version{&file, commit};
    for (size_t i = 0; i < rules_.size() && file.is_file(); ++i) {
      version.rules.set(i, (commit == nullptr || rules_[i].check.finds_secrets) &&
                               rules_[i].covers(file.path, file.interpreter));
    }
    // A revert or a merge can bring back a version that an earlier commit already has.
    if (version.rules.any() && (commit == nullptr || seen_versions_.emplace(file.path, file.oid).second)) {
      versions_.push_back(version);
    }
  }

  Job job_for(const Version& version) const {
    Job job{version.file, version.commit != nullptr ? std::optional(*version.commit) : std::nullopt};
    for (size_t i = 0; i < rules_.size(); ++i) {
      if (version.rules[i]) {
        job.findings.try_emplace(&rules_[i]);
      }
    }
    return job;
  }

  /// The whole scan has one cache entry, because writing one for each file takes longer than checking it.
  Digest scan_key() const {
    Hasher hasher = cache_key("text scan");
    for (const ScanRule& rule : rules_) {
      hasher.add(rule.policy->name).add(rule.policy->yaml.fingerprint()).add(rule.check.other_inputs);
    }
    for (const auto& [file, commit, rules] : versions_) {
      hasher.add(file->path).add(concat(file->oid.hex, rules.count(), commit != nullptr ? "+" : ""));
      hasher.add(octal(file->mode));
      for (const git::Entry& origin : file->origins) {
        hasher.add(origin.path).add(origin.oid.hex).add(octal(origin.mode));
      }
    }
    return hasher.digest();
  }

  void check_file(Job& job, std::string_view stored) {
    const auto fetched = lfs_.content_of(stored, &job.is_absent);
    const TextFile file(*job.file, job.file->interpreter, fetched ? *fetched : stored);
    for (auto& [rule, findings] : job.findings) {
      if (!fetched || rule->check.finds_secrets) {
        findings = rule->run(file);
      }
    }
    job.bytes = job.is_clean() || job.file->origins.empty() ? "" : file.bytes();
  }

  void check_files() {
    const git::Repository& repository = *change_.repository;
    const size_t shards = std::clamp<size_t>(versions_.size() / min_files_per_core, 1, core_count());
    std::vector<std::vector<uint64_t>> sizes(shards);
    std::vector<std::map<size_t, Job>> unclean(shards);
    parallel_for(shards, [&](size_t shard) {
      git::Oids objects;
      for (size_t i = shard; i < versions_.size(); i += shards) {
        objects.push_back(versions_[i].file->oid);
      }
      // `bytes` is nothing for a file that is too large to read.
      const auto check = [&](size_t index, std::optional<std::string_view> bytes) {
        const size_t position = shard + index * shards;
        Job job = job_for(versions_[position]);
        job.is_too_large = !bytes && !includes(job.file->previous, job.file->oid);
        if (bytes) {
          check_file(job, *bytes);
        }
        if (!job.is_clean()) {
          unclean[shard].emplace(position, std::move(job));
        }
      };
      sizes[shard] =
          repository.read_files(objects, check, [&check](size_t index) { check(index, std::nullopt); });
    });
    for (size_t i = 0; i < versions_.size(); ++i) {
      if (versions_[i].commit == nullptr) {
        output_.sizes.emplace_back(versions_[i].file, sizes[i % shards].at(i / shards));
      }
      if (auto job = unclean[i % shards].extract(i)) {
        jobs_.push_back(std::move(job.mapped()));
      }
    }
  }

  void drop_old_findings() {
    git::Oids objects;
    std::vector<std::optional<std::string>*> slots;
    for (Job& job : jobs_) {
      job.old_texts.resize(job.file->origins.size());
      for (size_t i = 0; i < job.old_texts.size(); ++i) {
        if (job.file->origins[i].is_file()) {
          objects.push_back(job.file->origins[i].oid);
          slots.push_back(&job.old_texts[i]);
        }
      }
    }
    const auto store = [&](size_t index, std::string_view bytes) {
      *slots[index] = lfs_.content_of(bytes).value_or(std::string(bytes));
    };
    change_.repository->read_files(objects, store, [](size_t /*oversized*/) {});
    for (Job& job : jobs_) {
      for (auto& [rule, findings] : job.findings) {
        findings = rule->only_new(std::move(findings), *job.file, job.bytes, job.old_texts);
      }
    }
    std::erase_if(jobs_, std::mem_fn(&Job::is_clean));
  }

  std::vector<git::Attributes> attributes_of(const Strings& paths) const {
    std::vector<git::Entry> entries;
    for (const std::string& name : git::attribute_files_for(paths)) {
      if (const git::Entry* entry = change_.tree->find(name); entry != nullptr && entry->is_file()) {
        entries.push_back(*entry);
      }
    }
    std::map<std::string, std::string> files;
    change_.repository->read_texts(
        oids_of(entries), [&](size_t index, std::string_view text) { files[entries[index].path] = text; });
    return files.empty() ? std::vector<git::Attributes>(paths.size())
                         : resolve_attributes(*change_.repository, files, paths);
  }

  static TextFix text_fix_for(const ScanRule& rule, const Job& job) {
    // The fix may be applied to a formatter's output, so it looks for the findings again.
    return {*job.file, [rule, changed = *job.file, old_texts = job.old_texts](const std::string& bytes) {
              const TextFile file(changed, changed.interpreter, bytes);
              return rule.check.fix(file, rule.only_new(rule.run(file), changed, bytes, old_texts));
            }};
  }

  bool is_known_secret(const std::string& digest, const Job& job, const std::string& rule) {
    const bool is_known = job.commit ? reported_secrets_.contains(rule + digest) ||
                                           known_.is_handled_at_head(digest, job.file->path, rule)
                                     : known_.was_moved(digest);
    if (!is_known) {
      reported_secrets_.insert(rule + digest);
    }
    return is_known;
  }

  Result result_of(const ScanRule& rule) {
    const TextCheck& check = rule.check;
    const std::string& id = rule.policy->name;
    std::vector<const Job*> failed;
    Strings paths;
    for (const Job& job : jobs_) {
      if (job.findings.contains(&rule) && !job.findings.at(&rule).empty()) {
        failed.push_back(&job);
        paths.push_back(job.file->path);
      }
    }
    const auto attributes =
        check.is_exempt != nullptr ? attributes_of(paths) : std::vector<git::Attributes>();
    const std::string fix_command =
        check.fix != nullptr && !paths.empty() ? fix_hint(change_, paths, *context_.program) : "";
    Result result;
    for (size_t i = 0; i < failed.size(); ++i) {
      const Job& job = *failed[i];
      if (check.is_exempt != nullptr && check.is_exempt(attributes[i])) {
        continue;
      }
      const bool can_fix =
          check.fix != nullptr && std::ranges::all_of(job.findings.at(&rule), &TextFinding::is_fixable);
      for (const TextFinding& found : job.findings.at(&rule)) {
        if (check.finds_secrets && is_known_secret(found.fingerprint_key, job, id)) {
          continue;
        }
        Finding& finding = result.findings.emplace_back(found.to_finding(id, job.file->path));
        finding.hint = job.commit ? rewrite_hint(change_, *job.commit) : can_fix ? fix_command : found.hint;
        finding.commit = job.commit;
        finding.is_secret = check.finds_secrets;
      }
      if (can_fix) {
        result.text_fixes.push_back(text_fix_for(rule, job));
      }
    }
    warn_in_fixtures(result, check.fixtures);
    report_unread(rule, result);
    return result;
  }

  void report_unread(const ScanRule& rule, Result& result) const {
    constexpr size_t max_named = 5;
    Strings absent;
    for (const Job& job : jobs_) {
      if (job.is_too_large && job.findings.contains(&rule)) {
        result.findings.push_back(too_large_to_check(rule.policy->name, job.file->path));
      } else if (job.is_absent && job.findings.contains(&rule) && rule.check.finds_secrets) {
        absent.push_back(job.file->path);
      }
    }
    // A hook says nothing, because this clone cannot upload content that it does not have.
    if (!absent.empty() && !context_.fail_fast) {
      result.findings.push_back(
          note(rule.policy->name + "/not-read",
               "these files were not searched, because Git LFS has not fetched the content: " +
                   join_first(absent, max_named),
               "run `git lfs fetch` first"));
    }
  }

  const Change& change_;
  const Context& context_;
  std::vector<ScanRule> rules_;
  std::vector<CommitFile> outgoing_;
  std::set<std::pair<std::string, git::Oid>> seen_versions_;
  std::set<std::string> reported_secrets_;
  git::LfsReader lfs_{*change_.repository};
  KnownSecrets known_{change_, lfs_};
  std::vector<Version> versions_;
  std::vector<Job> jobs_;
  ScanResults output_;
};

Globs generator_outputs(const Policy& policy) {
  Strings outputs;
  if (policy.is_on<GeneratedSettings>()) {
    const auto settings = policy.settings_for<GeneratedSettings>();
    for (const GeneratedSettings::Generator& generator : settings.generators) {
      add_missing<Strings>(outputs, generator.outputs);
    }
  }
  return Globs(outputs);
}

}  // namespace

Result text_rule_result(const RuleInput& input) {
  return input.text_scan->results.at(input.rule.name);
}

Result scan_with(const RuleInput& input, TextCheck check) {
  TextScan scan(input.change, input.context, {{&input.rule, std::move(check)}});
  return std::move(scan).run().results.at(input.rule.name);
}

ScanResults scan_texts(const Change& change, const Policy& policy, std::span<const Rule> rules,
                       const Context& context) {
  std::vector<ScanRule> active;
  for (const Rule& rule : rules) {
    const CheckPolicy* settings = policy.rule(rule.id);
    if (rule.text_check && settings != nullptr && context.runs(rule.id)) {
      ScanRule& added = active.emplace_back(ScanRule{settings, rule.text_check(*settings)});
      added.generated = added.check.fix != nullptr ? generator_outputs(policy) : Globs();
    }
  }
  return TextScan(change, context, std::move(active)).run();
}

}  // namespace gatehouse
