#include "checks/size/category.hpp"

#include <fnmatch.h>

#include <unordered_set>

#include "policy/builtin.hpp"

namespace gatehouse::size {
namespace {

/// The glob that matches a file name, or null. A glob without a capital letter ignores case.
const std::string* matching_glob(const Strings& globs, const char* name, const char* lower_name) {
  const auto found = std::ranges::find_if(globs, [&](const std::string& glob) {
    const bool has_capital = std::ranges::any_of(glob, [](char c) { return is_letter(c) && !is_lower(c); });
    return ::fnmatch(glob.c_str(), has_capital ? name : lower_name, 0) == 0;
  });
  return found != globs.end() ? &*found : nullptr;
}

/// An entry of rules/categories.yaml, which explains the members.
struct NamingConvention {
  Category category;
  std::unordered_set<std::string_view> folders, top_folders, names, extensions;
  Strings patterns, except;

  /// Why `path` matches; empty if it does not.
  std::string match(const std::string& path, const std::string& lower_path, bool is_code) const {
    const size_t name = folder_of(path).size();
    for (size_t start = 0, end = 0; start < name; start = end + 1) {
      end = lower_path.find('/', start);
      const std::string_view folder = std::string_view(lower_path).substr(start, end - start);
      if (folders.contains(folder) || (start == 0 && top_folders.contains(folder))) {
        return concat("in ", path.substr(start, end - start), '/');
      }
    }
    if (names.contains(file_name_of(lower_path))) {
      return "named " + path.substr(name);
    }
    if (extensions.contains(extension_of(lower_path)) &&
        matching_glob(except, &path[name], &lower_path[name]) == nullptr) {
      return concat("named *.", extension_of(lower_path));
    }
    // LICENSE_check.py is not a licence, and Dockerfile.py is not a Dockerfile.
    if (is_code && (category == Category::docs || category == Category::config)) {
      return "";
    }
    const std::string* glob = matching_glob(patterns, &path[name], &lower_path[name]);
    return glob != nullptr ? "named " + *glob : "";
  }
};

std::vector<NamingConvention> read_conventions() {
  // The sets point into it.
  static const Node file = builtin_data("categories");
  std::vector<NamingConvention> conventions;
  for (const Node& entry : file.children) {
    const auto words = [&entry](std::string_view key) {
      std::unordered_set<std::string_view> set;
      std::ranges::transform(entry[key].children, std::inserter(set, set.end()), &Node::text);
      return set;
    };
    conventions.push_back({enum_named<Category>(entry.key), words("folders"), words("top-folders"),
                           words("names"), words("extensions"), entry["patterns"].texts(),
                           entry["except"].texts()});
  }
  return conventions;
}

}  // namespace

Classifier::Classifier(const SizeSettings& settings)
    : policy_paths_{Globs(settings.source), Globs(settings.test),      Globs(settings.docs),
                    Globs(settings.config), Globs(settings.generated), Globs(settings.vendored),
                    Globs(settings.binary)} {}

Classification Classifier::classify(const git::Entry& file, const git::Attributes& attributes) const {
  if (!file.is_file()) {
    return file.mode == git::Mode::submodule ? Classification{Category::vendored, "a submodule"}
                                             : Classification{Category::config, "a symbolic link"};
  }
  for (size_t i = 0; i < policy_paths_.size(); ++i) {
    if (const auto category = static_cast<Category>(i); policy_paths_[i].matches(file.path)) {
      return {category, concat("the policy's `", name_of(category), '`'), true};
    }
  }
  std::vector<Category> denied;
  for (const auto& [category, attribute] : {std::pair(Category::generated, "linguist-generated"),
                                            {Category::vendored, "linguist-vendored"},
                                            {Category::docs, "linguist-documentation"}}) {
    const auto found = attributes.find(attribute);
    if (found != attributes.end() && (found->second == "unset" || lower(found->second) == "false")) {
      denied.push_back(category);
    } else if (found != attributes.end()) {
      return {category, concat("attribute ", attribute), true};
    }
  }
  static const std::vector<NamingConvention> conventions = read_conventions();
  const std::string lower_path = lower(file.path);
  const bool is_code = code::language_of_path(file.path) != nullptr;
  for (const NamingConvention& convention : conventions) {
    // Unsetting linguist-documentation does not turn a Markdown page into source code.
    const bool is_denied =
        includes(denied, convention.category) && (is_code || convention.category != Category::docs);
    if (std::string reason = is_denied ? "" : convention.match(file.path, lower_path, is_code);
        !reason.empty()) {
      return {convention.category, std::move(reason)};
    }
  }
  if (!is_code && file_name_of(file.path).starts_with('.')) {
    return {Category::config, "named .*"};
  }
  return {Category::source, "", includes(denied, Category::generated)};
}

size_t generated_header_line(const std::vector<code::Line>& lines, bool is_language_known) {
  // The notice may follow a licence, and a line or two of code such as "#pragma once".
  constexpr size_t max_header_lines = 60;
  constexpr size_t longest_header_line = 400;
  const size_t max_code_lines = is_language_known ? 3 : 5;
  const auto text_at = [&](size_t i) {
    return i < lines.size() && (!is_language_known || lines[i].kind == code::Line::Kind::comment)
               ? lower(lines[i].text.substr(0, longest_header_line))
               : "";
  };
  size_t code_lines = 0;
  for (size_t i = 0; i < std::min(lines.size(), max_header_lines) && code_lines < max_code_lines; ++i) {
    code_lines += lines[i].kind == code::Line::Kind::code ? 1U : 0U;
    const std::string text = text_at(i);
    if (!contains(text, "generated")) {
      continue;
    }
    // The header of a generator mentions generated code too, so the line must be about this very file.
    static const BytePattern explicit_notice(
        R"((?:^|\s)@generated\b|<auto-generated|^\W*(?:\w+: )?this (?:\w+ )?(?:file|code|module|header) (?:is|was|has been) )"
        R"((?:auto[- ]?generated|automatically generated|generated automatically))");
    static const BytePattern claim(
        R"((?:^|[.!:,;] |- )\W*(?:(?:this|it) (?:\w+ )?(?:\w+ )?(?:is|was|has been) (?:an? )?|(?:code|file) )?)"
        R"((?:auto[- ]?|automatically |machine[- ])?generated\b)");
    static const BytePattern warning(
        R"((?:do not|don't|never|should not|must not) (?:be )?(?:\w+[- ])?(?:edit|modif|change)|will be (?:lost|overwritten))");
    const std::string around =
        concat(text_at(i - 2), ' ', text_at(i - 1), ' ', text, ' ', text_at(i + 1), ' ', text_at(i + 2));
    if (explicit_notice.occurs_in(text) || (claim.occurs_in(text) && warning.occurs_in(around))) {
      return i + 1;
    }
  }
  return 0;
}

}  // namespace gatehouse::size
