#pragma once

#include "checks/content/linked_tree.hpp"
#include "code/markdown.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse::docs {

/// The Markdown files of one tree, and what they point at in vain.
class LinkChecker {
 public:
  struct Page {
    std::string text;
    markdown::Document document;
  };

  /// `deleted` are the paths that a change took away.
  LinkChecker(const git::Repository& repository, const git::Tree& tree, const Node& settings,
              std::set<std::string> deleted = {});

  /// Reads these files in one go. One that is not text counts as empty.
  void load(const Strings& paths);
  /// The same, and the files whose anchors they use.
  void load_with_targets(const Strings& paths);
  const Page& page(const std::string& path) const { return pages_.at(path); }
  /// The page must have been loaded with its targets.
  content::TextFindings faults_of(const std::string& path) const;

 private:
  using Destination = content::LinkedTree::Destination;

  Destination destination_of(const std::string& doc, const std::string& target) const;
  /// The file whose anchors count at a path; empty if they cannot be known.
  std::string page_at(const Destination& destination) const;
  bool is_in_site(const std::string& doc) const;
  std::optional<content::TextFinding> link_fault(const std::string& doc,
                                                 const markdown::Document::Span& link) const;
  std::optional<content::TextFinding> path_fault(const std::string& doc,
                                                 const markdown::Document::Span& span) const;
  bool was_deleted(const std::string& path) const;

  const git::Repository& repository_;
  content::LinkedTree tree_;
  Globs ignored_;
  Level code_paths_;
  std::set<std::string> deleted_;
  std::map<std::string, Page> pages_;
};

}  // namespace gatehouse::docs
