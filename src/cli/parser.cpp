#include "cli/parser.hpp"

#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "cli/output.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

/// CLI11 would call it an unexpected argument, and suggest nothing.
void reject_unknown_command(const CLI::App& app, const std::string& word) {
  Strings names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names.push_back(command->get_name());
  }
  if (!names.empty() && !word.starts_with('-') && !includes(names, word)) {
    throw UsageError(concat("unknown command '", word, "'; ", suggest(word, names)));
  }
}

ExitCode parse_and_run(const Strings& arguments, Program program) {
  CLI::App app;
  Parser::Action chosen;
  program({app, chosen});
  if (arguments.size() > 1) {
    reject_unknown_command(app, arguments[1]);
  }
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend() - 1));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::passed;
  } catch (const CLI::ParseError& error) {
    std::string call = app.get_name();
    for (auto commands = app.get_subcommands(); !commands.empty();
         commands = commands[0]->get_subcommands()) {
      call += ' ' + commands[0]->get_name();
    }
    throw UsageError(concat(error.what(), "; see `", call, " --help`"));
  }
  if (!chosen.run) {
    print(stderr, app.help());
    return ExitCode::usage;
  }
  chosen.options->called_as = arguments.front();
  try {
    return chosen.run();
  } catch (const Blocked& error) {
    // "Blocked" is a verdict, so a script that asked for JSON gets it as JSON.
    if (chosen.options->format != "text") {
      print_report(report_of(error), chosen.options->format);
    }
    throw;
  }
}

ParameterInfo info_of(const CLI::Option& option) {
  // As in "REV" or "TEXT:{text,json}".
  const std::string type = option.get_items_expected_max() > 0 ? option.get_type_name() : "";
  const size_t brace = std::min(type.find('{'), type.size());
  const Views choices =
      runs_of(std::string_view(type).substr(brace), [](char c) { return !includes("{,}", c); });
  ParameterInfo parameter{.flags = {},
                          .placeholder = type.substr(0, type.find(':')),
                          .choices = {choices.begin(), choices.end()},
                          .help = option.get_description(),
                          .is_required = option.get_required(),
                          .repeats = option.get_expected_max() > 1};
  for (const std::string& letter : option.get_snames()) {
    parameter.flags.push_back('-' + letter);
  }
  for (const std::string& word : option.get_lnames()) {
    parameter.flags.push_back("--" + word);
  }
  return parameter;
}

CommandInfo info_of(const CLI::App& app, const std::string& call) {
  CommandInfo info{call, app.get_description(), {}, {}, {}};
  for (const CLI::Option* option : app.get_options()) {
    ParameterInfo parameter = info_of(*option);
    if (option->nonpositional()) {
      info.options.push_back(parameter);
    }
    if (option->get_positional()) {
      parameter.flags.clear();
      info.arguments.push_back(std::move(parameter));
    }
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    info.commands.push_back(info_of(*command, concat(call, ' ', command->get_name())));
  }
  return info;
}

}  // namespace

Option Option::required(bool is_required) const {
  return Option(option_->required(is_required));
}

Option Option::choices(const Strings& values) const {
  return Option(option_->check(CLI::IsMember(values)));
}

Option Option::comma_separated() const {
  return Option(option_->delimiter(','));
}

Option Option::needs(Option other) const {
  return Option(option_->needs(other.option_));
}

Option Option::excludes(Option other) const {
  return Option(option_->excludes(other.option_));
}

void Parser::describe_program(const std::string& name, const std::string& help) const {
  app_->name(name)->description(help)->require_subcommand(0, 1)->footer(
      "Exit codes: 0 passed, 1 failed, 2 bad usage or policy, 3 blocked.");
  app_->set_version_flag("--version", name + " " GATEHOUSE_VERSION);
}

Parser Parser::command(const std::string& name, const std::string& help) const {
  return {*app_->add_subcommand(name, help), *chosen_};
}

void Parser::require_command() const {
  app_->require_subcommand(1);
}

Option Parser::flag(const std::string& name, bool& value, const std::string& help) const {
  return Option(app_->add_flag(name, value, help));
}

Option Parser::option(const std::string& name, std::string& value, const std::string& placeholder,
                      const std::string& help) const {
  return Option(app_->add_option(name, value, help)->type_name(placeholder));
}

Option Parser::option(const std::string& name, std::optional<std::string>& value,
                      const std::string& placeholder, const std::string& help) const {
  const auto store = [&value](const std::string& text) { value = text; };
  return Option(app_->add_option_function<std::string>(name, store, help)->type_name(placeholder));
}

Option Parser::option(const std::string& name, Strings& values, const std::string& placeholder,
                      const std::string& help) const {
  const bool is_positional = !name.starts_with('-');
  return Option(
      app_->add_option(name, values, help)->allow_extra_args(is_positional)->type_name(placeholder));
}

void Parser::set_action(Action action) const {
  app_->callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
}

int run_program(int argc, char** argv, Program program) {
  return run_main(argc, argv,
                  [program](const Strings& arguments) { return parse_and_run(arguments, program); });
}

CommandInfo CommandInfo::of(Program program) {
  CLI::App app;
  Parser::Action unused;
  program({app, unused});
  return info_of(app, app.get_name());
}

std::vector<const CommandInfo*> CommandInfo::with_subcommands() const {
  std::vector<const CommandInfo*> all{this};
  for (const CommandInfo& command : commands) {
    append(all, command.with_subcommands());
  }
  return all;
}

}  // namespace gatehouse::cli
