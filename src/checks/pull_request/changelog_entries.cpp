#include "checks/pull_request/changelog_entries.hpp"

#include "base/pattern.hpp"

namespace gatehouse::pull_request {
namespace {

bool names_a_release(std::string_view heading) {
  static const Pattern release(
      R"((?i)^\W*(?:[\w-]+ ){0,2}\W?v?\d+\.(?:\d+|x)|\b\d{4}-\d\d\b|\bunreleased\b|^\W*(?:next|upcoming|in development|latest)\b)"
      R"(|^\W*(?:main|master|dev|head)\W*$|\bchange ?log\b|^release notes$)",
      Pattern::Encoding::bytes);
  return release.occurs_in(heading);
}

}  // namespace

std::vector<Entry> entries_in(std::string_view changelog, std::string_view path) {
  using Kind = markdown::Block::Kind;
  const auto markup =
      lower(path).ends_with(".rst") ? markdown::Syntax::restructured_text : markdown::Syntax::markdown;
  std::vector<Entry> entries;
  markdown::Blocks open;
  std::string release;
  bool is_in_entry = false;
  for (const markdown::Block& block : markdown::outline_of(changelog, markup)) {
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
  return entries;
}

size_t count_sentences(std::string_view text) {
  constexpr auto bytes = Pattern::Encoding::bytes;
  static const Pattern code_or_link(R"(``.+?``|`[^`]*`_{0,2}|\]\([^)\s]*\)|\bhttps?://\S*[^\s.,)])", bytes);
  static const Pattern abbreviation(
      R"((?i)\b(?:e\.g|i\.e|vs|cf|approx|incl|resp|w\.r\.t|a\.k\.a|et al|fig|eq|no|dr|mr|ms|inc)\.|\.\.\.)",
      bytes);
  // A sentence may start with a name in lower case, but not after a stop that may be an abbreviation's.
  static const Pattern mid_sentence(R"((?:\betc|\.[a-zA-Z])\.(\)?\s+[a-z(]))", bytes);
  static const Pattern references(
      R"((?i)(?:[\s,.(\[]*(?:(?:PR ?|GH-)?#?\d+|by|in|thanks(?: to)?|@[\w-]+|:\w+:Code|Code)[)\]]*(?:Code)?)+[\s.]*$)",
      bytes);
  static const Pattern end(R"(([.!?])["')\]*_]*\s+\S|(\xE3\x80\x82)\S)", bytes);
  std::string plain = code_or_link.replace_all(std::string(text), "Code");
  plain = mid_sentence.replace_all(abbreviation.replace_all(plain, "so"), "\\1");
  return end.all_groups(references.replace_all(plain, "")).size() + 1;
}

}  // namespace gatehouse::pull_request
