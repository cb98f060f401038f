#include <set>

#include "checks/messages/subject_format.hpp"
#include "checks/pull_request/changelog_entries.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace pull_request {
namespace {

/// An entry that shares this much with one that is gone is an edit of it.
constexpr double likeness_of_an_edit = 0.7;
/// Beyond this many, the file has been reworked, and no entry is compared with each.
constexpr size_t max_compared_entries = 500;

bool is_usual_changelog(std::string_view path) {
  static const Pattern name(
      R"((?i)(?:docs?/)?(?:change[-_]?log|changes|history|news|release[-_]?notes)(?:\.(?:md|rst|txt))?)",
      Pattern::Encoding::bytes);
  return name.matches_all_of(path);
}

/// Why the pull request needs an entry; empty if it needs none.
std::string call_for_entry(const PullRequestInfo& pull, const Node& settings) {
  if (!pull.label_among(settings["exempt-labels"].texts()).empty() ||
      pull.is_by_one_of(settings["exempt-authors"].texts())) {
    return "";
  }
  if (const std::string label = pull.label_among(settings["labels"].texts()); !label.empty()) {
    return concat("the label ", label);
  }
  const ConventionalPrefix kind = parse_conventional_prefix(pull.title.value_or(""));
  const bool is_called_for =
      kind.is_breaking || includes(split(lower(join(settings["types"].texts(), " ")), ' '), kind.type);
  return is_called_for ? concat("the title's type ", kind.type, kind.is_breaking ? "!" : "") : "";
}

class ChangelogCheck {
 public:
  explicit ChangelogCheck(const RuleInput& input)
      : input_(input),
        settings_(input.yaml),
        files_(settings_["file"].texts()),
        fragments_(settings_["fragments"].texts()) {
    for (const std::string& expression : settings_["internal-ids"].texts()) {
      internal_ids_.emplace_back(expression);
    }
  }

  Result run(const git::Oid& start) && {
    const Change& change = input_.change;
    bool touches_its_paths = false;
    for (const git::FilePair& pair : file_pairs(*change.repository, start, change.head)) {
      touches_its_paths |= input_.policy.rule("changelog")->filter.selects(pair.path());
      if (pair.after.is_file() && (fragments_.matches(pair.path()) || is_changelog(pair.path()))) {
        judge_file(pair);
      }
    }
    const std::string call =
        change.pull_request && touches_its_paths ? call_for_entry(*change.pull_request, settings_) : "";
    if (!call.empty() && entries_ == 0) {
      const Strings labels = settings_["exempt-labels"].texts();
      result_.findings.push_back(
          {.code = "changelog/missing",
           .message = concat(call, " calls for a changelog entry, and there is none"),
           .hint = concat("add one to ", where_entries_go(),
                          labels.empty() ? "" : ", or label the pull request " + labels.front()),
           .level = change.pull_request->is_draft ? Level::warn : Level::error});
    }
    result_.untyped["entries"] = entries_;
    return std::move(result_);
  }

 private:
  bool is_changelog(const std::string& path) const {
    return files_.empty() ? is_usual_changelog(path) : files_.matches(path);
  }

  std::string where_entries_go() const {
    const auto& all = input_.change.tree->entries();
    const auto found =
        std::ranges::find_if(all, [this](const git::Entry& file) { return is_changelog(file.path); });
    return !fragments_.empty()  ? settings_["fragments"].texts().front()
           : found != all.end() ? found->path
           : files_.empty()     ? "CHANGELOG.md"
                                : settings_["file"].texts().front();
  }

  std::vector<Entry> entries_of(const git::Entry& file) const {
    const std::string text = file.is_file() ? input_.change.repository->read({file.oid}).front() : "";
    std::vector<Entry> entries = entries_in(text, file.path);
    if (entries.empty() && fragments_.matches(file.path) && !trim(without_bom(text)).empty()) {
      entries.push_back({std::string(trim(text)), 1});
    }
    return entries;
  }

  void judge_file(const git::FilePair& pair) {
    const std::vector<Entry> before = entries_of(pair.before);
    // A release moves entries under a new heading, which makes none of them new.
    std::multimap<std::string, const Entry*> gone;
    std::set<std::string> known;
    for (const Entry& entry : before) {
      gone.emplace(markdown::plain_words(entry.text), &entry);
      std::ranges::transform(entry.sections, std::inserter(known, known.end()), markdown::plain_words);
    }
    std::vector<Entry> added;
    for (Entry& entry : entries_of(pair.after)) {
      if (gone.extract(markdown::plain_words(entry.text)).empty()) {
        added.push_back(std::move(entry));
      }
    }
    for (const Entry& entry : added) {
      const Strings words = markdown::words_in(entry.text);
      const auto edited = gone.size() > max_compared_entries
                              ? gone.end()
                              : std::ranges::find_if(gone, [&words](const auto& old) {
                                  const Views old_words = split(old.first, ' ');
                                  return markdown::similarity(words, {old_words.begin(), old_words.end()}) >=
                                         likeness_of_an_edit;
                                });
      // A follow-up may extend an entry that is not released yet, but mending an old one tells nobody.
      const bool is_news = edited == gone.end() || edited->second->release == before.front().release;
      entries_ += is_news && !includes(Views{"todo", "tbd"}, markdown::plain_words(entry.text)) ? 1 : 0;
      judge_text(pair.path(), entry, edited != gone.end() ? edited->second->text : "");
      if (edited == gone.end() && !fragments_.matches(pair.path())) {
        judge_place(pair.path(), entry, before, known);
      }
    }
  }

  /// `earlier` is the entry as it was, if it has only been edited.
  void judge_text(const std::string& path, const Entry& entry, const std::string& earlier) {
    const auto limit = static_cast<size_t>(settings_["max-sentences"].integer());
    if (const size_t count = count_sentences(entry.text);
        limit != 0 && count > std::max(limit, count_sentences(earlier))) {
      report(path, entry, "too-long", concat("the entry has ", count, " sentences, and the limit is ", limit),
             "say what changed and what a user has to do; the rest belongs in the pull request");
    }
    for (const Pattern& pattern : internal_ids_) {
      if (const auto id = pattern.find(entry.text); id && !contains(earlier, *id)) {
        report(path, entry, "internal-id", concat(*id, " is an internal id, which readers cannot look up"),
               "remove it");
        break;
      }
    }
  }

  void judge_place(const std::string& path, const Entry& entry, const std::vector<Entry>& before,
                   const std::set<std::string>& used) {
    Strings names = settings_["sections"].texts();
    const bool is_listed = !names.empty();
    // A file that has no sections is not asked to start with them.
    if (!is_listed && (used.empty() || (entry.sections.empty() && before.front().sections.empty()))) {
      return;
    }
    for (size_t i = 0; !is_listed && i < before.size(); ++i) {
      add_missing(names, before[i].sections.empty() ? Strings{} : Strings{before[i].sections.front()});
    }
    const auto is_known = [&](const std::string& section) {
      const std::string wording = markdown::plain_words(section);
      return std::ranges::any_of(
                 names, [&](const std::string& name) { return markdown::plain_words(name) == wording; }) ||
             (!is_listed &&
              (used.contains(wording) ||
               includes(Views{"added", "changed", "deprecated", "removed", "fixed", "security"}, wording)));
    };
    if (std::ranges::none_of(entry.sections, is_known)) {
      constexpr size_t max_named = 8;
      names.resize(std::min(names.size(), max_named));
      report(path, entry, "unknown-section",
             entry.sections.empty() ? "the entry is under no section"
                                    : concat('"', entry.sections.back(), "\" is not a known section"),
             concat("put it under one of: ", join(names, ", ")));
    }
  }

  void report(const std::string& path, const Entry& entry, std::string_view kind, std::string message,
              std::string hint) {
    result_.findings.push_back(
        {concat("changelog/", kind), std::move(message), std::move(hint), path, entry.line});
  }

  const RuleInput& input_;
  const Node& settings_;
  Globs files_;
  Globs fragments_;
  std::vector<Pattern> internal_ids_;
  int64_t entries_ = 0;
  Result result_;
};

}  // namespace
}  // namespace pull_request

Result check_changelog(const RuleInput& input) {
  if (!*input.change.fork) {
    return {.rule = "changelog", .status = Status::skipped};
  }
  return pull_request::ChangelogCheck(input).run((*input.change.fork)->commit);
}

Rule changelog_rule() {
  return {"changelog", Reads::branch, check_changelog};
}

}  // namespace gatehouse
