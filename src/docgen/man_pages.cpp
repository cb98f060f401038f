#include "base/pattern.hpp"
#include "docgen/writers.hpp"
#include "policy/builtin.hpp"

namespace gatehouse::docgen {
namespace {

/// Text in backticks becomes bold.
std::string roff(std::string_view text) {
  std::string escaped(text);
  // A long pattern may be broken after a bar.
  for (const auto& [from, to] :
       {std::pair("\\", "\\e"), {"-", "\\-"}, {"'", "\\(aq"}, {"^", "\\(ha"}, {"|", "|\\:"}}) {
    escaped = replace_all(escaped, from, to);
  }
  return "\\&" + Pattern("`([^`]*)`").replace_all(escaped, R"(\\fB\1\\fR)") + '\n';
}

std::string page_start(const std::string& name, int section, std::string_view purpose) {
  return concat(".TH ", name, ' ', section,
                " \"\" \"Gatehouse " GATEHOUSE_VERSION "\"\n.ad l\n.nh\n.SH NAME\n", name, " \\- ",
                roff(purpose));
}

std::string page_end(const std::string& name) {
  Strings others{"`gatehouse`(1)", "`gatehouse.yaml`(5)", "`kernels-check`(1)", "`prsize`(1)",
                 "`stack-check`(1)"};
  std::erase_if(others,
                [&name](const std::string& page) { return page.starts_with(concat('`', name, '`')); });
  return concat(
      ".SH SEE ALSO\n", roff(join(others, ", ")), ".PP\n",
      roff("The manual is in share/doc/gatehouse, under the prefix that the programs are installed in."));
}

std::string item(std::string_view term, std::string_view text) {
  return concat(".TP\n", roff(term), roff(text));
}

std::string synopsis_of(const CommandInfo& info) {
  std::string line = concat('`', info.call, '`', info.commands.empty() ? " [OPTION...]" : " COMMAND");
  for (const ParameterInfo& argument : info.arguments) {
    const std::string word = argument.placeholder + (argument.repeats ? "..." : "");
    line += argument.is_required ? ' ' + word : concat(" [", word, ']');
  }
  return roff(line);
}

std::string parameters_of(const CommandInfo& info) {
  std::string text;
  for (const auto* parameters : {&info.arguments, &info.options}) {
    for (const ParameterInfo& one : *parameters) {
      const std::string flags = one.flags.empty() ? "" : concat('`', join(one.flags, "`, `"), "` ");
      if (!includes(one.flags, "--help") || info.name() == info.call) {
        text += item(flags + (one.choices.empty() ? one.placeholder : join(one.choices, "|")), one.help);
      }
    }
  }
  return text;
}

/// What a key takes, in words.
std::string form_of(const Node& key) {
  const std::string one = key["choices"] ? join(key["choices"].texts(), "|")
                          : key["form"]  ? key["form"]["like"].text
                          : key["keys"]  ? "map"
                          : key["each"]  ? "map by name"
                          : key["type"]  ? key["type"].text
                                         : "text";
  return concat(key["list"] ? "list of " : "", one, key["required"] ? ", required" : "");
}

std::string keys_of(const Node& description) {
  std::string text;
  for (const Node& key : (description["each"] ? description["each"] : description)["keys"].children) {
    const std::string usual = key["default"] ? concat(" Default: ", join(key["default"].texts(), ", ")) : "";
    const std::string inner = keys_of(key);
    text += item(concat('`', key.key, "`: ", form_of(key)), trim(key["help"].text + usual));
    text += inner.empty() ? "" : concat(".RS 4\n", inner, ".RE\n");
  }
  return text;
}

}  // namespace

std::string program_manual(const CommandInfo& program) {
  std::string page =
      concat(page_start(program.call, 1, program.help), ".SH SYNOPSIS\n", synopsis_of(program),
             ".SH OPTIONS\n", parameters_of(program), program.commands.empty() ? "" : ".SH COMMANDS\n");
  for (const CommandInfo* command : program.with_subcommands()) {
    if (command != &program) {
      page += concat(".SS ", synopsis_of(*command), roff(command->help + '.'), parameters_of(*command));
    }
  }
  page +=
      concat(".SH ENVIRONMENT\n", item("`GATEHOUSE_SKIP`=ID,...", "The git hooks skip these rules and gates"),
             item("`GATEHOUSE_CACHE_DIR`", "Moves the cache from ~/.cache/gatehouse"),
             item("`GATEHOUSE_CACHE_LIMIT`", "The size that the cache is trimmed to, as in 500M or 20G"));
  return concat(page, ".SH EXIT STATUS\n", item("0", "Passed, perhaps with warnings"), item("1", "Failed"),
                item("2", "Bad usage or policy"), item("3", "Blocked: a check could not run"),
                page_end(program.call));
}

std::string policy_manual(const Node& schema) {
  return concat(
      page_start("gatehouse.yaml", 5, "A repository's contribution rules"), ".SH DESCRIPTION\n",
      roff("`.gatehouse.yaml` lies at the root of a repository. Paths are globs as in .gitignore, and "
           "patterns are RE2's. A rule is on once the file or a pack names it."),
      ".PP\n", roff(concat("The packs are `", join(builtin_packs(), "`, `"), "`.")), ".SH KEYS\n",
      keys_of(schema), page_end("gatehouse.yaml"));
}

}  // namespace gatehouse::docgen
