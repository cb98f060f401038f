#include "checks/format/program.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"

namespace gatehouse::format {
namespace {

/// The places where the program may be, best first.
std::vector<fs::path> candidates(const Formatter& formatter, const fs::path& root) {
  const std::string name = formatter.definition["command"].texts().front();
  Strings spellings;
  for (const std::string& folder : formatter.definition["search"].texts()) {
    spellings.push_back(root / folder / name);
  }
  spellings.push_back(contains(name, "/") ? (root / name).native() : name);
  // Distributions install versions side by side, as clang-format-18.
  if (const std::string& version = formatter.wanted_version; !version.empty()) {
    spellings.push_back(concat(name, '-', version.substr(0, version.find('.'))));
  }
  const Environment environment = Environment::for_tools();
  std::vector<fs::path> found;
  for (const std::string& spelling : spellings) {
    if (auto path = environment.find_program(spelling)) {
      found.push_back(std::move(*path));
    }
  }
  return found;
}

/// A script or a version manager's shim stays the same file while the version behind it changes.
bool may_stand_for_another(const Formatter& formatter, const fs::path& program) {
  return formatter.definition["proxy"].flag() || read_file(program, 2).value_or("").starts_with("#!") ||
         !fs::canonical(program).filename().native().starts_with(program.filename().native());
}

std::string ask_version(const Formatter& formatter, const fs::path& program, const fs::path& root) {
  Strings arguments = formatter.definition["version-arguments"].texts();
  if (arguments.empty()) {
    return "";
  }
  arguments.insert(arguments.begin(), program);
  const ProcessGroup group;
  const ProcessResult reply = run_process({.arguments = arguments,
                                           .environment = Environment::for_tools(),
                                           .folder = root,
                                           .group = &group,
                                           .timeout = std::chrono::seconds(60)});
  if (!reply.ok()) {
    throw Blocked(concat('`', join(arguments, " "), "` failed: ", first_line(reply.err + reply.out)));
  }
  return reply.out + reply.err;
}

std::string number_in(std::string_view reply) {
  return std::string(Pattern(R"(\d+(?:\.\d+)+)").find(reply).value_or(first_line(reply)));
}

std::string remembered_version(const Formatter& formatter, const fs::path& program, const fs::path& root,
                               const Cache& cache) {
  const Digest key =
      cache_key("version").add(file_identity(program)).add(formatter.definition.fingerprint()).digest();
  auto reply = cache.get(key);
  if (!reply) {
    reply = ask_version(formatter, program, root);
    cache.put(key, *reply);
  }
  return *reply;
}

}  // namespace

std::variant<Program, Finding> locate(const Formatter& formatter, const fs::path& root, const Cache& cache) {
  const std::string wanted =
      formatter.wanted_version.substr(formatter.wanted_version.starts_with('v') ? 1 : 0);
  const std::string& advice = formatter.definition["install"].text;
  Finding problem = blocker(
      "format/missing-formatter", concat(formatter.name, " is not installed"),
      concat("install ", formatter.name, wanted.empty() ? "" : " ", wanted,
             advice.empty() || !wanted.empty() ? "" : concat(" (", advice, ")"), " and put it on PATH"));
  for (const fs::path& path : candidates(formatter, root)) {
    try {
      // Asking takes as long as formatting, so a plain binary is known by its file alone.
      const bool is_proxy = may_stand_for_another(formatter, path);
      const std::string reply = is_proxy ? ask_version(formatter, path, root) : "";
      const std::string version =
          wanted.empty() ? ""
                         : number_in(is_proxy ? reply : remembered_version(formatter, path, root, cache));
      if ((version + '.').starts_with(wanted + '.')) {
        return Program{path, file_identity(path) + reply};
      }
      problem.code = "format/wrong-version";
      problem.message = concat("the policy pins ", formatter.name, ' ', wanted, ", but ", path.native(),
                               " is ", version.empty() ? "of a version that it cannot tell" : version);
    } catch (const Blocked& error) {
      problem.message = error.what();
    }
  }
  return problem;
}

std::string version_of(const Formatter& formatter, const fs::path& program, const fs::path& root) {
  return number_in(ask_version(formatter, program, root));
}

}  // namespace gatehouse::format
