#include "kernels/compile/diagnostics.hpp"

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

/// Of any kind: it ends the detail of the one before.
bool starts_diagnostic(std::string_view line) {
  static const Pattern start(
      R"(^(?:\S.*(?:\(\d+\)|:\d+): (?:[a-z]+ )?(?:[Ee]rror|warning|remark)|ptxas |nvcc |)"
      R"(\d+ .*detected in the|compilation terminated|Compilation terminated|Remark: |In file included))",
      as_bytes);
  return start.occurs_in(line);
}

std::string readable(std::string_view text) {
  static const Pattern symbol(R"('(_Z\w+|__nv_static_\w+)')", as_bytes);
  std::string result = shown_path(text);
  for (const Views& found : symbol.all_groups(text)) {
    result = replace_all(result, found[0], KernelName::demangle(found[0]).full);
  }
  return result;
}

class ErrorReader {
 public:
  ErrorReader(std::string_view output, const std::string& source, const SourceTree& tree)
      : lines_(split(output, '\n')), source_(source), tree_(tree) {}

  std::vector<CompileError> read() {
    static const Pattern placed(
        R"(^(\S.*?)(?:\((\d+)\)|:(\d+)(?::\d+)?): (?:[a-z]+ )?[Ee]rror(?: #[\w-]+)?: (.*))", as_bytes);
    static const Pattern unplaced(
        R"(^(ptxas|nvcc|cc1plus|<command-line>)(?: .*;)?:? (?:fatal error|error|fatal) *: (.*))", as_bytes);
    std::vector<CompileError> errors;
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (const auto parts = placed.groups(lines_[i])) {
        errors.push_back(placed_error(i, *parts));
      } else if (const auto bare = unplaced.groups(lines_[i]);
                 bare && !contains(lines_[i], "aborted due to")) {
        errors.push_back({readable(bare->at(1)), bare->at(0) == "ptxas" ? source_ : ""});
      }
    }
    for (CompileError& error : errors) {
      static const Pattern not_found(R"(^(.+): No such file or directory$|^'(.+)' file not found$)",
                                     as_bytes);
      if (const auto header = not_found.groups(error.message)) {
        error.missing_header = concat(header->at(0), header->at(1));
      }
    }
    return errors;
  }

 private:
  bool place(CompileError& error, std::string_view path, std::string_view line) const {
    const std::string target = tree_.resolve(path);
    const bool is_own = tree_.find(target) != nullptr || path == source_;
    if (is_own) {
      error.path = target;
      error.line = parse_number(line).value_or(0);
    }
    return is_own;
  }

  CompileError placed_error(size_t at, const Views& parts) const {
    CompileError error{readable(parts[3])};
    Views detail;
    for (size_t i = at + 1; i < lines_.size() && !starts_diagnostic(lines_[i]); ++i) {
      if (!trim(lines_[i]).empty()) {
        detail.push_back(lines_[i]);
      }
    }
    if (!place(error, parts[0], concat(parts[1], parts[2]))) {
      trace_back(error, at, detail);
      detail.insert(detail.begin(), lines_[at]);
    }
    detail.resize(std::min(detail.size(), max_detail_lines));
    error.detail = readable(join(detail, "\n"));
    return error;
  }

  /// nvcc lists the instantiations below an error in a foreign header; gcc lists them, and the includes,
  /// above.
  void trace_back(CompileError& error, size_t at, const Views& detail) const {
    static const Pattern below(R"( at line (\d+) of (.+?)\s*$)", as_bytes);
    static const Pattern above(
        R"(^(?:In file included from | +from )?(.+?):(\d+)(?::\d+)?(?:[,:]$|: +required from))", as_bytes);
    for (const std::string_view line : detail) {
      if (const auto found = below.groups(line); found && place(error, found->at(1), found->at(0))) {
        return;
      }
    }
    for (size_t i = at; i-- > 0 && !contains(lines_[i], "error");) {
      if (const auto found = above.groups(lines_[i]); found && place(error, found->at(0), found->at(1))) {
        return;
      }
    }
  }

  Views lines_;
  const std::string& source_;
  const SourceTree& tree_;
};

/// "file(line)" for the line of PTX with this number; empty if it has none in the checkout.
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
                                      const SourceTree& tree) {
  return ErrorReader(output, source, tree).read();
}

bool is_mishap(std::string_view output) {
  static const Pattern mishap(
      R"((?m)^Killed|^Terminated|Killed signal|died due to signal|No space left|Disk quota|File size limit|)"
      R"(^\S.*(?:out of memory|Cannot allocate memory|Memory allocation failure|error while writing))",
      as_bytes);
  // What is said about a line of code can quote any words.
  static const Pattern about_code(R"((?m)^(?: .*|.*(?:\(\d+\)|:\d+): (?:error|warning|note).*))", as_bytes);
  return mishap.occurs_in(about_code.replace_all(std::string(output), ""));
}

bool blames_ptx(std::string_view output) {
  return ptx_error().occurs_in(output);
}

std::string with_source_lines(std::string_view output, std::string_view ptx, const fs::path& checkout) {
  static const Pattern file_line(R"re((?m)^\s*\.file\s+(\d+) "([^"\n]+)")re", as_bytes);
  std::map<std::string_view, std::string> own_files;
  for (const Views& file : file_line.all_groups(ptx)) {
    if (is_in_folder(file[1], checkout.native())) {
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
  // One path to a line, with only its spaces escaped.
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
