#pragma once

#include "support/kernel_sandbox.hpp"

namespace gatehouse::test {

/// ci/test installs the releases `oldest` and `newest` below this folder. Only the first has torch and
/// pytest.
constexpr std::string_view triton_environments = GATEHOUSE_SOURCE_DIR "/.cache/tools/triton/";

/// A repository for the real Triton. The starts of its Python are logged.
class TritonSandbox : public KernelSandbox {
 protected:
  void SetUp() override { use_triton("newest"); }

  void use_triton(std::string_view release) {
    const std::string python = concat(triton_environments, release, "/bin/python3");
    REQUIRE_PROGRAM(python);
    write_script("../env/bin/python3", concat(R"(echo >> "$SANDBOX/starts"; exec )", python, R"( "$@")"));
    environment().set("VIRTUAL_ENV", (top() / "env").native());
  }
  /// Since the last call.
  std::string python_starts() const { return ok("touch ../starts; wc -l < ../starts; rm ../starts"); }
  /// Replaces a text that the file must have.
  void edit(const std::string& path, std::string_view from, std::string_view to) const {
    ASSERT_THAT(read(path), HasSubstr(std::string(from)));
    write(path, replace_all(read(path), from, to));
  }
  /// Each item is the keys of one launch in ops.py, without `file`.
  void write_launches(const Strings& launches) const {
    std::string text = "{\"version\": 1}\n";
    for (const std::string& launch : launches) {
      text += concat(R"({"file": "ops.py", )", launch, "}\n");
    }
    write("triton-launches.jsonl", text);
  }
};

}  // namespace gatehouse::test
