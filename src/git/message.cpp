#include "git/message.hpp"

#include "base/unicode.hpp"
#include "git/config.hpp"

namespace gatehouse::git {
namespace {

constexpr std::string_view scissors = " ------------------------ >8 ------------------------";

struct Settings {
  std::string comment_prefix = "#";
  std::string mode = "default";
  bool verbose = false;
};

/// Under core.commentChar=auto git picks a character that starts no line of the message. Its template at the
/// end of the file shows which one.
std::string automatic_prefix(std::string_view file, bool edited) {
  constexpr std::string_view candidates = "#;@!$%^&|:";
  const Views lines = split(file, '\n');
  std::string prefix;
  for (const std::string_view line : lines) {
    if (!line.empty() && includes(candidates, line[0]) && (line.size() == 1 || is_space(line[1]))) {
      prefix = line.substr(0, 1);
    }
  }
  // Without an editor there are no comments, so return a prefix that no line can start with.
  return !edited ? "\n" : prefix.empty() ? "#" : prefix;
}

Settings read_settings(std::string_view file, bool edited) {
  Settings settings;
  for (const Setting& setting :
       settings_matching(Repository::here(), R"(^(core\.comment(char|string)|commit\.(cleanup|verbose))$)")) {
    if (setting.key == "commit.cleanup") {
      settings.mode = setting.value;
    } else if (setting.key == "commit.verbose") {
      settings.verbose = setting.is_on();
    } else if (setting.key == "core.commentchar" || version_at_least(2, 45)) {
      settings.comment_prefix = setting.value;
    }
  }
  if (lower(settings.comment_prefix) == "auto") {
    settings.comment_prefix = automatic_prefix(file, edited);
  }
  return settings;
}

Cleanup cleanup_for(const Settings& settings, bool edited) {
  return {.comment_prefix = settings.comment_prefix,
          .drops_comments = settings.mode == "strip" || (settings.mode == "default" && edited),
          .cuts_at_scissors = settings.verbose || (settings.mode == "scissors" && edited),
          .keeps_whitespace = settings.mode == "verbatim"};
}

bool may_be_comment(std::string_view line) {
  return !line.empty() && !is_alphanumeric(line[0]) && !is_space(line[0]);
}

bool may_have_comments(std::string_view file) {
  return std::ranges::any_of(split(file, '\n'), may_be_comment);
}

/// A comment prefix for each set of lines that one could select, and one that selects none. Lines that are
/// known to start with the whole prefix "#" need no other.
std::set<std::string_view> possible_prefixes(std::string_view file, bool has_usual_comments) {
  auto lines = filtered<Views>(split(file, '\n'), may_be_comment);
  for (std::string_view& line : lines) {
    line = has_usual_comments && line.starts_with('#') ? "#" : line;
  }
  std::ranges::sort(lines);
  std::set<std::string_view> prefixes{"\n"};
  std::string_view previous;
  for (const std::string_view line : lines) {
    const std::string_view shared(line.begin(), std::ranges::mismatch(line, previous).in1);
    prefixes.insert({line, shared, line.substr(0, line.rfind(scissors))});
    previous = line;
  }
  prefixes.erase("");
  return prefixes;
}

}  // namespace

Cleanup Cleanup::in_hook(std::string_view file, const std::optional<Invocation>& invocation) {
  const bool edited = env_value("GIT_EDITOR") != ":" || (invocation && invocation->edits);
  // Reading git's config would double the time of the most common case, where it makes no difference.
  Settings settings = edited || may_have_comments(file) ? read_settings(file, edited) : Settings{};
  if (invocation) {
    settings.mode = invocation->cleanup.value_or(settings.mode);
    settings.verbose = invocation->verbose.value_or(settings.verbose);
  } else {
    // git writes a scissors line into an editor's file only if it will cut there.
    settings.verbose |= edited;
  }
  return cleanup_for(settings, edited);
}

std::optional<std::set<std::string>> Cleanup::possible_messages(std::string_view file, bool edited) {
  // Checking more than this takes longer than asking git.
  constexpr size_t max_bytes = 24'000;
  // What git writes for an editor usually ends in a line that holds only the prefix.
  if (file.size() > max_bytes || (edited && !file.ends_with("\n#\n"))) {
    return std::nullopt;
  }
  const auto prefixes = possible_prefixes(file, edited);
  if (prefixes.size() * file.size() > max_bytes) {
    return std::nullopt;
  }
  std::set<std::string> messages;
  for (const std::string_view prefix : prefixes) {
    for (const char* mode : {"whitespace", "strip", "verbatim"}) {
      for (const bool cuts : {false, true}) {
        messages.insert(cleanup_for({std::string(prefix), mode, cuts}, true).apply(file));
      }
    }
  }
  return messages;
}

Cleanup Cleanup::outside_hook(std::string_view file, const std::optional<std::string>& mode) {
  Settings settings = may_have_comments(file) ? read_settings(file, true) : Settings{};
  const std::string& prefix = settings.comment_prefix;
  const std::string_view text = trim_end(file);
  const std::string last_line = concat(text.substr(text.rfind('\n') + 1), ' ');
  const bool edited = contains(file, concat(prefix, scissors)) || last_line.starts_with(prefix + ' ') ||
                      last_line.starts_with(prefix + '\t');
  settings.mode = mode.value_or(settings.mode);
  settings.verbose = !mode && edited;
  return cleanup_for(settings, mode || edited);
}

std::string Cleanup::apply(std::string_view file) const {
  const std::string cut = concat(comment_prefix, scissors, '\n');
  std::string stored;
  bool blank_pending = false;
  for (const std::string_view line : lines_with_endings(file)) {
    if (cuts_at_scissors && line == cut) {
      break;
    }
    if (keeps_whitespace) {
      stored += line;
    } else if (trim_end(line).empty()) {
      blank_pending = !stored.empty();
    } else if (!drops_comments || !line.starts_with(comment_prefix)) {
      stored += concat(blank_pending ? "\n" : "", trim_end(line), '\n');
      blank_pending = false;
    }
  }
  return stored;
}

CommitEncoding::CommitEncoding(std::string_view message) {
  // Plain ASCII reads the same in every encoding, so the usual message needs no git process.
  if (std::ranges::all_of(message, is_ascii) && !contains(message, "\x1B")) {
    return;
  }
  if (const auto name = text_setting(Repository::here(), "i18n.commitEncoding");
      name && reencoded(message, *name, "UTF-8")) {
    name_ = *name;
  }
}

std::string CommitEncoding::decode(std::string_view text) const {
  return (name_.empty() ? std::nullopt : reencoded(text, name_, "UTF-8")).value_or(std::string(text));
}

std::string CommitEncoding::encode(std::string_view utf8) const {
  return (name_.empty() ? std::nullopt : reencoded(utf8, "UTF-8", name_)).value_or(std::string(utf8));
}

}  // namespace gatehouse::git
