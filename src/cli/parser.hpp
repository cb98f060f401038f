#pragma once

// A thin layer over CLI11, which is so slow to compile that only parser.cpp includes it.

#include "cli/entry.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace gatehouse::cli {

/// The options that every command has.
struct CommonOptions {
  /// argv[0].
  std::string called_as;
  std::string format = "text";
  std::optional<std::string> policy;
};

/// An option or a positional argument that has been declared.
class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required(bool is_required = true) const;
  Option choices(const Strings& values) const;
  /// Its value may list several items, with commas between them.
  Option comma_separated() const;
  Option needs(Option other) const;
  Option excludes(Option other) const;

 private:
  CLI::Option* option_;
};

/// Declares a program or one of its commands. A name without a leading dash is a positional argument.
class Parser {
 public:
  struct Action {
    CommonOptions* options = nullptr;
    std::function<ExitCode()> run;
  };

  /// `chosen` is set once a command line has been parsed.
  Parser(CLI::App& app, Action& chosen) : app_(&app), chosen_(&chosen) {}

  void describe_program(const std::string& name, const std::string& help) const;
  Parser command(const std::string& name, const std::string& help) const;
  void require_command() const;

  /// Makes `run` the body of this command, and returns the options that it will be given.
  template <std::derived_from<CommonOptions> Options>
  Options& runs(ExitCode (*run)(const Options&)) const {
    const auto options = std::make_shared<Options>();
    set_action({options.get(), [options, run] { return run(*options); }});
    return *options;
  }

  Option flag(const std::string& name, bool& value, const std::string& help) const;
  Option option(const std::string& name, std::string& value, const std::string& placeholder,
                const std::string& help) const;
  Option option(const std::string& name, std::optional<std::string>& value, const std::string& placeholder,
                const std::string& help) const;
  /// It may be given several times.
  Option option(const std::string& name, Strings& values, const std::string& placeholder,
                const std::string& help) const;

 private:
  void set_action(Action action) const;

  CLI::App* app_;
  Action* chosen_;
};

/// A function that declares all commands and options of a program.
using Program = void (*)(const Parser&);

/// The body of main().
int run_program(int argc, char** argv, Program program);

/// An option or an argument, for the man pages and the completions.
struct ParameterInfo {
  /// As in "-j" and "--jobs". An argument has none.
  Strings flags;
  /// What stands for its value, as in "FILE". Empty for an option that takes none.
  std::string placeholder;
  Strings choices;
  std::string help;
  bool is_required = false;
  bool repeats = false;
};

/// The same for a program or one of its commands.
struct CommandInfo {
  /// As in "gatehouse stage start".
  std::string call;
  std::string help;
  std::vector<ParameterInfo> options;
  std::vector<ParameterInfo> arguments;
  std::vector<CommandInfo> commands;

  static CommandInfo of(Program program);

  std::string name() const { return call.substr(call.rfind(' ') + 1); }
  /// This command and all below it, each before its own subcommands.
  std::vector<const CommandInfo*> with_subcommands() const;
};

}  // namespace gatehouse::cli
