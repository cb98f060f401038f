#pragma once

#include "checks/content/linked_tree.hpp"
#include "code/markdown.hpp"
#include "engine/text/text_rule.hpp"
#include "settings/doc_links.hpp"

namespace gatehouse {

inline bool is_markdown_file(const git::Entry* entry) {
  return entry != nullptr && entry->is_file() && is_markdown_path(entry->path);
}

/// Finds the broken links, anchors and paths in the Markdown files of one tree.
class LinkChecker {
 public:
  struct Page {
    std::string text;
    markdown::Document document;
  };

  /// `deleted` are the paths that the change removes.
  LinkChecker(const git::Repository& repository, const git::Tree& tree, const DocLinksSettings& settings,
              std::set<std::string> deleted = {});

  /// Reads these files through one git process. A binary file counts as empty.
  void load(const Strings& paths);
  const Page& page(const std::string& path) const { return pages_.at(path); }
  /// The findings that are not waived, by path. A page that has none gets no entry.
  std::map<std::string, TextFindings> check(const Strings& paths);

 private:
  using Destination = LinkedTree::Destination;
  using Span = markdown::Document::Span;

  Destination destination_of(const std::string& doc, const std::string& target) const;
  /// The file whose anchors a link to `destination` refers to; empty if they cannot be known.
  std::string page_at(const Destination& destination) const;
  bool is_in_site(const std::string& doc) const;
  bool was_deleted(const std::string& path) const;
  std::optional<TextFinding> check_link(const std::string& doc, const Span& link) const;
  std::optional<TextFinding> check_code_path(const std::string& doc, const Span& span) const;
  TextFindings check_page(const std::string& doc) const;

  const git::Repository& repository_;
  LinkedTree tree_;
  Globs ignored_;
  Level code_paths_;
  std::set<std::string> deleted_;
  std::map<std::string, Page> pages_;
};

}  // namespace gatehouse
