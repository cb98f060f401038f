#pragma once

#include "base/text.hpp"

namespace gatehouse {

/// One word of a POSIX shell command that means exactly `word`.
std::string shell_quote(std::string_view word);
/// The same for each of `words`, with spaces between.
std::string shell_line(std::span<const std::string> words);
/// The words of a command as a POSIX shell divides and unquotes them. Nothing is expanded.
Strings shell_words(std::string_view command);
/// A list from the policy as arguments for a program: an item with spaces is divided as a shell would.
Strings program_arguments(const Strings& items);

/// The name of the program in a script's "#!" line, such as "python3". Empty if there is no such line.
std::string interpreter_of(std::string_view script);

/// The words of a shell command that could name a program or a file.
Views command_words(std::string_view command);

}  // namespace gatehouse
