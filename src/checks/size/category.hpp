#pragma once

#include "base/glob.hpp"
#include "code/lexer.hpp"
#include "git/attributes.hpp"
#include "git/tree.hpp"
#include "settings/size.hpp"

namespace gatehouse::size {

enum class Category { source, test, docs, config, generated, vendored, binary };

constexpr auto names_of(Category /*type*/) {
  return std::to_array<std::string_view>(
      {"source", "test", "docs", "config", "generated", "vendored", "binary"});
}

struct Classification {
  Category category = Category::source;
  /// Why the file has this category, for the report.
  std::string reason;
  /// The policy or an attribute gave the category, so a comment in the file cannot change it.
  bool is_explicit = false;
};

/// Gives a file its category: from the policy, else from its linguist attributes, else from
/// rules/categories.yaml.
class Classifier {
 public:
  explicit Classifier(const SizeSettings& settings);

  Classification classify(const git::Entry& file, const git::Attributes& attributes = {}) const;

 private:
  /// Indexed by category.
  std::vector<Globs> policy_paths_;
};

/// The number of the line on which a file's header says that the file is generated, or 0. If the language is
/// known, only comments are searched.
size_t generated_header_line(const std::vector<code::Line>& lines, bool is_language_known);

}  // namespace gatehouse::size
