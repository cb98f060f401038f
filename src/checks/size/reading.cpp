#include "checks/size/reading.hpp"

#include "base/hash.hpp"
#include "checks/size/category.hpp"

namespace gatehouse::size {
namespace {

Prints prints_of(const std::vector<code::Line>& lines) {
  Prints prints;
  prints.reserve(lines.size());
  for (const code::Line& line : lines) {
    prints.push_back({quick_hash(line.text), static_cast<uint32_t>(line.text.size()), line.kind});
  }
  return prints;
}

}  // namespace

Text::Text(std::string_view content, const code::Language* named)
    : named_language(named),
      language(named != nullptr ? named : code::language_of_script(content)),
      binary_reason(git::binary_reason_of(content)) {
  if (binary_reason.empty()) {
    const std::vector<code::Line> lexed = lines_of(content, language);
    generated_header_line = size::generated_header_line(lexed, language != nullptr);
    lines = prints_of(lexed);
  }
}

Reading::Reading(const git::FilePair& pair, git::Patch patch, git::Patch::Keep kept_text)
    : kept(kept_text),
      edits(std::move(patch.edits)),
      is_withheld(patch.is_withheld),
      binary_reason(pair.is_deleted() ? git::binary_reason_of(patch.deleted_text) : patch.binary_reason),
      deleted(prints_of(code::lines_of(patch.deleted_text, nullptr))) {
  if (kept == git::Patch::Keep::everything) {
    text.emplace(patch.added_text, code::language_of_path(pair.path()));
  }
}

}  // namespace gatehouse::size
