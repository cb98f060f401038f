#include "base/pattern.hpp"
#include "checks/message_parts.hpp"
#include "checks/registry.hpp"

namespace gatehouse {
namespace {

size_t character_count(std::string_view utf8) {
  return static_cast<size_t>(std::ranges::count_if(
      utf8, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
}

bool is_worded_by_git(const git::Commit& commit, std::string_view subject) {
  return subject.starts_with("Revert \"") || subject.starts_with("Reapply \"") ||
         subject.starts_with("Merge branch '") || (subject.starts_with("Merge ") && *commit.is_merge);
}

std::optional<Pattern> conventional_form(const Node& settings) {
  if (!settings["conventional"].flag()) {
    return std::nullopt;
  }
  Strings types = settings["types"].texts();
  std::ranges::transform(types, types.begin(), Pattern::literal);
  return Pattern(concat("(?i)^(?:", join(types, "|"), R"()(?:\([^()]+\))?!?: \S)"));
}

}  // namespace

Result check_subject(const RuleInput& input) {
  const Node& settings = input.settings;
  const auto limit = static_cast<size_t>(settings["max-length"].integer());
  const std::optional<Pattern> conventional = conventional_form(settings);
  const auto required = settings["pattern"] ? std::optional(Pattern(settings["pattern"].text)) : std::nullopt;

  Result result;
  for (const git::Commit* commit : input.commits) {
    const std::string subject = subject_of(commit->message);
    const auto report = [&](const char* code, std::string message, std::string hint) {
      result.findings.push_back(input.message_finding(*commit, code, std::move(message), std::move(hint), 1));
    };
    if (is_fixup(subject) && commit->oid) {
      result.findings.push_back({.code = "subject/fixup",
                                 .message = concat("not squashed: ", subject),
                                 .hint = "squash it with `git rebase -i --autosquash`",
                                 .line = 1,
                                 .commit = commit->oid});
    }
    if (is_fixup(subject) || is_worded_by_git(*commit, subject)) {
      continue;
    }
    if (const size_t length = character_count(subject); limit != 0 && length > limit) {
      report("subject/too-long", concat("the subject has ", length, " characters, and the limit is ", limit),
             "shorten it, and put a blank line after it");
    }
    if (conventional && !conventional->occurs_in(subject)) {
      report("subject/not-conventional", concat("not a Conventional Commits subject: ", subject),
             concat("write `type(scope): summary`, where type is one of ",
                    join(settings["types"].texts(), ", ")));
    }
    if (required && !required->occurs_in(subject)) {
      report("subject/pattern", concat("the subject does not match ", settings["pattern"].text), "reword it");
    }
  }
  return result;
}

}  // namespace gatehouse
