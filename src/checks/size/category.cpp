#include "checks/size/category.hpp"

#include <fnmatch.h>

#include "policy/builtin.hpp"

namespace gatehouse::size {
namespace {

constexpr std::array linguist_attributes{std::pair(Category::generated, "linguist-generated"),
                                         std::pair(Category::vendored, "linguist-vendored"),
                                         std::pair(Category::docs, "linguist-documentation")};

std::unordered_set<std::string_view> set_of(const Node& list) {
  std::unordered_set<std::string_view> words;
  for (const Node& item : list.children) {
    words.insert(item.text);
  }
  return words;
}

const Node* first_match(const Node& globs, const char* name, const char* lowered) {
  const auto found = std::ranges::find_if(globs.children, [&](const Node& glob) {
    const bool has_capital =
        std::ranges::any_of(glob.text, [](char c) { return is_letter(c) && !is_lower(c); });
    return ::fnmatch(glob.text.c_str(), has_capital ? name : lowered, 0) == 0;
  });
  return found != globs.children.end() ? &*found : nullptr;
}

}  // namespace

std::string_view name_of(Category category) {
  constexpr std::array names{"source", "test", "docs", "config", "generated", "vendored", "binary"};
  return names.at(static_cast<size_t>(category));
}

Categories::Categories(const Node& settings) {
  for (const Category category : all_categories) {
    declared_.emplace_back(category, Globs(settings[name_of(category)].texts()));
  }
}

const std::vector<Categories::Habit>& Categories::habits() {
  static const Node file = builtin_data("categories");
  static const std::vector<Habit> all = [] {
    std::vector<Habit> read;
    for (const Node& data : file.children) {
      read.push_back({*std::ranges::find(all_categories, data.key, [](Category c) { return name_of(c); }),
                      set_of(data["folders"]), set_of(data["top-folders"]), set_of(data["names"]),
                      set_of(data["extensions"]), &data});
    }
    return read;
  }();
  return all;
}

std::string Categories::Habit::reason_for(const std::string& path, const std::string& lowered) const {
  const size_t name = folder_of(path).size();
  for (size_t start = 0, end = 0; start < name; start = end + 1) {
    end = lowered.find('/', start);
    const std::string_view folder = std::string_view(lowered).substr(start, end - start);
    if (folders.contains(folder) || (start == 0 && top_folders.contains(folder))) {
      return concat("in ", path.substr(start, end - start), '/');
    }
  }
  if (names.contains(file_name_of(lowered))) {
    return "named " + path.substr(name);
  }
  if (extensions.contains(extension_of(lowered)) &&
      first_match((*data)["except"], &path[name], &lowered[name]) == nullptr) {
    return concat("named *.", extension_of(lowered));
  }
  // LICENSE_check.py is no licence, and Dockerfile.py no Dockerfile.
  if ((category == Category::docs || category == Category::config) &&
      code::language_of_path(path) != nullptr) {
    return "";
  }
  const Node* glob = first_match((*data)["patterns"], &path[name], &lowered[name]);
  return glob != nullptr ? "named " + glob->text : "";
}

Placement Categories::place(const git::Entry& file, const git::Attributes& attributes) const {
  if (!file.is_file()) {
    return file.mode == git::Mode::submodule ? Placement{Category::vendored, "a submodule"}
                                             : Placement{Category::config, "a symbolic link"};
  }
  for (const auto& [category, globs] : declared_) {
    if (globs.matches(file.path)) {
      return {category, concat("the policy's `", name_of(category), '`'), true};
    }
  }
  std::vector<Category> denied;
  for (const auto& [category, attribute] : linguist_attributes) {
    const auto found = attributes.find(attribute);
    if (found != attributes.end() && (found->second == "unset" || lower(found->second) == "false")) {
      denied.push_back(category);
    } else if (found != attributes.end()) {
      return {category, concat("attribute ", attribute), true};
    }
  }
  const std::string lowered = lower(file.path);
  const bool is_code = code::language_of_path(file.path) != nullptr;
  for (const Habit& habit : habits()) {
    // A manual that is not "documentation" to linguist is still no source.
    const bool is_denied = includes(denied, habit.category) && (is_code || habit.category != Category::docs);
    if (std::string reason = is_denied ? "" : habit.reason_for(file.path, lowered); !reason.empty()) {
      return {habit.category, std::move(reason)};
    }
  }
  if (!is_code && file_name_of(file.path).starts_with('.')) {
    return {Category::config, "named .*"};
  }
  return {Category::source, "", includes(denied, Category::generated)};
}

size_t generated_header_line(const std::vector<code::Line>& lines, bool knows_comments) {
  // The notice may follow a licence, and a line or two of code such as "#pragma once".
  constexpr size_t max_header_lines = 60;
  constexpr size_t longest_header_line = 400;
  const size_t max_code_lines = knows_comments ? 3 : 5;
  const auto text_at = [&](size_t i) {
    return i < lines.size() && (!knows_comments || lines[i].kind == code::Line::Kind::comment)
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
    // A generator's own header speaks of what it writes, so the line must be about this file.
    static const Pattern outright(
        R"((?:^|\s)@generated\b|<auto-generated|^\W*(?:\w+: )?this (?:\w+ )?(?:file|code|module|header) (?:is|was|has been) )"
        R"((?:auto[- ]?generated|automatically generated|generated automatically))",
        Pattern::Encoding::bytes);
    static const Pattern claim(
        R"((?:^|[.!:,;] |- )\W*(?:(?:this|it) (?:\w+ )?(?:\w+ )?(?:is|was|has been) (?:an? )?|(?:code|file) )?)"
        R"((?:auto[- ]?|automatically |machine[- ])?generated\b)",
        Pattern::Encoding::bytes);
    static const Pattern warning(
        R"((?:do not|don't|never|should not|must not) (?:be )?(?:\w+[- ])?(?:edit|modif|change)|will be (?:lost|overwritten))",
        Pattern::Encoding::bytes);
    const std::string around =
        concat(text_at(i - 2), ' ', text_at(i - 1), ' ', text, ' ', text_at(i + 1), ' ', text_at(i + 2));
    if (outright.occurs_in(text) || (claim.occurs_in(text) && warning.occurs_in(around))) {
      return i + 1;
    }
  }
  return 0;
}

}  // namespace gatehouse::size
