#include "code/markdown.hpp"

#include "base/pattern.hpp"

namespace gatehouse::markdown {
namespace {

class OutlineReader {
 public:
  explicit OutlineReader(Syntax syntax) : is_markdown_(syntax == Syntax::markdown) {}

  Blocks read(const std::vector<Line>& lines) && {
    Blocks comments;
    for (const Line& line : lines) {
      ++number_;
      if (line.kind == Line::Kind::text) {
        take(line.text);
      } else if (line.kind == Line::Kind::code && !trim(line.text).empty()) {
        add(Block::Kind::code, trim(line.text), 0);
      }
      for (const std::string& comment : line.comments) {
        comments.push_back({Block::Kind::comment, comment, number_});
      }
    }
    append(blocks_, std::move(comments));
    std::ranges::stable_sort(blocks_, {}, &Block::line);
    return std::move(blocks_);
  }

 private:
  void take(const std::string& line) {
    static const BytePattern hashes(R"(^ {0,3}(#{1,6})(?:\s+(.*?)[\s#]*)?$)");
    static const BytePattern emphasized(R"(^(?:(?:\*\*|__)([^*]+?)(?:\*\*|__):?|[*_]([^*_\s][^*_]*)[*_])$)");
    static const BytePattern bullet(R"(^(?:[-*+]|\d{1,9}[.)])(?:\s+(.*))?$)");
    const std::string_view text = trim(line);
    if (text.empty() || take_underline(text)) {
      return;
    }
    const size_t indent = line.find_first_not_of(" \t");
    const bool continues =
        last_line_ + 1 == number_ && !blocks_.empty() && blocks_.back().kind == Block::Kind::item;
    if (const auto heading = is_markdown_ ? hashes.groups(trim_end(line)) : std::nullopt) {
      add(Block::Kind::heading, heading->back(), heading->front().size());
    } else if (const auto item = bullet.groups(text)) {
      add(Block::Kind::item, item->front(), indent);
    } else if (const auto title = indent == 0 ? emphasized.groups(text) : std::nullopt) {
      add(Block::Kind::heading, join(*title, ""), title->front().empty() ? italic_level : bold_level);
    } else if (continues) {
      blocks_.back().text += concat(' ', text);
      last_line_ = number_;
    } else {
      add(Block::Kind::text, text, indent);
    }
  }

  /// If `text` is an underline, turns the line above it into a heading.
  bool take_underline(std::string_view text) {
    const std::string_view marks = is_markdown_ ? "=-" : "=-^~\"'`#*+_";
    if (text.size() < 3 || !includes(marks, text.front()) ||
        text.find_first_not_of(text.front()) != std::string_view::npos) {
      return false;
    }
    if (last_line_ + 1 == number_ && !blocks_.empty() && blocks_.back().kind == Block::Kind::text) {
      // reStructuredText ranks its underlines in the order in which they appear.
      underlines_ += includes(underlines_, text.front()) ? "" : text.substr(0, 1);
      blocks_.back().kind = Block::Kind::heading;
      blocks_.back().depth = (is_markdown_ ? marks : underlines_).find(text.front()) + 1;
      return true;
    }
    // In Markdown it is then a horizontal rule, which is kept as text.
    return !is_markdown_;
  }

  void add(Block::Kind kind, std::string_view text, size_t depth) {
    blocks_.push_back({kind, std::string(text), number_, depth});
    last_line_ = number_;
  }

  bool is_markdown_;
  Blocks blocks_;
  size_t number_ = 0;
  size_t last_line_ = 0;
  std::string underlines_;
};

}  // namespace

Blocks outline_of(std::string_view text, Syntax syntax) {
  if (syntax == Syntax::markdown) {
    return OutlineReader(syntax).read(parse_lines(text));
  }
  std::vector<Line> lines;
  for (const std::string_view line : split(text, '\n')) {
    lines.push_back({.text = std::string(line)});
  }
  return OutlineReader(syntax).read(lines);
}

Strings words_in(std::string_view text) {
  static const BytePattern target(R"(\]\([^)\s]*\))");
  static const Pattern word(R"(([\pL\pN]+))");
  const std::string plain = lower(target.replace_all(std::string(text), "]"));
  Strings words;
  for (const Views& groups : word.all_groups(plain)) {
    words.emplace_back(groups.front());
  }
  return words;
}

double similarity(Strings left, Strings right) {
  std::ranges::sort(left);
  std::ranges::sort(right);
  Strings shared;
  std::set_intersection(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(shared));
  return shared.empty()
             ? 0
             : 2.0 * static_cast<double>(shared.size()) / static_cast<double>(left.size() + right.size());
}

}  // namespace gatehouse::markdown
