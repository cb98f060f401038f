#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/hook.hpp"
#include "cli/resolve.hpp"
#include "policy/schema.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

struct RulesOptions : CommonOptions {
  std::string id;
};

std::string row(std::string_view name, std::string_view value, std::string_view help) {
  const auto padded = [](std::string_view text, size_t width) {
    return concat(text, std::string(width - std::min(text.size(), width - 1), ' '));
  };
  return printable(trim_end(concat(padded(name, 20), padded(value, 8), help))) + '\n';
}

std::string shown(const Node& value) {
  if (value.kind == Node::Kind::map) {
    return concat('{', join(value.keys(), ", "), '}');
  }
  return value.kind == Node::Kind::list ? concat('[', join(value.texts(), ", "), ']') : value.text;
}

/// Each key with its meaning, and the value that it has under this policy.
std::string explain(const Node& description, const Node& settings) {
  std::string text;
  for (const Node& key : description["keys"].children) {
    const Node& value = settings[key.key] ? settings[key.key] : key["default"];
    const std::string choices = key["choices"] ? concat(" (", join(key["choices"].texts(), ", "), ')') : "";
    text += concat("  ",
                   printable(concat(key.key, ": ", value ? shown(value) : "unset",
                                    key["type"].text == "duration" ? "s" : "")),
                   "\n      ", key["help"].text, choices, '\n');
  }
  return text;
}

ExitCode rules_command(const RulesOptions& options) {
  const auto repository = optional_repository();
  const Policy policy = load_policy(options, repository ? repository->root() : fs::current_path());
  const Node& schema = policy_schema()["keys"];
  const Strings wanted =
      lower(options.id) == "agents"
          ? Strings{"agents"}
          : resolve_ids({options.id}, policy, [](const std::string& problem) { throw UsageError(problem); });

  std::string text;
  std::vector<Record> records;
  const auto describe = [&](const std::string& id, const CheckPolicy* check, std::string_view help,
                            const Node& keys) {
    if (wanted.empty() || includes(wanted, id)) {
      const std::string level(name_of(check != nullptr ? check->level : Level::off));
      records.push_back({{"id", id}, {"level", level}, {"summary", std::string(help)}});
      text += row(id, level, help);
      text += wanted.empty() ? "" : explain(keys, check != nullptr ? check->yaml : Node{});
    }
  };
  for (const Node& rule : schema["rules"]["keys"].children) {
    describe(rule.key, policy.rule(rule.key), rule["help"].text, rule);
  }
  if (includes(wanted, "agents")) {
    const CheckPolicy limits{
        "agents", policy.yaml["agents"] ? Level::error : Level::off, {}, policy.yaml["agents"]};
    describe("agents", &limits, "Says what coding agents may do.", schema["agents"]);
  }
  for (const Gate& gate : policy.gates) {
    describe(
        gate.id(), &gate,
        concat("Runs `", first_line(gate.settings.run), "` at ", join(gate.yaml["when"].texts(), ", "), '.'),
        schema["gates"]["each"]);
  }
  print(stdout, options.format == "json" ? render_json("rules", records) : text);
  return ExitCode::passed;
}

}  // namespace

void declare_rules(const Parser& program) {
  const Parser parser = program.command("rules", "List the rules and gates, or explain one of them");
  RulesOptions& options = parser.runs(rules_command);
  add_format_option(parser, options, {"text", "json"});
  add_policy_option(parser, options);
  parser.option("id", options.id, "ID", "The rule or gate to explain");
}

}  // namespace gatehouse::cli
