#include "checks/content/headers.hpp"

#include "engine/text/scan.hpp"

namespace gatehouse {
namespace {

using HeaderReader = std::function<std::string(const std::string&)>;

constexpr size_t max_header_bytes = 64 << 10;
constexpr std::string_view header_change_label = "policy-change";

struct CommentStyle {
  /// A line of its own before the text, if not empty.
  std::string opening{};
  /// What goes before each line of the text.
  std::string prefix{};
  std::string closing{};

  /// From "#" or "/*| *| */". With "||", the text is inserted as it is.
  static std::optional<CommentStyle> parse(const std::string& spelling) {
    static const BytePattern triplet(R"(^([^|]*)\|([^|]*)\|([^|]*)$)");
    const std::string text = replace_all(spelling, "\\t", "\t");
    if (const auto parts = triplet.groups(text)) {
      return CommentStyle{std::string((*parts)[0]), concat((*parts)[1], text == "||" ? "" : " "),
                          std::string((*parts)[2])};
    }
    return text.empty() ? std::nullopt : std::optional(CommentStyle{.prefix = text + ' '});
  }

  /// Nothing for a file whose comments are not known.
  static std::optional<CommentStyle> of(const TextFile& file) {
    if (file.language() == nullptr) {
      const std::string extension = lower(extension_of(file.path()));
      return is_one_of(extension, "md markdown html htm xml") ? std::optional(CommentStyle{"<!--", "", "-->"})
                                                              : std::nullopt;
    }
    bool has_blocks = false;
    for (const code::TokenRule& token : file.language()->token_rules) {
      if (token.is_comment && token.closing == "\n" && token.opening != "#!") {
        return parse(token.opening);
      }
      has_blocks |= token.is_comment && token.opening == "/*";
    }
    return has_blocks ? parse("/*| *| */") : std::nullopt;
  }

  std::string comment(std::string_view text, std::string_view ending) const {
    std::string lines = opening.empty() ? "" : concat(opening, ending);
    for (const std::string_view line : split(text, '\n')) {
      lines += concat(trim_end(concat(prefix, line)), ending);
    }
    return closing.empty() ? lines : concat(lines, closing, ending);
  }
};

/// A policy may give its header as a comment of one language, and apply it to others too.
std::string without_comment_markers(const std::string& text) {
  static const BytePattern block(R"((?s)^/\*+\s*(.*?)\s*\*+/$)");
  static const BytePattern star(R"((?m)^[ \t]*\*+ ?)");
  static const BytePattern marker(R"((?m)^(?:#|//) ?)");
  if (const auto inside = block.find(text)) {
    return star.replace_all(std::string(*inside), "");
  }
  const auto is_comment = [](std::string_view line) { return line.empty() || marker.occurs_in(line); };
  return std::ranges::all_of(split(text, '\n'), is_comment) ? marker.replace_all(text, "") : text;
}

/// The size of what has to stay at the top of a file, with the blank lines after it.
size_t preamble_size(const TextFile& file) {
  // A Python encoding line may follow another comment. Then come a shebang, Docker's parser directives, and
  // the declarations of XML, PHP and CSS.
  static const BytePattern code(
      R"(^(?:(?:#.*\n)?[ \t]*#.*coding[:=][ \t]*[\w.-].*\n|#!(?:[^\[\n].*)?\n|(?:# ?(?:syntax|escape|check) ?=.*\n)+|(?:<\?|@charset ).*\n)(?:[ \t\r]*\n)*)");
  static const BytePattern front_matter(R"(^---\r?\n(?:.*\n)*?---\r?\n(?:[ \t\r]*\n)*)");
  const auto found = (file.is_markdown() ? front_matter : code).find(file.text());
  return found ? found->size() : 0;
}

std::string current_year() {
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return std::to_string(static_cast<int>(std::chrono::year_month_day(today).year()));
}

/// Matches the words of a header with any punctuation between them, as comment markers and line breaks vary.
/// `marker` is a comment marker that may contain letters, such as REM.
std::string expression_for_header(const std::string& header, std::string_view marker) {
  // The copyright sign is written in several ways, or not at all.
  const std::string marked =
      Pattern(R"(\([cC]\)|©)").replace_all(replace_all(header, "{year}", " \x01 "), " ");
  Strings words;
  for (const std::string_view word : runs_of(marked, [](char c) { return is_word_byte(c) || c == '\x01'; })) {
    words.push_back(word == "\x01" ? R"(\d{4}(?:[^A-Za-z0-9]+(?:\d{2,4}|present))*)"
                                   : Pattern::literal(word));
  }
  const std::string gap =
      concat(R"((?:\(c\)|[^A-Za-z0-9])", marker.empty() ? "" : '|' + Pattern::literal(marker), ")+");
  return concat("(?i:", join(words, gap), ")(?:[^A-Za-z0-9]|$)");
}

/// The rule's own header, or an entry of `define`.
class RequiredHeader {
 public:
  template <typename Entry>
  RequiredHeader(const Entry& entry, const std::string& key, bool rule_has_paths, const HeaderReader& read)
      : filter_(filter_of(entry)),
        needs_source_(!rule_has_paths && entry.paths.empty()),
        within_(static_cast<size_t>(entry.within)),
        style_(CommentStyle::parse(entry.comment_style)),
        missing_{
            .kind = "missing",
            .message = concat("the required header does not start in the first ", pluralize(within_, "line")),
            .line = 1,
            .fingerprint_key = key,
            .level = entry.level} {
    if (!entry.file.empty()) {
      use_file(entry.file, read(entry.file));
    } else if (!entry.text.empty()) {
      use_texts(entry.text.front(), entry.text);
      missing_.hint = concat("add a comment with the policy's text: ", trim(first_line(text_)),
                             contains(text_, "\n") ? " ..." : "");
    } else {
      pattern_.emplace("(?m)" + entry.pattern);
      missing_.hint = "add a comment that matches " + entry.pattern;
    }
  }

  const std::string& key() const { return missing_.fingerprint_key; }
  const std::string& text() const { return text_; }
  const PathFilter& filter() const { return filter_; }

  bool applies_to(const TextFile& file) const {
    const bool is_source = file.language() != nullptr && file.language()->name != "settings";
    return filter_.selects(file.path(), file.interpreter()) && (is_source || !needs_source_);
  }

  TextFindings check(const TextFile& file) const {
    if (trim(file.text().substr(0, max_header_bytes)).empty() || is_in(file.text())) {
      return {};
    }
    TextFindings findings{missing_};
    findings.front().is_fixable = is_in(inserted_into(file));
    return findings;
  }

  /// The file is unchanged if there is no text, or no way to write it as a comment.
  std::string inserted_into(const TextFile& file) const {
    const std::optional<CommentStyle> style = style_ ? style_ : CommentStyle::of(file);
    if (!style || text_.empty()) {
      return std::string(file.bytes());
    }
    const std::string_view ending = file.line_ending();
    // A shebang may be all that the file has, without a line break.
    const std::string whole = concat(file.text(), contains(file.text(), "\n") ? "" : ending);
    const size_t start = preamble_size({file.path(), whole});
    const std::string_view rest = std::string_view(whole).substr(start);
    const std::string text =
        replace_all(style_ ? text_ : without_comment_markers(text_), "{year}", current_year());
    return concat(file.bom(), whole.substr(0, start), style->comment(text, ending),
                  trim(rest.substr(0, rest.find('\n'))).empty() ? "" : ending, rest);
  }

 private:
  void use_texts(std::string_view inserted, const Strings& accepted) {
    text_ = replace_all(trim_end(inserted), "\r\n", "\n");
    const std::string_view marker = style_ ? trim(style_->prefix) : "";
    const auto alternatives = transformed<Strings>(
        accepted, [marker](const std::string& text) { return expression_for_header(text, marker); });
    pattern_.emplace(join(alternatives, "|"));
  }

  void use_file(const std::string& path, const std::string& content) {
    static const BytePattern years(R"(\b(?:19|20)\d\d(?:[ ,-]+\d{2,4})*\b)");
    // A header without words would be found in every file.
    if (std::ranges::none_of(content, is_alphanumeric) || content.size() > max_header_bytes) {
      throw Blocked(concat(path, " is empty or larger than 64 KiB; put the header's text in it"));
    }
    try {
      use_texts(content, {years.replace_all(content, "{year}")});
    } catch (const UsageError&) {
      throw Blocked(concat(path, " cannot be used as a header; shorten it, and save it as UTF-8"));
    }
    missing_.hint = "add a comment with the text of " + path;
  }

  bool is_in(std::string_view text) const {
    const std::string top = replace_all(without_bom(text).substr(0, max_header_bytes), "\r\n", "\n");
    const Views found = pattern_->matches(top);
    return !found.empty() && line_number_in(top, found.front()) <= within_;
  }

  PathFilter filter_;
  bool needs_source_;
  size_t within_;
  std::optional<CommentStyle> style_;
  TextFinding missing_;
  /// What the fix inserts; empty for a pattern.
  std::string text_;
  std::optional<Pattern> pattern_;
};

struct RequiredHeaders {
  std::vector<RequiredHeader> defined;
  /// For the files that no entry of `define` applies to.
  std::optional<RequiredHeader> general;

  std::vector<const RequiredHeader*> of(const TextFile& file) const {
    std::vector<const RequiredHeader*> headers;
    for (const RequiredHeader& header : defined) {
      if (header.applies_to(file)) {
        headers.push_back(&header);
      }
    }
    if (headers.empty() && general && general->applies_to(file)) {
      headers.push_back(&*general);
    }
    return headers;
  }

  TextFindings check(const TextFile& file) const {
    TextFindings findings;
    for (const RequiredHeader* header : of(file)) {
      append(findings, header->check(file));
    }
    return findings;
  }

  std::string fix(const TextFile& file, const TextFindings& findings) const {
    std::string bytes(file.bytes());
    const auto headers = of(file);
    // Each goes to the top, so the first one is inserted last.
    std::for_each(headers.rbegin(), headers.rend(), [&](const RequiredHeader* header) {
      if (find_by(findings, header->key(), &TextFinding::fingerprint_key) != nullptr) {
        bytes = header->inserted_into({file.path(), bytes});
      }
    });
    return bytes;
  }
};

std::optional<std::string> header_in_tree(const git::Repository& repository, const git::Tree& tree,
                                          const std::string& path) {
  const auto file = tree.find_file(repository, path, git::Links::inside);
  return file ? std::optional(file->read_text(repository)) : std::nullopt;
}

Result check_headers(const RuleInput& input, const HeadersSettings& settings) {
  const Change& change = input.change;
  const git::Repository& repository = *change.repository;
  if (input.files.empty()) {
    return {};
  }
  // Like the policy, the header of a pull request comes from its base, or the change could exempt itself.
  const bool uses_base =
      change.pull_request && change.pull_request->label_among({std::string(header_change_label)}).empty();
  const Lazy<git::Tree> base([&] { return git::Tree(repository, change.pull_request->base); });
  Strings differing;
  Result result =
      scan_with(input, headers_check(settings, [&](const std::string& path) {
                  const auto own = header_in_tree(repository, *change.tree, path);
                  const auto old = uses_base ? header_in_tree(repository, *base, path) : std::nullopt;
                  if (!own && !old) {
                    throw Blocked(concat("git does not track ", path,
                                         ", which holds the header; add it, or correct the rule's `file`"));
                  }
                  if (old && old != own) {
                    add_missing(differing, {path});
                  }
                  return old ? *old : *own;
                }));
  if (!result.findings.empty() && !differing.empty()) {
    result.findings.push_back(
        note("headers/from-base",
             concat("the header was taken from the base's version of ", join(differing, " and ")),
             concat("merge the base or, to change the header, ask a maintainer to add the label `",
                    header_change_label, '`')));
  }
  return result;
}

}  // namespace

TextCheck headers_check(const HeadersSettings& settings, const HeaderReader& read) {
  const auto headers = std::make_shared<RequiredHeaders>();
  const bool has_paths = !settings.paths.empty();
  Hasher texts;
  for (const HeadersSettings::Define& entry : settings.define) {
    if (entry.level != Level::off) {
      texts.add(headers->defined.emplace_back(entry, "header " + entry.name, has_paths, read).text());
    }
  }
  if (!settings.text.empty() || !settings.file.empty() || !settings.pattern.empty()) {
    texts.add(headers->general.emplace(settings, "header", has_paths, read).text());
  }
  const auto applies_to = [headers](const std::string& path, std::string_view interpreter) {
    return headers->general || std::ranges::any_of(headers->defined, [&](const RequiredHeader& header) {
             return header.filter().selects(path, interpreter);
           });
  };
  return {.find = [headers](const TextFile& file) { return headers->check(file); },
          .applies_to = applies_to,
          .fix = [headers](const TextFile& file,
                           const TextFindings& findings) { return headers->fix(file, findings); },
          .other_inputs = texts.digest().hex};
}

Rule headers_rule() {
  return make_rule(Reads::files, check_headers);
}

}  // namespace gatehouse
