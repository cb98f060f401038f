#include "policy/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <sstream>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "policy/yaml_errors.hpp"

namespace gatehouse {
namespace {

constexpr size_t deepest_nesting = 32;
/// With aliases expanded, so that a small file cannot take all memory.
constexpr size_t max_expanded_bytes = size_t{16} * 1024 * 1024;

size_t weight(const Node& node) {
  size_t total = sizeof(Node) + node.key.size() + node.text.size();
  for (const Node& child : node.children) {
    total += weight(child);
  }
  return total;
}

/// Turns the alternating keys and values of a finished map into keyed children.
void pair_up(Node& map) {
  std::vector<Node> items = std::exchange(map.children, {});
  std::vector<Node> merged;
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    const Node& name = items[i];
    Node& value = items[i + 1];
    if (name.kind != Node::Kind::scalar) {
      name.reject("a key must be plain text; put quotes around a value that starts with '{'");
    }
    if (map.find(name.text) != nullptr) {
      name.reject(concat("'", name.text, "' is given twice; keep one"));
    }
    if (name.text == "<<" && value.kind == Node::Kind::map) {
      merged = std::move(value.children);
      continue;
    }
    value.key = name.text;
    value.line = name.line;
    map.children.push_back(std::move(value));
  }
  std::erase_if(merged, [&map](const Node& entry) { return map.find(entry.key) != nullptr; });
  append(map.children, merged);
}

class Builder : public YAML::EventHandler {
 public:
  Builder(std::string source, std::string_view text) : source_(std::move(source)), text_(text) {}

  Node& document() { return document_; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(make(Node::Kind::null, mark), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Node here = make(Node::Kind::null, mark);
    if (!anchors_.contains(anchor)) {
      here.reject("an alias refers to the value that holds it; write the value out");
    }
    add(anchors_[anchor], YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = make(Node::Kind::scalar, mark);
    // YAML would silently drop the "!" of `run: ! grep x`, and a glob such as !a.c altogether.
    if (tag != "?" && (tag != "!" || is_bare_tag(mark)) && !tag.starts_with("tag:yaml.org")) {
      node.reject("put quotes around a value that starts with '!'");
    }
    const bool is_plain = tag == "?";
    const bool is_key = !open_.empty() && open_.back().first.kind == Node::Kind::map &&
                        open_.back().first.children.size() % 2 == 0;
    // A document that is only a text, and starts with a fence, is what the parser makes of some pasted
    // blocks.
    if (is_plain &&
        (is_joined_by_unusual_space(value, is_key) || (mark.column == 0 && value.starts_with("```")))) {
      throw YAML::ParserException(mark, "an unusual space");
    }
    node.text = is_plain ? without_unusual_spaces_at_ends(value) : value;
    add(std::move(node), anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(make(Node::Kind::list, mark), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(make(Node::Kind::map, mark), anchor);
  }
  void OnMapEnd() override {
    pair_up(open_.back().first);
    close();
  }

 private:
  bool is_bare_tag(const YAML::Mark& mark) const {
    return text_.substr(std::min(static_cast<size_t>(mark.pos), text_.size())).starts_with('!');
  }

  Node make(Node::Kind kind, const YAML::Mark& mark) const {
    Node node;
    node.kind = kind;
    node.source = source_;
    node.line = mark.line + 1;
    return node;
  }

  void open(Node node, YAML::anchor_t anchor) {
    if (open_.size() >= deepest_nesting) {
      node.reject(concat("nested more than ", deepest_nesting, " deep; flatten it"));
    }
    open_.emplace_back(std::move(node), anchor);
  }

  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    add(std::move(node), anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    spent_ += weight(node);
    if (spent_ > max_expanded_bytes) {
      node.reject("too large once its aliases are expanded; use fewer");
    }
    if (anchor != YAML::NullAnchor) {
      anchors_[anchor] = node;
    }
    if (!open_.empty()) {
      open_.back().first.children.push_back(std::move(node));
    } else if (!document_) {
      document_ = std::move(node);
    } else if (node) {
      node.reject("a second YAML document starts here; remove the '---' above it");
    }
  }

  std::string source_;
  std::string_view text_;
  std::vector<std::pair<Node, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  size_t spent_ = 0;
  Node document_;
};

}  // namespace

Node parse_yaml(std::string_view text, const std::string& source) {
  if (text.size() > max_yaml_bytes) {
    throw UsageError(
        concat(source, " is larger than ", max_yaml_bytes / 1024, " KiB; split it with `extends`"));
  }
  check_line_ends(text, source);
  std::istringstream stream{std::string(text)};
  Builder builder(source, without_bom(text));
  try {
    YAML::Parser parser(stream);
    // Twice, to notice a second document. A loop would never end on a stray comma.
    if (parser.HandleNextDocument(builder)) {
      parser.HandleNextDocument(builder);
    }
  } catch (const YAML::Exception& error) {
    const bool starred = contains(error.msg, "anchor") || contains(error.msg, "alias");
    throw UsageError(describe_yaml_error(text, source, static_cast<size_t>(error.mark.line) + 1,
                                         concat("not valid YAML (", error.msg, "); ",
                                                starred ? "put quotes around a value that starts with '*'"
                                                        : "check the indentation, brackets and quotes")));
  }
  return std::move(builder.document());
}

std::string yaml_text(std::string_view text) {
  if (Pattern(R"((?:[\w./]|-[\w-])[\w./=+-]*)").matches_all_of(text) && lower(text) != "null") {
    return std::string(text);
  }
  if (!contains(text, "\n") && !contains(text, "\r")) {
    return concat('\'', replace_all(text, "'", "''"), '\'');
  }
  const std::string escaped = Pattern(R"(["\\])").replace_all(std::string(text), R"(\\\0)");
  return concat('"', replace_all(replace_all(escaped, "\n", "\\n"), "\r", "\\r"), '"');
}

std::string yaml_list(Strings items) {
  std::ranges::transform(items, items.begin(), yaml_text);
  return concat('[', join(items, ", "), ']');
}

}  // namespace gatehouse
