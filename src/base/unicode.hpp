#pragma once

#include "base/text.hpp"

namespace gatehouse {

/// In lower case and with accents composed, so that two spellings of one name are equal.
std::string folded_name(std::string_view utf8);

/// Converts between two of iconv's encodings. Nothing if one is unknown, or cannot hold the text.
std::optional<std::string> reencoded(std::string_view text, const std::string& from, const std::string& to);

/// An expression for the bytes of a no-break space, or of one of Unicode's other spaces that are easily
/// overlooked.
constexpr std::string_view unusual_space =
    R"((?:\xC2\xA0|\xE2\x80[\x80-\x8B\xAF]|\xE2\x81\x9F|\xE3\x80\x80))";

}  // namespace gatehouse
