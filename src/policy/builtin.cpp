#include "policy/builtin.hpp"

namespace gatehouse {
namespace {

/// Takes the next node, and all that it holds, off `rest`.
void unpack(PackedFile& rest, Node& node, Views& keys, const KeyFilter& is_wanted) {
  const auto skip = [&rest](size_t nodes, size_t bytes) {
    rest.nodes = rest.nodes.subspan(nodes);
    rest.strings.remove_prefix(bytes);
  };
  const PackedNode packed = rest.nodes.front();
  const std::string_view text = rest.strings.substr(packed.key_size, packed.text_size);
  node.key = keys.emplace_back(rest.strings.substr(0, packed.key_size));
  skip(1, packed.key_size + packed.text_size);
  if (!is_wanted || is_wanted(keys)) {
    node.kind = packed.kind;
    node.text = text;
    node.children.resize(packed.child_count);
    for (Node& child : node.children) {
      unpack(rest, child, keys, is_wanted);
    }
  } else {
    skip(packed.nodes_below, packed.bytes_below);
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
