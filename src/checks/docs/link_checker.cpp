#include "checks/docs/link_checker.hpp"

namespace gatehouse {
namespace {

using Place = LinkedTree::Place;

/// A folder with one of these is built into a site, whose links need not name a file as it is.
constexpr std::string_view site_markers[] = {
    ".vitepress",           ".vuepress", "mkdocs.yml", "mkdocs.yaml", "docusaurus.config.js",
    "docusaurus.config.ts", "conf.py",   "book.toml",  "_config.yml", "hugo.toml",
    "_toctree.yml",         "docs.json", "mint.json"};

/// A relative link reaches these pages of a GitHub project by climbing above the root.
constexpr std::string_view github_pages[] = {
    "issues",   "pull", "pulls",      "wiki",     "releases", "actions", "discussions",
    "security", "tree", "blob",       "commit",   "commits",  "compare", "labels",
    "graphs",   "tags", "milestones", "projects", "raw",      "fork",    "stargazers"};

struct LinkTarget {
  std::string path;
  std::string anchor;
};

/// Nothing for a URL, or for what a template fills in.
std::optional<LinkTarget> parse_link_target(std::string_view link) {
  const size_t colon = link.find(':');
  if (link.starts_with("//") || (colon != std::string_view::npos && colon < link.find_first_of("/#?")) ||
      link.find_first_of("{$<") != std::string_view::npos) {
    return std::nullopt;
  }
  return LinkTarget{percent_decoded(link.substr(0, link.find_first_of("#?"))),
                    contains(link, "#")
                        ? markdown::normalize_anchor(percent_decoded(link.substr(link.find('#') + 1)))
                        : ""};
}

std::string letters_of(std::string text) {
  std::erase_if(text, [](char c) { return is_ascii(c) && !is_alphanumeric(c); });
  return text;
}

bool has_anchor(const markdown::Document& document, std::string anchor, bool is_site) {
  anchor.erase(0, anchor.starts_with("user-content-") ? std::string_view("user-content-").size() : 0);
  static const Pattern builtin_anchor(R"(|top|readme|l\d+(?:-l\d+)?|:~:.*)");
  // Each site generator treats punctuation in its own way.
  return document.anchors.contains(anchor) || builtin_anchor.matches_all_of(anchor) ||
         (is_site && std::ranges::any_of(document.anchors, [&](const std::string& one) {
            return letters_of(one) == letters_of(anchor);
          }));
}

/// The path in a code span such as `src/a.cpp:12`; empty if it is something else.
std::string path_in(std::string_view span) {
  static const Pattern syntax(R"(^(?:\./)?([\w.][\w.+@/-]*)(?::\d+(?:[:-]\d+)?|::[\w:]+|#L\d+\S*)?$)");
  const std::string path(syntax.find(span).value_or(""));
  return path.find_first_of("./") == std::string::npos || contains(path, "...") || path.ends_with('.') ? ""
                                                                                                       : path;
}

/// Whether the doc anywhere tells the reader to make this path, or gives it as an example.
bool is_described_as_new(const markdown::Document& document, const std::string& span) {
  static const Pattern cue(
      R"((?i)\b(?:creat(?:e|es|ing)|generates?|produces?|new file|(?:writ|sav)\w+ (?:it )?(?:to|as)|such as|for example)\b|\be\.g\.)");
  return std::ranges::any_of(document.code_spans, [&span](const markdown::Document::Span& one) {
    return one.text == span && cue.occurs_in(one.words_before);
  });
}

/// Whether the sentence on `line`, which may continue on the next, says that something was removed.
bool is_described_as_removed(std::string_view text, size_t line) {
  static const BytePattern cue(
      R"((?i)\b(?:(?:was|were|been|is|are)\s+(?:removed|deleted|renamed|replaced)\b|no longer|formerly|the (?:old|former) `))");
  const Views lines = lines_with_endings(text);
  const bool continues =
      line < lines.size() && !trim(lines[line - 1]).ends_with('.') && is_lower(lines[line].front());
  return line <= lines.size() && cue.occurs_in(concat(lines[line - 1], continues ? lines[line] : ""));
}

bool is_changelog_path(std::string_view doc) {
  static const Pattern name(
      R"((?i)(?:^|/)(?:change-?logs?|changes|history|news|releases?(?:[-_]notes)?)[./])");
  return name.occurs_in(doc);
}

}  // namespace

LinkChecker::LinkChecker(const git::Repository& repository, const git::Tree& tree,
                         const DocLinksSettings& settings, std::set<std::string> deleted)
    : repository_(repository),
      tree_(repository, tree),
      ignored_(settings.ignore),
      code_paths_(settings.code_paths),
      deleted_(std::move(deleted)) {}

void LinkChecker::load(const Strings& paths) {
  git::Oids objects;
  std::vector<Page*> unread;
  for (const std::string& path : paths) {
    if (const auto [page, is_new] = pages_.try_emplace(path); is_new) {
      objects.push_back(tree_.tree().find(path)->oid);
      unread.push_back(&page->second);
    }
  }
  repository_.read_texts(objects, [&unread](size_t index, std::string_view text) {
    *unread[index] = {std::string(text), markdown::parse(text)};
  });
}

std::map<std::string, TextFindings> LinkChecker::check(const Strings& paths) {
  load(paths);
  Strings targets;
  for (const std::string& path : paths) {
    for (const Span& link : page(path).document.links) {
      if (const auto target = parse_link_target(link.text); target && !target->anchor.empty()) {
        targets.push_back(page_at(destination_of(path, target->path)));
      }
    }
  }
  std::erase(targets, "");
  load(targets);
  const TextCheck check{.find = [this](const TextFile& file) { return check_page(file.path()); }};
  std::map<std::string, TextFindings> findings;
  for (const std::string& path : paths) {
    if (TextFindings found = check.run(DocLinksSettings::id, {path, page(path).text}); !found.empty()) {
      findings[path] = std::move(found);
    }
  }
  return findings;
}

bool LinkChecker::is_in_site(const std::string& doc) const {
  for (std::string_view folder = folder_of(doc); !folder.empty();) {
    const std::string_view above = folder_above(folder);
    // A config at the root is for a folder such as docs, not for the whole repository.
    const bool is_content = includes(Views{"docs/", "doc/", "content/", "src/"}, folder.substr(above.size()));
    if (std::ranges::any_of(site_markers, [&](std::string_view marker) {
          return tree_.tree().has(concat(folder, marker)) ||
                 (is_content && tree_.tree().has(concat(above, marker)));
        })) {
      return true;
    }
    folder = above;
  }
  return false;
}

LinkChecker::Destination LinkChecker::destination_of(const std::string& doc,
                                                     const std::string& target) const {
  Destination plain = tree_.follow(target.empty()            ? doc
                                   : target.starts_with('/') ? target
                                                             : concat(folder_of(doc), target));
  if (target.empty() || !is_in_site(doc) ||
      (plain.place == Place::present && tree_.tree().find(plain.path) != nullptr)) {
    return plain;
  }
  const std::string stem = target.substr(0, target.size() - (target.ends_with(".html") ? 5
                                                             : target.ends_with('/')   ? 1
                                                                                       : 0));
  for (std::string_view folder = folder_of(doc); !folder.empty(); folder = folder_above(folder)) {
    for (const std::string& candidate :
         {stem + ".md", stem + ".mdx", stem + ".rst", stem + "/index.md", stem + "/README.md", target,
          "public/" + target, "static/" + target}) {
      if (Destination found = tree_.follow(concat(folder, candidate)); found.place == Place::present) {
        return found;
      }
    }
    if (!target.starts_with('/')) {
      break;
    }
  }
  return plain;
}

std::string LinkChecker::page_at(const Destination& destination) const {
  const git::Entry* entry =
      destination.place == Place::present ? tree_.tree().find(destination.path) : nullptr;
  if (entry == nullptr && destination.place == Place::present) {
    entry = tree_.tree().find(concat(destination.path, destination.path.empty() ? "" : "/", "README.md"));
  }
  return is_markdown_file(entry) ? entry->path : "";
}

bool LinkChecker::was_deleted(const std::string& path) const {
  const auto next = deleted_.lower_bound(path + '/');
  return deleted_.contains(path) || (next != deleted_.end() && next->starts_with(path + '/'));
}

std::optional<TextFinding> LinkChecker::check_link(const std::string& doc, const Span& link) const {
  const auto target = parse_link_target(link.text);
  if (!target) {
    return std::nullopt;
  }
  const Destination destination = destination_of(doc, target->path);
  if (ignored_.matches(target->path) || ignored_.matches(destination.path) || ignored_.matches(link.text)) {
    return std::nullopt;
  }
  const auto broken = [&link](const char* kind, std::string message) {
    return TextFinding{kind, std::move(message), "correct or remove the link", link.line, link.text};
  };
  if (destination.place == Place::missing) {
    const std::string cause =
        was_deleted(destination.path) ? ", because this change removes " + destination.path : "";
    return broken("missing-target", concat("the link to ", link.text, " is broken", cause));
  }
  // A link to another project on GitHub also climbs out, but it names no file.
  if (destination.place == Place::outside && !extension_of(destination.path).empty() &&
      std::ranges::none_of(split(destination.path, '/'),
                           [](auto name) { return includes(github_pages, name); })) {
    return broken("missing-target", concat("the link to ", link.text, " leads out of the repository"));
  }
  const std::string other = target->anchor.empty() ? "" : page_at(destination);
  if (other.empty() || has_anchor(page(other).document, target->anchor, is_in_site(other))) {
    return std::nullopt;
  }
  const std::set<std::string>& anchors = page(other).document.anchors;
  const std::string near = anchors.empty() ? "" : suggest(target->anchor, {anchors.begin(), anchors.end()});
  return broken("missing-anchor", concat(other, " has no heading or anchor #", target->anchor,
                                         near.starts_with("did you") ? "; " + near : ""));
}

std::optional<TextFinding> LinkChecker::check_code_path(const std::string& doc, const Span& span) const {
  const std::string path = path_in(span.text);
  if (path.empty() || ignored_.matches(path.ends_with('/') ? path + '-' : path)) {
    return std::nullopt;
  }
  const bool is_bare = !contains(path.substr(0, path.size() - 1), "/");
  bool is_deleted = false;
  bool starts_in_tree = false;
  for (const std::string_view folder : {std::string_view(), folder_of(doc)}) {
    const Destination destination = tree_.follow(concat(folder, path));
    if (destination.place == Place::present || destination.place == Place::unknown) {
      return std::nullopt;
    }
    is_deleted = is_deleted || (destination.place == Place::missing && was_deleted(destination.path));
    starts_in_tree = starts_in_tree || (!is_bare && !path.starts_with("..") &&
                                        tree_.has(concat(folder, path.substr(0, path.find('/')))));
  }
  // Without an extension, it may be a branch, a package or a model.
  const std::string_view extension = extension_of(path);
  const bool names_a_file =
      path.ends_with('/') || (!extension.empty() && is_letter(extension.front()) && extension.size() <= 6);
  static const Pattern placeholder(
      R"((?i)(?:^|[/_.-])(?:foo|bar|baz|xxx+|my|your|some|path/to)(?:[/_.-]|$))");
  if (!is_deleted && (!starts_in_tree || !names_a_file || placeholder.occurs_in(path) ||
                      is_described_as_new(page(doc).document, span.text))) {
    return std::nullopt;
  }
  // People leave out the start of a path.
  const auto has_suffix = [tail = '/' + path](const git::Entry& entry) {
    return tail.ends_with('/') ? contains(entry.path, tail) : entry.path.ends_with(tail);
  };
  if ((!is_deleted || is_bare) && std::ranges::any_of(tree_.tree().entries(), has_suffix)) {
    return std::nullopt;
  }
  if (is_described_as_removed(page(doc).text, span.line)) {
    return std::nullopt;
  }
  // A bare name may mean any file of that name, and a hidden folder often holds each reader's own settings.
  return TextFinding{.kind = "missing-path",
                     .message = concat(path, is_deleted ? " is named here, but this change removes it"
                                                        : " is not in the repository"),
                     .hint = "correct the path or, if it is only an example, add it to the rule's `ignore`",
                     .line = span.line,
                     .fingerprint_key = path,
                     .level = is_bare || (!is_deleted && path.starts_with('.'))
                                  ? std::min(code_paths_, Level::warn)
                                  : code_paths_};
}

TextFindings LinkChecker::check_page(const std::string& doc) const {
  TextFindings findings;
  const auto add = [&findings](std::optional<TextFinding> finding) {
    if (finding) {
      findings.push_back(std::move(*finding));
    }
  };
  for (const Span& link : page(doc).document.links) {
    add(check_link(doc, link));
  }
  // A changelog names removed files on purpose.
  if (code_paths_ != Level::off && !is_changelog_path(doc)) {
    for (const Span& span : page(doc).document.code_spans) {
      add(check_code_path(doc, span));
    }
  }
  std::ranges::stable_sort(findings, {}, &TextFinding::line);
  return findings;
}

}  // namespace gatehouse
