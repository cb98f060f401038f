#include "kernels/compile/disassembler.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

Tool find_nvdisasm(const Context& context, const fs::path& bundled) {
  for (const fs::path& name : {fs::path("nvdisasm"), bundled}) {
    if (auto tool = Tool::find(context, {.name = name})) {
      return std::move(*tool);
    }
  }
  throw MissingPrerequisite("kernels/no-disassembler", "the instructions cannot be listed without nvdisasm",
                            "put the CUDA Toolkit's nvdisasm on PATH, or pin its version under `tools`");
}

InstructionMix mix_of(std::string_view listing) {
  InstructionMix mix;
  for (const std::string_view line : split(listing, '\n')) {
    const std::string_view rest = line.substr(line.starts_with('@') ? line.find(' ') + 1 : 0);
    const std::string_view opcode = rest.substr(0, rest.find(' '));
    ++mix[concat(opcode.substr(0, opcode.find('.')), contains(opcode, ".128") ? ".128" : "")];
  }
  return mix;
}

}  // namespace

Disassembler::Disassembler(const Context& context, const fs::path& bundled)
    : cache_(context.results()), tool_(find_nvdisasm(context, bundled)) {}

Strings Disassembler::listings(const Codes& codes, const Architecture& architecture) const {
  if (codes.empty()) {
    return {};
  }
  // nvdisasm takes half a second to start, so it gets all functions as one.
  std::string bytes;
  std::vector<size_t> ends;
  for (const MachineCode* code : codes) {
    bytes += code->bytes;
    ends.push_back(bytes.size());
  }
  const TemporaryFolder folder;
  write_file(folder.path() / "code", bytes);
  const ProcessResult reply = tool_.run(
      {.arguments = {"--no-dataflow", "--binary", concat("SM", architecture.number, architecture.suffix),
                     folder.path() / "code"},
       .environment = Environment::for_tools(),
       .timeout = std::chrono::minutes(10)});
  if (!reply.ok()) {
    throw Blocked(concat("nvdisasm failed: ", first_line(reply.err), "; use a version that knows ",
                         architecture.name()));
  }
  static const BytePattern instruction(R"(/\*([0-9a-f]{4,15})\*/[ {]*([^;\n]*))");
  static const BytePattern jump(
      R"(^((?:@\S+ )?(?:BR[AX]|BSSY|CALL|RET|LEPC|JM[PX]|WARPSYNC\.COLLECTIVE)\S* .*?)-?0x[0-9a-f]+$)");
  Strings listings(codes.size());
  for (const Views& found : instruction.all_groups(reply.out)) {
    const auto owner = std::ranges::upper_bound(ends, std::stoull(std::string(found[0]), nullptr, 16));
    if (const std::string_view text = trim(found[1]); owner != ends.end() && text != "NOP") {
      listings[static_cast<size_t>(owner - ends.begin())] +=
          jump.replace_all(std::string(text), "\\1<address>") + '\n';
    }
  }
  return listings;
}

std::vector<InstructionMix> Disassembler::mixes(const Codes& codes, const Architecture& architecture) const {
  const auto key = [&architecture](const MachineCode* code) {
    return cache_key("instruction mix").add(architecture.name()).add(code->bytes).digest();
  };
  std::map<const MachineCode*, InstructionMix> known;
  Codes unknown;
  for (const MachineCode* code : codes) {
    if (auto mix = cache_.get<InstructionMix>(key(code))) {
      known[code] = std::move(*mix);
    } else {
      unknown.push_back(code);
    }
  }
  const Strings texts = listings(unknown, architecture);
  for (size_t i = 0; i < unknown.size(); ++i) {
    cache_.put(key(unknown[i]), known[unknown[i]] = mix_of(texts[i]));
  }
  return transformed<std::vector<InstructionMix>>(codes, [&known](auto* code) { return known.at(code); });
}

}  // namespace gatehouse::kernels
