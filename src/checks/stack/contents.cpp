#include "checks/stack/contents.hpp"

#include "base/parallel.hpp"
#include "base/shell.hpp"
#include "checks/size/limit.hpp"
#include "checks/stack/later_imports.hpp"
#include "checks/stack/own_commits.hpp"
#include "checks/stack/shape.hpp"

namespace gatehouse::stack {
namespace {

void judge_size(const git::Repository& repository, Slice& slice, size::Measurement measurement,
                const CheckPolicy& rule) {
  // A stated reason counts only in the slice's own commits.
  measurement.base = slice.start;
  const auto settings = rule.parse<SizeSettings>();
  const auto sources = slice.pull != nullptr
                           ? size::ExemptionSources{slice.pull->labels, slice.pull->body.value_or("")}
                           : size::ExemptionSources{};
  const auto [verdict, excess] = size::verdict_on(measurement.counted(), settings,
                                                  find_exemption(repository, measurement, settings, sources));
  const std::string message = concat("adds ", pluralize(measurement.counted(), "source line"), ": ", excess);
  if (verdict == size::Verdict::too_large) {
    const std::string command =
        concat("prsize --split ", slice.start.abbreviated(), ' ', shell_quote(slice.revision));
    slice.report("too-large", message, size::too_large_hint(settings, command), settings.level);
  } else if (verdict != size::Verdict::within_limit) {
    slice.report(verdict == size::Verdict::exempt ? "exempt" : "near-limit", message, "",
                 std::min(settings.level, Level::note));
  }
}

void check_tests(Slice& slice, const size::Measurement& measurement, const CheckPolicy& rule) {
  const auto source = std::ranges::find_if(measurement.files, [&](const size::FileSize& file) {
    return file.counted() > 0 && rule.filter.selects(file.path());
  });
  const bool has_tests = std::ranges::any_of(measurement.files, [](const size::FileSize& file) {
    return file.category() == size::Category::test && file.added > 0;
  });
  if (source != measurement.files.end() && !has_tests) {
    slice.report("no-tests", concat("adds source, as in ", source->path(), ", but no test"),
                 concat("commit its tests after `git switch ", shell_quote(slice.branch), '`'),
                 level_of(rule.yaml["tests"]));
  }
}

}  // namespace

void check_contents(Survey& survey, Stack& stack, const CheckPolicy& rule, const CheckPolicy& size_rule) {
  std::vector<MeasuredSlice> measured;
  const git::Repository* with_bases = &survey.repository;
  for (Slice& slice : stack.slices) {
    if (!slice.is_open() || slice.commits.empty()) {
      continue;
    }
    git::Oid base = slice.start;
    // What a slice has merged from trunk, ahead of its parent, is not its own.
    if (slice.start != slice.fork && fork_of(survey, stack.trunk, slice.start) != slice.fork) {
      const bool has_landed = !slice.sits_on || stack.slices[*slice.sits_on].state == State::landed;
      with_bases = &survey.scratch().repository();
      base = survey.scratch().merge(slice.start, slice.fork).value_or(has_landed ? slice.fork : slice.start);
    }
    measured.push_back({&slice, {base, *slice.tip, {}}});
  }
  const git::Repository& repository = *with_bases;
  parallel_for(measured.size(), [&](size_t i) {
    auto& [slice, measurement] = measured[i];
    measurement =
        size::measure(repository, measurement.base, measurement.head, size_rule.parse<SizeSettings>());
    slice->size = measurement.counted();
    if (measurement.files.empty()) {
      report_empty(*slice, "changes nothing");
    }
    judge_size(repository, *slice, measurement, size_rule);
    check_tests(*slice, measurement, rule);
  });
  check_later_imports(repository, measured, rule.filter);
}

}  // namespace gatehouse::stack
