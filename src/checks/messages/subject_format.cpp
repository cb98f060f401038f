#include "checks/messages/subject_format.hpp"

#include "base/pattern.hpp"

namespace gatehouse {

SubjectFormat::SubjectFormat(const Node& settings, std::string noun)
    : settings_(settings), noun_(std::move(noun)) {
  if (settings["conventional"].flag()) {
    Strings types = settings["types"].texts();
    std::ranges::transform(types, types.begin(), Pattern::literal);
    conventional_.emplace(concat("(?i)^(?:", join(types, "|"), R"()(?:\([^()]+\))?!?: \S)"));
  }
  if (settings["pattern"]) {
    required_.emplace(settings["pattern"].text);
  }
}

std::vector<Finding> SubjectFormat::faults_in(std::string_view line) const {
  const bool is_title = noun_ == "title";
  const auto limit = static_cast<size_t>(settings_["max-length"].integer());
  std::vector<Finding> faults;
  if (const size_t length = character_count(line); limit != 0 && length > limit) {
    faults.push_back({"too-long",
                      concat("the ", noun_, " has ", length, " characters, and the limit is ", limit),
                      is_title ? "shorten it" : "shorten it, and put a blank line after it"});
  }
  if (conventional_ && !conventional_->occurs_in(is_title ? without_tags(line) : line)) {
    faults.push_back({"not-conventional", concat("not a Conventional Commits ", noun_, ": ", line),
                      concat("write `type(scope): summary`, where type is one of ",
                             join(settings_["types"].texts(), ", "))});
  }
  if (required_ && !required_->occurs_in(line)) {
    faults.push_back(
        {"pattern", concat("the ", noun_, " does not match ", settings_["pattern"].text), "reword it"});
  }
  return faults;
}

std::string_view without_tags(std::string_view title) {
  static const Pattern tags(R"(^(?:\s*\[[^\]]*\])*\s*)", Pattern::Encoding::bytes);
  return title.substr(tags.find(title).value_or("").size());
}

ConventionalPrefix parse_conventional_prefix(std::string_view title) {
  static const Pattern conventional(R"(^(\w+)(?:\([^()]*\))?(!?):)", Pattern::Encoding::bytes);
  const auto parts = conventional.groups(without_tags(title));
  return parts ? ConventionalPrefix{lower(parts->front()), !parts->back().empty()} : ConventionalPrefix{};
}

}  // namespace gatehouse
