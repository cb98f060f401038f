#pragma once

#include "base/text.hpp"

namespace gatehouse::docgen {

/// An option or an argument, as the parser knows it.
struct Parameter {
  /// As in "-j" and "--jobs". An argument has none.
  Strings flags;
  /// What stands for its value, as in "FILE". Empty for an option that takes none.
  std::string placeholder;
  Strings choices;
  std::string help;
  bool is_required = false;
  bool repeats = false;
};

/// A program, or one of its commands.
struct Outline {
  /// As in "gatehouse stage start".
  std::string call;
  std::string help;
  std::vector<Parameter> options;
  std::vector<Parameter> arguments;
  std::vector<Outline> commands;

  std::string name() const { return call.substr(call.rfind(' ') + 1); }
};

/// One for each program that has a command line.
std::vector<Outline> outline_programs();

/// The program and all its commands, each before its own.
std::vector<const Outline*> with_commands(const Outline& outline);

}  // namespace gatehouse::docgen
