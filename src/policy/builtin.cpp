#include "policy/builtin.hpp"

namespace gatehouse {
namespace {

/// Takes the next node off `rest`.
PackedNode take(PackedFile& rest, std::string_view& key, std::string_view& text) {
  const PackedNode packed = rest.nodes.front();
  rest.nodes = rest.nodes.subspan(1);
  key = rest.strings.substr(0, packed.key_size);
  text = rest.strings.substr(packed.key_size, packed.text_size);
  rest.strings.remove_prefix(packed.key_size + packed.text_size);
  return packed;
}

void unpack(PackedFile& rest, Node& node, Views& keys, const KeyFilter& is_wanted) {
  std::string_view text;
  const PackedNode packed = take(rest, keys.emplace_back(), text);
  node.key = keys.back();
  if (!is_wanted || is_wanted(keys)) {
    node.kind = packed.kind;
    node.text = text;
    node.children.resize(packed.child_count);
    for (Node& child : node.children) {
      unpack(rest, child, keys, is_wanted);
    }
  } else {
    for (size_t left = packed.child_count; left > 0; --left) {
      left += take(rest, text, text).child_count;
    }
  }
  keys.pop_back();
}

}  // namespace

Node builtin_data(std::string_view name) {
  return builtin_data(name, {});
}

Node builtin_data(std::string_view name, const KeyFilter& is_wanted) {
  Node node;
  for (PackedFile file : packed_files()) {
    if (Views keys; file.name == name) {
      unpack(file, node, keys, is_wanted);
    }
  }
  return node;
}

Strings builtin_packs() {
  constexpr std::string_view folder = "packs/";
  Strings names;
  for (const PackedFile& file : packed_files()) {
    if (file.name.starts_with(folder)) {
      names.emplace_back(file.name.substr(folder.size()));
    }
  }
  return names;
}

}  // namespace gatehouse
