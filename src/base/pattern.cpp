#include "base/pattern.hpp"

#include <re2/re2.h>

#include <array>

#include "base/error.hpp"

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

std::optional<Views> Pattern::next_groups(std::string_view text, size_t& position) const {
  const int count = compiled_->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> pieces(static_cast<size_t>(count));
  if (position > text.size() || !compiled_->Match({text.data(), text.size()}, position, text.size(),
                                                  RE2::UNANCHORED, pieces.data(), count)) {
    return std::nullopt;
  }
  position = static_cast<size_t>(pieces[0].data() - text.data()) + std::max<size_t>(pieces[0].size(), 1);
  Views found;
  for (size_t i = 1; i < pieces.size(); ++i) {
    found.emplace_back(pieces[i].data(), pieces[i].size());
  }
  return found;
}

std::optional<Views> Pattern::groups(std::string_view text) const {
  size_t position = 0;
  return next_groups(text, position);
}

std::vector<std::map<std::string, std::string_view>> Pattern::all_named_groups(std::string_view text) const {
  std::vector<std::map<std::string, std::string_view>> matches;
  for (const Views& found : all_groups(text)) {
    auto& named = matches.emplace_back();
    for (const auto& [name, number] : compiled_->NamedCapturingGroups()) {
      if (const std::string_view group = found.at(static_cast<size_t>(number) - 1); !group.empty()) {
        named[name.substr(0, name.find_last_not_of("0123456789") + 1)] = group;
      }
    }
  }
  return matches;
}

std::vector<Views> Pattern::all_groups(std::string_view text) const {
  std::vector<Views> matches;
  size_t position = 0;
  while (auto found = next_groups(text, position)) {
    matches.push_back(std::move(*found));
  }
  return matches;
}

Views Pattern::matches(std::string_view text) const {
  Views found;
  re2::StringPiece match;
  for (size_t position = 0;
       position < text.size() &&
       compiled_->Match({text.data(), text.size()}, position, text.size(), RE2::UNANCHORED, &match, 1);) {
    position = static_cast<size_t>(match.data() - text.data()) + std::max<size_t>(match.size(), 1);
    if (!match.empty()) {
      found.emplace_back(match.data(), match.size());
    }
  }
  return found;
}

std::string Pattern::replace_all(std::string text, const std::string& replacement) const {
  RE2::GlobalReplace(&text, *compiled_, replacement);
  return text;
}

Strings forms_to_search(std::string_view text, std::string_view expression) {
  Strings forms{replace_all(without_bom(text), "\r\n", "\n")};
  const std::string lowered = lower(expression);
  const auto is_in_expression = [&lowered](std::string_view spelling) { return contains(lowered, spelling); };
  if (forms.front().size() != text.size() &&
      std::ranges::any_of(Views{"\r", "\\r", "\\x0d", "\\x{d}", "0d}", "\\015", "feff}", "\xEF\xBB\xBF"},
                          is_in_expression)) {
    forms.emplace_back(text);
  }
  return forms;
}

std::string without_colours(std::string_view output) {
  static const BytePattern escape(R"(\x1b\[[0-9;?]*[A-Za-z])");
  return escape.replace_all(std::string(output), "");
}

}  // namespace gatehouse
