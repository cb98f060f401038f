#include "ci/waivers.hpp"

#include <set>

#include "base/pattern.hpp"
#include "checks/size/category.hpp"
#include "engine/text/text_rule.hpp"
#include "git/binary.hpp"

namespace gatehouse::ci {
namespace {

/// The comments that formatters, linters and `size` obey, as far as the policy runs those.
Pattern directives_for(const Policy& policy) {
  Strings forms{"(?i:gatehouse(?::[ \t]*|-)allow)"};
  if (policy.rule("format") != nullptr || !policy.gates.empty()) {
    forms.emplace_back(
        R"(\bclang-format off\b|\bfmt:[ \t]*(?:off|skip)\b|\byapf: ?disable|\bprettier-ignore(?:-start|\s|$)|)"
        R"(\brustfmt::skip\b|\bswift-format-ignore)");
  }
  if (!policy.gates.empty()) {
    forms.emplace_back(
        R"(\bNOLINT(?:NEXTLINE|BEGIN)?\b|\b(?i:noqa)\b|\b(?:type|pyright): ?ignore\b|\bmypy: ?ignore-errors|)"
        R"(\b(?:pylint:|ruff:|shellcheck) ?disable|\b(?:eslint|markdownlint)-disable)");
  }
  return Pattern(join(forms, "|"), Pattern::Encoding::bytes);
}

bool is_left_off(std::string_view text) {
  static const Pattern turn(R"(\b(?:clang-format|fmt:)[ \t]*(on|off)\b)", Pattern::Encoding::bytes);
  const std::vector<Views> turns = turn.all_groups(text);
  return !turns.empty() && turns.back().front() == "off";
}

Finding listed(std::string code, std::string message, const std::string& path, size_t line) {
  return {.code = std::move(code),
          .message = std::move(message),
          .path = path,
          .line = line,
          .level = Level::note};
}

class WaiverLister {
 public:
  WaiverLister(const Change& change, const Policy& policy)
      : repository_(*change.repository), policy_(policy), directives_(directives_for(policy)) {}

  void look_at(const git::ChangedFile& file, std::string_view bytes) {
    const content::Text text(file.path, bytes);
    if (bytes.substr(0, git::sniffed_bytes).find('\0') != std::string_view::npos) {
      if (code::language_of_path(file.path) != nullptr) {
        findings.push_back(
            listed("policy/not-read",
                   "this source file holds a NUL byte, so `format`, `size` and most content rules "
                   "take it for binary and do not read it",
                   file.path, 0));
        findings.back().level = Level::warn;
      }
      return;
    }
    const size_t generated = header_line_of(text);
    if (generated == 0 && !directives_.occurs_in(bytes)) {
      return;
    }
    const Strings old_texts = repository_.read(file.previous);
    std::multiset<std::string_view> old_lines;
    for (const std::string& old : old_texts) {
      std::ranges::for_each(split(old, '\n'), [&old_lines](auto line) { old_lines.insert(trim(line)); });
    }
    for (size_t number = 1; number <= text.lines().size(); ++number) {
      const std::string_view line = trim(text.lines()[number - 1]);
      if ((number == generated || directives_.occurs_in(line)) && !old_lines.extract(line)) {
        add_line(text, number, number == generated);
      }
    }
    if (!old_texts.empty() && is_left_off(bytes) && !is_left_off(old_texts.front())) {
      findings.push_back(
          listed("policy/waiver", "formatting is now off up to the end of the file", file.path, 0));
    }
  }

  std::vector<Finding> findings;

 private:
  /// Where a source file says that it is generated, which takes it out of `size`; 0 if it does not.
  size_t header_line_of(const content::Text& text) const {
    return policy_.rule("size") != nullptr && text.language() != nullptr &&
                   contains(lower(text.bytes()), "generated")
               ? size::generated_header_line(lines_of(text.bytes(), text.language()), true)
               : 0;
  }

  void add_line(const content::Text& text, size_t number, bool says_generated) {
    const std::string_view line = text.lines()[number - 1];
    const std::string_view directive = trim(directives_.find(line).value_or(""));
    if (const auto waiver = waiver_on(text, number, text.lines().size() + 1)) {
      findings.push_back(listed("policy/waiver",
                                concat("this waives ", join(waiver->names, ", "),
                                       waiver->reason.empty() ? "" : ": ", waiver->reason),
                                text.path(), number));
    } else if (says_generated) {
      findings.push_back(listed("policy/waiver", "this calls the file generated, so `size` does not count it",
                                text.path(), number));
    } else if (!lower(directive).starts_with("gatehouse")) {
      findings.push_back(listed("policy/waiver", concat('`', directive, "` switches a check off here"),
                                text.path(), number));
    }
  }

  const git::Repository& repository_;
  const Policy& policy_;
  Pattern directives_;
};

}  // namespace

std::vector<Finding> list_new_waivers(const Change& change, const Policy& policy) {
  std::vector<const git::ChangedFile*> files;
  git::Oids objects;
  for (const git::ChangedFile& file : *change.files) {
    if (file.is_file() && !includes(file.previous, file.oid)) {
      files.push_back(&file);
      objects.push_back(file.oid);
    }
  }
  WaiverLister lister(change, policy);
  change.repository->read_files(
      objects, [&](size_t index, std::string_view bytes) { lister.look_at(*files[index], bytes); },
      [](size_t /*the_rules_name_it*/) {});
  return std::move(lister.findings);
}

}  // namespace gatehouse::ci
