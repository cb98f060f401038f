#include <yaml.h>

#include <set>

#include "engine/text/text_rule.hpp"
#include "settings/yaml_syntax.hpp"

namespace gatehouse {
namespace {

/// libyaml slows down with the square of the depth.
constexpr size_t max_yaml_depth = 200;

std::string_view view_of(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

/// Reads events only, so that any tag is accepted and no alias is expanded.
class YamlValidator {
 public:
  explicit YamlValidator(const TextFile& file) : file_(file) {
    if (yaml_parser_initialize(&parser_) == 0) {
      throw std::bad_alloc();
    }
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(file.bytes().data()),
                                 file.bytes().size());
  }
  YamlValidator(const YamlValidator&) = delete;
  YamlValidator& operator=(const YamlValidator&) = delete;
  ~YamlValidator() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  TextFindings read() && {
    while (event_.type != YAML_STREAM_END_EVENT && !is_broken_) {
      yaml_event_delete(&event_);
      if (yaml_parser_parse(&parser_, &event_) != 0) {
        take_event();
      } else if (parser_.error == YAML_READER_ERROR) {
        fail(parser_.problem,
             file_.line_of(file_.bytes().substr(std::min(parser_.problem_offset, file_.bytes().size()))));
      } else {
        fail(concat(parser_.problem != nullptr ? parser_.problem : "it is too large",
                    parser_.context != nullptr
                        ? concat(' ', parser_.context, " from line ", parser_.context_mark.line + 1)
                        : ""),
             parser_.problem_mark.line + 1);
      }
    }
    return std::move(findings_);
  }

 private:
  struct Collection {
    bool is_map = false;
    size_t items = 0;
    std::set<std::string> keys{};
  };

  void fail(std::string_view problem, size_t line) {
    is_broken_ = true;
    findings_ = {{.kind = "invalid",
                  .message = concat("not valid YAML: ", problem),
                  .hint = "check the indentation, brackets and quotes",
                  .line = line,
                  .fingerprint_key = "invalid"}};
  }

  /// Records the node that starts here, and returns whether it is a key.
  bool count_node(const yaml_char_t* anchor) {
    if (anchor != nullptr) {
      anchors_.emplace(view_of(anchor));
    }
    return !open_.empty() && open_.back().items++ % 2 == 0 && open_.back().is_map;
  }

  void take_key() {
    const auto& scalar = event_.data.scalar;
    const std::string key(reinterpret_cast<const char*>(scalar.value), scalar.length);
    // 1 and "1" are different keys.
    const bool may_be_other_type =
        scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        (key.empty() || !is_letter(key.front()) || includes(Views{"true", "false", "null"}, lower(key)));
    if (key != "<<" &&
        !open_.back().keys.insert(concat(view_of(scalar.tag), may_be_other_type ? '?' : '!', key)).second) {
      findings_.push_back({.kind = "duplicate-key",
                           .message = concat("the key '", key, "' is given twice"),
                           .hint = "keep only one, because most parsers silently ignore the first",
                           .line = event_.start_mark.line + 1,
                           .fingerprint_key = key});
    }
  }

  void take_event() {
    const size_t line = event_.start_mark.line + 1;
    if (event_.type == YAML_SCALAR_EVENT) {
      if (count_node(event_.data.scalar.anchor)) {
        take_key();
      }
    } else if (event_.type == YAML_ALIAS_EVENT) {
      count_node(nullptr);
      if (const std::string name(view_of(event_.data.alias.anchor)); !anchors_.contains(name)) {
        fail(concat("no anchor is named '", name, "'"), line);
      }
    } else if (const bool is_map = event_.type == YAML_MAPPING_START_EVENT;
               is_map || event_.type == YAML_SEQUENCE_START_EVENT) {
      count_node(is_map ? event_.data.mapping_start.anchor : event_.data.sequence_start.anchor);
      open_.push_back({is_map});
      if (open_.size() > max_yaml_depth) {
        fail(concat("it is nested more than ", max_yaml_depth, " levels deep"), line);
      }
    } else if (event_.type == YAML_MAPPING_END_EVENT || event_.type == YAML_SEQUENCE_END_EVENT) {
      open_.pop_back();
    } else if (event_.type == YAML_DOCUMENT_END_EVENT) {
      anchors_.clear();
    }
  }

  const TextFile& file_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::vector<Collection> open_;
  std::set<std::string> anchors_;
  TextFindings findings_;
  bool is_broken_ = false;
};

/// A template of Helm, Jinja or conda becomes valid YAML only once it is rendered.
bool is_yaml_template(const TextFile& file) {
  static const BytePattern directive(
      R"((?m)^[ \t-]*\{(?:\{|%)|\{\{-? *(?:\.|include |template )|# \[(?:not |linux|win|osx|unix|py))");
  return directive.occurs_in(file.bytes());
}

TextCheck yaml_syntax_check(const YamlSyntaxSettings& /*settings*/) {
  return {.find = [](const TextFile& file) {
    TextFindings findings = YamlValidator(file).read();
    return !findings.empty() && is_yaml_template(file) ? TextFindings{} : findings;
  }};
}

}  // namespace

Rule yaml_syntax_rule() {
  return make_text_rule(yaml_syntax_check);
}

}  // namespace gatehouse
