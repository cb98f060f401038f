#include "docgen/command_tree.hpp"

#include <CLI/CLI.hpp>

#include "cli/command_line.hpp"

namespace gatehouse::docgen {
namespace {

Parameter parameter_of(const CLI::Option& option) {
  // As in "REV" or "TEXT:{text,json}".
  const std::string type = option.get_items_expected_max() > 0 ? option.get_type_name() : "";
  const size_t brace = std::min(type.find('{'), type.size());
  const Views choices =
      runs_of(std::string_view(type).substr(brace), [](char c) { return !includes("{,}", c); });
  Parameter parameter{.flags = {},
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

Outline outline_of(const CLI::App& app, const std::string& call) {
  Outline outline{call, app.get_description(), {}, {}, {}};
  for (const CLI::Option* option : app.get_options()) {
    Parameter parameter = parameter_of(*option);
    if (option->nonpositional()) {
      outline.options.push_back(parameter);
    }
    if (option->get_positional()) {
      parameter.flags.clear();
      outline.arguments.push_back(std::move(parameter));
    }
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    outline.commands.push_back(outline_of(*command, concat(call, ' ', command->get_name())));
  }
  return outline;
}

}  // namespace

std::vector<Outline> outline_programs() {
  std::vector<Outline> programs;
  cli::visit_parsers(
      [&programs](const CLI::App& app) { programs.push_back(outline_of(app, app.get_name())); });
  return programs;
}

std::vector<const Outline*> with_commands(const Outline& outline) {
  std::vector<const Outline*> all{&outline};
  for (const Outline& command : outline.commands) {
    std::ranges::copy(with_commands(command), std::back_inserter(all));
  }
  return all;
}

}  // namespace gatehouse::docgen
