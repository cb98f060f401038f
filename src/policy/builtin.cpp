#include "policy/builtin.hpp"

namespace gatehouse {
namespace {

Node unpack(PackedFile& rest) {
  const PackedNode packed = rest.nodes.front();
  rest.nodes = rest.nodes.subspan(1);
  Node node;
  node.kind = packed.kind;
  node.key = rest.strings.substr(0, packed.key_size);
  node.text = rest.strings.substr(packed.key_size, packed.text_size);
  rest.strings.remove_prefix(packed.key_size + packed.text_size);
  node.children.reserve(packed.child_count);
  for (uint32_t i = 0; i < packed.child_count; ++i) {
    node.children.push_back(unpack(rest));
  }
  return node;
}

}  // namespace

Node builtin_data(std::string_view name) {
  for (PackedFile file : packed_files()) {
    if (file.name == name) {
      return unpack(file);
    }
  }
  return {};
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
