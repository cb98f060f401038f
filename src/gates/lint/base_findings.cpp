#include "gates/lint/base_findings.hpp"

#include "engine/baseline.hpp"
#include "engine/changes.hpp"
#include "gates/gate_snapshot.hpp"
#include "gates/lint/linter_gate.hpp"

namespace gatehouse {
namespace {

/// False if each finding is on a line that the change has written, so that the base need not be linted.
bool may_have_old_finding(const std::vector<Finding>& findings, const git::ChangedFiles& changed,
                          const git::Repository& repository) {
  const auto squeezed = [](std::string_view text) { return join(split_words(text), ""); };
  std::string path;
  Strings texts;
  for (const Finding& finding : filtered<std::vector<Finding>>(findings, Baseline::may_accept)) {
    const git::ChangedFile* file = find_by(changed, finding.path, &git::Entry::path);
    if (file == nullptr || !file->is_file() || (finding.line <= 1 && !file->previous.empty())) {
      return true;
    }
    if (file->previous.empty()) {
      continue;
    }
    if (std::exchange(path, file->path) != file->path) {
      texts = repository.read({file->oid, file->previous.front()});
      texts.back() = squeezed(texts.back());
    }
    const Views lines = split(texts.front(), '\n');
    if (finding.line > lines.size() || contains(texts.back(), squeezed(lines[finding.line - 1]))) {
      return true;
    }
  }
  return false;
}

/// Those of the base's sources that can have the same findings as the head's `sources`.
Strings matching_sources(Strings of_base, const Strings& sources, const std::vector<Finding>& findings,
                         const git::Tree& head) {
  const std::set<std::string> linted(sources.begin(), sources.end());
  // A finding in a header may show through any source.
  if (std::ranges::all_of(findings,
                          [&linted](const Finding& finding) { return linted.contains(finding.path); })) {
    // One that the head does not have may have been renamed.
    std::erase_if(of_base, [&](const std::string& path) {
      return !linted.contains(path) && head.find(path) != nullptr;
    });
  }
  return of_base;
}

/// Keeps as many of each finding in `left` as `all` has more of it than `old`. Matching only `left` would let
/// the baseline and the base each accept a copy of the same old line.
void keep_added(std::vector<Finding>& left, const std::vector<Finding>& all, const std::vector<Finding>& old,
                const git::Tree& head) {
  const auto key_of = [](const Finding& finding) {
    const Baseline::Entry entry = Baseline::entry_for(finding);
    return std::tuple(entry.path, entry.code, entry.fingerprint);
  };
  const Baseline known(transformed<Baseline::Entries>(old, Baseline::entry_for));
  const auto matches = known.match(all, head);
  std::map<std::tuple<std::string, std::string, std::string>, int64_t> added;
  for (size_t i = 0; i < all.size(); ++i) {
    added[key_of(all[i])] += matches[i] == nullptr ? 1 : 0;
  }
  // Of equal lines, the later ones count as new, as they do for the baseline.
  std::vector<Finding> kept;
  for (; !left.empty(); left.pop_back()) {
    if (added[key_of(left.back())]-- > 0) {
      kept.push_back(std::move(left.back()));
    }
  }
  left.assign(kept.rbegin(), kept.rend());
}

}  // namespace

void BaseFindings::remove_from(Result& result, const Gate& gate, const std::vector<Finding>& all,
                               const Strings& sources) const {
  const git::Repository& repository = *change_.repository;
  std::vector<Finding>& left = result.findings;
  const size_t count = left.size();
  std::vector<Finding> notes;
  for (const git::Oid& commit : upstream_bases(change_)) {
    if (commit == change_.head) {
      std::erase_if(left, Baseline::may_accept);
    }
    if (left.empty() ||
        !may_have_old_finding(left, changed_files(repository, {commit}, change_.head), repository)) {
      continue;
    }
    try {
      const Change base = change_of_whole_tree(repository, commit);
      const Strings of_base = GateInputs(base, policy_, machine_).sources(gate);
      keep_added(left, all, lint(base, gate, matching_sources(of_base, sources, left, *change_.tree)),
                 *change_.tree);
    } catch (const Blocked& error) {
      notes.push_back(
          note("gate/no-base", concat("old findings count too, because the gate cannot run on the base, ",
                                      commit.abbreviated(), ": ", error.what())));
    }
  }
  if (left.size() < count) {
    result.summary += concat(result.summary.empty() ? "" : "; ", pluralize(count - left.size(), "finding"),
                             " that the base has too");
  }
  if (!left.empty()) {
    append(left, std::move(notes));
  }
}

std::vector<Finding> BaseFindings::lint(const Change& base, const Gate& gate, const Strings& sources) const {
  GateInputs inputs(base, policy_, machine_);
  const Digest key = cache_key("gate-base").add(inputs.key(gate).hex).add(join(sources, "\n")).digest();
  if (auto cached = context_.results().get<std::vector<Finding>>(key)) {
    return std::move(*cached);
  }
  auto steps = filtered<std::vector<Gate>>(policy_.gates, [&gate](const Gate& one) {
    return one.level != Level::off && includes(gate.needs, one.name);
  });
  steps.push_back(gate);
  const auto run_step = [&](GateJob& job) {
    if (job.gate.takes_sources()) {
      job.pass_paths("GATEHOUSE_SOURCES", job.gate.name == gate.name ? sources : inputs.sources(job.gate));
    }
    return job.gate.is_linter() ? run_linter(job) : run_gate(job);
  };
  return repeat_if_stale(context_, [&](const Context& context) {
    GateSnapshot snapshot(context, Revision::head_of(base), "base", steps, machine_);
    GateRun run;
    for (const Gate& step : steps) {
      run = snapshot.run(step, step.name + "-base", run_step);
      context.progress("", "");
      if (!run.passed() || (step.name == gate.name && !run.output.lint)) {
        throw Blocked(run.result.findings.empty() ? step.name + " did not pass"
                                                  : run.result.findings.front().message);
      }
    }
    context.results().put(key, *run.output.lint, snapshot.build());
    return *run.output.lint;
  });
}

}  // namespace gatehouse
