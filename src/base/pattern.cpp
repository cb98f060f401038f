#include "base/pattern.hpp"

#include <re2/re2.h>

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace gatehouse {

Pattern::Pattern(const std::string& expression, Encoding encoding) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_encoding(encoding == Encoding::utf8 ? RE2::Options::EncodingUTF8
                                                  : RE2::Options::EncodingLatin1);
  compiled_ = std::make_shared<const RE2>(expression, options);
  if (!compiled_->ok()) {
    throw UsageError(concat("not a valid RE2 pattern (", compiled_->error(), ")"));
  }
}

std::string Pattern::literal(std::string_view text) {
  return RE2::QuoteMeta({text.data(), text.size()});
}

bool Pattern::matches_all_of(std::string_view text) const {
  return RE2::FullMatch({text.data(), text.size()}, *compiled_);
}

bool Pattern::occurs_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

std::optional<std::string_view> Pattern::find(std::string_view text) const {
  std::array<re2::StringPiece, 2> groups;
  const int count = compiled_->NumberOfCapturingGroups() > 0 ? 2 : 1;
  if (!compiled_->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, groups.data(), count)) {
    return std::nullopt;
  }
  const re2::StringPiece& found = groups[1].data() != nullptr ? groups[1] : groups[0];
  return std::string_view(found.data(), found.size());
}

std::string Pattern::replace_all(std::string text, const std::string& replacement) const {
  RE2::GlobalReplace(&text, *compiled_, replacement);
  return text;
}

std::string without_colours(std::string_view output) {
  static const Pattern escape(R"(\x1b\[[0-9;?]*[A-Za-z])", Pattern::Encoding::bytes);
  return escape.replace_all(std::string(output), "");
}

}  // namespace gatehouse
