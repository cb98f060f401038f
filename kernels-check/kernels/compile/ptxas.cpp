#include "kernels/compile/ptxas.hpp"

#include <cstring>
#include <utility>

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

[[noreturn]] void throw_unreadable(std::string_view problem) {
  throw Blocked(concat("the report of ptxas cannot be read: ", problem));
}

/// The number before `label`, or nothing if the line lacks the label.
std::optional<uint32_t> figure(std::string_view line, std::string_view label) {
  const size_t end = line.find(label);
  if (end == std::string_view::npos) {
    return std::nullopt;
  }
  const std::string_view before = trim_end(line.substr(0, end));
  uint32_t sum = 0;
  // Some versions give shared memory as "1024+16".
  for (const std::string_view term : split(before.substr(before.rfind(' ') + 1), '+')) {
    const auto number = parse_number(term);
    if (!number) {
      throw_unreadable(concat("'", trim(line), "'"));
    }
    sum += *number;
  }
  return sum;
}

uint32_t required_figure(std::string_view line, std::string_view label) {
  const auto number = figure(line, label);
  if (!number) {
    throw_unreadable(concat("'", trim(line), "' lacks '", label, "'"));
  }
  return *number;
}

struct ReportedFunction {
  ResourceUsage usage;
  bool is_entry = false;
  bool has_frame = false;
  bool has_registers = false;
};

std::map<std::string, ReportedFunction> read_functions(std::string_view output) {
  static const BytePattern heading(
      R"(^ptxas info *: (?:Compiling entry function '([^']+)'|Function properties for (\S+)))");
  std::map<std::string, ReportedFunction> functions;
  ReportedFunction* entry = nullptr;
  const Views lines = split(output, '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    const auto names = lines[i].starts_with("ptxas info") ? heading.groups(lines[i]) : std::nullopt;
    if (names && !names->at(0).empty()) {
      entry = &functions[std::string(names->at(0))];
      entry->is_entry = true;
    } else if (names) {
      // A function is listed again for each kernel that calls it.
      ReportedFunction& function = functions[std::string(names->at(1))];
      ResourceUsage& usage = function.usage;
      const std::string_view line = ++i < lines.size() ? lines[i] : "";
      usage.stack = std::max(usage.stack, required_figure(line, "bytes stack frame"));
      usage.spill_stores = std::max(usage.spill_stores, required_figure(line, "bytes spill stores"));
      usage.spill_loads = std::max(usage.spill_loads, required_figure(line, "bytes spill loads"));
      function.has_frame = true;
    } else if (lines[i].starts_with("ptxas info") && contains(lines[i], ": Used ") && entry != nullptr) {
      ResourceUsage& usage = entry->usage;
      usage.registers = required_figure(lines[i], "register");
      usage.shared = contains(lines[i], "smem") ? required_figure(lines[i], "bytes smem") : 0;
      usage.stack = std::max(usage.stack, figure(lines[i], "bytes cumulative stack").value_or(0));
      std::exchange(entry, nullptr)->has_registers = true;
    }
  }
  return functions;
}

/// The size of each shared variable that is declared outside the kernels and left to the linker.
std::map<std::string_view, uint32_t> linked_variables(std::string_view ptx) {
  static const BytePattern variable(
      R"((?m)^\.(?:weak|visible) \.shared (?:\.align \d+ )?\.[a-z](\d+) ([\w$]+)(?:\[(\d+)\])?;)");
  std::map<std::string_view, uint32_t> sizes;
  for (const Views& found : variable.all_groups(ptx)) {
    sizes[found[1]] = parse_number(found[0]).value_or(0) / 8 * parse_number(found[2]).value_or(1);
  }
  return sizes;
}

/// The total size of the variables that a kernel uses. `code` starts at the kernel's body.
uint32_t size_of_used_variables(std::string_view code, std::map<std::string_view, uint32_t> sizes) {
  static const BytePattern next_function(R"((?m)^(?:\.\w+ )?\.(?:entry|func|section)\b)");
  const auto next = next_function.find(code);
  const std::string_view body =
      next ? std::string_view(code.data(), next->data()) : code.substr(0, code.find('\0'));
  uint32_t bytes = 0;
  for (const std::string_view word :
       runs_of(body, [](char c) { return is_identifier_byte(c) || c == '$'; })) {
    if (const auto variable = sizes.extract(word)) {
      bytes += variable.mapped();
    }
  }
  return bytes;
}

}  // namespace

std::string_view fatbin_in(std::string_view object) {
  // The magic number, version 1 and the size of the header. The size of the content follows.
  constexpr std::string_view start("\x50\xED\x55\xBA\x01\x00\x10\x00", 8);
  const size_t at = object.find(start);
  uint64_t size = 0;
  if (at == std::string_view::npos || object.size() < at + start.size() + sizeof size) {
    return "";
  }
  std::memcpy(&size, object.data() + at + start.size(), sizeof size);
  return object.substr(at + start.size() + sizeof size, size);
}

PtxEntries read_ptx_entries(std::string_view object) {
  object = fatbin_in(object);
  static const BytePattern heading(R"((?m)^(?:\.\w+ )?\.entry ([\w$%]+)\s*(?:\([^)]*\))?([^{;]*)(\{))");
  static const BytePattern bounds(R"(\.(?:maxntid|reqntid) ([\d, ]+))");
  const auto variables = linked_variables(object);
  PtxEntries entries;
  for (const Views& found : heading.all_groups(object)) {
    PtxEntry& entry = entries[std::string(found[0])];
    const auto sizes = bounds.find(found[1]);
    entry.max_threads = sizes ? 1 : 0;
    for (const std::string_view size : runs_of(sizes.value_or(""), is_digit)) {
      entry.max_threads *= parse_number(size).value_or(1);
    }
    if (!variables.empty()) {
      entry.linked_shared =
          size_of_used_variables({found[2].data(), object.data() + object.size()}, variables);
    }
  }
  return entries;
}

Resources read_resources(std::string_view output, const PtxEntries& entries) {
  if (!contains(output, "ptxas info")) {
    throw_unreadable("there is none");
  }
  const std::map<std::string, ReportedFunction> functions = read_functions(output);
  for (const auto& [symbol, entry] : entries) {
    if (const auto found = functions.find(symbol); found == functions.end() || !found->second.is_entry) {
      throw_unreadable(concat("it leaves out ", KernelName::demangle(symbol).full));
    }
  }
  Resources resources;
  for (const auto& [symbol, function] : functions) {
    Kernel kernel{KernelName::demangle(symbol), function.usage, symbol};
    if (function.is_entry && !(function.has_frame && function.has_registers)) {
      throw_unreadable(concat("it lacks figures for ", kernel.name.full));
    }
    if (const auto found = entries.find(symbol); found != entries.end()) {
      kernel.usage.max_threads = found->second.max_threads;
      kernel.usage.shared += found->second.linked_shared;
    }
    (function.is_entry ? resources.kernels : resources.functions).push_back(std::move(kernel));
  }
  std::ranges::sort(resources.kernels, {}, [](const Kernel& kernel) { return kernel.name.full; });
  return resources;
}

}  // namespace gatehouse::kernels
