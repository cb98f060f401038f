#include "base/shell.hpp"
#include "docgen/writers.hpp"

namespace gatehouse::docgen {
namespace {

bool takes_path(const ParameterInfo& parameter) {
  return contains(parameter.placeholder, "FILE") || parameter.placeholder == "DIR";
}

/// A command that prints a parameter's values, one to a line, in all three shells. Empty if any text will do.
std::string lister_of(const ParameterInfo& parameter) {
  const std::string& kind = parameter.placeholder;
  if (!parameter.choices.empty()) {
    return "printf \"%s\\n\" " + join(parameter.choices, " ");
  }
  if (kind == "REV" || kind.ends_with("BRANCH")) {
    return "git for-each-ref --format=\"%(refname:short)\" 2>/dev/null";
  }
  if (kind.starts_with("ID") || kind == "GATE") {
    return concat("gatehouse rules 2>/dev/null | cut -d \" \" -f 1",
                  kind == "GATE" ? " | sed -n \"s/^gate://p\"" : "");
  }
  return "";
}

std::string function_for(const CommandInfo& info) {
  return '_' + replace_all(replace_all(info.call, " ", "_"), "-", "_");
}

Strings command_names(const CommandInfo& info) {
  return transformed<Strings>(info.commands, &CommandInfo::name);
}

std::string bash_offer(const ParameterInfo& parameter) {
  const std::string lister = lister_of(parameter);
  return takes_path(parameter) ? "compopt -o default"
         : lister.empty()      ? ":"
                               : concat("offer=$(", lister, ')');
}

std::string bash_cases(const CommandInfo& info) {
  std::string text = concat("  '", info.call, "')\n    case $previous,$word in\n");
  Strings flags;
  for (const ParameterInfo& option : info.options) {
    add_missing(flags, option.flags);
    if (!option.placeholder.empty()) {
      text += concat("    ", join(option.flags, ",* | "), ",*) ", bash_offer(option), " ;;\n");
    }
  }
  return concat(text, "    *,-*) offer='", join(flags, " "), "' ;;\n    *) ",
                info.arguments.empty() ? concat("offer='", join(command_names(info), " "), '\'')
                                       : bash_offer(info.arguments.front()),
                " ;;\n    esac\n    ;;\n");
}

std::string zsh_value(const ParameterInfo& parameter) {
  const std::string lister = lister_of(parameter);
  return concat(':', parameter.placeholder, ':',
                takes_path(parameter) ? "_files"
                : lister.empty()      ? " "
                                      : concat("{compadd -- $(", replace_all(lister, ":", "\\:"), ")}"));
}

std::string zsh_function(const CommandInfo& info) {
  Strings specs;
  for (const ParameterInfo& option : info.options) {
    for (const std::string& flag : option.flags) {
      const bool has_value = !option.placeholder.empty();
      specs.push_back(concat(option.repeats ? "*" : "", flag, has_value && flag.starts_with("--") ? "=" : "",
                             '[', replace_all(option.help, "]", "\\]"), ']',
                             has_value ? zsh_value(option) : ""));
    }
  }
  for (const ParameterInfo& argument : info.arguments) {
    specs.push_back(concat(argument.repeats ? "*" : "", zsh_value(argument)));
  }
  std::string text = concat(
      function_for(info), "() {\n  local context state state_descr line\n  local -A opt_args\n  _arguments");
  for (const std::string& spec : specs) {
    text += concat(" \\\n    ", shell_quote(spec));
  }
  if (info.commands.empty()) {
    return text + "\n}\n";
  }
  text += " \\\n    ': :->command' '*:: :->rest' && return\n  local -a names=(\n";
  for (const CommandInfo& command : info.commands) {
    text += concat("    ", shell_quote(concat(command.name(), ':', command.help)), '\n');
  }
  return concat(text, "  )\n  case $state:$words[1] in\n  command:*) _describe command names ;;\n  rest:(",
                join(command_names(info), "|"), ")) ", function_for(info), "_$words[1] ;;\n  esac\n}\n");
}

std::string fish_quote(std::string_view text) {
  return concat('\'', replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'"), '\'');
}

std::string fish_values(const ParameterInfo& parameter) {
  const std::string lister = lister_of(parameter);
  return takes_path(parameter) ? " -F"
         : lister.empty()      ? " -f"
                               : " -f -a " + fish_quote(concat('(', lister, ')'));
}

}  // namespace

std::string bash_completion(const CommandInfo& program) {
  Strings calls;
  std::string cases;
  for (const CommandInfo* info : program.with_subcommands()) {
    calls.push_back(shell_quote(info->call));
    cases += bash_cases(*info);
  }
  // The words are compared here, as `compgen -W` would run what a branch's name holds.
  return concat(function_for(program), "() {\n  local word=$2 previous=$3 offer='' one call=", program.call,
                R"(
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  for one in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$call $one" in )",
                join(calls, " | "), R"() call+=" $one" ;; esac
  done
  case $call in
)",
                cases, R"(  esac
  COMPREPLY=()
  while read -r one; do
    [[ -z $one || $one != "$word"* ]] || printf -v "COMPREPLY[${#COMPREPLY[@]}]" %q "$one"
  done <<<"${offer// /$'\n'}"
}
complete -F )",
                function_for(program), ' ', program.call, '\n');
}

std::string zsh_completion(const CommandInfo& program) {
  std::string text = concat("#compdef ", program.call, '\n');
  for (const CommandInfo* info : program.with_subcommands()) {
    text += '\n' + zsh_function(*info);
  }
  return concat(text, '\n', function_for(program), " \"$@\"\n");
}

std::string fish_completion(const CommandInfo& program) {
  Strings calls;
  std::string lines;
  const std::string is_at = function_for(program) + "_is_at";
  for (const CommandInfo* info : program.with_subcommands()) {
    calls.push_back(fish_quote(info->call));
    const std::string start = concat("complete -c ", program.call, " -n \"", is_at, ' ', calls.back(), '"');
    lines += concat(start, info->arguments.empty() ? " -f" : fish_values(info->arguments.front()), '\n');
    for (const CommandInfo& command : info->commands) {
      lines += concat(start, " -a ", command.name(), " -d ", fish_quote(command.help), '\n');
    }
    for (const ParameterInfo& option : info->options) {
      lines += start;
      for (const std::string& flag : option.flags) {
        lines += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
      }
      lines += concat(option.placeholder.empty() ? "" : " -r" + fish_values(option), " -d ",
                      fish_quote(option.help), '\n');
    }
  }
  return concat("function ", is_at, "\n  set -l call ", program.call,
                "\n  for one in (commandline -opc)\n    contains -- \"$call $one\" ", join(calls, " "),
                "; and set call \"$call $one\"\n  end\n  test \"$call\" = \"$argv\"\nend\n", lines);
}

}  // namespace gatehouse::docgen
