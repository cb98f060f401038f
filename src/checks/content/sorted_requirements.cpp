// The order is that of pre-commit's requirements-txt-fixer, so that a project can move without sorting again.

#include "settings/sorted_requirements.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse {
namespace {

/// In lower case, and with any extras. A URL goes by the package that it names.
std::string requirement_name(std::string_view text) {
  static const BytePattern egg("(?s)[#&]egg=(.*)");
  static const BytePattern name(R"(^\s*([^;\s]*?)(?:[=!~]=|[<>;\s]|$))");
  return lower(egg.find(text).value_or(name.find(text).value_or("")));
}

struct RequirementEntry {
  /// The comments and blank lines above it, which move with it.
  std::string comments;
  /// With the lines that continue it.
  std::string text;
  std::string name;
  size_t line = 0;

  /// Of two entries for one package, the one with a comment comes first, so that it is the one that is kept.
  std::pair<std::string_view, bool> order() const { return {name, comments.empty()}; }
  /// `pip freeze` wrote this on Debian, and no index has it.
  bool is_bogus() const { return is_one_of(trim_end(text), "pkg-resources==0.0.0 pkg_resources==0.0.0"); }
};

struct RequirementsFile {
  /// A comment at the top stays there if a blank line follows it.
  std::string heading;
  std::vector<RequirementEntry> entries;
  std::string closing_comments;

  explicit RequirementsFile(const TextFile& file) {
    RequirementEntry next;
    for (const std::string_view line : file.lines()) {
      const std::string whole = concat(line, line.ends_with('\n') ? "" : file.line_ending());
      const std::string_view content = trim(line);
      if (next.text.empty() && (content.empty() || content.starts_with('#'))) {
        next.comments += whole;
        if (content.empty() && heading.empty() && entries.empty() && next.comments.starts_with('#')) {
          heading = std::exchange(next.comments, {});
        }
        continue;
      }
      next.line = next.text.empty() ? file.line_of(line) : next.line;
      next.text += whole;
      const bool continues = content.ends_with('\\') || content.starts_with('#');
      if (!continues || line.data() == file.lines().back().data()) {
        next.name = requirement_name(next.text);
        entries.push_back(std::exchange(next, {}));
      }
    }
    closing_comments = next.comments;
  }

  void sort() { std::ranges::stable_sort(entries, {}, &RequirementEntry::order); }
  bool is_repeated(size_t index) const {
    return index > 0 && trim_end(entries[index].text) == trim_end(entries[index - 1].text);
  }
};

/// How many entries have to move, so that an edit to an unsorted file counts only if it makes that worse.
size_t count_misplaced(const std::vector<RequirementEntry>& entries) {
  // For each length of a sorted subsequence, the lowest entry that ends one.
  std::vector<std::pair<std::string_view, bool>> ends;
  for (const RequirementEntry& entry : entries) {
    if (const auto place = std::ranges::upper_bound(ends, entry.order()); place == ends.end()) {
      ends.push_back(entry.order());
    } else {
      *place = entry.order();
    }
  }
  return entries.size() - ends.size();
}

TextFindings find_unsorted(const TextFile& file) {
  RequirementsFile list(file);
  const std::vector<RequirementEntry>& entries = list.entries;
  TextFindings findings;
  if (const auto first = std::ranges::is_sorted_until(entries, {}, &RequirementEntry::order);
      first != entries.end()) {
    findings.push_back(
        {.kind = "unsorted",
         .message = concat("this requirement belongs before the one on line ", std::prev(first)->line),
         .line = first->line,
         .fingerprint_key = "order",
         .amount = count_misplaced(entries)});
  }
  list.sort();
  for (size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].is_bogus()) {
      findings.push_back({.kind = "not-installable",
                          .message = "pip cannot install this version of pkg-resources",
                          .line = entries[i].line});
    } else if (list.is_repeated(i)) {
      findings.push_back({.kind = "duplicate",
                          .message = concat("this requirement is also on line ", entries[i - 1].line),
                          .line = entries[i].line});
    }
  }
  return findings;
}

std::string with_sorted_requirements(const TextFile& file, const TextFindings& findings) {
  if (findings.empty()) {
    return std::string(file.bytes());
  }
  RequirementsFile list(file);
  std::erase_if(list.entries, std::mem_fn(&RequirementEntry::is_bogus));
  list.sort();
  std::string fixed = concat(file.bom(), list.heading);
  for (size_t i = 0; i < list.entries.size(); ++i) {
    fixed.append(list.entries[i].comments).append(list.is_repeated(i) ? "" : list.entries[i].text);
  }
  return fixed + list.closing_comments;
}

TextCheck sorted_requirements_check(const SortedRequirementsSettings& /*settings*/) {
  return {.find = find_unsorted, .fix = with_sorted_requirements};
}

}  // namespace

Rule sorted_requirements_rule() {
  return make_text_rule(sorted_requirements_check);
}

}  // namespace gatehouse
