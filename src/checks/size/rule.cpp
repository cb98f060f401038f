#include "engine/rule.hpp"
#include "checks/size/limit.hpp"
#include "checks/size/tables.hpp"

namespace gatehouse {
namespace {

constexpr size_t files_shown = 5;

/// Commit messages are left out of the key, because they only matter over the limit.
Digest size_cache_key(const Change& change, const SizeSettings& settings, const git::Oid& base) {
  Hasher hasher = cache_key(SizeSettings::id).add(settings.fingerprint()).add(base.hex);
  hasher.add(read_file(change.repository->common_dir() / "info/attributes").value_or(""));
  const auto add = [&hasher](const git::Entry& entry) {
    hasher.add(entry.path).add(entry.oid.hex).add(octal(entry.mode));
  };
  // Together with the base, the changed files identify the tree, and they are far fewer.
  if (change.bases == git::Oids{base}) {
    hasher.add("changes");
    std::ranges::for_each(*change.files, add);
  } else {
    hasher.add(change.repository->tree_of(*change.head).hex);
  }
  return hasher.digest();
}

/// Gerrit reviews each commit as a change of its own, so the limit is for each of them.
Result check_each_commit(const Change& change, SizeSettings settings) {
  settings.exempt_labels.clear();
  const git::Repository& repository = *change.repository;
  Result result;
  for (const git::Commit& commit : change.commits) {
    if (const git::Oids parents = parents_in_object(repository, *commit.oid); parents.size() > 1) {
      result.findings.push_back(note("size/not-measured", "this merge was not measured"));
      result.findings.back().commit = commit.oid;
    } else {
      const git::Oid base = parents.empty() ? repository.empty_tree() : parents.front();
      size::Figures figures{size::measure(repository, base, *commit.oid, settings), "its parent",
                            static_cast<size_t>(settings.limit)};
      figures.exemption = find_exemption(repository, figures.measurement, settings, {});
      for (Finding& finding : check_limit(figures, settings).findings) {
        finding.commit = commit.oid;
        result.findings.push_back(std::move(finding));
      }
    }
  }
  return result;
}

/// A hook shows only the totals and the largest files, so it need not hold the figures of very many.
size::Measurement measure_change(const RuleInput& input, const git::Oid& base, const SizeSettings& settings) {
  constexpr size_t max_listed_files = 5000;
  const Change& change = input.change;
  if (!input.context.fail_fast || change.files->size() <= max_listed_files) {
    return size::measure(*change.repository, base, *change.head, settings);
  }
  const auto files = change.bases == git::Oids{base}
                         ? change.files
                         : decltype(change.files)::of(changed_files(*change.repository, {base}, change.head));
  Views added;
  for (const git::ChangedFile& file : *files) {
    if (file.origins.empty()) {
      added.emplace_back(file.path);
    }
  }
  return size::measure_in_batches(*change.repository, base, *change.head, settings, added, files_shown);
}

Result check_size(const RuleInput& input, const SizeSettings& settings) try {
  const Change& change = input.change;
  if (change.is_reviewed_by_commit) {
    return check_each_commit(change, settings);
  }
  const std::optional<git::Oid> base = base_for(change, BaseFor::pull_request);
  if (!base) {
    return {.rule = settings.name, .status = Status::skipped};
  }
  // A cached pass has no figures, and only a hook can do without them.
  const auto key =
      input.context.fail_fast ? std::optional(size_cache_key(change, settings, *base)) : std::nullopt;
  if (key && input.context.results().get(*key)) {
    return {.rule = settings.name, .cached = true};
  }
  size::Figures figures{measure_change(input, *base, settings), (*change.fork)->from,
                        static_cast<size_t>(settings.limit)};
  const PullRequestInfo pull = change.pull_request.value_or(PullRequestInfo());
  figures.exemption = find_exemption(*change.repository, figures.measurement, settings,
                                     {pull.labels, pull.description.value_or("")});
  Result result = check_limit(figures, settings);
  if (key && result.findings.empty()) {
    input.context.results().put(*key);
  }
  if (std::ranges::any_of(result.findings, &Finding::is_error)) {
    result.tables = {table_of_largest_files(figures.measurement, files_shown)};
  }
  result.data = RuleData(std::move(figures));
  return result;
} catch (const Blocked& error) {
  // Where the size can only warn, a failure to measure it must not refuse the push.
  if (input.context.fail_fast && settings.level < Level::error) {
    return skipped(settings.name, note("size/not-measured", error.what()));
  }
  throw;
}

}  // namespace

Rule size_rule() {
  return make_rule(Reads::branch, check_size);
}

}  // namespace gatehouse
