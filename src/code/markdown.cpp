#include "code/markdown.hpp"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <map>
#include <mutex>

#include "base/pattern.hpp"

// Its own header needs a config.h that conda-forge's package lacks.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace gatehouse::markdown {
namespace {

using OwnedNode = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

/// Replaces YAML front matter with empty lines, so that line numbers stay the same.
std::string without_front_matter(std::string_view text) {
  static const BytePattern front(R"((?s)^---[ \t]*\r?\n[\w#"][^\n]*:.*?\n---[ \t]*\r?\n)");
  const std::string_view matter = text.starts_with("---") ? front.find(text).value_or("") : "";
  return concat(std::string(static_cast<size_t>(std::ranges::count(matter, '\n')), '\n'),
                text.substr(matter.size()));
}

/// GitHub renders the text between dollar signs as mathematics, where f[i](x) is not a link.
std::string without_links_in_formulas(std::string text) {
  static const BytePattern formula(
      R"((?m)^\$\$\s*$[^$]*^\$\$|\$\$[^$\n]+\$\$|\$[^\s$`](?:[^$`\n]*[^\s$`])?\$(?:[^\w{(]|$))");
  for (const std::string_view found : contains(text, "$") ? formula.matches(text) : Views{}) {
    for (size_t at = found.find("]("); at != std::string_view::npos; at = found.find("](", at + 1)) {
      text[offset_in(text, found) + at + 1] = ' ';
    }
  }
  return text;
}

OwnedNode parse_tree(std::string_view text) {
  static std::once_flag registered;
  std::call_once(registered, cmark_gfm_core_extensions_ensure_registered);
  const std::unique_ptr<cmark_parser, decltype(&cmark_parser_free)> parser(
      cmark_parser_new(CMARK_OPT_FOOTNOTES | CMARK_OPT_SOURCEPOS | CMARK_OPT_VALIDATE_UTF8),
      cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), text.data(), text.size());
  return {cmark_parser_finish(parser.get()), cmark_node_free};
}

template <typename Visit>
void walk(cmark_node* root, const Visit& visit) {
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> nodes(cmark_iter_new(root), cmark_iter_free);
  for (cmark_event_type event{}; (event = cmark_iter_next(nodes.get())) != CMARK_EVENT_DONE;) {
    visit(cmark_iter_get_node(nodes.get()), event == CMARK_EVENT_ENTER);
  }
}

std::string slug_of(std::string_view heading) {
  std::string slug = normalize_anchor(heading);
  std::erase_if(slug, [](char c) { return is_ascii(c) && !is_alphanumeric(c) && !contains("-_ ", {&c, 1}); });
  if (!std::ranges::all_of(slug, is_ascii)) {
    static const Pattern no_letter(R"([^\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc} -])");
    slug = no_letter.replace_all(slug, "");
  }
  return replace_all(slug, " ", "-");
}

class DocumentReader {
 public:
  Document read(cmark_node* root) && {
    walk(root, [this](cmark_node* node, bool is_entering) { is_entering ? enter(node) : leave(node); });
    return std::move(document_);
  }

 private:
  void enter(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    const char* literal = cmark_node_get_literal(node);
    if ((type & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK) {
      line_ = static_cast<size_t>(std::max(cmark_node_get_start_line(node), 1));
      document_.prose.push_back({"", line_});
      heading_.clear();
    }
    std::string& prose = document_.prose.back().text;
    if (type == CMARK_NODE_TEXT) {
      prose += literal;
      heading_ += images_around_ == 0 ? literal : "";
    } else if (type == CMARK_NODE_CODE) {
      prose += '`';
      heading_ += literal;
      if (links_around_ == 0) {
        constexpr size_t max_context = 200;
        const std::string before =
            replace_all(prose.substr(prose.size() - std::min(prose.size(), max_context)), "\n", " ");
        const size_t stop = replace_all(before, "e.g. ", "e.g., ").rfind(". ");
        document_.code_spans.push_back(
            {literal, line_, before.substr(stop != std::string::npos ? std::min(stop, before.size()) : 0)});
      }
    } else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) {
      prose += '\n';
      ++line_;
    } else if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
      document_.links.push_back({cmark_node_get_url(node), line_});
      ++(type == CMARK_NODE_LINK ? links_around_ : images_around_);
    } else if (type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_HTML_BLOCK) {
      read_html(literal, prose);
    }
  }

  void leave(cmark_node* node) {
    const cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_LINK || type == CMARK_NODE_IMAGE) {
      --(type == CMARK_NODE_LINK ? links_around_ : images_around_);
    } else if (type == CMARK_NODE_HEADING) {
      add_heading(heading_);
    }
  }

  void add_heading(const std::string& text) {
    const std::string slug = slug_of(text);
    const size_t earlier = repeats_[slug]++;
    document_.anchors.insert(earlier == 0 ? slug : concat(slug, '-', earlier));
    // Site generators take "{#name}" for the heading's anchor.
    if (const size_t start = text.rfind("{#"); start != std::string::npos) {
      document_.anchors.insert(
          normalize_anchor(text.substr(start + 2, text.find_first_of(" }", start) - start - 2)));
    }
  }

  void read_html(std::string_view html, std::string& prose) {
    static const BytePattern markup(
        R"((?is)<!--.*?(?:-->|$)|<pre\b.*?</pre>|<code\b.*?</code>|<script\b.*?</script>|<style\b.*?</style>|<[^>]*>)");
    static const BytePattern attribute(
        R"re((?i)\s(href|src|srcset|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+)))re");
    static const BytePattern heading(R"((?is)<h[1-6]\b[^>]*>(.*?)</h[1-6]>)");
    size_t done = 0;
    const auto advance = [&](size_t end, bool is_prose) {
      const std::string_view piece = html.substr(done, end - done);
      const auto breaks = static_cast<size_t>(std::ranges::count(piece, '\n'));
      prose += is_prose ? std::string(piece) : std::string(breaks, '\n');
      line_ += breaks;
      done = end;
    };
    for (const std::string_view tag : markup.matches(html)) {
      advance(offset_in(html, tag), true);
      for (const Views& groups :
           attribute.all_groups(tag.starts_with("<!--") ? "" : tag.substr(0, tag.find('>')))) {
        const std::string value = concat(groups[1], groups[2], groups[3]);
        if (includes(Views{"id", "name"}, lower(groups[0]))) {
          document_.anchors.insert(normalize_anchor(value));
        } else {
          document_.links.push_back(
              {lower(groups[0]) == "srcset" ? value.substr(0, value.find_first_of(" ,")) : value, line_});
        }
      }
      advance(done + tag.size(), false);
    }
    advance(html.size(), true);
    for (const Views& groups : heading.all_groups(html)) {
      add_heading(std::string(trim(markup.replace_all(std::string(groups[0]), ""))));
    }
  }

  Document document_;
  size_t line_ = 1;
  size_t links_around_ = 0;
  size_t images_around_ = 0;
  std::string heading_;
  std::map<std::string, size_t> repeats_;
};

bool starts_with_fence(std::string_view line) {
  static const BytePattern fence(R"(^[\s>]*(?:```|~~~))");
  return fence.occurs_in(line);
}

std::vector<Line::Kind> line_kinds(std::string_view text, const Views& lines) {
  // Tags are masked because people put a fence directly below <summary>, where cmark would read it as HTML.
  // Carriage returns are masked because cmark would count a lone one as a line break.
  const std::string masked = replace_all(replace_all(replace_all(text, "<", "x"), "x!--", "<!--"), "\r", " ");
  std::vector<Line::Kind> kinds(lines.size());
  walk(parse_tree(masked).get(), [&](cmark_node* node, bool /*is_entering*/) {
    if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK) {
      return;
    }
    int length = 0;
    int offset = 0;
    char mark = 0;
    const bool is_fenced = cmark_node_get_fenced(node, &length, &offset, &mark) != 0;
    const std::string_view code = cmark_node_get_literal(node);
    // Indented text does not count as code, unless it is a fenced block that was indented too far.
    if (!is_fenced && !starts_with_fence(code)) {
      return;
    }
    // cmark's end line is wrong for a block that is never closed, so the lines are counted.
    const auto first = static_cast<size_t>(cmark_node_get_start_line(node) - 1);
    const size_t last = first + static_cast<size_t>(std::ranges::count(code, '\n')) - (is_fenced ? 0 : 1);
    // A fence that stays open to the end is a mistake. It must not exempt the rest, such as a trailer.
    if (is_fenced && last + 1 >= lines.size()) {
      return;
    }
    for (size_t i = first; i <= last && i < kinds.size(); ++i) {
      kinds[i] = i == first ? Line::Kind::fence : Line::Kind::code;
    }
    if (const size_t closing = is_fenced ? last + 1 : last;
        closing < lines.size() && starts_with_fence(lines[closing])) {
      kinds[closing] = Line::Kind::fence;
    }
  });
  return kinds;
}

/// Takes HTML comments out of a text, line by line. cmark gives no reliable position for one within a line.
class CommentReader {
 public:
  explicit CommentReader(std::string_view text) : text_(text) {}

  bool is_in_comment() const { return is_in_comment_; }

  Line read(std::string_view rest) {
    static const BytePattern span_or_comment("`[^`]*`|<!--");
    Line line;
    while (true) {
      if (is_in_comment_) {
        const size_t end = std::min(rest.find("-->"), rest.size());
        line.comments.emplace_back(rest.substr(0, end));
        is_in_comment_ = end == rest.size();
        rest.remove_prefix(std::min(end + 3, rest.size()));
      }
      const auto found = span_or_comment.find(rest);
      if (!found) {
        line.text += rest;
        return line;
      }
      const size_t at = offset_in(rest, *found);
      // A comment that is never closed hides the rest of the text only if it starts its line.
      is_in_comment_ = *found == "<!--" && ((line.text.empty() && trim(rest.substr(0, at)).empty()) ||
                                            offset_in(text_, *found) < last_close_);
      line.text += rest.substr(0, is_in_comment_ ? at : at + found->size());
      rest.remove_prefix(at + (is_in_comment_ ? 2 : found->size()));
    }
  }

 private:
  std::string_view text_;
  /// 0 if there is none.
  size_t last_close_ = text_.rfind("-->") + 1;
  bool is_in_comment_ = false;
};

}  // namespace

Document parse(std::string_view text) {
  return DocumentReader().read(parse_tree(without_links_in_formulas(without_front_matter(text))).get());
}

std::vector<Line> parse_lines(std::string_view text) {
  // Commit messages and the text of a pull request do not come through a reader that strips the mark.
  text = without_bom(text);
  const Views source = split(text, '\n');
  const std::vector<Line::Kind> kinds = line_kinds(text, source);
  CommentReader comments(text);
  std::vector<Line> lines;
  lines.reserve(source.size());
  for (size_t i = 0; i < source.size(); ++i) {
    lines.push_back(kinds[i] == Line::Kind::text || comments.is_in_comment()
                        ? comments.read(source[i])
                        : Line{kinds[i], std::string(source[i])});
  }
  return lines;
}

std::string without_code_and_comments(std::string_view text, CodeSpans spans) {
  static const BytePattern span("``.*?``|`[^`\n]*`");
  std::string visible;
  for (const Line& line : parse_lines(text)) {
    visible += concat(line.kind == Line::Kind::text ? line.text : "", '\n');
  }
  return spans == CodeSpans::keep ? visible : span.replace_all(visible, "");
}

std::string normalize_anchor(std::string_view anchor) {
  return replace_all(lower_unicode(anchor), "\uFE0F", "");
}

}  // namespace gatehouse::markdown
