#include "git/invocation.hpp"

#include "base/ancestors.hpp"

namespace gatehouse::git {
namespace {

struct Option {
  std::string_view name;
  char letter;
  bool takes_value;
};

// The options that matter here, and those whose value could be mistaken for an option.
constexpr Option known_options[] = {
    {"message", 'm', true},  {"file", 'F', true},      {"reuse-message", 'C', true},
    {"fixup", 0, true},      {"squash", 0, true},      {"reedit-message", 'c', true},
    {"template", 't', true}, {"author", 0, true},      {"date", 0, true},
    {"trailer", 0, true},    {"cleanup", 0, true},     {"pathspec-from-file", 0, true},
    {"edit", 'e', false},    {"no-edit", 0, false},    {"verbose", 'v', false},
    {"amend", 0, false},     {"no-verbose", 0, false}, {"all", 'a', false},
};

struct ParsedOption {
  std::string_view name;
  std::string_view value;
};

/// Reads the options in `arguments[index]`, and advances `index` if the next argument is a value.
void read_argument(const Views& arguments, size_t& index, std::vector<ParsedOption>& options) {
  const auto add = [&](const Option& option, std::optional<std::string_view> attached) {
    if (option.takes_value && !attached && index + 1 < arguments.size()) {
      attached = arguments[++index];
    }
    options.push_back({option.name, attached.value_or("")});
  };
  const std::string_view argument = arguments[index];
  if (argument.starts_with("--")) {
    const size_t equals = argument.find('=');
    const std::string_view typed = argument.substr(0, equals).substr(2);
    const auto* option = std::ranges::find_if(
        known_options, [typed](const Option& known) { return known.name.starts_with(typed); });
    if (option != std::end(known_options)) {
      add(*option,
          equals == std::string_view::npos ? std::nullopt : std::optional(argument.substr(equals + 1)));
    }
    return;
  }
  // -S, -u and merge's -X take the rest of their argument as a value.
  for (size_t i = 1;
       argument.starts_with('-') && i < argument.size() && !contains("SuX", argument.substr(i, 1)); ++i) {
    const auto* option = std::ranges::find(known_options, argument[i], &Option::letter);
    if (option != std::end(known_options)) {
      add(*option, i + 1 < argument.size() ? std::optional(argument.substr(i + 1)) : std::nullopt);
      if (option->takes_value) {
        return;
      }
    }
  }
}

size_t subcommand_index(const Views& arguments) {
  const Views with_value{"-c", "-C", "--git-dir", "--work-tree", "--namespace", "--config-env"};
  size_t index = 1;
  while (index < arguments.size() && arguments[index].starts_with('-')) {
    index += includes(with_value, arguments[index]) ? 2U : 1U;
  }
  return index;
}

}  // namespace

std::optional<Invocation> Invocation::parse(const Views& arguments) {
  size_t index = subcommand_index(arguments);
  if (index >= arguments.size() || (arguments[index] != "commit" && arguments[index] != "merge")) {
    return std::nullopt;
  }
  const bool merges = arguments[index] == "merge";
  Invocation invocation;
  // `merge --continue` is a plain commit, and in any other merge --verbose does not cut the message at the
  // scissors line.
  const bool like_commit = !merges || includes(arguments, "--continue");
  std::vector<ParsedOption> options;
  for (++index; index < arguments.size() && arguments[index] != "--"; ++index) {
    read_argument(arguments, index, options);
  }
  bool has_message = false;
  std::optional<bool> edit;
  for (const auto& [name, value] : options) {
    has_message |= name == "message" || name == "file" || name == "reuse-message" ||
                   (name == "fixup" && !value.starts_with("amend:") && !value.starts_with("reword:"));
    invocation.amends |= name == "amend";
    invocation.commits_all |= name == "all";
    if (name == "cleanup") {
      invocation.cleanup = value;
    } else if (name.ends_with("edit")) {
      edit = name == "edit";
    } else if (name.ends_with("verbose")) {
      invocation.verbose = name == "verbose";
    }
  }
  invocation.edits = edit.value_or(like_commit && !has_message);
  if (!like_commit) {
    invocation.verbose = false;
  }
  return invocation;
}

std::optional<Invocation> Invocation::of_ancestor() {
  const auto git =
      find_ancestor([](const Strings& arguments) { return fs::path(arguments.front()).filename() == "git"; });
  return git ? parse({git->arguments.begin(), git->arguments.end()}) : std::nullopt;
}

}  // namespace gatehouse::git
