#include "checks/messages/pre_commit_hooks.hpp"

#include "base/json.hpp"
#include "exec/snapshot.hpp"
#include "exec/tool.hpp"
#include "policy/yaml.hpp"

namespace gatehouse {
namespace pre_commit {
namespace {

/// A Node keeps no types, so the keys say which values are not text.
JsonText as_json(const Node& node) {
  if (node.kind == Node::Kind::list) {
    return transformed<JsonArray>(node.children, as_json);
  }
  if (node.kind == Node::Kind::map) {
    JsonObject members;
    for (const Node& child : node.children) {
      if (child) {
        members.emplace_back(child.key, as_json(child));
      }
    }
    return members;
  }
  if (is_one_of(node.key, "always_run fail_fast pass_filenames require_serial verbose priority")) {
    const auto number = parse_number(node.text);
    return number ? JsonText(*number) : JsonText(is_one_of(lower(node.text), "true yes on"));
  }
  return node.text;
}

Hook hook_of(Node config, Node repo, const Node& hook) {
  const Strings given = (hook["stages"] ? hook["stages"] : config["default_stages"]).texts();
  const bool is_known = hook["stages"] || repo["repo"].text == "local";
  Strings stages = given.empty() ? Strings{"pre-commit"} : given;
  for (std::string& stage : stages) {
    stage.insert(0, is_one_of(stage, "commit push merge-commit") ? "pre-" : "");
  }
  repo.find("hooks")->children = {hook};
  config.find("repos")->children = {std::move(repo)};
  std::erase_if(config.children, [](const Node& child) {
    return !is_one_of(child.key, "repos files exclude default_stages default_language_version");
  });
  return {.name = (hook["alias"] ? hook["alias"] : hook["id"]).text,
          .id = hook["id"].text,
          .config = as_json(config).str(),
          .files = is_one_of(lower(hook["always_run"].text), "true yes on") ? "" : hook["files"].text,
          .stages = is_known ? stages : Strings{}};
}

fs::path stored_config(const Hook& hook, const Context& context) {
  const fs::path file = fs::absolute(context.cache->entries_folder()) / "prek" /
                        (Hasher().add(hook.config).digest().hex + ".yaml");
  if (read_file(file) != hook.config) {
    fs::create_directories(file.parent_path());
    AtomicFile(file, hook.config).commit();
  }
  return file;
}

Tool find_prek(const Context& context) try {
  return Tool::require(context, {.name = "prek"});
} catch (const MissingTool& error) {
  throw Blocked(concat(error.what(), "; pin its version under `tools`"));
}

/// Returns the message as the hook has left it.
std::string run_on_message(const RuleInput& input, const Hook& hook, const Snapshot& snapshot,
                           const git::Commit& commit, const std::string& message,
                           std::chrono::seconds timeout, Result& result) {
  const fs::path file = snapshot.folder() / ".git/COMMIT_EDITMSG";
  write_file(file, message);
  Strings arguments = prek_command(hook, "commit-msg", input.context);
  arguments.erase(arguments.begin());
  append(arguments, {"--commit-msg-filename", file});
  const ProcessGroup group(&snapshot.lock());
  const ProcessResult run = find_prek(input.context)
                                .run({.arguments = std::move(arguments),
                                      .environment = snapshot.redirect(
                                          Environment::for_tools().unset("SKIP").unset("PREK_SKIP"), {}),
                                      .folder = snapshot.folder(),
                                      .group = &group,
                                      .timeout = timeout});
  if (!run.ok()) {
    result.findings.push_back(
        run.exit_code == 1 && !run.timed_out
            ? input.message_finding(commit, concat("pre-commit/", hook.name, "/failed"),
                                    hook.name + " refuses the message", "correct what it reports")
            : blocker("pre-commit/linter-failed", concat("prek could not run ", hook.name),
                      concat("fix what it reports, or skip it once with GATEHOUSE_SKIP=", hook.full_id())));
    result.findings.back().detail = trim(without_colours(run.out + run.err));
  }
  return read_file(file).value_or(message);
}

}  // namespace

std::vector<Hook> find_hooks(const PreCommitSettings& settings, const git::Repository& repository,
                             const git::Tree& tree) try {
  const auto file = tree.find_file(repository, settings.config, git::Links::inside);
  if (!file) {
    throw Blocked(concat(settings.config,
                         ", which defines the rule's hooks, is not tracked; add it, or remove the rule"));
  }
  const Node config = parse_yaml(file->read_text(repository), settings.config);
  std::vector<Hook> hooks;
  Strings unknown = settings.hooks;
  for (const Node& repo : config["repos"].children) {
    for (const Node& hook : repo["hooks"].children) {
      if (includes(settings.hooks, hook["id"].text) || includes(settings.hooks, hook["alias"].text)) {
        hooks.push_back(hook_of(config, repo, hook));
        std::erase(unknown, hook["id"].text);
        std::erase(unknown, hook["alias"].text);
      }
    }
  }
  if (!unknown.empty()) {
    throw Blocked(concat(settings.config, " has no hook '", unknown.front(),
                         "'; restore it, or remove it from the rule's `hooks`"));
  }
  return hooks;
} catch (const UsageError& error) {
  throw Blocked(error.what());
}

Strings stages_of(const Hook& hook, const RuleInput& input, Result& result) {
  if (!hook.stages.empty()) {
    return hook.stages;
  }
  ProcessResult reply;
  const auto ask_prek = [&] {
    reply = find_prek(input.context)
                .run({.arguments = {"list", "--config", stored_config(hook, input.context),
                                    "--output-format=json", "--color=never"},
                      .environment = Environment::for_tools().unset("SKIP").unset("PREK_SKIP"),
                      .folder = input.change.repository->root(),
                      .timeout = std::chrono::minutes(10)});
    try {
      return transformed<Strings>(JsonValue::parse(reply.out).items().at(0).at("stages").items(),
                                  &JsonValue::text);
    } catch (const std::exception&) {
      throw Blocked(
          concat("prek could not fetch the hook ", hook.name,
                 "; try again with a network, or skip it once with GATEHOUSE_SKIP=", hook.full_id()));
    }
  };
  try {
    return input.context.results().get_or_compute(cache_key("prek stages").add(hook.config).digest(),
                                                  ask_prek);
  } catch (const Blocked& error) {
    if (find_by(result.findings, error.what(), &Finding::message) == nullptr) {
      result.findings.push_back(blocker("pre-commit/blocked", error.what()));
      result.findings.back().detail = trim(reply.err);
    }
    return {};
  }
}

Strings prek_command(const Hook& hook, std::string_view stage, const Context& context) {
  return {"prek",
          "run",
          "--config",
          stored_config(hook, context),
          "--color=never",
          "--no-progress",
          concat("--stage=", stage)};
}

Result check_messages(const RuleInput& input, const PreCommitSettings& settings) {
  const Change& change = input.change;
  Result result;
  if (change.commits.empty()) {
    return result;
  }
  const bool is_pending = change.kind == Change::Kind::message;
  const Revision revision{
      change.repository, change.head,
      is_pending ? Lazy<git::Tree>::of(git::Tree(*change.repository, std::nullopt)) : change.tree};
  std::optional<Snapshot> snapshot;
  for (const Hook& hook : find_hooks(settings, *change.repository, *revision.tree)) {
    // A hook that declares no stages has them all, and is meant for files.
    const Strings stages = input.context.runs(hook.full_id()) ? stages_of(hook, input, result) : Strings{};
    if (!includes(stages, "commit-msg") || (hook.stages.empty() && includes(stages, "pre-commit"))) {
      continue;
    }
    if (!snapshot) {
      snapshot.emplace(input.context, revision,
                       SnapshotOptions{.purpose = "messages", .stale = git::StaleSubmodule::left_empty});
    }
    for (const git::Commit& commit : change.commits) {
      if (input.is_exempt(commit)) {
        continue;
      }
      const std::string before = result.rewritten_message.value_or(commit.message);
      const std::string after =
          run_on_message(input, hook, *snapshot, commit, before, settings.timeout, result);
      if (input.context.may_rewrite_message && after != before) {
        result.rewritten_message = after;
      }
    }
  }
  return result;
}

}  // namespace pre_commit

Rule pre_commit_in_messages_rule() {
  return make_rule(Reads::messages, pre_commit::check_messages);
}

}  // namespace gatehouse
