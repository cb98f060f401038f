#include "setup/import/hook.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "policy/builtin.hpp"
#include "policy/yaml.hpp"
#include "setup/precommit_import.hpp"

namespace gatehouse::setup {
namespace {

/// "owner/name" in lower case, for any host and any form of address.
std::string repository_name(const std::string& address) {
  const std::string text = lower(address);
  return std::string(Pattern(R"(([^/:]+/[^/]+?)(?:\.git)?/?$)").find(text).value_or(text));
}

/// A suffix such as "-1" marks a new tag for the same release of the package.
std::string release_of(const std::string& rev, std::string_view config) {
  const std::string release = R"(v?(\d+(?:\.\d+)+(?:\.?(?:a|b|rc|post)\d+)?)(?:-\d+)?)";
  if (const auto version = Pattern(concat('^', release, '$')).find(rev)) {
    return std::string(*version);
  }
  const BytePattern comment(
      concat(Pattern::literal(rev), R"(["']?[ \t]+#[ \t]*(?:frozen:[ \t]*)?)", release, R"((?:$|\s))"));
  return rev.empty() ? "" : std::string(comment.find(config).value_or(""));
}

bool is_older_release(std::string_view version, std::string_view other) {
  const auto numbers = [](std::string_view text) {
    return transformed<std::vector<uint32_t>>(runs_of(text, is_digit),
                                              [](auto part) { return parse_number(part).value_or(0); });
  };
  return !version.empty() && numbers(version) < numbers(other);
}

/// pre-commit rejects a local hook without an entry, so its id is all there is to go by.
Node known_by_id(const std::string& id) {
  for (const Node& repository : precommit_data()["repositories"].children) {
    if (Node known = repository["hooks"][id]) {
      if (known["language"].text != "pygrep") {
        known.overlay(Node::map("", {Node::scalar("language", "system")}));
      }
      return known;
    }
  }
  return {};
}

std::string version_of(const Node& repo, std::string_view text, const TagsOfCommit& tags_of) {
  const std::string& address = repo["repo"].text;
  const std::string& rev = repo["rev"].text;
  std::string version = release_of(rev, text);
  if (version.empty() && !rev.empty() && is_hexadecimal(rev) &&
      precommit_data()["repositories"][repository_name(address)]["package"]) {
    for (const std::string& tag : tags_of(address, rev)) {
      // A tag such as v1.2 moves, and the full version does not.
      version = std::ranges::max(version, release_of(tag, ""), {}, &std::string::size);
    }
  }
  return version;
}

ConfigHook completed_hook(const Node& given, const Node& repo, const std::string& version) {
  ConfigHook hook;
  hook.repo = repo["repo"].text;
  hook.rev = repo["rev"].text;
  hook.version = version;
  const Node& repository = precommit_data()["repositories"][repository_name(hook.repo)];
  hook.known = hook.repo == "local" && !given["entry"] ? known_by_id(given["id"].text)
                                                       : repository["hooks"][given["id"].text];
  if (!is_older_release(hook.version, repository["first-wheel"].text)) {
    hook.package = repository["package"].text;
  }
  hook.keys = Node::map("", {});
  if (hook.known) {
    hook.keys.overlay(
        Node::map("", {Node::scalar("language", "python"), Node::scalar("entry", given["id"].text)}));
    hook.keys.overlay(hook.known);
    for (const Node& older : hook.known["before"].children) {
      if (older.key == "unknown" ? hook.version.empty() : is_older_release(hook.version, older.key)) {
        hook.keys.overlay(older);
      }
    }
  }
  for (const Node& key : given.children) {
    if (key) {
      hook.keys.overlay(Node::map("", {key}));
    }
  }
  return hook;
}

}  // namespace

const Node& precommit_data() {
  static const Node data = builtin_data("pre-commit");
  return data;
}

Strings ConfigHook::stages() const {
  Strings names = keys["stages"].texts();
  if (names.empty()) {
    names = config["default_stages"].texts();
  }
  for (std::string& name : names) {
    name.insert(0, is_one_of(name, "commit push merge-commit") ? "pre-" : "");
  }
  return names.empty() ? Strings{"pre-commit"} : names;
}

bool ConfigHook::always_runs() const {
  return is_one_of(lower(keys["always_run"].text), "true yes on");
}

bool ConfigHook::takes_files() const {
  return !is_one_of(lower(keys["pass_filenames"].text), "false no off");
}

std::string ConfigHook::language() const {
  const std::string& name = keys["language"].text;
  if (name.empty() || name == "unsupported") {
    return "system";
  }
  return name == "unsupported_script" ? "script" : name == "python_venv" ? "python" : name;
}

Strings ConfigHook::command() const {
  Strings words = shell_words(keys["entry"].text);
  append(words, keys["args"].texts());
  return words;
}

std::string ConfigHook::python_version() const {
  const Node& given = keys["language_version"];
  const Node& wanted =
      given && given.text != "default" ? given : config["default_language_version"]["python"];
  return std::string(language() == "python" ? Pattern(R"(3\.\d+)").find(wanted.text).value_or("") : "");
}

std::vector<ConfigHook> read_hooks(std::string_view text, const TagsOfCommit& tags_of) {
  const Node root = parse_yaml(text, std::string(precommit_config_name));
  Node top_level = root;
  std::erase_if(top_level.children, [](const Node& child) { return child.key == "repos"; });
  std::vector<ConfigHook> hooks;
  for (const Node& repo : root["repos"].children) {
    const std::string version = version_of(repo, text, tags_of);
    for (const Node& given : repo["hooks"].children) {
      if (!given["id"].text.empty()) {
        hooks.push_back(completed_hook(given, repo, version));
        hooks.back().config = top_level;
      }
    }
  }
  return hooks;
}

Strings without_options(const Strings& arguments, const Strings& options) {
  Strings kept;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const std::string name = word.substr(0, word.find('='));
    if (includes(options, name + '=')) {
      i += name == word ? 1U : 0U;
    } else if (!includes(options, name) && !includes(options, word)) {
      kept.push_back(word);
    }
  }
  return kept;
}

}  // namespace gatehouse::setup
