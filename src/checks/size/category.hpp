#pragma once

#include <unordered_set>

#include "base/glob.hpp"
#include "code/lexer.hpp"
#include "git/attributes.hpp"
#include "git/tree.hpp"

namespace gatehouse::size {

enum class Category { source, test, docs, config, generated, vendored, binary };

inline constexpr std::array all_categories{Category::source, Category::test,      Category::docs,
                                           Category::config, Category::generated, Category::vendored,
                                           Category::binary};

std::string_view name_of(Category category);

struct Placement {
  Category category = Category::source;
  /// Why, for a person.
  std::string reason;
  /// The policy or an attribute says so, and a header cannot say otherwise.
  bool is_declared = false;
};

/// Places files by the policy, then by their linguist attributes, then by rules/categories.yaml.
class Categories {
 public:
  explicit Categories(const Node& settings);

  Placement place(const git::Entry& file, const git::Attributes& attributes) const;

 private:
  struct Habit {
    Category category;
    std::unordered_set<std::string_view> folders, top_folders, names, extensions;
    const Node* data;

    /// Empty if the path does not fit. `lowered` is the path in lower case.
    std::string reason_for(const std::string& path, const std::string& lowered) const;
  };

  static const std::vector<Habit>& habits();

  std::vector<std::pair<Category, Globs>> declared_;
};

/// The number of the line on which a file's header says that it is generated, or 0.
size_t generated_header_line(const std::vector<code::Line>& lines, bool knows_comments);

}  // namespace gatehouse::size
