#include "checks/format/rule.hpp"

#include "base/parallel.hpp"
#include "cache/key_set.hpp"
#include "checks/format/batch.hpp"
#include "checks/format/rust_modules.hpp"

namespace gatehouse {
namespace format {
namespace {

/// Setting up one more process takes about as long as formatting this many bytes.
constexpr size_t bytes_per_process = 4096;
/// Beyond this, the files are taken to be enough for all cores.
constexpr size_t max_measured_files = 32;
/// Memory grows with a batch.
constexpr size_t largest_batch = 256;

ptrdiff_t count_distinct(std::vector<const git::ChangedFile*> files) {
  std::ranges::sort(files);
  return std::unique(files.begin(), files.end()) - files.begin();
}

class FormatCheck {
 public:
  FormatCheck(const Change& change, const FormatSettings& settings, const Context& context)
      : change_(change), settings_(settings), context_(context) {}

  Result run(std::span<const git::ChangedFile* const> files) {
    // Any folder above a file may have a config.
    change_.tree->preload(transformed<Views>(files, &git::Entry::path));
    for (const git::ChangedFile* file : files) {
      for (const auto& [formatter, config] : selector_.select_all(*file)) {
        add_job(*file, *formatter, *config);
      }
    }
    add_imports_to_keys();
    std::ranges::for_each(jobs_with_imports_, [this](Job& job) { schedule(job); });
    std::vector<std::pair<const Runner*, std::span<const FileToCheck>>> batches;
    for (const auto& [key, group] : groups_) {
      const size_t count = group.files.size();
      const size_t processes = processes_for(group);
      const size_t size = std::min((count + processes - 1) / processes, largest_batch);
      for (size_t i = 0; i < count; i += size) {
        batches.emplace_back(&group.runner, std::span(group.files).subspan(i, std::min(size, count - i)));
      }
    }
    // The fixes for one file must be in the order of its formatters.
    std::ranges::stable_sort(batches, {}, [](const auto& batch) { return &batch.first->formatter; });
    std::vector<BatchResult> results(batches.size());
    parallel_for(batches.size(),
                 [&](size_t i) { results[i] = check_batch(*batches[i].first, batches[i].second); });
    for (size_t i = 0; i < batches.size(); ++i) {
      if (batches[i].first->formatter.program() == "rustfmt") {
        drop_skipped_modules(results[i]);
      }
    }
    groups_.clear();
    collect(results);
    return std::move(result_);
  }

 private:
  /// One formatter's check of one file.
  struct Job {
    Runner runner;
    Digest group;
    FileToCheck file;
  };

  /// Files that share a formatter, a config and a FileKind.
  struct Group {
    Runner runner;
    std::vector<FileToCheck> files{};
  };

  /// Opened only when there is a file to format, as there may be no place for a cache.
  KeySet& passes() { return passes_ ? *passes_ : passes_.emplace(*context_.cache); }

  void add_once(Finding finding) {
    if (std::ranges::none_of(result_.findings, [&finding](const Finding& other) {
          return other.path == finding.path && other.message == finding.message;
        })) {
      result_.findings.push_back(std::move(finding));
    }
  }

  void add_job(const git::ChangedFile& file, const Formatter& formatter, const FormatterConfig& config) {
    const Tool* tool = may_run(formatter, config, file) ? tool_for(formatter, config) : nullptr;
    if (tool == nullptr) {
      return;
    }
    const Digest group = Hasher()
                             .add(group_key(formatter, *tool, config))
                             .add(concat(static_cast<int>(kind_of(formatter, file.path))))
                             .digest();
    git::Oids previous = settings_.lines == FormatSettings::Lines::all ? git::Oids{} : file.previous;
    const Digest key = cache_key("format")
                           .add(group.hex)
                           .add(file.path)
                           .add(file.oid.hex)
                           .add(git::oid_lines(previous))
                           .digest();
    const ImportedFiles* imported = formatter.imports != Imports::none ? &*imported_ : nullptr;
    Job job{{repository_, formatter, *tool, config, settings_.timeout, imported},
            group,
            {&file, std::move(previous), key}};
    if (imported != nullptr) {
      jobs_with_imports_.push_back(std::move(job));
    } else {
      schedule(job);
    }
  }

  /// A pass also depends on the files that each version of the source imports.
  void add_imports_to_keys() {
    std::vector<Job*> owners;
    git::Oids objects;
    for (Job& job : jobs_with_imports_) {
      objects.push_back(job.file.file->oid);
      append(objects, job.file.previous);
      owners.resize(objects.size(), &job);
    }
    if (objects.empty()) {
      return;
    }
    Strings texts = repository_.read(objects);
    for (size_t i = 0; i < owners.size(); ++i) {
      FileToCheck& file = owners[i]->file;
      Hasher hasher;
      for (const WorkspaceFile& one :
           imported_->of(owners[i]->runner.formatter.imports, {file.file->path, std::move(texts[i])})) {
        hasher.add(one.path).add(one.content);
      }
      file.cache_key = hasher.add(file.cache_key.hex).digest();
    }
  }

  /// Adds a file to its group, unless it has passed before.
  void schedule(Job& job) {
    files_.push_back(job.file.file);
    if (!context_.reuse_results || !passes().has(job.file.cache_key)) {
      formatted_files_.push_back(job.file.file);
      groups_.try_emplace(job.group.hex, Group{job.runner})
          .first->second.files.push_back(std::move(job.file));
    }
  }

  /// What this reads stays in memory, so the batches need no git process of their own.
  size_t processes_for(const Group& group) const {
    if (group.files.size() > max_measured_files) {
      return core_count();
    }
    auto objects = transformed<git::Oids>(group.files, [](const FileToCheck& one) { return one.file->oid; });
    for (const git::FoundFile& file : group.runner.config.files) {
      append(objects, file.external_content ? git::Oids{} : git::Oids{file.oid});
    }
    const Strings contents = repository_.read(objects);
    size_t bytes = 0;
    for (size_t i = 0; i < group.files.size(); ++i) {
      bytes += contents[i].size();
    }
    // A formatter that reads standard input starts once for each file anyway.
    return group.runner.formatter.input == Formatter::Input::stdin_
               ? core_count()
               : std::clamp<size_t>(bytes / bytes_per_process, 1, core_count());
  }

  /// This comes after the run, so that the other Rust files are read only if there is a finding.
  void drop_skipped_modules(BatchResult& batch) const {
    const auto is_skipped = [this](const Finding& finding) {
      return rust_modules_->is_skipped(finding.path);
    };
    std::erase_if(batch.unformatted, is_skipped);
    std::erase_if(batch.unreadable, is_skipped);
    std::erase_if(batch.fixes,
                  [this](const git::NewContent& fix) { return rust_modules_->is_skipped(fix.entry.path); });
  }

  /// An untrusted change may supply nothing but the text to format.
  bool may_run(const Formatter& formatter, const FormatterConfig& config, const git::ChangedFile& file) {
    if (context_.is_trusted()) {
      return true;
    }
    if (!base_selector_) {
      const auto base = base_for(change_, BaseFor::content);
      base_selector_.emplace(settings_, repository_,
                             Lazy<git::Tree>::of(base ? git::Tree(repository_, base) : git::Tree()));
    }
    for (const auto& [old_formatter, old_config] : base_selector_->select_all(file)) {
      if (!formatter.may_load_code() && old_formatter->name == formatter.name &&
          old_config->fingerprint_with_options() == config.fingerprint_with_options()) {
        return true;
      }
    }
    add_once(not_run(FormatSettings::id,
                     concat(formatter.name, " was not run, because ",
                            formatter.may_load_code() ? "it can load code" : "the change edits its config",
                            " and ", context_.untrusted_reason)));
    return false;
  }

  const std::string& group_key(const Formatter& formatter, const Tool& tool, const FormatterConfig& config) {
    std::string& key = group_keys_[&config];
    if (key.empty()) {
      key =
          concat(formatter.name, formatter.fingerprint(), tool.identity(), config.fingerprint_with_options());
      for (const std::string& link : config.links) {
        key += concat('\0', link, '\0', shallow_identity(repository_.root() / link));
      }
    }
    return key;
  }

  const Tool* tool_for(const Formatter& formatter, const FormatterConfig& config) {
    const std::pair key(&formatter, config.program_folders);
    auto found = tools_.find(key);
    if (found == tools_.end()) {
      found = tools_.emplace(key, formatter.find_tool(context_, repository_.root(), &config)).first;
      if (const auto* problem = std::get_if<Finding>(&found->second)) {
        add_once(*problem);
      }
    }
    return std::get_if<Tool>(&found->second);
  }

  void collect(std::vector<BatchResult>& batches) {
    std::vector<Digest> passed;
    Strings fixed_paths;
    for (BatchResult& batch : batches) {
      if (batch.blocked) {
        add_once(*batch.blocked);
      }
      append(passed, std::move(batch.passed));
      append(result_.fixes, std::move(batch.fixes));
      std::ranges::transform(batch.unformatted, std::back_inserter(fixed_paths), &Finding::path);
    }
    if (!passed.empty()) {
      passes().add(passed);
    }
    std::ranges::sort(fixed_paths);
    fixed_paths.erase(std::unique(fixed_paths.begin(), fixed_paths.end()), fixed_paths.end());
    const std::string hint = fixed_paths.empty() ? "" : fix_hint(change_, fixed_paths, *context_.program);
    std::vector<Finding>& findings = result_.findings;
    for (BatchResult& batch : batches) {
      std::ranges::for_each(batch.unformatted, [&hint](Finding& finding) { finding.hint = hint; });
      append(findings, std::move(batch.unformatted));
      std::ranges::for_each(batch.unreadable, [this](const Finding& finding) { add_once(finding); });
    }
    const bool only_warns = change_.kind == Change::Kind::whole_tree && settings_.whole_tree == Level::warn;
    for (Finding& finding : findings) {
      finding.level = only_warns && !finding.blocks ? Level::warn : finding.level;
    }
    std::ranges::stable_sort(findings, {}, &Finding::path);
    result_.cached = !files_.empty() && formatted_files_.empty() && findings.empty();
    const ptrdiff_t checked = count_distinct(files_);
    result_.data = RuleData(FormatData{checked, checked - count_distinct(formatted_files_)});
    if (files_.empty() && !findings.empty() && std::ranges::all_of(findings, &Finding::is_not_run)) {
      result_.status = Status::skipped;
    }
  }

  const Change& change_;
  const FormatSettings& settings_;
  const Context& context_;
  const git::Repository& repository_ = *change_.repository;
  FormatterSelector selector_{settings_, repository_, change_.tree};
  std::optional<FormatterSelector> base_selector_;
  /// By formatter and the folders that are searched for it.
  std::map<std::pair<const Formatter*, Strings>, std::variant<Tool, Finding>> tools_;
  Lazy<ImportedFiles> imported_{[this] { return ImportedFiles(repository_, *change_.tree); }};
  Lazy<RustModules> rust_modules_{[this] { return RustModules::of(repository_, *change_.tree); }};
  std::vector<Job> jobs_with_imports_;
  std::map<const FormatterConfig*, std::string> group_keys_;
  std::map<std::string, Group> groups_;
  std::optional<KeySet> passes_;
  /// The files that are checked, and those of them that lack a cached pass of some formatter. A file is
  /// listed once for each of its formatters.
  std::vector<const git::ChangedFile*> files_;
  std::vector<const git::ChangedFile*> formatted_files_;
  Result result_;
};

Result check_format(const RuleInput& input, const FormatSettings& settings) {
  return check_files(input.change, input.files, settings, input.context);
}

}  // namespace

Record FormatData::record() const {
  return reused ? Record{{"files", files}, {"reused", *reused}} : Record{{"files", files}};
}

Result check_files(const Change& change, std::span<const git::ChangedFile* const> files,
                   const FormatSettings& settings, const Context& context) {
  return FormatCheck(change, settings, context).run(files);
}

}  // namespace format

Rule format_rule() {
  return make_rule(Reads::files, format::check_format);
}

}  // namespace gatehouse
