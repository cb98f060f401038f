#include "gates/build_outputs.hpp"

#include "gates/incremental_edits.hpp"

namespace gatehouse {
namespace {

/// Next to the snapshot, with a subfolder for each gate.
constexpr std::string_view stashes_name = "outputs-v1";
/// In a gate's subfolder. The second exists only while the output is out of the snapshot.
constexpr std::string_view record_name = "record";
constexpr std::string_view files_name = "aside";

/// In a highly parallel build a few opens go uncounted, which should not cost a clean build.
constexpr uint32_t opens_per_tolerated_miss = 32;

std::string checksum_of(std::string_view text) {
  return cache_key("outputs").add(text).digest().hex;
}

std::optional<BuildRecord> read_build_record(const fs::path& stash) {
  const std::string stored = read_file(stash / record_name).value_or("");
  const std::string_view text = std::string_view(stored).substr(stored.find('\n') + 1);
  return first_line(stored) == checksum_of(text) ? deserialize<BuildRecord>(text) : std::nullopt;
}

/// Output can also be next to the snapshot, as after `cmake -B ../build`.
Strings outputs_beside(const fs::path& snapshot) {
  Strings paths;
  for (const fs::path& path : list_folder(snapshot.parent_path())) {
    const std::string name = path.filename();
    if (path != snapshot && name != stashes_name && !is_one_of(name, "lock in-use logs")) {
      paths.push_back("../" + name);
    }
  }
  return paths;
}

/// A gate may have replaced a folder with a link to the user's files, and those must never be moved.
bool is_safe_to_move(const fs::path& output, const fs::path& snapshot) {
  return is_within(output.parent_path(), snapshot.parent_path());
}

/// Python reuses its bytecode if the source has the same size and was changed in the same second.
bool is_bytecode(std::string_view path) {
  return path.ends_with(".pyc") || file_name_of(path) == "__pycache__";
}

Strings connected_gates(const Gate& gate, std::span<const Gate> gates) {
  Strings group{gate.name};
  for (size_t i = 0; i < group.size(); ++i) {
    for (const Gate& other : gates) {
      if (other.name == group[i] || includes(other.needs, group[i])) {
        add_missing(group, {other.name});
        add_missing(group, other.needs);
      }
    }
  }
  return group;
}

}  // namespace

void stash_outputs(const fs::path& snapshot, bool was_killed) {
  for (const fs::path& stash : list_folder(snapshot.parent_path() / stashes_name)) {
    const auto record = was_killed ? std::nullopt : read_build_record(stash);
    bool is_complete = record.has_value();
    if (record && fs::create_directory(stash / files_name)) {
      for (size_t i = 0; is_complete && i < record->outputs.size(); ++i) {
        const fs::path output = snapshot / record->outputs[i];
        std::error_code error;
        is_complete = is_safe_to_move(output, snapshot);
        if (is_complete) {
          fs::rename(output, stash / files_name / std::to_string(i), error);
          is_complete = !error;
        }
      }
    }
    if (!is_complete) {
      remove_tree(stash);
    }
  }
}

fs::path BuildOutputs::stash_of(const std::string& gate) const {
  return snapshot_.folder().parent_path() / stashes_name / Hasher().add(gate).digest().hex;
}

/// Returns whether the gate may build on the output of `old`. If so, `next` takes that output over.
bool BuildOutputs::try_reuse(const Gate& gate, BuildRecord old, BuildRecord& next) {
  const git::Repository& repository = snapshot_.repository();
  const auto edits = old.environment_key == next.environment_key && repository.has_object(old.commit.hex)
                         ? incremental_edits(repository, old.commit, next.commit, gate, old.opens)
                         : std::nullopt;
  if (!edits) {
    return false;
  }
  for (const std::string& path : edits->paths) {
    edited_.insert(path);
    if (const auto opens = old.opens.find(path); opens != old.opens.end()) {
      old.pending_opens[path] = opens->second - opens->second / opens_per_tolerated_miss;
    }
  }
  old.may_have_more_readers |= edits->changes_includes;
  old.commit = next.commit;
  next = std::move(old);
  return true;
}

void BuildOutputs::plan(std::span<const Gate> gates, const Machine& machine, bool starts_clean) {
  for (const std::string& path : outputs_beside(snapshot_.folder())) {
    remove_tree(snapshot_.folder() / path);
  }
  Strings clean;
  for (const Gate& gate : gates) {
    GateState& state = gates_[gate.name];
    state.record = {machine.environment_key(gate, snapshot_.repository().root()), snapshot_.commit()};
    state.group = connected_gates(gate, gates);
    const auto old = read_build_record(stash_of(gate.name));
    if (starts_clean || (old && !try_reuse(gate, *old, state.record))) {
      add_missing(clean, state.group);
    }
  }
  for (const std::string& name : clean) {
    remove_tree(stash_of(name));
    if (const auto found = gates_.find(name); found != gates_.end()) {
      found->second.record = {found->second.record.environment_key, snapshot_.commit()};
    }
  }
}

void BuildOutputs::unstash(const std::string& gate) {
  const GateState& state = gates_.at(gate);
  const Strings& outputs = state.record.outputs;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const fs::path output = snapshot_.folder() / outputs[i];
    if (is_present(output) || !is_safe_to_move(output, snapshot_.folder())) {
      throw StaleOutputs();
    }
    std::error_code error;
    fs::create_directories(output.parent_path(), error);
    fs::rename(stash_of(gate) / files_name / std::to_string(i), output, error);
    if (error) {
      throw StaleOutputs();
    }
    build_ = Build::incremental;
  }
  remove_tree(stash_of(gate));
  for (auto& [name, other] : gates_) {
    other.is_incremental |= !outputs.empty() && includes(state.group, name);
  }
}

/// A build that notices an edit opens the file again wherever it is used. A build that misses the edit, such
/// as a Makefile that does not list a header, opens the file less often than a clean build did.
bool BuildOutputs::has_missed_edits(GateState& gate, const OpenCounter::Counts& opens, const fs::path& log,
                                    bool has_passed) {
  static const BytePattern diagnostic(
      R"(([^\s:(/]+)(?::\d+(?::\d+)?|\(\d+\)): (warning|note|(?:fatal )?error))");
  const std::string output = without_colours(read_file(log).value_or(""));
  // GCC and nvcc open a file a second time to quote it in a diagnostic.
  std::set<std::string_view> quoted;
  bool has_compiler_error = false;
  for (const Views& parts : diagnostic.all_groups(output)) {
    quoted.insert(parts.front());
    has_compiler_error |= parts.back().ends_with("error");
  }
  BuildRecord& record = gate.record;
  for (const auto& [path, count] : opens) {
    has_opened_an_edit_ |= edited_.contains(path);
    const uint32_t readers = quoted.contains(file_name_of(path)) ? (count + 1) / 2 : count;
    uint32_t& usual = record.opens[path];
    // There is no way to tell which of these opens are new. A count that is too high only costs a clean
    // build.
    const bool may_be_new = gate.is_incremental && record.may_have_more_readers && !edited_.contains(path);
    usual = may_be_new ? usual + readers : std::max(usual, readers);
    if (const auto pending = record.pending_opens.find(path); pending != record.pending_opens.end()) {
      pending->second -= std::min(pending->second, count);
    }
  }
  std::erase_if(record.pending_opens,
                [&gate](const auto& file) { return file.second == 0 || !gate.is_incremental; });
  record.may_have_more_readers &= !has_passed;
  // A compiler error ends a build early, but it does come from the current source.
  return gate.is_incremental && ((!record.pending_opens.empty() && (has_passed || !has_compiler_error)) ||
                                 (!has_passed && !has_opened_an_edit_));
}

/// The ignored files that no other gate of this run has produced.
Strings BuildOutputs::outputs_of(const std::string& gate) const {
  std::set<std::string_view> taken;
  for (const auto& [name, other] : gates_) {
    if (name != gate && other.has_run) {
      taken.insert(other.record.outputs.begin(), other.record.outputs.end());
    }
  }
  Strings outputs = git::ignored_in_checkout(snapshot_.folder());
  append(outputs, outputs_beside(snapshot_.folder()));
  std::erase_if(outputs, [&](const std::string& path) {
    return taken.contains(path) || is_bytecode(path) ||
           includes(snapshot_.links(), snapshot_.folder() / path);
  });
  return outputs;
}

void BuildOutputs::track(const Gate& gate, const fs::path& log, const std::function<bool()>& run) {
  GateState& state = gates_.at(gate.name);
  if (!std::exchange(state.has_run, true)) {
    unstash(gate.name);
  }
  Strings paths;
  for (const git::Entry& entry : snapshot_.tree().entries()) {
    if (entry.is_file()) {
      paths.push_back(entry.path);
    }
  }
  OpenCounter counter(snapshot_.folder(), paths);
  const bool has_passed = run();
  const auto opens = counter.finish();
  if (opens ? has_missed_edits(state, *opens, log, has_passed) : state.is_incremental) {
    throw StaleOutputs();
  }
  state.record.outputs = outputs_of(gate.name);
  // A launcher may run the command on another machine, where opens cannot be counted.
  if (opens && gate.launcher.empty()) {
    const std::string text = serialize(state.record);
    write_file(stash_of(gate.name) / record_name, concat(checksum_of(text), '\n', text));
  }
}

}  // namespace gatehouse
