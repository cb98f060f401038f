#include "kernels/compile/diagnostics.hpp"

#include <map>

#include "base/paths.hpp"
#include "base/pattern.hpp"
#include "kernels/kernel.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {
namespace {

constexpr auto as_bytes = Pattern::Encoding::bytes;
constexpr size_t max_detail_lines = 12;

const Pattern& ptx_error() {
  static const Pattern pattern(R"((?m)^ptxas .+\.ptx, line (\d+); (?:error|fatal) *: (.*)$)", as_bytes);
  return pattern;
}

/// Any diagnostic, not only an error, ends the detail of the one before it.
bool starts_diagnostic(std::string_view line) {
  static const Pattern start(
      R"(^(?:\S.*(?:\(\d+\)|:\d+): (?:[a-z]+ )?(?:[Ee]rror|warning|remark)|ptxas |nvcc |)"
      R"(\d+ .*detected in the|compilation terminated|Compilation terminated|Remark: |In file included))",
      as_bytes);
  return start.occurs_in(line);
}

std::string demangled(std::string_view text) {
  static const Pattern symbol(R"('(_Z\w+|__nv_static_\w+)')", as_bytes);
  std::string result = display_path(text);
  for (const Views& found : symbol.all_groups(text)) {
    result = replace_all(result, found[0], KernelName::demangle(found[0]).full);
  }
  return result;
}

/// The error on line `at` of the output. `parts` are its file, its line in either notation, and its message.
CompileError located_error(const Views& lines, size_t at, const Views& parts, const FileResolver& resolve) {
  static const Pattern below(R"( at line (\d+) of (.+?)\s*$)", as_bytes);
  static const Pattern above(
      R"(^(?:In file included from | +from )?(.+?):(\d+)(?::\d+)?(?:[,:]$|: +required from))", as_bytes);
  CompileError error{demangled(parts[3])};
  const auto try_location = [&](std::string_view path, std::string_view line) {
    if (error.path.empty()) {
      error.path = resolve(path);
      error.line = error.path.empty() ? 0 : parse_number(line).value_or(0);
    }
  };
  try_location(parts[0], concat(parts[1], parts[2]));
  // For an error in a foreign header, find the repository's line that led to it. nvcc lists the
  // instantiations below the error; gcc lists them, and the includes, above it.
  Views detail = error.path.empty() ? Views{lines[at]} : Views{};
  for (size_t i = at + 1; i < lines.size() && !starts_diagnostic(lines[i]); ++i) {
    if (!trim(lines[i]).empty() && detail.size() < max_detail_lines) {
      detail.push_back(lines[i]);
    }
    if (const auto found = below.groups(lines[i])) {
      try_location(found->at(1), found->at(0));
    }
  }
  for (size_t i = at; error.path.empty() && i > 0 && !contains(lines[i - 1], "error"); --i) {
    if (const auto found = above.groups(lines[i - 1])) {
      try_location(found->at(0), found->at(1));
    }
  }
  error.detail = demangled(join(detail, "\n"));
  return error;
}

/// "file(line)" for the line of PTX with this number. Empty if its source is not in the checkout.
std::string source_of(const Views& ptx, size_t number,
                      const std::map<std::string_view, std::string>& own_files) {
  static const Pattern location(R"(^\s*\.loc\s+((\d+) (\d+) \d+)(?:.* inlined_at (\d+ \d+ \d+))?)", as_bytes);
  std::string_view caller;
  for (size_t i = std::min(number, ptx.size()); i-- > 0;) {
    const auto found = location.groups(ptx[i]);
    if (!found || (!caller.empty() && found->at(0) != caller)) {
      continue;
    }
    if (const auto file = own_files.find(found->at(1)); file != own_files.end()) {
      return concat(file->second, '(', found->at(2), ')');
    }
    caller = found->at(3);
    if (caller.empty()) {
      break;
    }
  }
  return "";
}

}  // namespace

std::vector<CompileError> read_errors(std::string_view output, const std::string& source,
                                      const FileResolver& resolve) {
  static const Pattern located(
      R"(^(\S.*?)(?:\((\d+)\)|:(\d+)(?::\d+)?): (?:[a-z]+ )?[Ee]rror(?: #[\w-]+)?: (.*))", as_bytes);
  static const Pattern general(
      R"(^(ptxas|nvcc|cc1plus|<command-line>)(?: .*;)?:? (?:fatal error|error|fatal) *: (.*))", as_bytes);
  static const Pattern not_found(R"(^(.+): No such file or directory$|^'(.+)' file not found$)", as_bytes);
  const Views lines = split(output, '\n');
  std::vector<CompileError> errors;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (const auto parts = located.groups(lines[i])) {
      errors.push_back(located_error(lines, i, *parts, resolve));
    } else if (const auto bare = general.groups(lines[i]); bare && !contains(lines[i], "aborted due to")) {
      errors.push_back({demangled(bare->at(1)), bare->at(0) == "ptxas" ? source : ""});
    }
  }
  for (CompileError& error : errors) {
    error.missing_header = join(not_found.groups(error.message).value_or(Views{}), "");
  }
  return errors;
}

bool is_machine_failure(std::string_view output) {
  static const Pattern failure(
      R"((?m)^Killed|^Terminated|Killed signal|died due to signal|No space left|Disk quota|File size limit|)"
      R"(^\S.*(?:out of memory|Cannot allocate memory|Memory allocation failure|error while writing))",
      as_bytes);
  // A diagnostic about a line of code can quote any of these words.
  static const Pattern about_code(R"((?m)^(?: .*|.*(?:\(\d+\)|:\d+): (?:error|warning|note).*))", as_bytes);
  return failure.occurs_in(about_code.replace_all(std::string(output), ""));
}

bool has_ptx_error(std::string_view output) {
  return ptx_error().occurs_in(output);
}

std::string with_source_lines(std::string_view output, std::string_view ptx, std::string_view checkout) {
  static const Pattern file_line(R"re((?m)^\s*\.file\s+(\d+) "([^"\n]+)")re", as_bytes);
  std::map<std::string_view, std::string> own_files;
  for (const Views& file : file_line.all_groups(ptx)) {
    if (is_in_folder(file[1], checkout)) {
      own_files[file[0]] = file[1];
    }
  }
  const Views ptx_lines = split(ptx, '\n');
  std::string rewritten;
  for (const std::string_view line : split(output, '\n')) {
    const auto error = ptx_error().groups(line);
    const std::string source =
        error ? source_of(ptx_lines, parse_number(error->at(0)).value_or(0), own_files) : "";
    rewritten += source.empty() ? concat(line, '\n') : concat(source, ": error: ", error->at(1), '\n');
  }
  return rewritten;
}

Strings read_dependencies(std::string_view text) {
  // nvcc writes one path on each line, and escapes only spaces.
  const size_t colon = text.find(" : ");
  Strings paths;
  for (std::string_view line :
       split(text.substr(colon == std::string_view::npos ? text.size() : colon + 3), '\n')) {
    line = trim(line.substr(0, line.size() - (line.ends_with('\\') ? 1 : 0)));
    if (!line.empty()) {
      paths.push_back(replace_all(line, "\\ ", " "));
    }
  }
  return paths;
}

}  // namespace gatehouse::kernels
