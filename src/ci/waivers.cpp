#include "ci/waivers.hpp"

#include "checks/size/category.hpp"
#include "engine/subtract.hpp"
#include "engine/text/text_rule.hpp"
#include "git/binary.hpp"
#include "settings/format.hpp"
#include "settings/lint.hpp"
#include "settings/pre_commit.hpp"
#include "settings/size.hpp"

namespace gatehouse::ci {
namespace {

/// The comments that switch off a rule, or a formatter or linter that the policy may run.
Pattern directives_for(const Policy& policy) {
  Strings forms{"(?i:gatehouse(?::[ \t]*|-)allow)"};
  const bool runs_linters =
      !policy.gates.empty() || policy.is_on<LintSettings>() || policy.is_on<PreCommitSettings>();
  if (policy.is_on<FormatSettings>() || runs_linters) {
    forms.emplace_back(
        R"(\bclang-format off\b|\bfmt:[ \t]*(?:off|skip)\b|\byapf: ?disable|\bprettier-ignore(?:-start|\s|$)|)"
        R"(\brustfmt::skip\b|\bswift-format-ignore)");
  }
  if (runs_linters) {
    forms.emplace_back(
        R"(\bNOLINT(?:NEXTLINE|BEGIN)?\b|\b(?i:noqa)\b|\b(?:type|pyright): ?ignore\b|\bmypy: ?ignore-errors|)"
        R"(\b(?:pylint:|ruff:|shellcheck) ?disable|\b(?:eslint|markdownlint)-disable|)"
        R"(\bnosec\b|\b(?:codespell|zizmor): ?ignore\b|\byamllint disable|\bisort: ?(?:skip|off))");
  }
  return BytePattern(join(forms, "|"));
}

bool ends_with_formatting_off(std::string_view text) {
  static const BytePattern toggle(R"(\b(?:clang-format|fmt:)[ \t]*(on|off)\b)");
  const std::vector<Views> toggles = toggle.all_groups(text);
  return !toggles.empty() && toggles.back().front() == "off";
}

/// Empty for a line that only looks like one of Gatehouse's waivers.
std::string describe_line(const TextFile& text, size_t number, bool is_header, std::string_view directive) {
  if (const auto waiver = waiver_on(text, number, text.lines().size() + 1)) {
    return concat("this waives ", join(waiver->names, ", "), waiver->reason.empty() ? "" : ": ",
                  waiver->reason);
  }
  if (is_header) {
    return "this marks the file as generated, so `size` does not count it";
  }
  return lower(directive).starts_with("gatehouse") ? ""
                                                   : concat('`', directive, "` switches a check off here");
}

}  // namespace

WaiverFinder::WaiverFinder(const Policy& policy)
    : directives_(directives_for(policy)), checks_size_(policy.is_on<SizeSettings>()) {}

std::vector<Finding> WaiverFinder::find_new(const std::string& path, std::string_view bytes,
                                            const Lazy<Strings>& old_versions) const {
  std::vector<Finding> findings;
  if (contains(bytes.substr(0, git::sniffed_bytes), {"\0", 1})) {
    if (code::language_of_path(path) != nullptr) {
      findings.push_back(
          {.code = "policy/not-read",
           .message = "this source file contains a NUL byte, so `format`, `size` and most content rules "
                      "treat it as binary and do not read it",
           .path = path,
           .level = Level::warn});
    }
    return findings;
  }
  const TextFile text(path, bytes);
  const size_t header_line = checks_size_ && text.language() != nullptr && contains(lower(bytes), "generated")
                                 ? size::generated_header_line(lines_of(bytes, text.language()), true)
                                 : 0;
  if (header_line == 0 && !directives_.occurs_in(bytes)) {
    return findings;
  }
  const auto add = [&](size_t line, const std::string& message) {
    if (!message.empty()) {
      findings.push_back(
          {.code = "policy/waiver", .message = message, .path = path, .line = line, .level = Level::note});
    }
  };
  Views old_lines;
  for (const std::string& version : *old_versions) {
    append(old_lines, TextFile(path, version).lines());
  }
  auto lines = filtered<Views>(text.lines(), [&](std::string_view line) {
    return directives_.occurs_in(line) || text.line_of(line) == header_line;
  });
  for (const std::string_view line : subtract_old(lines, old_lines, trim)) {
    const size_t number = text.line_of(line);
    add(number,
        describe_line(text, number, number == header_line, trim(directives_.find(line).value_or(""))));
  }
  if (!old_versions->empty() && ends_with_formatting_off(bytes) &&
      !ends_with_formatting_off(old_versions->front())) {
    add(0, "formatting is now switched off up to the end of the file");
  }
  return findings;
}

std::vector<Finding> list_new_waivers(const Change& change, const Policy& policy) {
  std::vector<const git::ChangedFile*> files;
  git::Oids objects;
  for (const git::ChangedFile& file : *change.files) {
    if (file.is_file() && !includes(file.previous, file.oid)) {
      files.push_back(&file);
      objects.push_back(file.oid);
    }
  }
  const WaiverFinder finder(policy);
  std::vector<Finding> findings;
  const auto visit = [&](size_t index, std::string_view bytes) {
    const Lazy<Strings> old_versions([&] { return change.repository->read(files[index]->previous); });
    append(findings, finder.find_new(files[index]->path, bytes, old_versions));
  };
  // The rules already report a file that is too large to read.
  change.repository->read_files(objects, visit, [](size_t /*oversized*/) {});
  return findings;
}

}  // namespace gatehouse::ci
