#include "gates/build_outputs.hpp"

#include "base/pattern.hpp"
#include "cache/cache.hpp"
#include "cache/serialize.hpp"
#include "gates/incremental_edits.hpp"
#include "git/checkout.hpp"

namespace gatehouse {
namespace {

/// In a gate's store. The second exists only while the output is out of the snapshot.
constexpr std::string_view record_name = "record";
constexpr std::string_view aside_name = "aside";

/// In a wide parallel build a few opens go uncounted, which should not cost a clean build.
constexpr uint32_t opens_for_each_missed = 32;

std::string checksum_of(std::string_view text) {
  return cache_key("outputs").add(text).digest().hex;
}

/// What a compiler has said about lines of files.
struct Diagnostics {
  /// The names of those files. GCC and nvcc open each again to quote it.
  std::set<std::string, std::less<>> quoted;
  bool has_error = false;

  explicit Diagnostics(const fs::path& log) {
    static const Pattern line(R"(([^\s:(/]+)(?::\d+(?::\d+)?|\(\d+\)): (warning|note|(?:fatal )?error))",
                              Pattern::Encoding::bytes);
    const std::string text = without_colours(read_file(log).value_or(""));
    for (const Views& parts : line.all_groups(text)) {
      quoted.emplace(parts.front());
      has_error |= parts.back().ends_with("error");
    }
  }
};

/// Python takes its bytecode for current if the size of the source and the second of its change agree.
bool is_bytecode(std::string_view path) {
  return path.ends_with(".pyc") || file_name_of(path) == "__pycache__";
}

Strings group_of(const Gate& gate, std::span<const Gate> gates) {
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

std::string BuildOutputs::Record::stored() const {
  const std::string text = serialize(*this);
  return concat(checksum_of(text), '\n', text);
}

std::optional<BuildOutputs::Record> BuildOutputs::Record::from_file(const fs::path& file) {
  const std::string stored = read_file(file).value_or("");
  const std::string_view text = std::string_view(stored).substr(stored.find('\n') + 1);
  return first_line(stored) == checksum_of(text) ? deserialize<Record>(text) : std::nullopt;
}

BuildOutputs::BuildOutputs(fs::path folder)
    : folder_(std::move(folder)), stores_(folder_.parent_path() / "outputs-v1") {}

fs::path BuildOutputs::store_of(const std::string& gate) const {
  return stores_ / Hasher().add(gate).digest().hex;
}

/// As `cmake -B ../build` leaves them.
Strings BuildOutputs::paths_beside_snapshot() const {
  Strings paths;
  for (const fs::path& path : list_folder(folder_.parent_path())) {
    if (path != folder_ && path != stores_ && !is_one_of(path.filename().native(), "lock in-use logs")) {
      paths.push_back("../" + path.filename().native());
    }
  }
  return paths;
}

void BuildOutputs::set_aside() const {
  for (const fs::path& store : list_folder(stores_)) {
    const auto record = Record::from_file(store / record_name);
    bool is_whole = record.has_value();
    if (record && fs::create_directory(store / aside_name)) {
      for (size_t i = 0; is_whole && i < record->outputs.size(); ++i) {
        const fs::path output = folder_ / record->outputs[i];
        std::error_code error;
        // A later gate may have put a link to the user's files in the place of a folder.
        is_whole = is_within(output.parent_path(), folder_.parent_path());
        if (is_whole) {
          fs::rename(output, store / aside_name / std::to_string(i), error);
        }
        is_whole = is_whole && !error;
      }
    }
    if (!is_whole) {
      remove_tree(store);
    }
  }
}

void BuildOutputs::drop_all() const {
  remove_tree(stores_);
}

/// Whether the gate may build on `old`. If so, `next` takes that over.
bool BuildOutputs::continues(const git::Repository& repository, const Gate& gate, Record old, Record& next) {
  const auto edits = old.environment_key == next.environment_key && repository.has_object(old.commit.hex)
                         ? ordinary_edits(repository, old.commit, next.commit, gate, old.opens)
                         : std::nullopt;
  if (!edits) {
    return false;
  }
  for (const std::string& path : edits->paths) {
    edited_.insert(path);
    if (const auto opens = old.opens.find(path); opens != old.opens.end()) {
      old.awaited[path] = opens->second - opens->second / opens_for_each_missed;
    }
  }
  old.may_have_more_readers |= edits->changes_includes;
  old.commit = next.commit;
  next = std::move(old);
  return true;
}

void BuildOutputs::plan(const git::Repository& repository, const git::Oid& commit,
                        std::span<const Gate> gates, const Machine& machine, bool starts_clean) {
  for (const std::string& path : paths_beside_snapshot()) {
    remove_tree(folder_ / path);
  }
  Strings unsafe;
  for (const Gate& gate : gates) {
    Planned& planned = planned_[gate.name];
    planned.record = {machine.environment_key(gate, repository.root()), commit};
    planned.group = group_of(gate, gates);
    const auto old = Record::from_file(store_of(gate.name) / record_name);
    if (starts_clean || (old && !continues(repository, gate, *old, planned.record))) {
      add_missing(unsafe, planned.group);
    }
  }
  for (const std::string& name : unsafe) {
    remove_tree(store_of(name));
    if (const auto found = planned_.find(name); found != planned_.end()) {
      found->second.record = {found->second.record.environment_key, commit};
    }
  }
}

void BuildOutputs::put_back(const std::string& gate) {
  Planned& planned = planned_.at(gate);
  const Strings& outputs = planned.record.outputs;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const fs::path output = folder_ / outputs[i];
    if (is_present(output) || !is_within(output.parent_path(), folder_.parent_path())) {
      throw StaleOutputs();
    }
    std::error_code error;
    fs::create_directories(output.parent_path(), error);
    fs::rename(store_of(gate) / aside_name / std::to_string(i), output, error);
    if (error) {
      throw StaleOutputs();
    }
  }
  remove_tree(store_of(gate));
  for (auto& [name, other] : planned_) {
    other.is_incremental |= !outputs.empty() && includes(planned.group, name);
  }
  is_clean_ = is_clean_ && outputs.empty();
}

/// A build that has taken an edit in has opened the file again wherever it is used. One that has not, such as
/// a Makefile that does not know of a header, opens it less often than it did from a clean start.
bool BuildOutputs::has_overlooked_edits(Planned& gate, const OpenCounter::Counts& opens, const fs::path& log,
                                        bool has_passed) {
  Record& record = gate.record;
  const Diagnostics diagnostics(log);
  for (const auto& [path, count] : opens) {
    was_an_edit_read_ |= edited_.contains(path);
    const uint32_t readers = diagnostics.quoted.contains(file_name_of(path)) ? (count + 1) / 2 : count;
    const auto awaited = record.awaited.find(path);
    uint32_t& usual = record.opens[path];
    // Which of these opens are new cannot be told. Too high a count costs only one clean build.
    const bool may_be_new = gate.is_incremental && record.may_have_more_readers && !edited_.contains(path);
    usual = may_be_new ? usual + readers : std::max(usual, readers);
    if (awaited != record.awaited.end()) {
      awaited->second -= std::min(awaited->second, count);
    }
  }
  std::erase_if(record.awaited,
                [&gate](const auto& file) { return file.second == 0 || !gate.is_incremental; });
  record.may_have_more_readers &= !has_passed;
  // A compiler's error ends a build early, and comes from the source as it is now.
  return gate.is_incremental && ((!record.awaited.empty() && (has_passed || !diagnostics.has_error)) ||
                                 (!has_passed && !was_an_edit_read_));
}

void BuildOutputs::claim_outputs(const std::string& gate, const std::vector<fs::path>& links) {
  std::set<std::string_view> taken;
  for (const auto& [name, other] : planned_) {
    if (name != gate && other.has_run) {
      taken.insert(other.record.outputs.begin(), other.record.outputs.end());
    }
  }
  Strings outputs = git::ignored_in_checkout(folder_);
  std::ranges::move(paths_beside_snapshot(), std::back_inserter(outputs));
  std::erase_if(outputs, [&](const std::string& path) {
    return taken.contains(path) || is_bytecode(path) || includes(links, folder_ / path);
  });
  planned_.at(gate).record.outputs = std::move(outputs);
}

void BuildOutputs::track(const Gate& gate, const git::Tree& tree, const std::vector<fs::path>& links,
                         const fs::path& log, const std::function<bool()>& run) {
  Planned& planned = planned_.at(gate.name);
  if (!std::exchange(planned.has_run, true)) {
    put_back(gate.name);
  }
  Strings paths;
  for (const git::Entry& entry : tree.entries()) {
    if (entry.is_file()) {
      paths.push_back(entry.path);
    }
  }
  OpenCounter counter(folder_, paths);
  const bool has_passed = run();
  const auto opens = counter.finish();
  // What a launcher runs on another machine opens its files unseen.
  const bool is_seen = opens && gate.launcher.empty();
  if (opens ? has_overlooked_edits(planned, *opens, log, has_passed) : planned.is_incremental) {
    throw StaleOutputs();
  }
  claim_outputs(gate.name, links);
  if (is_seen) {
    write_file(store_of(gate.name) / record_name, planned.record.stored());
  }
}

}  // namespace gatehouse
