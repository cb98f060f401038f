#include <nlohmann/json.hpp>
#include <unordered_set>

#include "engine/text/text_rule.hpp"
#include "settings/json_syntax.hpp"

namespace gatehouse {
namespace {

/// Records syntax errors and repeated keys, without building the value.
class JsonValidator : public nlohmann::json_sax<nlohmann::json> {
 public:
  Strings repeated_keys;
  std::string problem;
  size_t problem_offset = 0;

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_array(size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool start_object(size_t /*size*/) override {
    keys_.emplace_back();
    return true;
  }
  bool end_object() override {
    keys_.pop_back();
    return true;
  }
  bool key(string_t& name) override {
    // People repeat these keys because JSON has no comments.
    if (!keys_.back().insert(name).second && !name.starts_with("//") && name != "_comment") {
      repeated_keys.push_back(name);
    }
    return true;
  }
  bool parse_error(size_t offset, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(contains(what, " - ") ? what.find(" - ") + 3 : 0);
    // The text that the parser quotes could be a secret, or megabytes long.
    problem = cause.substr(0, cause.find("; last read"));
    problem_offset = offset;
    return false;
  }

 private:
  std::vector<std::unordered_set<std::string>> keys_;
};

/// Blanks out comments and trailing commas, so that every other byte keeps its offset.
std::string without_extensions(std::string_view bytes) {
  static const BytePattern trailing_comma(R"re(("(?:\\.|[^"\\])*")|,(\s*[\]}]))re");
  std::string plain = without_comments(bytes, *code::language_named("c"));
  for (const std::string_view found : trailing_comma.matches(plain)) {
    plain[offset_in(plain, found)] = found.starts_with(',') ? ' ' : '"';
  }
  return plain;
}

JsonValidator validate_json(std::string_view bytes) {
  JsonValidator validator;
  nlohmann::json::sax_parse(bytes, &validator);
  return validator;
}

TextFindings find_json_errors(const TextFile& file, bool allows_comments) {
  const std::string plain = allows_comments ? without_extensions(file.bytes()) : "";
  const std::string_view bytes = allows_comments ? plain : file.bytes();
  JsonValidator validator = validate_json(bytes);
  // The grammar allows half a surrogate pair and a huge exponent, but this parser rejects them.
  if (contains(validator.problem, "surrogate") || contains(validator.problem, "number overflow")) {
    const std::string whole =
        BytePattern(R"(\\u[dD]([89a-fA-F]))").replace_all(std::string(bytes), R"(\\ue\1)");
    validator = validate_json(BytePattern(R"((\d[eE]\+?)\d{3,})").replace_all(whole, R"(\1001)"));
  }
  if (!validator.problem.empty()) {
    return {{.kind = "invalid",
             .message = "not valid JSON: " + validator.problem,
             .hint = contains(bytes, "NaN") || contains(bytes, "Infinity")
                         ? "check the commas, brackets and quotes; JSON has no NaN or Infinity"
                     : allows_comments
                         ? "check the commas, brackets and quotes"
                         : "check the commas, brackets and quotes; if it may hold comments, add "
                           "it to the rule's `comments`",
             .line = file.line_of(file.bytes().substr(std::min(validator.problem_offset - 1, bytes.size()))),
             .fingerprint_key = "invalid"}};
  }
  TextFindings findings;
  for (const std::string& key : validator.repeated_keys) {
    findings.push_back({.kind = "duplicate-key",
                        .message = concat("the key '", key, "' is given twice in one object"),
                        .hint = "keep only one, because most parsers silently ignore the first",
                        .fingerprint_key = key});
  }
  return findings;
}

TextCheck json_syntax_check(const JsonSyntaxSettings& settings) {
  return {.find = [with_comments = Globs(settings.comments)](const TextFile& file) {
    TextFindings findings = find_json_errors(file, false);
    return !findings.empty() && with_comments.matches(file.path()) ? find_json_errors(file, true) : findings;
  }};
}

}  // namespace

Rule json_syntax_rule() {
  return make_text_rule(json_syntax_check);
}

}  // namespace gatehouse
