#include "model/finding.hpp"

namespace gatehouse {

Finding note(std::string code, std::string message, std::string hint) {
  return {
      .code = std::move(code), .message = std::move(message), .hint = std::move(hint), .level = Level::note};
}

Finding not_run(std::string_view rule, std::string message, std::string hint) {
  Finding finding = note(concat(rule, "/not-run"), std::move(message), std::move(hint));
  finding.is_not_run = true;
  return finding;
}

Finding blocker(std::string code, std::string message, std::string hint) {
  return {.code = std::move(code), .message = std::move(message), .hint = std::move(hint), .blocks = true};
}

Finding blocker_for_error(std::string code, const std::exception& error) {
  // Gatehouse's own errors read "cause; remedy". Those of git and the system give no remedy.
  return blocker(
      std::move(code), error.what(),
      contains(error.what(), "; ")
          ? ""
          : "check that TMPDIR and the folder that `gatehouse cache` names are writable and have space");
}

}  // namespace gatehouse
