#include "checks/workflow/desk.hpp"

#include <ctime>

#include "base/error.hpp"
#include "base/shell.hpp"
#include "checks/workflow/gates.hpp"
#include "engine/base.hpp"
#include "git/ignored.hpp"
#include "git/index.hpp"

namespace gatehouse::workflow {
namespace {

constexpr size_t max_named_edits = 5;

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, sizeof "2000-01-01T00:00:00Z"> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

/// Whether a gate has found a fault, as opposed to not having run.
bool has_failure(const Report& report) {
  return std::ranges::any_of(report.results, [](const Result& result) {
    return result.status == Status::fail || result.status == Status::warn;
  });
}

}  // namespace

Desk::Desk(const Change& change, const Policy& policy, const Context& context)
    : change_(change),
      repository_(*change.repository),
      policy_(policy),
      context_(context),
      workflows_(workflows_of(policy)) {
  if (workflows_.empty()) {
    throw UsageError(
        "the policy defines no workflow; add `kernel-port` to its `extends`, or define one under "
        "`rules.workflows`");
  }
}

Strings Desk::folders() const {
  std::set<std::string> found;
  for (const Workflow& workflow : workflows_) {
    for (const fs::path& work : list_folder(repository_.root() / workflow.folder)) {
      if (std::error_code unreadable; fs::exists(work / ledger_file_name, unreadable)) {
        found.insert(fs::path(workflow.folder) / work.filename());
      }
    }
  }
  return {found.begin(), found.end()};
}

std::string Desk::folder_named(const std::string& name) const {
  Strings chosen = folders();
  Strings names;
  std::ranges::transform(chosen, std::back_inserter(names),
                         [](const std::string& folder) { return std::string(file_name_of(folder)); });
  if (names.empty()) {
    throw UsageError(concat("no work has been started; run `", *context_.program, " stage start ",
                            name.empty() ? "NAME" : shell_quote(name), '`'));
  }
  std::erase_if(chosen, [&](const std::string& folder) {
    try {
      return name.empty() ? names.size() > 1 && open(folder).progress().has_passed_all()
                          : lower(file_name_of(folder)) != lower(name);
    } catch (const Unusable&) {
      return false;
    }
  });
  if (chosen.size() != 1) {
    throw UsageError(name.empty() ? concat("there are several works; name one of: ", join(names, ", "))
                                  : concat("unknown work '", name, "'; ", suggest(name, names)));
  }
  return chosen.front();
}

git::Oids Desk::history_of(const std::string& folder) const {
  const git::Oid start = base_for(change_, BaseFor::tests).value_or(*change_.head);
  git::Oids commits =
      commits_changing(repository_, start, *change_.head, concat(folder, '/', ledger_file_name));
  commits.insert(commits.begin(), start);
  return commits;
}

Work Desk::open(const std::string& folder) const {
  Work work(folder, read_file(repository_.root() / folder / ledger_file_name, max_ledger_bytes).value_or(""),
            workflows_);
  if (auto loss = work.loss_since(repository_, history_of(folder))) {
    throw Unusable(std::move(*loss));
  }
  return work;
}

Standing Desk::standing_of(const Work& work) const {
  return {work, work.move_on(repository_, *change_.tree), *context_.program};
}

void Desk::store(const std::string& folder, const Ledger& ledger) const {
  const fs::path path = repository_.root() / folder;
  if (!is_within(path, repository_.root())) {
    throw Blocked(concat(folder, " leads out of the checkout; make it a plain folder"));
  }
  if (ledger.text().size() > max_ledger_bytes) {
    throw Blocked("the ledger would grow past 16 MiB; go on in a new work");
  }
  fs::create_directories(path);
  AtomicFile(path / ledger_file_name, ledger.text()).commit();
}

Result Desk::conclude(const Work& work, std::vector<Finding> findings) const {
  const Standing standing = standing_of(work);
  Result result{.rule = "workflows", .findings = std::move(findings)};
  const bool says_what_is_next = std::ranges::any_of(result.findings, [](const Finding& finding) {
    return includes(Views{"workflows/no-review", "workflows/stale", "workflows/landed"}, finding.code);
  });
  standing.describe(result);
  if (!standing.next_command().empty() && !says_what_is_next) {
    result.findings.push_back(note("workflows/next", "next: " + standing.next_step()));
  }
  const auto committed = change_.tree->find_file(repository_, work.path_of(ledger_file_name));
  if (!committed || !contains(committed->read(repository_), work.ledger().moves().back().hash)) {
    result.findings.push_back(
        note("workflows/ledger", concat("commit ", work.path_of(ledger_file_name), " with the work")));
  }
  result.update_status(Level::error);
  return result;
}

Report Desk::start(const std::string& name, const std::string& workflow, const Move& wish) const try {
  Strings known;
  std::ranges::transform(workflows_, std::back_inserter(known),
                         [](const Workflow& one) { return one.plan.workflow; });
  const auto chosen =
      std::ranges::find(workflows_, workflow.empty() && known.size() == 1 ? known.front() : workflow,
                        [](const Workflow& one) { return one.plan.workflow; });
  if (chosen == workflows_.end()) {
    throw UsageError(
        workflow.empty()
            ? concat("the policy has several workflows; pass --workflow with one of: ", join(known, ", "))
            : concat("unknown workflow '", workflow, "'; ", suggest(workflow, known)));
  }
  const File lock = lock_file(repository_.git_dir() / "gatehouse-stage.lock", [] {});
  for (const std::string& folder : folders()) {
    if (lower(file_name_of(folder)) == lower(name)) {
      const Work work = open(folder);
      return {.results = {conclude(work, {work.progress().refusal(wish).value()})}};
    }
  }
  const std::string folder = concat(chosen->folder, '/', name);
  const std::string path = concat(folder, '/', ledger_file_name);
  if (const auto earlier = ledgers_in(repository_, history_of(folder), path); !earlier.empty()) {
    throw Unusable({"workflows/started", "the work has already been started, and its ledger deleted",
                    concat("choose another name, or ", way_back_to(earlier.back().commit, path)), path});
  }
  if (is_ignored(repository_, path)) {
    throw UsageError(concat("git ignores ", path, ", which must be committed; add `!", ledger_file_name,
                            "` to .gitignore, or take the folder out of it"));
  }
  store(folder, Ledger(chosen->plan, {.by = wish.by, .time = time_now(), .remark = name}));
  return {.results = {conclude(open(folder), {})}};
} catch (const Unusable& error) {
  return {.results = {error.result()}};
}

Result Desk::status(const std::string& folder, bool is_named) const try {
  const Work work = open(folder);
  const Standing standing = standing_of(work);
  std::vector<Finding> findings = work.thawed(repository_, standing.present());
  if (standing.state() == Standing::State::awaiting_review || standing.state() == Standing::State::stale) {
    findings.push_back(standing.shortcoming());
    if (standing.state() == Standing::State::stale && !is_named &&
        work.is_as_in(repository_, {history_of(folder).front()})) {
      findings.back() = standing.landed();
    }
  }
  for (Finding& edit : uncommitted(work)) {
    edit.level = edit.code == "workflows/frozen" ? Level::error : Level::note;
    findings.push_back(std::move(edit));
  }
  return conclude(work, std::move(findings));
} catch (const Unusable& error) {
  return error.result();
}

std::vector<Finding> Desk::uncommitted(const Work& work) const {
  const Progress& progress = work.progress();
  const Strings artifacts = progress.plan().artifacts_through(progress.position());
  Strings edits;
  std::vector<Finding> findings;
  for (const std::string& path : edited_paths(repository_, git::Since::head)) {
    const auto artifact = std::ranges::find_if(artifacts, [&](const std::string& file) {
      return (path + '/').starts_with(work.path_of(file) + '/');
    });
    if (artifact != artifacts.end() && progress.frozen().contains(*artifact) &&
        work.thawed(repository_, standing_of(work).present()).empty()) {
      findings.push_back(work.frozen_finding(repository_, *artifact));
    } else if (artifact != artifacts.end() || includes(policy_.files, path) ||
               (progress.plan().judges_code_by(progress.position()) && work.is_code(path))) {
      edits.push_back(path);
    }
  }
  if (!edits.empty()) {
    findings.push_back({"workflows/uncommitted",
                        "edits are not committed: " + join_first(edits, max_named_edits),
                        "commit them or take them back, as a stage judges the commit"});
  }
  return findings;
}

Move Desk::completed(const Work& work, const Move& wish) const {
  const Progress& progress = work.progress();
  const Move present = work.move_on(repository_, *change_.tree);
  Move move = wish;
  move.time = time_now();
  move.stage = wish.stage.empty() ? present.stage : wish.stage;
  if (progress.plan().position_of(move.stage) == progress.plan().stages.size()) {
    Strings names;
    std::ranges::transform(progress.plan().stages, std::back_inserter(names), &Stage::name);
    throw UsageError(concat("unknown stage '", move.stage, "'; ", suggest(move.stage, names)));
  }
  if (wish.kind != Move::Kind::variant) {
    move.commit = change_.head->hex;
    move.artifacts = present.artifacts;
    move.code = present.code;
  } else if (const Variant* latest = progress.valid_variant(); latest != nullptr && wish.parent.empty()) {
    const Variant* same = progress.valid_variant(present.code);
    move.parent = (same != nullptr ? same : latest)->name;
  }
  return move;
}

std::vector<Finding> Desk::obstacles_to(const Work& work, const Move& move) const {
  std::vector<Finding> findings;
  if (move.kind != Move::Kind::variant && !work.progress().refusal_of_turn(move)) {
    findings = work.thawed(repository_, move);
    findings = findings.empty() ? uncommitted(work) : findings;
  }
  if (auto refusal = findings.empty() ? work.progress().refusal(move) : std::nullopt) {
    findings.push_back(std::move(*refusal));
  }
  return findings;
}

std::optional<Finding> Desk::way_to_parent(const Work& work) const {
  const Variant& parent = *work.progress().variant_named(work.progress().open_variant()->parent);
  const std::string code = work.move_on(repository_, *change_.tree).code;
  const std::vector<Variant>& variants = work.progress().variants();
  const bool has_known_code = std::ranges::any_of(variants, [&code](const Variant& variant) {
    return variant.measurement && variant.measurement->code == code;
  });
  // Code that no variant has is taken for an edit of the latest.
  const bool is_at_parent =
      has_known_code ? parent.measurement->code == code : &parent == &variants[variants.size() - 2];
  const auto commit =
      is_at_parent ? std::nullopt
                   : repository_.find_commit(work.commit_of(repository_, parent.measurement->hash).hex);
  if (!commit) {
    return std::nullopt;
  }
  std::set<std::string> paths;
  for (const git::FilePair& pair : file_pairs(repository_, *commit, change_.head)) {
    for (const std::string& path : {pair.before.path, pair.after.path}) {
      if (work.is_code(path)) {
        paths.insert(shell_quote(":/" + path));
      }
    }
  }
  if (paths.empty()) {
    return std::nullopt;
  }
  return note("workflows/other-parent", concat("the commit has another variant's code; get that of ",
                                               parent.name, " with `git restore --source ",
                                               commit->abbreviated(), " -SW -- ", join(paths, " "), '`'));
}

Report Desk::make(const std::string& folder, const Move& wish) const try {
  const File lock = lock_file(repository_.git_dir() / "gatehouse-stage.lock",
                              [this] { context_.progress("waiting for another move to finish", ""); });
  Work work = open(folder);
  Move move = completed(work, wish);
  std::vector<Finding> findings = obstacles_to(work, move);
  Report report;
  if (findings.empty() && move.kind == Move::Kind::submit) {
    report = run_gates_of(work, change_, policy_, context_);
    move.gates = outcomes_in(report, work);
  }
  const bool could_not_run = !move.gates_passed() && !has_failure(report);
  const bool is_recorded = findings.empty() && !could_not_run &&
                           (move.kind != Move::Kind::submit || work.progress().takes_results_of(move));
  if (!move.gates_passed()) {
    findings.push_back({.code = "workflows/gate",
                        .message = concat(move.stage, " has not passed, as a gate ",
                                          could_not_run ? "did not run" : "failed",
                                          is_recorded ? "; the results are recorded" : ""),
                        .blocks = could_not_run});
  }
  if (is_recorded) {
    // The gates may have taken long, and the user may have switched branches meanwhile.
    if (open(folder).ledger().text() != work.ledger().text()) {
      throw Blocked("the ledger has changed meanwhile; make the move again");
    }
    work.record(move);
    store(folder, work.ledger());
    if (work.progress().under_review() != nullptr && work.progress().stage().name == move.stage) {
      findings.push_back(standing_of(work).shortcoming());
    } else if (auto way = move.kind == Move::Kind::variant ? way_to_parent(work) : std::nullopt) {
      findings.push_back(std::move(*way));
    }
  }
  report.head = change_.head;
  report.results.push_back(conclude(work, std::move(findings)));
  return report;
} catch (const Unusable& error) {
  return {.results = {error.result()}};
}

}  // namespace gatehouse::workflow
