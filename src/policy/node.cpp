#include "policy/node.hpp"

#include "base/hash.hpp"
#include "policy/settings.hpp"

namespace gatehouse {

const Node& Node::operator[](std::string_view name) const {
  static const Node missing;
  const auto found = std::ranges::find(children, name, &Node::key);
  return found != children.end() ? *found : missing;
}

Node* Node::find(std::string_view name) {
  return find_by(children, name, &Node::key);
}

Strings Node::texts() const {
  Strings items(kind == Kind::scalar ? 1 : 0, text);
  std::ranges::transform(children, std::back_inserter(items), &Node::text);
  return items;
}

Strings Node::keys() const {
  return transformed<Strings>(children, &Node::key);
}

void Node::overlay(Node other) {
  if (kind != Kind::map || other.kind != Kind::map) {
    *this = std::move(other);
    return;
  }
  source = other.source;
  line = other.line;
  for (Node& child : other.children) {
    if (Node* existing = find(child.key)) {
      existing->overlay(std::move(child));
    } else {
      children.push_back(std::move(child));
    }
  }
}

std::string Node::fingerprint() const {
  Hasher hasher;
  hasher.add(text);
  for (const Node& child : children) {
    hasher.add(child.key).add(child.fingerprint());
  }
  return hasher.digest().hex;
}

Node Node::scalar(std::string key, std::string text) {
  return {.kind = Kind::scalar, .key = std::move(key), .text = std::move(text), .children = {}, .source = {}};
}

Node Node::map(std::string key, std::vector<Node> children) {
  return {
      .kind = Kind::map, .key = std::move(key), .text = {}, .children = std::move(children), .source = {}};
}

void Node::reject(std::string_view problem) const {
  Location{source, line}.reject(problem);
}

}  // namespace gatehouse
