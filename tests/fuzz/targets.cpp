#include "fuzz/targets.hpp"

#include <cmath>

#include "agents/operation.hpp"
#include "base/error.hpp"
#include "base/glob.hpp"
#include "bench/comparison.hpp"
#include "checks/attribution/credit.hpp"
#include "code/imports.hpp"
#include "code/lexer.hpp"
#include "git/message.hpp"
#include "github/owners.hpp"
#include "kernels/compile/ptxas.hpp"
#include "kernels/triton/callers.hpp"
#include "policy/policy.hpp"
#include "policy/yaml.hpp"
#include "secrets/secret.hpp"

namespace gatehouse::test {
namespace {

void insist(bool holds, const char* invariant) {
  if (!holds) {
    throw std::logic_error(invariant);
  }
}

/// Takes the first line off, which says how to read the rest.
std::string take_line(std::string_view& input) {
  std::string line(input.substr(0, input.find('\n')));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

void fuzz_message(std::string_view input) {
  AttributionSettings strict;
  strict.policy = AttributionSettings::Policy::strict;
  const git::Cleanup cleanup{.drops_comments = true, .cuts_at_scissors = true};
  const std::string stored = cleanup.apply(input);
  insist(git::Cleanup().apply(stored) == stored, "a stored message has no space left to clean up");
  const bool is_credited = !attribution::find_credits(stored, {}).empty();
  insist(!attribution::find_credits(stored, strict).empty() || !is_credited,
         "strict refuses all that ai does");
}

void fuzz_lexer(std::string_view input) {
  const code::Language* language = code::language_of_path(take_line(input));
  if (language == nullptr) {
    return;
  }
  size_t end = 0;
  for (const std::string_view comment : code::comments_in(input, *language)) {
    insist(offset_in(input, comment) >= end, "comments are in order");
    end = offset_in(input, comment) + comment.size();
  }
  insist(end <= input.size(), "comments lie in the text");
  insist(code::lines_of(input, language).size() == lines_with_endings(input).size(), "lines are git's");
  code::long_strings_in(input, *language);
  code::imports_in(code::without_comments(input, *language), *language);
}

void fuzz_shell(std::string_view input) try {
  static const TemporaryFolder folder;
  agents::operations_of_patch(input, folder.path());
  for (const agents::Operation& operation : agents::operations_of_script(input, folder.path())) {
    insist(operation.path.is_absolute(), "an act's path is absolute");
  }
} catch (const UsageError&) {
  return;
}

void fuzz_ptxas(std::string_view input) try {
  const kernels::PtxEntries entries = kernels::read_ptx_entries(input);
  insist(kernels::read_resources(input, entries).kernels.size() >= entries.size(), "no kernel goes missing");
} catch (const Blocked&) {
  return;
}

void fuzz_python(std::string_view input) {
  const kernels::triton::Sources files({"a.py"}, [input](const std::string&) { return input; });
  for (const auto& function : files.functions_in("a.py")) {
    const std::string text = kernels::python::Excerpt(files, {{function.definition}}).texts().at("a.py");
    insist(std::ranges::count(text, '\n') <= std::ranges::count(input, '\n') + 1,
           "an excerpt keeps the line numbers");
    kernels::triton::call_sites(files, "a.py", function.definition);
  }
}

void fuzz_owners(std::string_view input) {
  const std::string path = take_line(input);
  for (const std::string& owner : github::CodeOwners(input).of(path)) {
    insist(contains(input, owner), "an owner is named in the file");
  }
}

void fuzz_globs(std::string_view input) {
  const std::string path = take_line(input);
  const Views lines = split(input, '\n');
  Strings patterns(lines.begin(), lines.end());
  Globs(patterns).matches(path);
  patterns.emplace_back("!*");
  insist(path.empty() || !Globs(patterns).matches(path), "the last match decides");
}

void fuzz_tables(std::string_view input) try {
  bench::BenchSettings settings;
  settings.min_ratio = "1.01";
  const std::string implementation(take_line(input));
  const bench::Results results = bench::read_results(input, "fuzz", settings, implementation);
  for (const auto& [key, shape] : results.shapes) {
    insist(
        std::ranges::all_of(shape.samples, [](double sample) { return std::isfinite(sample) && sample > 0; }),
        "a sample is a measurement");
  }
  for (const bench::ShapeResult& shape : compare(results, results, settings)) {
    insist(shape.status != bench::ShapeStatus::ok, "nothing is faster than itself");
  }
} catch (const UsageError&) {
  return;
}

void fuzz_secrets(std::string_view input) {
  for (const secrets::Secret& secret : secrets::find_secrets(input)) {
    insist(!secret.place.empty() && offset_in(input, secret.place) + secret.place.size() <= input.size(),
           "a secret lies in the content");
  }
  secrets::redacted(input);
}

void fuzz_policy(std::string_view input) try {
  parse_policy(input, "fuzz", [](const std::string&) { return std::optional<std::string>(); });
} catch (const UsageError&) {
  return;
}

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr FuzzTarget targets[] = {
      {"message", fuzz_message}, {"lexer", fuzz_lexer},  {"shell", fuzz_shell},   {"ptxas", fuzz_ptxas},
      {"owners", fuzz_owners},   {"globs", fuzz_globs},  {"tables", fuzz_tables}, {"policy", fuzz_policy},
      {"secrets", fuzz_secrets}, {"python", fuzz_python}};
  return targets;
}

}  // namespace gatehouse::test
