#include "checks/docs/link_checker.hpp"
#include "engine/rule.hpp"
#include "engine/text/file_versions.hpp"
#include "engine/text/scan.hpp"

namespace gatehouse {
namespace docs {
namespace {

bool is_page(const git::Entry& entry) {
  return entry.is_file() && content::is_markdown_path(entry.path);
}

content::TextFindings standing_faults(const LinkChecker& checker, const std::string& path) {
  return inspect({.inspect = [&](const content::Text&) { return checker.faults_of(path); }}, "doc-links",
                 content::Text(path, checker.page(path).text));
}

/// Whether the change can break a page that it does not touch.
bool takes_a_target_away(const Change& change, LinkChecker& checker) {
  Strings edited;
  git::Oids earlier;
  for (const git::ChangedFile& file : *change.files) {
    if (!file.is_file() || file_name_of(file.path) == ".gitignore") {
      return true;
    }
    for (const git::Oid& previous : is_page(file) ? file.previous : git::Oids{}) {
      edited.push_back(file.path);
      earlier.push_back(previous);
    }
  }
  checker.load(edited);
  bool loses_an_anchor = false;
  change.repository->read_texts(earlier, [&](size_t index, std::string_view text) {
    loses_an_anchor |=
        !std::ranges::includes(checker.page(edited[index]).document.anchors, markdown::parse(text).anchors);
  });
  return loses_an_anchor;
}

void drop_faults_of(const git::Oid& base, const RuleInput& input, const LinkChecker& checker,
                    std::map<std::string, content::TextFindings>& faults) {
  const git::Tree tree(*input.change.repository, base);
  std::map<std::string, std::string> old_paths;
  for (const auto& [path, unused] : faults) {
    old_paths[path] = path;
  }
  for (const git::ChangedFile* file : input.files) {
    for (const git::Entry& origin : file->origins) {
      if (faults.contains(file->path) && tree.find(origin.path) != nullptr) {
        old_paths[file->path] = origin.path;
      }
    }
  }
  std::erase_if(old_paths, [&tree](const auto& entry) {
    return tree.find(entry.second) == nullptr || !is_page(*tree.find(entry.second));
  });
  Strings pages;
  std::ranges::transform(old_paths, std::back_inserter(pages),
                         [](const auto& entry) { return entry.second; });
  LinkChecker old(*input.change.repository, tree, input.yaml);
  old.load_with_targets(pages);
  for (const auto& [path, old_path] : old_paths) {
    drop_old(faults[path], checker.page(path).text, standing_faults(old, old_path), old.page(old_path).text);
  }
  std::erase_if(faults, [](const auto& entry) { return entry.second.empty(); });
}

}  // namespace
}  // namespace docs

Result check_doc_links(const RuleInput& input) {
  const Change& change = input.change;
  std::set<std::string> deleted;
  for (const git::ChangedFile& file : *change.files) {
    if (file.is_deleted()) {
      deleted.insert(file.path);
    }
  }
  docs::LinkChecker checker(*change.repository, *change.tree, input.yaml, std::move(deleted));
  Strings pages;
  const auto add = [&pages, &filter = input.policy.rule("doc-links")->filter](const git::Entry& entry) {
    // A template's links start from the pull request or issue that it becomes.
    if (docs::is_page(entry) && filter.selects(entry.path) &&
        !contains(lower(entry.path), "pull_request_template") &&
        !contains(lower(entry.path), "issue_template")) {
      pages.push_back(entry.path);
    }
  };
  if (docs::takes_a_target_away(change, checker)) {
    std::ranges::for_each(change.tree->entries(), add);
  } else {
    std::ranges::for_each(*change.files, add);
  }
  checker.load_with_targets(pages);
  std::map<std::string, content::TextFindings> faults;
  for (const std::string& path : pages) {
    if (content::TextFindings found = docs::standing_faults(checker, path); !found.empty()) {
      faults[path] = std::move(found);
    }
  }
  for (size_t i = 0; i < change.bases.size() && !faults.empty(); ++i) {
    docs::drop_faults_of(change.bases[i], input, checker, faults);
  }
  Result result;
  for (auto& [path, found] : faults) {
    for (content::TextFinding& fault : found) {
      result.findings.push_back(finding_for(std::move(fault), "doc-links", path));
    }
  }
  content::warn_in_fixtures(result, input.yaml["fixtures"].texts());
  return result;
}

Rule doc_links_rule() {
  return {"doc-links", Reads::files, check_doc_links};
}

}  // namespace gatehouse
