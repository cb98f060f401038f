#include "engine/rule.hpp"
#include "base/error.hpp"
#include "checks/size/breakdown.hpp"
#include "checks/size/verdict.hpp"

namespace gatehouse {
namespace {

/// Commit messages are no part of it, as they only matter over the limit.
Digest key_of_size_pass(const RuleInput& input, const git::ForkPoint& fork) {
  Hasher hasher = cache_key("size").add(input.yaml.fingerprint()).add(fork.commit.hex);
  hasher.add(read_file(input.change.repository->common_dir() / "info/attributes").value_or(""));
  const auto add = [&hasher](const git::Entry& entry) {
    hasher.add(entry.path).add(entry.oid.hex).add(octal(entry.mode));
  };
  // What differs from the fork says as much as the whole tree, and is far shorter.
  if (input.change.bases == git::Oids{fork.commit}) {
    hasher.add("changes");
    std::ranges::for_each(*input.change.files, add);
  } else {
    std::ranges::for_each(input.change.tree->entries(), add);
  }
  return hasher.digest();
}

}  // namespace

Result check_size(const RuleInput& input) {
  constexpr size_t files_shown = 5;
  const Change& change = input.change;
  try {
    if (!*change.fork) {
      return {.rule = "size", .status = Status::skipped};
    }
    const git::ForkPoint& fork = **change.fork;
    // Only a hook can do without the figures.
    const Cache* cache = input.context.fail_fast ? input.context.cache_if_any() : nullptr;
    const Digest pass = cache != nullptr ? key_of_size_pass(input, fork) : Digest();
    if (cache != nullptr && cache->get(pass)) {
      return {.rule = "size", .cached = true};
    }
    const size::Measurement measurement =
        size::measure(*change.repository, fork.commit, *change.head, input.yaml);
    const size::Plea plea = change.pull_request ? size::Plea{change.pull_request->labels,
                                                             change.pull_request->description.value_or("")}
                                                : size::Plea{};
    Result result = size::judge(*change.repository, measurement, fork.from, input.yaml, plea);
    if (cache != nullptr && result.findings.empty()) {
      cache->put(pass);
    }
    result.untyped_lists["files"] = size::records_of(measurement);
    if (!result.findings.empty() && result.findings.front().level != Level::note) {
      result.tables = {table_of_largest_files(measurement, files_shown)};
    }
    return result;
  } catch (const Blocked& error) {
    // No measurement could have refused the push, so the lack of one must not.
    if (input.context.fail_fast && level_of(input.yaml["level"]) == Level::warn) {
      return skipped("size", note("size/not-measured", error.what()));
    }
    throw;
  }
}

Rule size_rule() {
  return {"size", Reads::branch, check_size};
}

}  // namespace gatehouse
