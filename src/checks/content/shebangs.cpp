#include "settings/shebangs.hpp"
#include "base/shell.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse {
namespace {

/// `git add` alone would take the mode of the working file, and under core.fileMode=false ignore it.
std::string chmod_command(const TextFile& file, std::string_view mode) {
  const std::string path = shell_quote(file.path().starts_with('-') ? "./" + file.path() : file.path());
  return concat("`chmod ", mode, ' ', path, " && git add --chmod=", mode, ' ', path, '`');
}

TextFindings find_wrong_mode(const TextFile& file, const ShebangsSettings& settings) {
  // "#![" starts an attribute in Rust.
  const bool has_shebang = file.text().starts_with("#!") && !file.text().starts_with("#![");
  if (settings.executable_needs_shebang && file.is_executable() && (!has_shebang || !file.bom().empty())) {
    return {{.kind = "missing",
             .message = has_shebang ? "the file is executable, but a byte order mark hides its shebang"
                                    : "the file is executable, but does not start with a shebang",
             .hint = has_shebang ? "remove the byte order mark"
                                 : "start it with a #! line, or run " + chmod_command(file, "-x"),
             .line = 1,
             .fingerprint_key = "mode"}};
  }
  if (settings.shebang_needs_executable && !file.is_executable() && has_shebang) {
    return {{.kind = "not-executable",
             .message = "the file starts with a shebang, but is not executable",
             .hint = "remove the #! line, or run " + chmod_command(file, "+x"),
             .line = 1,
             .fingerprint_key = "mode"}};
  }
  return {};
}

TextCheck shebangs_check(const ShebangsSettings& settings) {
  return {.find = [settings](const TextFile& file) { return find_wrong_mode(file, settings); }};
}

}  // namespace

Rule shebangs_rule() {
  return make_text_rule(shebangs_check);
}

}  // namespace gatehouse
