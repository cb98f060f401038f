#include "settings/python_syntax.hpp"
#include "cache/key_set.hpp"
#include "engine/text/file_versions.hpp"
#include "engine/text/text_rule.hpp"
#include "exec/tool.hpp"
#include "git/binary.hpp"

namespace gatehouse {
namespace {

constexpr std::chrono::seconds python_parse_timeout{600};

/// Reads sources, each after a line with its size, and prints a line for each: "ok", or the error's line
/// number and message. It imports only modules that are compiled into the interpreter.
constexpr std::string_view python_parser_script = R"(
import _ast, sys
for size in iter(sys.stdin.buffer.readline, b""):
    try:
        compile(sys.stdin.buffer.read(int(size)), "", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        reply = "ok"
    except Exception as error:
        words = (getattr(error, "msg", "") or str(error) or "it is nested too deeply").split()
        reply = "%d not valid in Python %d.%d: %s" % (
            max(getattr(error, "lineno", 0) or 0, 1), *sys.version_info[:2], " ".join(words))
    sys.stdout.buffer.write(reply.encode("utf-8", "replace") + b"\n")
)";

struct PythonError {
  size_t line;
  std::string message;
};

Tool find_python(const RuleInput& input, const std::string& version) try {
  ToolRequest request{.name = "python" + (version.empty() ? "3" : version),
                      .root = input.change.repository->root(),
                      .version = version,
                      .runs_project_code = false};
  if (!version.empty()) {
    if (auto installed = Tool::find(input.context, request)) {
      return std::move(*installed);
    }
    request.name = "python3";
    request.packages = PackageSet{.requirements = {}, .python = version};
  }
  return Tool::require(input.context, request);
} catch (const MissingTool& error) {
  throw Blocked(concat(error.what(), "; ", install_hint("python" + (version.empty() ? "3" : version))));
}

/// Parses the sources in one process, and gives the error of each, if any.
std::vector<std::optional<PythonError>> parse_python(const Tool& python, const RuleInput& input,
                                                     const Strings& sources) {
  std::vector<std::optional<PythonError>> errors;
  if (sources.empty()) {
    return errors;
  }
  std::string request;
  for (const std::string& source : sources) {
    request.append(concat(source.size(), '\n')).append(source);
  }
  // -I and -S keep the current folder, PYTHONPATH and site-packages off the module search path. The folder
  // still tells a version manager's shim which Python to start.
  const ProcessResult reply =
      python.run({.arguments = {"-I", "-S", "-B", "-Wignore", "-c", std::string(python_parser_script)},
                  .environment = Environment::for_tools(),
                  .folder = input.context.is_trusted() ? input.change.repository->root() : "/",
                  .input = request,
                  .timeout = python_parse_timeout});
  for (const std::string_view line : split(reply.out, '\n')) {
    const size_t space = line.find(' ');
    if (const auto number = parse_number(line.substr(0, space))) {
      errors.emplace_back(PythonError{*number, std::string(line.substr(space + 1))});
    } else if (line == "ok") {
      errors.emplace_back();
    }
  }
  if (!reply.ok() || errors.size() != sources.size()) {
    throw Blocked(concat(python.path().native(), " did not parse the files (",
                         reply.timed_out           ? "it timed out"
                         : trim(reply.err).empty() ? concat("exit code ", reply.exit_code)
                                                   : std::string(first_line(trim(reply.err))),
                         "); make sure that it is a working Python 3"));
  }
  return errors;
}

/// Like the text rules, this one does not read binary files and LFS pointers.
std::string source_or_nothing(std::string_view bytes) {
  return std::string(git::binary_reason_of(bytes).empty() ? bytes : "");
}

/// The paths of those `files` that already had a syntax error. Python stops at the first error, so a new one
/// cannot be told from it.
std::set<std::string> already_broken(const Tool& python, const RuleInput& input,
                                     const std::vector<const git::ChangedFile*>& files) {
  Strings paths;
  git::Oids objects;
  for (const git::ChangedFile* file : files) {
    for (const git::Entry& origin : file->origins) {
      if (origin.is_file() && input.rule.filter.selects(origin.path, file->interpreter)) {
        paths.push_back(file->path);
        objects.push_back(origin.oid);
      }
    }
  }
  Strings sources(objects.size());
  input.change.repository->read_files(
      objects,
      [&sources](size_t index, std::string_view bytes) { sources[index] = source_or_nothing(bytes); },
      [](size_t /*oversized*/) {});
  const auto errors = parse_python(python, input, sources);
  std::set<std::string> broken;
  for (size_t i = 0; i < errors.size(); ++i) {
    if (errors[i]) {
      broken.insert(paths[i]);
    }
  }
  return broken;
}

/// Adds the findings to `result`, and returns the files that parse.
std::vector<const git::ChangedFile*> check_python_files(const Tool& python, const RuleInput& input,
                                                        const std::vector<const git::ChangedFile*>& files,
                                                        Result& result) {
  const auto objects = transformed<git::Oids>(files, &git::Entry::oid);
  Strings sources(files.size());
  std::set<size_t> oversized;
  input.change.repository->read_files(
      objects,
      [&sources](size_t index, std::string_view bytes) { sources[index] = source_or_nothing(bytes); },
      [&oversized](size_t index) { oversized.insert(index); });
  const auto errors = parse_python(python, input, sources);
  std::vector<const git::ChangedFile*> passed;
  std::vector<const git::ChangedFile*> failed;
  for (size_t i = 0; i < files.size(); ++i) {
    if (oversized.contains(i)) {
      result.findings.push_back(too_large_to_check(PythonSyntaxSettings::id, files[i]->path));
    } else {
      (errors[i] ? failed : passed).push_back(files[i]);
    }
  }
  const std::set<std::string> old = already_broken(python, input, failed);
  for (size_t i = 0; i < files.size(); ++i) {
    if (!errors[i] || old.contains(files[i]->path)) {
      continue;
    }
    const TextCheck check{.find = [&error = *errors[i]](const TextFile& /*file*/) {
      return TextFindings{{.kind = "invalid",
                           .message = error.message,
                           .hint = "correct it or, if the code needs a newer Python, set the rule's `python`",
                           .line = error.line,
                           .fingerprint_key = "invalid"}};
    }};
    for (const TextFinding& found : check.run(PythonSyntaxSettings::id, {files[i]->path, sources[i]})) {
      result.findings.push_back(found.to_finding(PythonSyntaxSettings::id, files[i]->path));
    }
  }
  return passed;
}

Result check_python_syntax(const RuleInput& input, const PythonSyntaxSettings& settings) {
  auto files = filtered<std::vector<const git::ChangedFile*>>(input.files, &git::Entry::is_file);
  Result result;
  if (files.empty()) {
    return result;
  }
  const Tool python = find_python(input, settings.python);
  const auto key_of = [identity = python.identity()](const git::ChangedFile* file) {
    return cache_key("python syntax").add(identity).add(file->oid.hex).digest();
  };
  const Cache* cache = input.context.cache_if_any();
  auto passes = cache != nullptr ? std::optional(KeySet(*cache)) : std::nullopt;
  if (passes && input.context.reuse_results) {
    std::erase_if(files, [&](const git::ChangedFile* file) { return passes->has(key_of(file)); });
  }
  result.cached = files.empty();
  if (!files.empty()) {
    const auto passed = check_python_files(python, input, files, result);
    if (passes) {
      passes->add(transformed<std::vector<Digest>>(passed, key_of));
    }
  }
  warn_in_fixtures(result, settings.fixtures);
  return result;
}

}  // namespace

Rule python_syntax_rule() {
  return make_rule(Reads::files, check_python_syntax);
}

}  // namespace gatehouse
