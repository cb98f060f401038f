#include "base/unicode.hpp"

#include <iconv.h>
#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace gatehouse {

std::string folded_name(std::string_view utf8) {
  const std::vector<utf8proc_uint8_t> bytes(utf8.begin(), utf8.end());
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(bytes.data(), std::ssize(bytes), &mapped,
                   static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, std::free);
  return size < 0 ? lower(utf8) : std::string(mapped, mapped + size);
}

std::optional<std::string> reencoded(std::string_view text, const std::string& from, const std::string& to) {
  // An encoding with shift sequences, such as ISO-2022-JP, needs this many bytes for one character.
  constexpr size_t max_growth = 8;
  iconv_t opened = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    return std::nullopt;
  }
  const std::unique_ptr<std::remove_pointer_t<iconv_t>, decltype(&iconv_close)> owner(opened, iconv_close);
  std::string input(text);
  std::string output(max_growth * input.size(), '\0');
  char* source = input.data();
  char* target = output.data();
  size_t unread = input.size();
  size_t room = output.size();
  if (iconv(opened, &source, &unread, &target, &room) == static_cast<size_t>(-1)) {
    return std::nullopt;
  }
  output.resize(output.size() - room);
  return output;
}

}  // namespace gatehouse
