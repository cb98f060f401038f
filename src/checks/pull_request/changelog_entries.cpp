#include "checks/pull_request/changelog_entries.hpp"

#include "base/pattern.hpp"
#include "code/markdown.hpp"

namespace gatehouse::pull_request {
namespace {

/// An entry that is this similar to a removed one is an edit of it.
constexpr double min_edit_similarity = 0.7;
/// If more entries than this are removed, the file was reworked, and edits are not looked for.
constexpr size_t max_compared_entries = 500;

/// One list item of a changelog. A nested item is an entry of its own.
struct Entry {
  std::string text;
  size_t line = 0;
  /// The headings between its release and itself, outermost first.
  Strings sections{};
  /// The heading of its release, if any.
  std::string release{};
};

bool names_a_release(std::string_view heading) {
  static const BytePattern release(
      R"((?i)^\W*(?:[\w-]+ ){0,2}\W?v?\d+\.(?:\d+|x)|\b\d{4}-\d\d\b|\bunreleased\b|^\W*(?:next|upcoming|in development|latest)\b)"
      R"(|^\W*(?:main|master|dev|head)\W*$|\bchange ?log\b|^release notes$)");
  return release.occurs_in(heading);
}

std::vector<Entry> entries_in(const ChangelogFile& file) {
  using Kind = markdown::Block::Kind;
  const auto syntax =
      lower(file.path).ends_with(".rst") ? markdown::Syntax::restructured_text : markdown::Syntax::markdown;
  std::vector<Entry> entries;
  markdown::Blocks open;
  std::string release;
  bool is_in_entry = false;
  for (const markdown::Block& block : markdown::outline_of(file.text, syntax)) {
    if (block.kind == Kind::heading) {
      std::erase_if(open, [&block](const markdown::Block& above) { return above.depth >= block.depth; });
      open.push_back(block);
      if (names_a_release(block.text)) {
        open.clear();
        release = block.text;
      }
    } else if (block.kind == Kind::item && !markdown::words_in(block.text).empty()) {
      Entry& entry = entries.emplace_back(Entry{block.text, block.line, {}, release});
      std::ranges::transform(open, std::back_inserter(entry.sections), &markdown::Block::text);
    } else if (block.kind == Kind::text && block.depth > 0 && is_in_entry) {
      entries.back().text += ' ' + block.text;
      continue;
    }
    is_in_entry = block.kind == Kind::item ? !entries.empty() : is_in_entry && block.kind == Kind::comment;
  }
  if (entries.empty() && file.is_fragment && !trim(file.text).empty()) {
    entries.push_back({std::string(trim(file.text)), 1});
  }
  return entries;
}

/// A full stop in code, a link, an abbreviation or a version number does not end a sentence, and references
/// after the last sentence do not add one.
size_t count_sentences(std::string_view text) {
  constexpr auto bytes = Pattern::Encoding::bytes;
  static const Pattern code_or_link(R"(``.+?``|`[^`]*`_{0,2}|\]\([^)\s]*\)|\bhttps?://\S*[^\s.,)])", bytes);
  static const Pattern abbreviation(
      R"((?i)\b(?:e\.g|i\.e|vs|cf|approx|incl|resp|w\.r\.t|a\.k\.a|et al|fig|eq|no|dr|mr|ms|inc)\.|\.\.\.)",
      bytes);
  // A sentence may start with a name in lower case, but not after a full stop that may end an abbreviation.
  static const Pattern mid_sentence(R"((?:\betc|\.[a-zA-Z])\.(\)?\s+[a-z(]))", bytes);
  static const Pattern references(
      R"((?i)(?:[\s,.(\[]*(?:(?:PR ?|GH-)?#?\d+|by|in|thanks(?: to)?|@[\w-]+|:\w+:Code|Code)[)\]]*(?:Code)?)+[\s.]*$)",
      bytes);
  static const Pattern end(R"(([.!?])["')\]*_]*\s+\S|(\xE3\x80\x82)\S)", bytes);
  std::string plain = code_or_link.replace_all(std::string(text), "Code");
  plain = mid_sentence.replace_all(abbreviation.replace_all(plain, "so"), "\\1");
  return end.all_groups(references.replace_all(plain, "")).size() + 1;
}

/// The headings that a new entry may be placed under.
class AllowedSections {
 public:
  AllowedSections(const Strings& listed, const std::vector<Entry>& old_entries) : names_(listed) {
    std::ranges::transform(listed, std::inserter(accepted_, accepted_.end()), markdown::plain_words);
    if (!listed.empty()) {
      return;
    }
    for (const Entry& entry : old_entries) {
      std::ranges::transform(entry.sections, std::inserter(accepted_, accepted_.end()),
                             markdown::plain_words);
      add_missing(names_, entry.sections.empty() ? Strings{} : Strings{entry.sections.front()});
    }
    // A file that has no sections does not have to start using them.
    accepts_any_ = accepted_.empty();
    accepts_none_ = !accepts_any_ && old_entries.front().sections.empty();
    accepted_.insert({"added", "changed", "deprecated", "removed", "fixed", "security"});
  }

  bool accept(const Entry& entry) const {
    return accepts_any_ || (accepts_none_ && entry.sections.empty()) ||
           std::ranges::any_of(entry.sections, [this](const std::string& section) {
             return accepted_.contains(markdown::plain_words(section));
           });
  }

  std::string hint() const {
    constexpr size_t max_named = 8;
    return "put it under one of: " + join(std::span(names_).first(std::min(names_.size(), max_named)), ", ");
  }

 private:
  Strings names_;
  std::set<std::string> accepted_;
  bool accepts_any_ = false;
  /// Whether an entry may be outside every section.
  bool accepts_none_ = false;
};

/// The removed entry that `entry` is an edit of, or null. `removed` is keyed by plain_words().
const Entry* original_of(const Entry& entry, const std::multimap<std::string, const Entry*>& removed) {
  if (removed.size() > max_compared_entries) {
    return nullptr;
  }
  const Strings words = markdown::words_in(entry.text);
  for (const auto& [key, old] : removed) {
    const Views old_words = split(key, ' ');
    if (markdown::similarity(words, {old_words.begin(), old_words.end()}) >= min_edit_similarity) {
      return old;
    }
  }
  return nullptr;
}

}  // namespace

size_t check_entries(const ChangelogFile& before, const ChangelogFile& after,
                     const ChangelogSettings& settings, std::vector<Finding>& findings) {
  const std::vector<Entry> old_entries = entries_in(before);
  // A release moves entries under a new heading, which does not make them new.
  std::multimap<std::string, const Entry*> removed;
  for (const Entry& entry : old_entries) {
    removed.emplace(markdown::plain_words(entry.text), &entry);
  }
  std::vector<Entry> added;
  for (Entry& entry : entries_in(after)) {
    if (removed.extract(markdown::plain_words(entry.text)).empty()) {
      added.push_back(std::move(entry));
    }
  }
  const AllowedSections sections(settings.sections, old_entries);
  const std::vector<Pattern> internal_ids(settings.internal_ids.begin(), settings.internal_ids.end());
  const auto limit = static_cast<size_t>(settings.max_sentences);
  size_t new_entries = 0;
  for (const Entry& entry : added) {
    const auto report = [&](std::string_view kind, std::string message, std::string hint) {
      findings.push_back(
          {concat("changelog/", kind), std::move(message), std::move(hint), after.path, entry.line});
    };
    const Entry* original = original_of(entry, removed);
    const std::string old_text = original != nullptr ? original->text : "";
    // A follow-up may extend an entry that is not released yet, but nobody sees an edit to an older one.
    const bool is_news = original == nullptr || original->release == old_entries.front().release;
    new_entries += is_news && !includes(Views{"todo", "tbd"}, markdown::plain_words(entry.text)) ? 1U : 0U;
    if (const size_t count = count_sentences(entry.text);
        limit != 0 && count > std::max(limit, count_sentences(old_text))) {
      report("too-long", concat("the entry has ", count, " sentences, and the limit is ", limit),
             "say what changed and what a user has to do; the rest belongs in the pull request");
    }
    for (const Pattern& pattern : internal_ids) {
      if (const auto id = pattern.find(entry.text); id && !contains(old_text, *id)) {
        report("internal-id", concat(*id, " is an internal id, which readers cannot look up"), "remove it");
        break;
      }
    }
    if (original == nullptr && !after.is_fragment && !sections.accept(entry)) {
      report("unknown-section",
             entry.sections.empty() ? "the entry is not under any section"
                                    : concat('"', entry.sections.back(), "\" is not a known section"),
             sections.hint());
    }
  }
  return new_entries;
}

}  // namespace gatehouse::pull_request
