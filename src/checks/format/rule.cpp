#include "checks/format/rule.hpp"

#include "base/parallel.hpp"
#include "cache/key_set.hpp"
#include "checks/format/batch.hpp"

namespace gatehouse {
namespace format {
namespace {

/// Starting a formatter costs as much as formatting a few files, and memory grows with a batch.
constexpr size_t smallest_batch = 2;
constexpr size_t largest_batch = 256;

/// Walking all of node_modules would take too long, but a package manager keeps its records at the top.
std::string linked_path_identity(const fs::path& path) {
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
  FormatCheck(const Change& change, const FormatSettings& settings, const Context& context)
      : change_(change), settings_(settings), context_(context) {}

  Result run(std::span<const git::ChangedFile* const> files) {
    for (const git::ChangedFile* file : files) {
      schedule(*file);
    }
    std::vector<std::pair<const Runner*, std::span<const FileToCheck>>> batches;
    for (const auto& [key, group] : groups_) {
      const size_t count = group.files.size();
      const size_t size =
          std::clamp((count + core_count() - 1) / core_count(), smallest_batch, largest_batch);
      for (size_t i = 0; i < count; i += size) {
        batches.emplace_back(&group.runner, std::span(group.files).subspan(i, std::min(size, count - i)));
      }
    }
    std::vector<BatchResult> results(batches.size());
    parallel_for(batches.size(),
                 [&](size_t i) { results[i] = check_batch(*batches[i].first, batches[i].second); });
    collect(results);
    return std::move(result_);
  }

 private:
  /// Files that share a formatter and a config.
  struct Group {
    Runner runner;
    std::vector<FileToCheck> files{};
  };

  /// Opened only when there is a file to format, as there may be no place for a cache.
  KeySet& passes() { return passes_ ? *passes_ : passes_.emplace(*context_.cache); }

  void add_once(Finding finding) {
    if (std::ranges::find(result_.findings, finding.message, &Finding::message) == result_.findings.end()) {
      result_.findings.push_back(std::move(finding));
    }
  }

  /// Adds a file to its group, unless it has passed before.
  void schedule(const git::ChangedFile& file) {
    const auto [formatter, config] = selector_.select(file);
    if (formatter == nullptr || !may_run(*formatter, *config, file)) {
      return;
    }
    const Tool* tool = tool_for(*formatter);
    if (tool == nullptr) {
      return;
    }
    const std::string& group = group_key(*formatter, *tool, *config);
    git::Oids previous = settings_.lines == FormatSettings::Lines::all ? git::Oids{} : file.previous;
    const Digest key = cache_key("format")
                           .add(group)
                           .add(file.path)
                           .add(file.oid.hex)
                           .add(git::oid_lines(previous))
                           .digest();
    ++file_count_;
    if (context_.reuse_results && passes().has(key)) {
      ++reused_count_;
    } else {
      groups_.try_emplace(group, Group{{repository_, *formatter, *tool, *config, settings_.timeout}})
          .first->second.files.push_back({&file, std::move(previous), key});
    }
  }

  /// An untrusted change may supply nothing but the text to format.
  bool may_run(const Formatter& formatter, const FormatterConfig& config, const git::Entry& file) {
    if (context_.is_trusted()) {
      return true;
    }
    if (!base_selector_) {
      const auto base = base_for(change_, BaseFor::content);
      base_selector_.emplace(settings_, repository_,
                             Lazy<git::Tree>::of(base ? git::Tree(repository_, base) : git::Tree()));
    }
    const auto [old_formatter, old_config] = base_selector_->select(file);
    if (!formatter.may_load_code() && old_formatter != nullptr && old_formatter->name == formatter.name &&
        old_config->fingerprint() == config.fingerprint()) {
      return true;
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
      key = concat(formatter.name, formatter.fingerprint(), tool.identity(), config.fingerprint());
      for (const fs::path& link : formatter.linked_paths(config, repository_.root())) {
        key += linked_path_identity(repository_.root() / link);
      }
    }
    return key;
  }

  const Tool* tool_for(const Formatter& formatter) {
    auto found = tools_.find(&formatter);
    if (found == tools_.end()) {
      found = tools_.emplace(&formatter, formatter.find_tool(context_, repository_.root())).first;
      if (const auto* problem = std::get_if<Finding>(&found->second)) {
        result_.findings.push_back(*problem);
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
    const std::string hint = fixed_paths.empty() ? "" : fix_hint(change_, fixed_paths, *context_.program);
    std::vector<Finding>& findings = result_.findings;
    for (BatchResult& batch : batches) {
      std::ranges::for_each(batch.unformatted, [&hint](Finding& finding) { finding.hint = hint; });
      append(findings, std::move(batch.unformatted));
      append(findings, std::move(batch.unreadable));
    }
    const bool only_warns = change_.kind == Change::Kind::whole_tree && settings_.whole_tree == Level::warn;
    for (Finding& finding : findings) {
      finding.level = only_warns && !finding.blocks ? Level::warn : finding.level;
    }
    std::ranges::stable_sort(findings, {}, &Finding::path);
    result_.cached = file_count_ > 0 && reused_count_ == file_count_ && findings.empty();
    result_.data = RuleData(FormatData{file_count_, reused_count_});
    if (file_count_ == 0 && !findings.empty() && std::ranges::all_of(findings, &Finding::is_not_run)) {
      result_.status = Status::skipped;
    }
  }

  const Change& change_;
  const FormatSettings& settings_;
  const Context& context_;
  const git::Repository& repository_ = *change_.repository;
  FormatterSelector selector_{settings_, repository_, change_.tree};
  std::optional<FormatterSelector> base_selector_;
  std::map<const Formatter*, std::variant<Tool, Finding>> tools_;
  std::map<const FormatterConfig*, std::string> group_keys_;
  std::map<std::string, Group> groups_;
  std::optional<KeySet> passes_;
  int64_t file_count_ = 0;
  int64_t reused_count_ = 0;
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
