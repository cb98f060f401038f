#pragma once

#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"

namespace gatehouse::test {

/// Lines that are code in any language, and that no other `name` gives.
inline std::string statements(std::string_view name, size_t count, std::string_view indent = "") {
  std::string text;
  for (size_t i = 0; i < count; ++i) {
    text += concat(indent, name, '_', i, " = compute(", i, ");\n");
  }
  return text;
}

class SizeSandbox : public Sandbox {
 protected:
  /// As start(), with no formatter, and then on the branch `work`.
  void branch_off(std::string_view settings = "{}") const {
    start(concat("rules: {format: off, size: ", settings, '}'));
    ok("git checkout -qb work");
  }
  void commit_all(const std::string& message = "Change") const {
    ok("git add -A; git commit -qnm " + message);
  }
  /// The `data` of prsize's JSON.
  nlohmann::json size_of(const std::string& arguments = "") const {
    return nlohmann::json::parse(sh("prsize --format json " + arguments).output)
        .at("results")
        .at(0)
        .at("data");
  }
};

}  // namespace gatehouse::test
