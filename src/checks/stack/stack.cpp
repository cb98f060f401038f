#include "checks/stack/stack.hpp"
#include "base/shell.hpp"

namespace gatehouse::stack {

void Slice::report(std::string_view kind, std::string_view message, std::string hint, Level level) {
  if (level != Level::off) {
    findings.push_back({.code = concat("stack/", kind),
                        .message = concat(shown(), ' ', message),
                        .hint = std::move(hint),
                        .level = level});
  }
}

void Slice::block(std::string_view kind, std::string_view message, std::string hint) {
  report(kind, message, std::move(hint));
  findings.back().blocks = true;
}

const Slice* Stack::parent_of(size_t position) const {
  while (position-- > 0) {
    if (slices[position].is_pending()) {
      return &slices[position];
    }
  }
  return nullptr;
}

std::optional<size_t> Stack::position_of(std::string_view branch) const {
  const auto found = std::ranges::find(slices, branch, &Slice::branch);
  return found != slices.end() ? std::optional(static_cast<size_t>(found - slices.begin())) : std::nullopt;
}

std::string retarget_command(const github::PullRequest& pull, const std::string& base) {
  return concat("gh pr edit ", pull.number, " --base ", shell_quote(base));
}

std::string run_hint(std::string_view command) {
  return concat("run `", command, '`');
}

}  // namespace gatehouse::stack
