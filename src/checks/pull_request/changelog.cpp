#include "checks/messages/subject_format.hpp"
#include "checks/pull_request/changelog_entries.hpp"
#include "engine/rule.hpp"

namespace gatehouse {
namespace {

struct ChangelogFigures {
  size_t entries = 0;

  Record record() const { return {{"entries", static_cast<int64_t>(entries)}}; }
};

/// `named` is the rule's `file`.
bool is_changelog(std::string_view path, const Globs& named) {
  static const BytePattern usual(
      R"((?i)(?:docs?/)?(?:change[-_]?log|changes|history|news|release[-_]?notes)(?:\.(?:md|rst|txt))?)");
  return named.empty() ? usual.matches_all_of(path) : named.matches(path);
}

/// Why the pull request needs an entry; empty if it needs none.
std::string reason_for_entry(const PullRequestInfo& pull, const ChangelogSettings& settings) {
  if (!pull.label_among(settings.exempt_labels).empty()) {
    return "";
  }
  if (const std::string label = pull.label_among(settings.labels); !label.empty()) {
    return "the label " + label;
  }
  const ConventionalPrefix prefix = parse_conventional_prefix(pull.title.value_or(""));
  const bool needs_entry = prefix.is_breaking || is_one_of(prefix.type, lower(join(settings.types, " ")));
  return needs_entry ? concat("the title's type ", prefix.type, prefix.is_breaking ? "!" : "") : "";
}

std::string where_entries_go(const git::Tree& tree, const ChangelogSettings& settings) {
  if (!settings.fragments.empty()) {
    return settings.fragments.front();
  }
  const Globs named(settings.file);
  for (const git::Entry& file : tree.entries()) {
    if (is_changelog(file.path, named)) {
      return file.path;
    }
  }
  return named.empty() ? "CHANGELOG.md" : settings.file.front();
}

Result check_changelog(const RuleInput& input, const ChangelogSettings& settings) {
  const Change& change = input.change;
  const auto base = base_for(change, BaseFor::pull_request);
  if (!base) {
    return {.rule = {}, .status = Status::skipped};
  }
  const Globs named(settings.file);
  const Globs fragments(settings.fragments);
  const auto load = [&](const git::Entry& file) {
    return pull_request::ChangelogFile{file.path,
                                       file.is_file() ? change.repository->read_text(file.oid) : "",
                                       fragments.matches(file.path)};
  };
  Result result;
  ChangelogFigures figures;
  bool touches_paths = false;
  for (const git::FilePair& pair : file_pairs(*change.repository, *base, change.head)) {
    touches_paths |= input.rule.filter.selects(pair.path());
    if (pair.after.is_file() && (fragments.matches(pair.path()) || is_changelog(pair.path(), named))) {
      figures.entries +=
          pull_request::check_entries(load(pair.before), load(pair.after), settings, result.findings);
    }
  }
  const std::string reason = change.pull_request && touches_paths && !input.has_exempt_author()
                                 ? reason_for_entry(*change.pull_request, settings)
                                 : "";
  if (!reason.empty() && figures.entries == 0) {
    const Strings& labels = settings.exempt_labels;
    result.findings.push_back(
        {.code = "changelog/missing",
         .message = reason + " calls for a changelog entry, and there is none",
         .hint = concat("add one to ", where_entries_go(*change.tree, settings),
                        labels.empty() ? "" : ", or label the pull request " + labels.front()),
         .level = change.pull_request->is_draft ? Level::warn : Level::error});
  }
  result.data = RuleData(figures);
  return result;
}

}  // namespace

Rule changelog_rule() {
  return make_rule(Reads::branch, check_changelog);
}

}  // namespace gatehouse
