#include "kernels/compile/elf.hpp"

#include <cstring>
#include <stdexcept>

namespace gatehouse::kernels {
namespace {

template <typename Number>
size_t number_at(std::string_view bytes, size_t offset) {
  Number number = 0;
  if (bytes.substr(offset).size() < sizeof number) {
    throw std::out_of_range("the file ends too soon");
  }
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

std::string_view string_at(std::string_view table, size_t offset) {
  return table.substr(offset, table.find('\0', offset) - offset);
}

struct SectionHeader {
  enum Type : size_t { symbols = 2, relocations_with_addends = 4, no_content = 8, relocations = 9 };
  static constexpr size_t header_size = 64;

  SectionHeader(std::string_view file, size_t offset)
      : name(number_at<uint32_t>(file, offset)),
        type(number_at<uint32_t>(file, offset + 4)),
        size(number_at<uint64_t>(file, offset + 32)),
        link(number_at<uint32_t>(file, offset + 40)),
        info(number_at<uint32_t>(file, offset + 44)),
        content(type == no_content
                    ? ""
                    : file.substr(std::min(number_at<uint64_t>(file, offset + 24), file.size()), size)) {}

  size_t name;
  size_t type;
  size_t size;
  size_t link;
  size_t info;
  std::string_view content;
};

std::vector<Elf::Symbol> read_symbols(const std::vector<SectionHeader>& headers) {
  constexpr size_t symbol_size = 24;
  std::vector<Elf::Symbol> symbols;
  const SectionHeader* table = find_by(headers, SectionHeader::symbols, &SectionHeader::type);
  for (size_t at = 0; table != nullptr && at < table->content.size(); at += symbol_size) {
    const size_t binding = number_at<uint8_t>(table->content, at + 4) >> 4U;
    symbols.push_back({string_at(headers.at(table->link).content, number_at<uint32_t>(table->content, at)),
                       static_cast<Elf::Binding>(std::min<size_t>(binding, 2)),
                       number_at<uint16_t>(table->content, at + 6) != 0,
                       number_at<uint64_t>(table->content, at + 8)});
  }
  return symbols;
}

void add_relocations(const SectionHeader& header, Elf& elf) {
  const size_t step = header.type == SectionHeader::relocations ? 16 : 24;
  for (size_t at = 0; at < header.content.size(); at += step) {
    const std::string_view entry = header.content.substr(at, step);
    const size_t symbol = number_at<uint32_t>(entry, 12);
    elf.symbols.at(symbol).is_referenced = true;
    elf.sections.at(header.info)
        .relocations.push_back({concat(entry.substr(0, 12), entry.substr(16)), symbol});
  }
}

}  // namespace

std::optional<Elf> Elf::parse(std::string_view bytes) try {
  if (!bytes.starts_with("\177ELF\2\1")) {
    return std::nullopt;
  }
  const size_t start = number_at<uint64_t>(bytes, 40);
  // Numbers that do not fit in the file's header are in that of the first section.
  const SectionHeader first(bytes, start);
  const size_t count = number_at<uint16_t>(bytes, 60);
  const size_t names = number_at<uint16_t>(bytes, 62);
  std::vector<SectionHeader> headers;
  while (headers.size() < (count > 0 ? count : first.size)) {
    headers.emplace_back(bytes, start + headers.size() * SectionHeader::header_size);
  }
  Elf elf{{}, read_symbols(headers)};
  for (const SectionHeader& header : headers) {
    elf.sections.push_back(
        {string_at(headers.at(names != 0xFFFF ? names : first.link).content, header.name), header.content});
  }
  for (const SectionHeader& header : headers) {
    if (header.type == SectionHeader::relocations || header.type == SectionHeader::relocations_with_addends) {
      add_relocations(header, elf);
    }
  }
  return elf;
} catch (const std::out_of_range&) {
  return std::nullopt;
}

}  // namespace gatehouse::kernels
