#include "github/owners.hpp"

namespace gatehouse::github {
namespace {

/// GitHub does not load a larger file.
constexpr size_t max_owners_bytes = size_t{3} << 20;

std::string segment_to_regex(std::string_view name) {
  std::string expression;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool is_escaped = name[i] == '\\' && i + 1 < name.size();
    i += is_escaped ? 1U : 0U;
    expression += !is_escaped && name[i] == '*'                       ? "[^/]*"
                  : !is_escaped && name[i] == '?'                     ? "[^/]"
                  : is_alphanumeric(name[i]) || (name[i] & 0x80) != 0 ? std::string(1, name[i])
                                                                      : Pattern::literal(name.substr(i, 1));
  }
  return expression;
}

/// Patterns are those of .gitignore, except that `!` and `[ ]` are not special, and that "docs/*" does not
/// match files in the subfolders of docs.
std::string pattern_to_regex(std::string_view pattern) {
  const bool is_folder = pattern.ends_with('/');
  pattern.remove_suffix(is_folder ? 1 : 0);
  const bool is_anchored = contains(pattern, "/");
  std::string expression = is_anchored ? "" : "(?:/[^/]+)*";
  for (const std::string_view name : split(pattern, '/')) {
    expression += name.empty() ? "" : name == "**" ? "(?:/[^/]+)*" : '/' + segment_to_regex(name);
  }
  return concat("(?s)", expression,
                is_folder || pattern.ends_with("/**") ? "/.+"
                : pattern.ends_with("/*")             ? ""
                                                      : "(?:/.+)?");
}

}  // namespace

CodeOwners::CodeOwners(std::string_view text) {
  static const BytePattern parts(R"(^((?:\\.|[^\s\\])+)([^#]*))");
  for (const std::string_view raw : split(without_bom(text), '\n')) {
    const std::string_view line = trim(raw);
    const auto groups = line.starts_with('#') || line.starts_with('!') ? std::nullopt : parts.groups(line);
    if (!groups) {
      continue;
    }
    const Views owners = split_words(groups->back());
    // GitHub ignores a line that it cannot parse.
    if (std::ranges::all_of(owners, [](std::string_view owner) { return contains(owner, "@"); })) {
      lines_.push_back({BytePattern(pattern_to_regex(groups->front())), {owners.begin(), owners.end()}});
    }
  }
  std::ranges::reverse(lines_);
}

CodeOwners CodeOwners::in_tree(const git::Repository& repository, const git::Tree& tree) {
  for (const char* path : codeowners_paths) {
    if (const auto file = tree.find_file(repository, path, git::Links::inside)) {
      const std::string text = file->read_text(repository);
      return CodeOwners(text.size() <= max_owners_bytes ? text : "");
    }
  }
  return CodeOwners("");
}

Strings CodeOwners::of(const std::string& path) const {
  const std::string rooted = '/' + path;
  const auto line =
      std::ranges::find_if(lines_, [&rooted](const Line& one) { return one.paths.matches_all_of(rooted); });
  return line != lines_.end() ? line->owners : Strings{};
}

}  // namespace gatehouse::github
