#include "checks/docs/link_checker.hpp"
#include "engine/text/file_versions.hpp"

namespace gatehouse {
namespace {

/// Whether the change can break a page that it does not touch.
bool removes_a_target(const Change& change, LinkChecker& checker) {
  Strings edited;
  git::Oids old_versions;
  for (const git::ChangedFile& file : *change.files) {
    if (!file.is_file() || file_name_of(file.path) == ".gitignore") {
      return true;
    }
    for (const git::Oid& previous : is_markdown_file(&file) ? file.previous : git::Oids{}) {
      edited.push_back(file.path);
      old_versions.push_back(previous);
    }
  }
  checker.load(edited);
  bool loses_an_anchor = false;
  change.repository->read_texts(old_versions, [&](size_t index, std::string_view text) {
    loses_an_anchor |=
        !std::ranges::includes(checker.page(edited[index]).document.anchors, markdown::parse(text).anchors);
  });
  return loses_an_anchor;
}

void drop_links_broken_in(const git::Oid& base, const RuleInput& input, const DocLinksSettings& settings,
                          const LinkChecker& checker, std::map<std::string, TextFindings>& findings) {
  const git::Tree tree(*input.change.repository, base);
  std::map<std::string, std::string> renamed_from;
  for (const git::ChangedFile* file : input.files) {
    for (const git::Entry& origin : file->origins) {
      if (tree.find(origin.path) != nullptr) {
        renamed_from[file->path] = origin.path;
      }
    }
  }
  Strings paths;
  Strings old_paths;
  for (const auto& [path, unused] : findings) {
    const std::string& old_path = renamed_from.try_emplace(path, path).first->second;
    if (is_markdown_file(tree.find(old_path))) {
      paths.push_back(path);
      old_paths.push_back(old_path);
    }
  }
  LinkChecker old(*input.change.repository, tree, settings);
  auto old_findings = old.check(old_paths);
  for (size_t i = 0; i < paths.size(); ++i) {
    findings[paths[i]] = new_findings(std::move(findings[paths[i]]), checker.page(paths[i]).text,
                                      old_findings[old_paths[i]], old.page(old_paths[i]).text);
  }
  std::erase_if(findings, [](const auto& entry) { return entry.second.empty(); });
}

Result check_doc_links(const RuleInput& input, const DocLinksSettings& settings) {
  const Change& change = input.change;
  std::set<std::string> deleted;
  for (const git::ChangedFile& file : *change.files) {
    if (file.is_deleted()) {
      deleted.insert(file.path);
    }
  }
  LinkChecker checker(*change.repository, *change.tree, settings, std::move(deleted));
  Strings pages;
  const auto add = [&](const git::Entry& entry) {
    // A template's links are relative to the pull request or issue that it becomes.
    if (is_markdown_file(&entry) && input.rule.filter.selects(entry.path) &&
        !contains(lower(entry.path), "pull_request_template") &&
        !contains(lower(entry.path), "issue_template")) {
      pages.push_back(entry.path);
    }
  };
  if (removes_a_target(change, checker)) {
    std::ranges::for_each(change.tree->entries(), add);
  } else {
    std::ranges::for_each(*change.files, add);
  }
  auto findings = checker.check(pages);
  for (size_t i = 0; i < change.bases.size() && !findings.empty(); ++i) {
    drop_links_broken_in(change.bases[i], input, settings, checker, findings);
  }
  Result result;
  for (const auto& [path, found] : findings) {
    for (const TextFinding& finding : found) {
      result.findings.push_back(finding.to_finding(DocLinksSettings::id, path));
    }
  }
  warn_in_fixtures(result, settings.fixtures);
  return result;
}

}  // namespace

Rule doc_links_rule() {
  return make_rule(Reads::files, check_doc_links);
}

}  // namespace gatehouse
