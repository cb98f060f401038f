#include "gates/files.hpp"

#include "base/shell.hpp"

namespace gatehouse {

GateFiles::GateFiles(const Gate& gate) : filter_(gate.filter) {
  const std::string_view command = gate.settings.run;
  for (const std::string_view word : command_words(command)) {
    named_.insert(fs::path(word).lexically_normal());
    const size_t start = offset_in(command, word);
    if (start > 0 && includes(std::string_view("$}"), command[start - 1]) && contains(word, "/")) {
      endings_.emplace_back(word.substr(word.find('/')));
    }
    if (word == "make") {
      named_.insert({"Makefile", "makefile", "GNUmakefile"});
    }
  }
}

bool GateFiles::holds(const git::Entry& entry) const {
  // A glob may be aimed at files inside a submodule, so each counts unless it is excluded.
  const bool is_submodule =
      entry.mode == git::Mode::submodule && !filter_.exclude.matches(entry.path + "/.git");
  return is_submodule || filter_.selects(entry.path) || names(entry.path);
}

bool GateFiles::names(const std::string& path) const {
  return named_.contains(path) || std::ranges::any_of(endings_, [&path](const std::string& end) {
           return ('/' + path).ends_with(end);
         });
}

}  // namespace gatehouse
