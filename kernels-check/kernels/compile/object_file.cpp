#include "kernels/compile/object_file.hpp"

namespace gatehouse::kernels {
namespace {

Symbols symbols_of(const Elf& elf, const std::function<bool(const Elf::Symbol&)>& is_exported) {
  Symbols symbols;
  for (const Elf::Symbol& symbol : elf.symbols) {
    if (symbol.is_defined && symbol.binding != Elf::Binding::local) {
      symbols.defined.emplace(symbol.name);
      if (symbol.binding == Elf::Binding::global || is_exported(symbol)) {
        symbols.exported.emplace(symbol.name);
      }
    } else if (symbol.binding == Elf::Binding::global) {
      symbols.undefined.emplace(symbol.name);
    }
  }
  return symbols;
}

}  // namespace

ObjectFile ObjectFile::parse(std::string_view bytes, uint32_t architecture) {
  ObjectFile object{read_ptx_entries(bytes)};
  const std::string_view fatbin = fatbin_in(bytes);
  const auto from = [fatbin](std::string_view start) {
    return fatbin.substr(std::min(fatbin.find(start), fatbin.size()));
  };
  if (const auto cubin = Elf::parse(from("\177ELF"))) {
    const std::string_view ptx = from("\n.version ");
    object.code = read_machine_code(*cubin, ptx.substr(0, ptx.find('\0')), architecture);
    // Device code keeps a weak function only where it could not inline it, which is rare.
    object.device = symbols_of(*cubin, [](const Elf::Symbol&) { return true; });
  }
  if (const auto host = Elf::parse(bytes)) {
    // A weak symbol that nothing here uses is an explicit instantiation. Every kernel is used, to register
    // it.
    object.host = symbols_of(*host, [&object](const Elf::Symbol& symbol) {
      return !symbol.is_referenced || object.entries.contains(std::string(symbol.name));
    });
  }
  return object;
}

}  // namespace gatehouse::kernels
