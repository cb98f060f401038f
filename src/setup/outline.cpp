#include "setup/outline.hpp"

#include <map>

#include "base/pattern.hpp"
#include "policy/yaml.hpp"

namespace gatehouse::setup {
namespace {

constexpr size_t policy_width = 110;
/// Anything shorter is easier to read twice than to look up.
constexpr size_t shortest_anchored_text = 36;
constexpr size_t shortest_anchored_list = 70;

bool holds_paths(const Outline& node) {
  return node.kind == Outline::Kind::list && is_one_of(node.key, "files paths exclude");
}

/// Other YAML readers would take the version 3.10 for the number 3.1.
std::string scalar_yaml(const std::string& text) {
  static const Pattern decimal(R"(\d+\.\d+)");
  return decimal.matches_all_of(text) ? concat('\'', text, '\'') : yaml_text(text);
}

class OutlineWriter {
 public:
  explicit OutlineWriter(const Outline& root) { count_uses(root); }

  std::string block(const Outline& map, const std::string& indent) {
    std::string text;
    for (const Outline& node : map.children) {
      const bool is_section = indent.empty() && node.kind == Outline::Kind::map;
      text += is_section ? "\n" : "";
      for (const std::string_view line : split(node.comment, '\n')) {
        text += concat(indent, "# ", line, '\n');
      }
      const std::string margin = node.is_suggestion ? indent + "# " : indent;
      text += node.kind == Outline::Kind::verbatim ? concat(margin, node.values.front(), '\n')
                                                   : entry(node, margin, !is_section);
    }
    return text;
  }

 private:
  using Anchors = std::map<Strings, std::string>;

  void count_uses(const Outline& node) {
    if (node.is_suggestion) {
      return;
    }
    if (holds_paths(node)) {
      const bool is_long = join(node.values, ", ").size() >= shortest_anchored_list && node.values.size() > 1;
      if (!is_long || ++uses_[node.values] == 1) {
        for (const std::string& item : node.values) {
          uses_[{item}] += item.size() >= shortest_anchored_text ? 1 : 0;
        }
      }
    }
    for (const Outline& child : node.children) {
      count_uses(child);
    }
  }

  /// "*name" for a value that has been printed, "&name " for one that will be needed again, or nothing.
  std::string mark(const Strings& value) {
    if (uses_[value] < 2) {
      return "";
    }
    const auto [anchor, is_new] = anchors_.emplace(value, concat("paths-", anchors_.size() + 1));
    return is_new ? concat('&', anchor->second, ' ') : concat('*', anchor->second);
  }

  std::string list_mark(const Outline& list) {
    return holds_paths(list) && list.values.size() > 1 ? mark(list.values) : "";
  }

  Strings items(const Outline& list) {
    return transformed<Strings>(list.values, [&](const std::string& item) {
      const std::string prefix = holds_paths(list) ? mark({item}) : "";
      return prefix.starts_with('*') ? prefix : prefix + scalar_yaml(item);
    });
  }

  /// Nothing if the value has parts that need lines of their own.
  std::optional<std::string> flow(const Outline& node) {
    if (node.kind == Outline::Kind::scalar) {
      return scalar_yaml(node.values.front());
    }
    if (node.kind == Outline::Kind::list) {
      const std::string prefix = list_mark(node);
      return prefix.starts_with('*') ? prefix : concat(prefix, '[', join(items(node), ", "), ']');
    }
    Strings members;
    for (const Outline& child : node.children) {
      if (child.kind == Outline::Kind::map || child.kind == Outline::Kind::verbatim ||
          !child.comment.empty() || child.is_suggestion) {
        return std::nullopt;
      }
      members.push_back(concat(yaml_text(child.key), ": ", flow(child).value_or("")));
    }
    return concat('{', join(members, ", "), '}');
  }

  std::string entry(const Outline& node, const std::string& indent, bool may_flow) {
    const std::string head = concat(indent, yaml_text(node.key), ':');
    const Anchors before = anchors_;
    const auto line = may_flow || node.children.empty() ? flow(node) : std::nullopt;
    if (line && (head.size() + line->size() < policy_width || node.kind == Outline::Kind::scalar)) {
      return concat(head, ' ', *line, '\n');
    }
    anchors_ = before;
    if (node.kind == Outline::Kind::map) {
      return concat(head, '\n', block(node, indent + "  "));
    }
    // YAML formatters disagree on how to wrap a list in brackets, and the project's own will check this file.
    std::string text = concat(trim_end(concat(head, ' ', list_mark(node))), '\n');
    for (const std::string& item : items(node)) {
      text += concat(indent, "  - ", item, '\n');
    }
    return text;
  }

  std::map<Strings, int> uses_;
  Anchors anchors_;
};

}  // namespace

Outline& Outline::operator[](std::string_view name) {
  Outline* found = find_by(children, name, &Outline::key);
  return found != nullptr ? *found : children.emplace_back(Outline{.key = std::string(name)});
}

const Outline* Outline::find(std::string_view name) const {
  return find_by(children, name, &Outline::key);
}

Outline& Outline::set(std::string_view name, std::string text) {
  Outline& child = set_list(name, {std::move(text)});
  child.kind = Kind::scalar;
  return child;
}

Outline& Outline::set_list(std::string_view name, Strings items) {
  Outline& child = (*this)[name];
  child.kind = Kind::list;
  child.values = std::move(items);
  return child;
}

void Outline::set_if_any(std::string_view name, Strings items) {
  if (!items.empty()) {
    set_list(name, std::move(items));
  }
}

void Outline::add_line(std::string line) {
  children.push_back({.kind = Kind::verbatim, .values = {std::move(line)}});
}

std::string yaml_of(const Outline& policy) {
  return OutlineWriter(policy).block(policy, "");
}

}  // namespace gatehouse::setup
