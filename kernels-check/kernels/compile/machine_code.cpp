#include "kernels/compile/machine_code.hpp"

#include <unordered_map>

#include "base/pattern.hpp"
#include "kernels/kernel.hpp"

namespace gatehouse::kernels {
namespace {

/// A function or a variable of a PTX module.
struct Definition {
  std::string_view text;
  bool is_variable = false;
  /// The other definitions that it names, in the order of their first use.
  Views uses{};
  Views opcodes{};
  /// Of this definition alone.
  std::string fingerprint{};
  /// Null for a variable, and for a function that has no section of its own.
  const Elf::Section* code = nullptr;
};
using Definitions = std::unordered_map<std::string_view, Definition>;

Definitions split_module(std::string_view ptx) {
  static const BytePattern heading(
      R"((?m)^((?:\.(?:visible|extern|weak|common) +)?)"
      R"((?:\.(?:entry|func) +(?:\([^)]*\) *)?([\w$]+)|\.(?:global|const) [^=;\n]*?([\w$]+)(?:\[\d*\])* *[=;]|\.section\b)))");
  const std::vector<Views> headings = heading.all_groups(ptx);
  Definitions definitions;
  for (size_t i = 0; i < headings.size(); ++i) {
    const bool is_variable = !headings[i][2].empty();
    const size_t start = offset_in(ptx, headings[i][0]);
    const size_t end = is_variable               ? ptx.find(';', start)
                       : i + 1 < headings.size() ? offset_in(ptx, headings[i + 1][0])
                                                 : ptx.size();
    // A function's body comes after its declaration, and replaces it here.
    definitions[headings[i][is_variable ? 2 : 1]] = {ptx.substr(start, end - start), is_variable};
  }
  return definitions;
}

/// The compiler numbers its string literals, so their names change when another kernel gets one. Like
/// them, a function's static variable cannot be named from outside.
std::string stable_name(std::string_view symbol) {
  return symbol.starts_with('$') || symbol.starts_with("__unnamed") || symbol.starts_with("_ZZ")
             ? ""
             : KernelName::demangle(symbol).full;
}

void read_definitions(Definitions& definitions) {
  const auto is_in_token = [](char c) {
    return is_identifier_byte(c) || c == '$' || c == '.' || c == ':' || c == '-';
  };
  for (auto& [name, definition] : definitions) {
    Hasher content;
    for (const std::string_view token : runs_of(definition.text, is_in_token)) {
      const bool is_opcode = is_lower(token.front()) && contains(token, ".");
      const bool is_symbol = !is_opcode && definitions.contains(token);
      if (is_opcode) {
        definition.opcodes.push_back(token);
      } else if (is_symbol && !includes(definition.uses, token)) {
        definition.uses.push_back(token);
      }
      if (definition.is_variable) {
        content.add(is_symbol ? stable_name(token) : std::string(token));
      }
    }
    static const BytePattern cluster(R"(\.reqnctapercluster [\d, ]+)");
    if (const auto size = cluster.find(definition.text.substr(0, definition.text.find('{')))) {
      content.add(*size);
    }
    // Of a function that another source defines, only the name is known.
    definition.fingerprint =
        definition.text.starts_with(".extern") ? stable_name(name) : content.digest().hex;
  }
}

/// Under -rdc, the instructions do not say which function they call or which variable they use.
void add_relocations(const Elf::Section& code, const Elf& cubin, const Views& reached, Hasher& hasher) {
  for (const Elf::Relocation& relocation : code.relocations) {
    const Elf::Symbol& target = cubin.symbols[relocation.symbol];
    const auto known = std::ranges::find(reached, target.name);
    hasher.add(relocation.encoding)
        .add(known != reached.end() ? concat('#', known - reached.begin()) : concat(target.value));
  }
}

uint32_t count_instructions(std::string_view bytes, uint32_t architecture) {
  // Before sm_70, three instructions of eight bytes share a control word.
  if (architecture < 70) {
    return static_cast<uint32_t>(bytes.size() / 32 * 3);
  }
  uint32_t count = 0;
  for (size_t at = 0; at < bytes.size(); at += 16) {
    count += bytes.substr(at, 2) == "\x18\x79" ? 0U : 1U;
  }
  return count;
}

}  // namespace

void InstructionKinds::count(std::string_view opcode) {
  const std::string_view name = opcode.substr(0, opcode.find('.'));
  const auto has = [opcode](std::string_view part) { return contains(opcode, part); };
  if (name == "ld" || name == "st") {
    if (!has(".param") && !has(".shared") && !has(".local") && !has(".const")) {
      const uint32_t bits =
          parse_number(opcode.substr(std::min(opcode.rfind('.') + 2, opcode.size()))).value_or(0);
      const uint32_t lanes = has(".v8") ? 8 : has(".v4") ? 4 : has(".v2") ? 2 : 1;
      Accesses& accesses = name == "ld" ? loads : stores;
      ++(bits * lanes >= 128 ? accesses.wide : accesses.narrow);
    }
  } else if (name == "mma" || opcode.starts_with("wmma.mma") || opcode.starts_with("wgmma.mma") ||
             opcode.starts_with("tcgen05.mma")) {
    ++tensor_core;
  } else if (opcode.starts_with("cp.async")) {
    asynchronous_copies += has(".global") ? 1U : 0U;
  } else if (opcode.ends_with(".f64") && name != "cvt" && name != "mov" && name != "selp") {
    // printf converts a float to a double, but does no arithmetic with it.
    ++double_precision;
  }
}

MachineCodes read_machine_code(const Elf& cubin, std::string_view ptx, uint32_t architecture) {
  Definitions definitions = split_module(ptx);
  read_definitions(definitions);
  MachineCodes codes;
  for (const Elf::Section& section : cubin.sections) {
    const std::string_view content = section.content;
    static const Pattern of_function(R"(^\.(text|nv\.constant\d+)\.(.+))");
    if (const auto parts = of_function.groups(section.name)) {
      std::string& fingerprint = definitions[parts->at(1)].fingerprint;
      fingerprint = Hasher().add(fingerprint).add(parts->at(0)).add(content).digest().hex;
      if (parts->at(0) == "text") {
        definitions[parts->at(1)].code = &section;
        codes[std::string(parts->at(1))] = {.instructions = count_instructions(content, architecture),
                                            .bytes = std::string(content)};
      }
    }
  }
  const std::string of_inlined_function = Hasher().digest().hex;
  for (auto& [symbol, code] : codes) {
    Hasher hasher;
    Views reached{symbol};
    for (size_t i = 0; i < reached.size(); ++i) {
      const Definition& definition = definitions[reached[i]];
      if (definition.fingerprint != of_inlined_function) {
        hasher.add(definition.fingerprint);
      }
      std::ranges::for_each(definition.opcodes, [&kinds = code.kinds](auto opcode) { kinds.count(opcode); });
      add_missing(reached, definition.uses);
      if (definition.code != nullptr) {
        add_relocations(*definition.code, cubin, reached, hasher);
      }
    }
    code.digest = hasher.digest();
  }
  return codes;
}

}  // namespace gatehouse::kernels
