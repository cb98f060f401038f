#include "code/outline.hpp"

#include "base/pattern.hpp"

namespace gatehouse::code {
namespace {

class OutlineReader {
 public:
  OutlineReader(std::string_view document, Markup markup)
      : document_(without_bom(document)), markup_(markup) {}

  Blocks read() && {
    for (const std::string_view line : split(document_, '\n')) {
      ++number_;
      if (!take_code(trim_end(line))) {
        take(without_comments(line));
      }
    }
    std::ranges::move(comments_, std::back_inserter(blocks_));
    std::ranges::stable_sort(blocks_, {}, &Block::line);
    return std::move(blocks_);
  }

 private:
  bool take_code(std::string_view line) {
    static const Pattern opening(R"(^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:(`{3,})[^`]*|(~{3,}).*)$)",
                                 Pattern::Encoding::bytes);
    const std::string_view text = trim(line);
    if (fence_.empty()) {
      const auto marks = markup_ == Markup::markdown && !is_in_comment_ ? opening.groups(line) : std::nullopt;
      fence_ = marks ? join(*marks, "") : "";
      return marks.has_value();
    }
    if (text.starts_with(fence_) && text.find_first_not_of(fence_.front()) == std::string_view::npos) {
      fence_.clear();
    } else if (!text.empty()) {
      add(Block::Kind::code, text, 0);
    }
    return true;
  }

  std::string without_comments(std::string_view line) {
    static const Pattern start("`[^`]*`|<!--", Pattern::Encoding::bytes);
    std::string visible;
    while (markup_ == Markup::markdown) {
      if (is_in_comment_) {
        const size_t end = std::min(line.find("-->"), line.size());
        comments_.push_back({Block::Kind::comment, std::string(line.substr(0, end)), number_});
        is_in_comment_ = end == line.size();
        line.remove_prefix(std::min(end + 3, line.size()));
      }
      const auto found = start.find(line);
      if (!found) {
        break;
      }
      const size_t at = offset_in(line, *found);
      // Within a line, what is never closed is no comment.
      is_in_comment_ = *found == "<!--" && ((visible.empty() && trim(line.substr(0, at)).empty()) ||
                                            offset_in(document_, *found) < last_close_);
      visible += line.substr(0, is_in_comment_ ? at : at + found->size());
      line.remove_prefix(at + (is_in_comment_ ? 2 : found->size()));
    }
    return visible.append(line);
  }

  void take(const std::string& line) {
    static const Pattern hashes(R"(^ {0,3}(#{1,6})(?:\s+(.*?)[\s#]*)?$)", Pattern::Encoding::bytes);
    static const Pattern stressed(R"(^(?:(?:\*\*|__)([^*]+?)(?:\*\*|__):?|[*_]([^*_\s][^*_]*)[*_])$)",
                                  Pattern::Encoding::bytes);
    static const Pattern bullet(R"(^(?:[-*+]|\d{1,9}[.)])(?:\s+(.*))?$)", Pattern::Encoding::bytes);
    const std::string_view text = trim(line);
    if (text.empty() || take_underline(text)) {
      return;
    }
    const size_t indent = line.find_first_not_of(" \t");
    const bool continues =
        last_line_ + 1 == number_ && !blocks_.empty() && blocks_.back().kind == Block::Kind::item;
    if (const auto heading = markup_ == Markup::markdown ? hashes.groups(trim_end(line)) : std::nullopt) {
      add(Block::Kind::heading, heading->back(), heading->front().size());
    } else if (const auto item = bullet.groups(text)) {
      add(Block::Kind::item, item->front(), indent);
    } else if (const auto title = indent == 0 ? stressed.groups(text) : std::nullopt) {
      add(Block::Kind::heading, join(*title, ""), title->front().empty() ? italic_rank : bold_rank);
    } else if (continues) {
      blocks_.back().text += concat(' ', text);
      last_line_ = number_;
    } else {
      add(Block::Kind::text, text, indent);
    }
  }

  /// Makes the line above a heading, if there is one.
  bool take_underline(std::string_view text) {
    const std::string_view marks = markup_ == Markup::markdown ? "=-" : "=-^~\"'`#*+_";
    if (text.size() < 3 || !includes(marks, text.front()) ||
        text.find_first_not_of(text.front()) != std::string_view::npos) {
      return false;
    }
    if (last_line_ + 1 == number_ && !blocks_.empty() && blocks_.back().kind == Block::Kind::text) {
      // reStructuredText ranks its underlines in the order in which they appear.
      underlines_ += includes(underlines_, text.front()) ? "" : text.substr(0, 1);
      blocks_.back().kind = Block::Kind::heading;
      blocks_.back().depth = (markup_ == Markup::markdown ? marks : underlines_).find(text.front()) + 1;
      return true;
    }
    // In Markdown it is then a rule across the page, which stays as text.
    return markup_ != Markup::markdown;
  }

  void add(Block::Kind kind, std::string_view text, size_t depth) {
    blocks_.push_back({kind, std::string(text), number_, depth});
    last_line_ = number_;
  }

  std::string_view document_;
  Markup markup_;
  /// 0 if there is none.
  size_t last_close_ = document_.rfind("-->") + 1;
  Blocks blocks_;
  Blocks comments_;
  size_t number_ = 0;
  size_t last_line_ = 0;
  std::string fence_;
  std::string underlines_;
  bool is_in_comment_ = false;
};

}  // namespace

Blocks outline_of(std::string_view document, Markup markup) {
  return OutlineReader(document, markup).read();
}

Strings words_in(std::string_view text) {
  static const Pattern target(R"(\]\([^)\s]*\))", Pattern::Encoding::bytes);
  static const Pattern word(R"(([\pL\pN]+))");
  const std::string plain = lower(target.replace_all(std::string(text), "]"));
  Strings words;
  for (const Views& groups : word.all_groups(plain)) {
    words.emplace_back(groups.front());
  }
  return words;
}

double likeness(Strings left, Strings right) {
  std::ranges::sort(left);
  std::ranges::sort(right);
  Strings shared;
  std::set_intersection(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(shared));
  return shared.empty()
             ? 0
             : 2.0 * static_cast<double>(shared.size()) / static_cast<double>(left.size() + right.size());
}

}  // namespace gatehouse::code
