#include <nlohmann/json.hpp>
#include <unordered_set>

#include "engine/text/scan.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse::content {
namespace {

/// Builds no value.
class JsonWatcher : public nlohmann::json_sax<nlohmann::json> {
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
    // People repeat these, for want of comments.
    if (!keys_.back().insert(name).second && !name.starts_with("//") && name != "_comment") {
      repeated_keys.push_back(name);
    }
    return true;
  }
  bool parse_error(size_t offset, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const std::string_view what = error.what();
    const std::string_view cause = what.substr(contains(what, " - ") ? what.find(" - ") + 3 : 0);
    // What it last read may be a secret, or megabytes.
    problem = cause.substr(0, cause.find("; last read"));
    problem_offset = offset;
    return false;
  }

 private:
  std::vector<std::unordered_set<std::string>> keys_;
};

/// JSON with comments as plain JSON, with each byte where it was.
std::string without_extensions(std::string_view bytes) {
  static const Pattern trailing_comma(R"re(("(?:\\.|[^"\\])*")|,(\s*[\]}]))re", Pattern::Encoding::bytes);
  std::string plain = without_comments(bytes, *code::language_named("c"));
  for (const std::string_view found : trailing_comma.matches(plain)) {
    plain[offset_in(plain, found)] = found.starts_with(',') ? ' ' : '"';
  }
  return plain;
}

JsonWatcher watch(std::string_view bytes) {
  JsonWatcher watcher;
  nlohmann::json::sax_parse(bytes, &watcher);
  return watcher;
}

TextFindings find_json_faults(const Text& text, bool takes_comments) {
  const std::string plain = takes_comments ? without_extensions(text.bytes()) : "";
  const std::string_view bytes = takes_comments ? plain : text.bytes();
  JsonWatcher watcher = watch(bytes);
  // The grammar allows half a surrogate pair and a huge exponent, which this parser has no value for.
  if (contains(watcher.problem, "surrogate") || contains(watcher.problem, "number overflow")) {
    const std::string whole = Pattern(R"(\\u[dD]([89a-fA-F]))", Pattern::Encoding::bytes)
                                  .replace_all(std::string(bytes), R"(\\ue\1)");
    watcher = watch(Pattern(R"((\d[eE]\+?)\d{3,})", Pattern::Encoding::bytes).replace_all(whole, R"(\1001)"));
  }
  if (!watcher.problem.empty()) {
    return {{.kind = "invalid",
             .message = "not valid JSON: " + watcher.problem,
             .hint = contains(bytes, "NaN") || contains(bytes, "Infinity")
                         ? "check the commas, brackets and quotes; JSON has no NaN or Infinity"
                     : takes_comments ? "check the commas, brackets and quotes"
                                      : "check the commas, brackets and quotes; if it may hold comments, add "
                                        "it to the rule's `comments`",
             .line = text.line_of(text.bytes().substr(std::min(watcher.problem_offset - 1, bytes.size()))),
             .fingerprint_key = "invalid"}};
  }
  TextFindings faults;
  for (const std::string& key : watcher.repeated_keys) {
    faults.push_back({.kind = "duplicate-key",
                      .message = concat("the key '", key, "' is given twice in one object"),
                      .hint = "keep one, as most readers silently drop the first",
                      .fingerprint_key = key});
  }
  return faults;
}

}  // namespace

TextCheck json_syntax(const Node& settings) {
  return {.inspect = [lenient = Globs(settings["comments"].texts())](const Text& text) {
    TextFindings faults = find_json_faults(text, false);
    return !faults.empty() && lenient.matches(text.path()) ? find_json_faults(text, true) : faults;
  }};
}

}  // namespace gatehouse::content

namespace gatehouse {

Rule json_syntax_rule() {
  return content::untyped_text_rule("json-syntax", content::json_syntax);
}

}  // namespace gatehouse
