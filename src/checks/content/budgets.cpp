#include "engine/text/scan.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse::content {
namespace {

using Limits = std::vector<std::pair<Globs, const Node*>>;

/// A null node if the file has no limit in this unit.
const Node& limit_for(const std::string& path, std::string_view unit, const Node& settings,
                      const Limits& limits) {
  const Node* limit = &settings[unit];
  for (const auto& [paths, entry] : limits) {
    limit = (*entry)[unit] && paths.matches(path) ? &(*entry)[unit] : limit;
  }
  return *limit;
}

/// Bullets and the bars of a table are no words.
size_t word_count(std::string_view bytes) {
  return static_cast<size_t>(
      std::ranges::count_if(split_words(without_bom(bytes)),
                            [](std::string_view word) { return std::ranges::any_of(word, is_word_byte); }));
}

}  // namespace

TextCheck file_budgets(const Node& settings) {
  Limits limits;
  for (const Node& entry : settings["limits"].children) {
    limits.emplace_back(Globs(entry["paths"].texts()), &entry);
  }
  return {
      .inspect =
          [&settings, limits](const Text& text) {
            TextFindings faults;
            for (const std::string unit : {"lines", "words"}) {
              const Node& limit = limit_for(text.path(), unit, settings, limits);
              const size_t count = !limit            ? 0
                                   : unit == "lines" ? text.lines().size()
                                                     : word_count(text.bytes());
              if (limit && count > static_cast<size_t>(limit.integer())) {
                faults.push_back({.kind = unit,
                                  .message = concat(count, ' ', unit, ", over the budget of ", limit.text),
                                  .hint = "shorten it, or move a part to another file",
                                  .fingerprint_key = unit,
                                  .amount = count});
              }
            }
            return faults;
          },
      .wants =
          [&settings, limits](const std::string& path) {
            return limit_for(path, "lines", settings, limits) || limit_for(path, "words", settings, limits);
          }};
}

}  // namespace gatehouse::content

namespace gatehouse {

Rule budgets_rule() {
  return content::untyped_text_rule("budgets", content::file_budgets);
}

}  // namespace gatehouse
