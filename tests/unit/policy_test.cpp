#include "policy/policy.hpp"

#include "base/error.hpp"
#include "checks/registry.hpp"
#include "policy/builtin.hpp"
#include "policy/schema.hpp"
#include "policy/yaml.hpp"
#include "support/sandbox.hpp"

namespace gatehouse {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

Policy load(std::string_view text, const Files& files = {}) {
  return parse_policy(text, "p.yaml", [&files](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  });
}

std::string error_of(std::string_view text, const Files& files = {}) {
  try {
    load(text, files);
  } catch (const UsageError& error) {
    return error.what();
  }
  return "(accepted)";
}

Strings rules_of(const Policy& policy) {
  Strings names;
  std::ranges::transform(policy.rules, std::back_inserter(names), &CheckPolicy::name);
  return names;
}

TEST(Policy, RecommendedAppliesUnlessReplaced) {
  EXPECT_THAT(rules_of(load("")),
              ElementsAre("attribution", "format", "size", "never-commit", "conflict-markers", "private-keys",
                          "secrets", "case-collisions"));
  EXPECT_THAT(rules_of(load("rules:\n  format: off\n  signoff:\n")),
              ElementsAre("attribution", "size", "never-commit", "conflict-markers", "private-keys",
                          "secrets", "case-collisions", "signoff"));
  EXPECT_THAT(rules_of(load("extends: []")), ElementsAre());
}

TEST(Policy, LaterFilesWinKeyByKey) {
  const Files files{{"team/a.yaml", "extends: [b.yaml]\nrules: {attribution: {allow: [A], level: warn}}"},
                    {"team/b.yaml", "extends: no-trailers\ngates: {build: {run: make, timeout: 2m}}"}};
  const Policy policy =
      load("extends: [team/a.yaml]\nrules: {attribution: {allow: [B]}}\ngates: {build: {run: ninja}}", files);
  const CheckPolicy& rule = *policy.rule("attribution");
  EXPECT_EQ(rule.level, Level::warn);
  EXPECT_EQ(rule.yaml["policy"].text, "strict");
  EXPECT_THAT(rule.yaml["allow"].texts(), ElementsAre("B"));
  EXPECT_EQ(policy.gates.at(0).settings.run, "ninja");
  EXPECT_EQ(policy.gates.at(0).settings.timeout.count(), 120);
}

TEST(Policy, GatesComeAfterTheirNeedsAndInheritRequirements) {
  const Policy policy =
      load("gates: {c: {run: c, needs: b}, b: {run: b, needs: [a]}, a: {run: a, requires: nvcc}}");
  EXPECT_EQ(policy.gates.at(0).name + policy.gates.at(1).name + policy.gates.at(2).name, "abc");
  EXPECT_THAT(policy.gates[2].needs, ElementsAre("a", "b"));
  EXPECT_THAT(policy.gates[2].requirements, ElementsAre("nvcc"));
}

TEST(Policy, FileAsPeopleSaveItWorksLikeACleanOne) {
  const std::string clean = "version: 1\nrules:\n  attribution:\n    policy: strict\n    strip: true\n";
  std::string utf16 = "\xFF\xFE";
  for (const char c : clean) {
    utf16 += {c, '\0'};
  }
  for (const std::string& saved :
       {replace_all(clean, "\n", "\r\n"), "\xEF\xBB\xBF" + clean, "---\n\n" + clean + "\n\n---\n", utf16,
        std::string("Version: 1\nRULES:\n  Attribution: {Policy: Strict, strip: Yes}")}) {
    EXPECT_EQ(load(saved).rule("attribution")->yaml.fingerprint(),
              load(clean).rule("attribution")->yaml.fingerprint())
        << saved;
  }
}

TEST(Policy, AnchorsAndMergeKeysWork) {
  const Policy policy = load("gates:\n  a: &base {run: make, timeout: 5}\n  b: {<<: *base, run: ninja}");
  EXPECT_EQ(policy.gates.at(1).settings.run, "ninja");
  EXPECT_EQ(policy.gates.at(1).settings.timeout.count(), 5);
}

TEST(Policy, ErrorsNameThePlaceTheCauseAndTheRemedy) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"rules:\n  format:\n    exlude: [a]", "p.yaml:3: unknown key 'exlude'; did you mean 'exclude'?"},
      {"version: 2\nfuture: 1", "p.yaml:1: policy version '2' is not known"},
      {"rules: {format: {level: fatal}}", "unknown level 'fatal'; use one of: error, warn, off"},
      {"rules: {format: {formatters: [clang-fromat]}}",
       "unknown formatter 'clang-fromat'; did you mean 'clang-format'?"},
      {"rules: {format: {versions: {rough: 1}}}", "unknown formatter 'rough'"},
      {"rules: {format: {define: {mine: {files: [a]}}}}", "'mine' lacks 'command'"},
      {"rules: {format: {define: {mine: {files: [a], command: []}}}}", "'command' is empty"},
      {"rules: {subject: {max-length: -1}}", "'max-length' must be a whole number"},
      {"rules: {subject: {pattern: '('}}", "not a valid RE2 pattern"},
      {"rules: {attribution: {strip: maybe}}", "must be true or false"},
      {"rules: {banned-terms: {terms: [' ']}}", "more than an empty string"},
      {"trunk:", "'trunk' must be given a value"},
      {"rules: [format]", "'rules' must be a map"},
      {"just text", "p.yaml:1: this must be a map"},
      {"gates:\n  a: {needs: []}", "p.yaml:2: 'a' lacks 'run'"},
      {"gates: {a: {run: [make, all]}}", "'run' must be a single value"},
      {"gates: {a: {run: x, needs: [bild]}, build: y}", "unknown gate 'bild'; did you mean 'build'?"},
      {"gates: {a: {run: x, needs: b}, b: {run: y, needs: a}}", "gates need each other (a -> b -> a)"},
      {"gates: {a: {run: x, timeout: soon}}", "such as 90s"},
      {"gates: {a: {run: x, when: [puhs]}}", "did you mean 'push'?"},
      {"gates: {a: {run: x, link: [a/../../../up]}}", "a path inside the repository"},
      {"gates: {../a: x}", "not a usable name"},
      {"gates:\n  a:\n    run: ! grep x y", "p.yaml:3: put quotes around a value that starts with '!'"},
      {"rules: {format: {paths: [*.cu]}}", "put quotes around a value that starts with '*'"},
      {"trunk: a\ntrunk: b", "p.yaml:2: 'trunk' is given twice"},
      {"trunk: a\nTrunk: b", "'trunk' is given twice"},
      {"trunk: a\n---\ntrunk: b", "a second YAML document"},
      {"rules: {", "not valid YAML"},
      {"extends: [recomended]", "did you mean 'recommended'?"},
      {"extends: [absent.yaml]", "absent.yaml does not exist"},
      {"extends: [../up.yaml]", "outside the repository"},
      {"extends: [p.yaml]", "extending itself"},
      {"a: &a [*a]", "refers to the value that holds it"},
  };
  for (const auto& [text, expected] : cases) {
    EXPECT_THAT(error_of(text), HasSubstr(expected)) << text;
  }
  EXPECT_THAT(error_of("extends: a.yaml", {{"a.yaml", "\ngate: {}"}}),
              HasSubstr("a.yaml:2: unknown key 'gate'"));
}

TEST(Policy, InputPastALimitIsRefused) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) {
    bomb += concat('a', i, ": &a", i, " [", join(Strings(10, concat("*a", i - 1)), ", "), "]\n");
  }
  EXPECT_THAT(error_of(bomb), HasSubstr("aliases are expanded"));
  EXPECT_THAT(error_of(std::string(100, '[') + std::string(100, ']')), HasSubstr("nested more than 32"));
  EXPECT_THAT(error_of(std::string(300'000, '#')), HasSubstr("larger than 256 KiB"));
}

TEST(Policy, KernelSettingsAreChecked) {
  for (const auto& [settings, problem] :
       {std::pair("arch: [SM_80, 9.0a, 100, compute_90]", "(accepted)"),
        {"arch: hopper", "p.yaml:1: 'arch' must be an architecture such as sm_80 or sm_90a, not 'hopper'"},
        {"block-size: 0", "a number of threads from 1 to 1024"},
        {"cmake: ., build-toml: build.toml", "'cmake' and 'build-toml' are both given"},
        {"cmake: ../other", "a path inside the repository"},
        {"waivers: [{kernel: mix}]", "'waivers' lacks 'reason'"},
        {"budgets: [{registers: 64}]", "'budgets' lacks 'kernel'"},
        {"budgets: [{kernel: mix, occupancy: 0.5}]", "a percentage from 0 to 100"},
        {"tests: [unit]", "unknown gate 'unit'"}}) {
    EXPECT_THAT(error_of(concat("rules: {kernels: {", settings, "}}")), HasSubstr(problem));
  }
}

TEST(Policy, BuiltInDataIsValid) {
  Node formatters = builtin_data("formatters");
  EXPECT_NO_THROW(validate(formatters, policy_schema()["keys"]["rules"]["keys"]["format"]["keys"]["define"]));
  EXPECT_EQ(formatters.fingerprint(), builtin_data("formatters").fingerprint())
      << "it is used without validation";
  for (const std::string& pack : builtin_packs()) {
    const Policy policy = load("extends: " + pack);
    EXPECT_GT(policy.rules.size() + policy.gates.size(), 0) << pack;
  }
}

TEST(Policy, SchemaAndRegistryListTheSameRules) {
  Strings registered;
  for (const Rule& rule : all_rules()) {
    registered.emplace_back(rule.id);
  }
  EXPECT_THAT(registered,
              testing::UnorderedElementsAreArray(policy_schema()["keys"]["rules"]["keys"].keys()));
}

TEST(Policy, EveryPackLoadsAndNoStyleUndoesAnother) {
  const Policy policy = parse_policy(
      "extends: [no-trailers, signed-small-prs, cuda, honest-docs, human-in-the-loop]", "test", {});
  EXPECT_EQ(policy.rule("attribution")->yaml["policy"].text, "strict");
  for (const char* id :
       {"format", "size", "signoff", "signature", "stack", "kernels", "doc-links", "protected"}) {
    ASSERT_NE(policy.rule(id), nullptr) << id;
    EXPECT_EQ(policy.rule(id)->level, Level::error) << id;
  }
  EXPECT_THAT(policy.rule("never-commit")->yaml["paths"].texts(),
              testing::IsSupersetOf({"*.ncu-rep", "AGENTS.local.md"}));
  EXPECT_EQ(policy.yaml["agents"]["push"].text, "deny");
  EXPECT_EQ(parse_policy("extends: [signed-small-prs]", "test", {}).yaml["agents"]["push"].text, "ask");
}

TEST(Policy, ARuleThatCouldNotRunIsRefusedWhenItIsRead) {
  EXPECT_THAT(error_of("rules: {headers: {within: 5}}"), HasSubstr("'headers' lacks 'text' or 'pattern'"));
  EXPECT_THAT(error_of("rules: {budgets: {limits: [{paths: a}]}}"),
              HasSubstr("'limits' lacks 'lines' or 'words'"));
  EXPECT_EQ(error_of("rules: {headers: off}"), "(accepted)");
}

TEST(Policy, OnlyPathPatternsAreReadAsRegularExpressions) {
  EXPECT_THAT(error_of("rules: {format: {exclude: ['!re:(']}}"),
              HasSubstr("p.yaml:1: 'exclude' is not a valid"));
  EXPECT_EQ(error_of("rules: {banned-terms: {terms: ['re:(']}}"), "(accepted)");
}

TEST(Policy, ALevelAloneSwitchesABanOfAPackOff) {
  const Policy policy =
      load("extends: [honest-docs]\nrules: {claims: {phrases: {overclaims: off, mine: simply}}}");
  const Node& phrases = policy.rule("claims")->yaml["phrases"];
  EXPECT_EQ(phrases["overclaims"]["level"].text, "off");
  EXPECT_EQ(phrases["mine"]["pattern"].text, "simply");
}

TEST(Policy, WrittenYamlReadsBackAsTheSameText) {
  const Strings texts{"a.b", "--x=1", "-", "null", "~", "", "*.c", "!a", "it's", "a: b, #c", "a\r\n\"b\\n"};
  EXPECT_EQ(parse_yaml(yaml_list(texts), "test").texts(), texts);
  EXPECT_EQ(yaml_list({"/src/a.c", "-O3"}), "[/src/a.c, -O3]");
}

}  // namespace
}  // namespace gatehouse
