#include "settings/generated.hpp"
#include "base/error.hpp"
#include "engine/redaction.hpp"
#include "engine/rule.hpp"
#include "gates/gate_snapshot.hpp"
#include "gates/inputs.hpp"

namespace gatehouse {
namespace {

using Outputs = std::map<std::string, git::Entry>;

/// Sets the time of files far back, so that make rebuilds them and a write can be detected. The destructor
/// sets it to now, because a gate's incremental build would otherwise overlook them.
class Backdated {
 public:
  Backdated(fs::path folder, const Outputs& files) : folder_(std::move(folder)) {
    for (const auto& [path, entry] : files) {
      if (entry.is_file()) {
        fs::last_write_time(folder_ / path, long_ago_);
        paths_.push_back(path);
      }
    }
  }
  Backdated(const Backdated&) = delete;
  Backdated& operator=(const Backdated&) = delete;
  ~Backdated() {
    std::error_code gone;
    for (const std::string& path : paths_) {
      fs::last_write_time(folder_ / path, fs::file_time_type::clock::now(), gone);
    }
  }

  Strings unwritten() const {
    Strings paths = paths_;
    std::error_code gone;
    std::erase_if(paths, [&](const std::string& path) {
      return fs::last_write_time(folder_ / path, gone) > long_ago_ || gone;
    });
    return paths;
  }

 private:
  fs::path folder_;
  fs::file_time_type long_ago_ = fs::file_time_type::clock::now() - std::chrono::years(20);
  Strings paths_;
};

/// A generator runs as a gate whose paths are its inputs and outputs.
Gate gate_for(const GeneratedSettings::Generator& generator) {
  GateSettings settings;
  settings.name = generator.name;
  settings.level = generator.level;
  settings.run = generator.run;
  settings.requires_ = generator.requires_;
  settings.if_missing = generator.if_missing;
  settings.link = generator.link;
  settings.env = generator.env;
  settings.timeout = generator.timeout;
  settings.paths = generator.inputs;
  append(settings.paths, generator.outputs);
  return Gate::of(std::move(settings));
}

/// Runs one generator, and compares what it writes with the committed files.
class Generator {
 public:
  Generator(const GeneratedSettings::Generator& settings, const RuleInput& input, std::string settings_key)
      : input_(input),
        change_(input.change),
        settings_key_(std::move(settings_key)),
        gate_(gate_for(settings)),
        sources_(settings.inputs),
        outputs_(settings.outputs) {}

  /// Returns false if the change does not affect this generator.
  bool check(Result& result) {
    const Machine machine(input_.context);
    GateInputs inputs(change_, input_.policy, machine);
    if (gate_.level == Level::off || !inputs.have_changed(gate_)) {
      return false;
    }
    const Context& context = input_.context;
    if (!context.is_trusted()) {
      findings_ = skipped_as_untrusted(input_.rule.name, context).findings;
    } else if (const auto missing = machine.missing(gate_, change_.repository->root())) {
      findings_ = {gate_.skips_if_missing() ? note(missing->code, "not run: " + missing->message) : *missing};
    } else if (const Digest key =
                   cache_key("generated").add(inputs.key(gate_).hex).add(settings_key_).digest();
               !context.results().get(key)) {
      result.cached = false;
      const Build build = repeat_if_stale(
          context, [&](const Context& attempt) { return regenerate(machine, attempt, result); });
      findings_.empty() ? context.results().put(key, Passed(), build) : context.results().erase(key);
    }
    for (Finding& finding : findings_) {
      finding.code = "generated" + finding.code.substr(finding.code.find('/'));
      finding.message = concat(gate_.name, ": ", finding.message);
      finding.level = std::min(finding.level, gate_.level);
      result.findings.push_back(std::move(finding));
    }
    return true;
  }

 private:
  Outputs outputs_in(const git::Tree& tree) const {
    Outputs found;
    for (const git::Entry& entry : tree.entries()) {
      if (outputs_.matches(entry.path) && input_.rule.filter.selects(entry.path)) {
        found[entry.path] = entry;
      }
    }
    return found;
  }

  /// As `git add` would store them.
  Outputs outputs_in(const git::Repository& checkout) const {
    const git::ScratchIndex index(checkout);
    index.copy_from(checkout.git_dir() / "index");
    index.add_working_files();
    return outputs_in(git::Tree(checkout, index.commit({})));
  }

  Build regenerate(const Machine& machine, const Context& context, Result& result) try {
    // A gate may have the same name.
    Gate step = gate_;
    step.name = "generator " + gate_.name;
    GateSnapshot snapshot(context, Revision::head_of(change_), "", {&step, 1}, machine);
    const auto run_once = [&] {
      std::vector<Finding> failures = snapshot.run(step, gate_.name).result.findings;
      context.progress("", "");
      return failures;
    };
    const Outputs committed = outputs_in(*change_.tree);
    const Backdated backdated(snapshot.folder(), committed);
    findings_ = run_once();
    if (!findings_.empty()) {
      return Build::incremental;
    }
    const git::Repository checkout = git::Repository::open(snapshot.folder()).value();
    Outputs written = outputs_in(checkout);
    // A file that it left alone is either up to date or no longer generated. A run without the file shows
    // which.
    Strings unwritten = backdated.unwritten();
    std::erase_if(unwritten, [this](const std::string& path) { return sources_.matches(path); });
    std::ranges::for_each(unwritten,
                          [&snapshot](const std::string& path) { fs::remove(snapshot.folder() / path); });
    if (!unwritten.empty() && run_once().empty()) {
      written = outputs_in(checkout);
    }
    compare(committed, written, checkout, result);
    return snapshot.build();
  } catch (const UsageError&) {
    throw;
  } catch (const std::runtime_error& error) {
    findings_ = {blocker_for_error("generated/blocked", error)};
    return Build::incremental;
  }

  /// Deleting a file can be undone only if it is committed.
  bool is_committed(const git::Entry& file) const {
    const git::Entry* last = last_commit_->find(file.path);
    return change_.head || (last != nullptr && last->oid == file.oid);
  }

  void compare(const Outputs& committed, const Outputs& written, const git::Repository& checkout,
               Result& result) {
    if (committed.empty() && written.empty()) {
      findings_.push_back({"generated/no-output",
                           "the generator wrote no file that `outputs` matches and git does not ignore",
                           "correct its `outputs`"});
    }
    std::map<std::string, git::FilePair> pairs;
    for (const auto& [path, entry] : committed) {
      pairs[path].before = entry;
    }
    for (const auto& [path, entry] : written) {
      pairs[path].after = entry;
    }
    std::erase_if(pairs, [](const auto& entry) { return entry.second.before.oid == entry.second.after.oid; });
    const std::string hint = fix_hint(change_, {}, *input_.context.program);
    git::Oids objects;
    for (const auto& [path, pair] : pairs) {
      objects.insert(objects.end(), {pair.is_added() ? pair.after.oid : pair.before.oid,
                                     pair.is_deleted() ? pair.before.oid : pair.after.oid});
    }
    const Strings contents = checkout.read(objects);
    auto content = contents.begin();
    for (const auto& [path, pair] : pairs) {
      const std::string before = pair.is_added() ? "" : content[0];
      const std::string after = pair.is_deleted() ? "" : content[1];
      content += 2;
      findings_.push_back({.code = pair.is_added()     ? "generated/missing"
                                   : pair.is_deleted() ? "generated/extra"
                                                       : "generated/stale",
                           .message = pair.is_added()
                                          ? "the generator writes this file, which is not committed"
                                      : pair.is_deleted() ? "the generator no longer writes this file"
                                                          : "the generator writes different content",
                           .hint = hint,
                           .path = path,
                           .detail = redacted_diff(before, after),
                           .fingerprint_key = pair.before.oid.hex + pair.after.oid.hex});
      if (pair.is_deleted() && !is_committed(pair.before)) {
        findings_.back().message = "the generator does not write this file";
        findings_.back().hint =
            "delete it or, if it is written by hand, take it out of `outputs` with '!PATH'";
      } else if (pair.is_deleted() ? pair.before.is_file() : pair.after.is_file()) {
        result.fixes.push_back({{path, pair.after.mode, pair.before.oid}, after});
      }
    }
  }

  const RuleInput& input_;
  const Change& change_;
  std::string settings_key_;
  Gate gate_;
  Globs sources_;
  Globs outputs_;
  std::vector<Finding> findings_;
  Lazy<git::Tree> last_commit_{[repository = change_.repository] {
    return repository->head() ? git::Tree(*repository, repository->head()) : git::Tree();
  }};
};

Result check_generated(const RuleInput& input, const GeneratedSettings& settings) {
  Result result{.rule = "", .cached = true};
  bool is_affected = false;
  for (const GeneratedSettings::Generator& generator : settings.generators) {
    is_affected |= Generator(generator, input, settings.fingerprint()).check(result);
  }
  const auto is_note = [](const Finding& finding) { return finding.level == Level::note; };
  if (!is_affected ||
      (result.cached && !result.findings.empty() && std::ranges::all_of(result.findings, is_note))) {
    result.status = Status::skipped;
  }
  result.cached = result.cached && is_affected && result.findings.empty();
  return result;
}

}  // namespace

Rule generated_rule() {
  return make_rule(Reads::files, check_generated);
}

}  // namespace gatehouse
