// kernels-check: the `kernels` rule and the gates that it names as its tests.

#include "base/error.hpp"
#include "checks/registry.hpp"
#include "cli/commands.hpp"
#include "engine/gates.hpp"
#include "kernels/architecture.hpp"
#include "kernels/proposal.hpp"

namespace gatehouse::cli {
namespace {

constexpr uint32_t most_jobs = 1024;

Shard parse_shard(const std::string& text) {
  const size_t slash = text.find('/');
  const auto index = parse_number(text.substr(0, slash));
  const auto count = slash != std::string::npos ? parse_number(text.substr(slash + 1)) : std::nullopt;
  if (!index || !count || *index == 0 || *index > *count) {
    throw UsageError(
        concat("--shard '", text, "' is no part of a whole; write I/N with I from 1 to N, as in 2/4"));
  }
  return {*index - 1, *count};
}

size_t parse_jobs(const std::string& text) {
  const auto jobs = parse_number(text);
  if (!jobs || *jobs > most_jobs) {
    throw UsageError(
        concat("--jobs '", text, "' is not usable; give a number up to ", most_jobs, ", or 0 for all cores"));
  }
  return *jobs;
}

/// Whoever runs this program wants the rule, so a policy that does not name it gets what init would propose.
void supply_rule(Policy& policy, const git::Repository& repository, const git::Tree& tree) {
  if (policy.rule("kernels") == nullptr && !includes(policy.switched_off, "kernels")) {
    const std::string text =
        concat("rules:\n kernels:\n  ", join(kernels::propose_settings(repository, tree), "\n  "));
    const auto no_files = [](const std::string&) { return std::optional<std::string>(); };
    policy.rules.push_back(*parse_policy(text, "init", no_files).rule("kernels"));
  }
}

}  // namespace

ExitCode kernels_command(const Options& options) {
  const Shard shard = options.shard ? parse_shard(*options.shard) : Shard{};
  const auto jobs = options.jobs ? std::optional(parse_jobs(*options.jobs)) : std::nullopt;
  kernels::parse_architectures(options.architectures);

  const auto repository = chosen_repository(options);
  Policy policy = chosen_policy(options, repository.root());
  const Change change = chosen_change(repository, policy, options);
  supply_rule(policy, repository, *change.tree);

  Context context = chosen_context(options, policy);
  context.architectures = options.architectures;
  context.shard = shard;
  context.jobs = jobs;
  context.only = {"kernels"};
  if (const CheckPolicy* rule = policy.rule("kernels");
      rule != nullptr && shard.index == 0 && !options.no_tests) {
    for (const std::string& gate : rule->settings["tests"].texts()) {
      context.only.push_back(policy.gate(gate).id());
    }
  }
  return deliver(judge(change, policy, all_rules(), context), options);
}

}  // namespace gatehouse::cli
