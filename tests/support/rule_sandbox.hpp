#pragma once

#include "support/ci_sandbox.hpp"

namespace gatehouse::test {

/// For the rules about files.
class RuleSandbox : public CiSandbox {
 protected:
  /// Stages what `script` does to HEAD's files. Returns "path:line code" for each error, with "?" after a
  /// warning.
  std::string found_after(const std::string& script, const std::string& scope = "--staged") const {
    ok("git reset -q --hard; git clean -fdq; " + script + "\ngit add -A");
    Strings found;
    const nlohmann::json report = json_of("gatehouse check " + scope);
    for (const nlohmann::json& result : report.at("results")) {
      for (const nlohmann::json& finding : result.at("findings")) {
        if (finding.at("level") != "note") {
          found.push_back(concat(finding.at("path").is_null() ? "" : finding.at("path").get<std::string>(),
                                 finding.at("line").is_null() ? "" : ':' + finding.at("line").dump(), ' ',
                                 finding.at("code").get<std::string>(),
                                 finding.at("level") == "error" ? "" : "?"));
        }
      }
    }
    return join(found, ", ");
  }
};

}  // namespace gatehouse::test
