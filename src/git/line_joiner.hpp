#pragma once

#include <string>
#include <string_view>

namespace gatehouse::git {

/// Puts lines together again, wherever a pipe has cut them.
class LineJoiner {
 public:
  /// Gives `visit` each line that is now whole, with its line break.
  template <typename Visit>
  void take(std::string_view bytes, const Visit& visit) {
    for (size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;) {
      const std::string_view rest = bytes.substr(0, end + 1);
      visit(start_.empty() ? rest : start_.append(rest));
      start_.clear();
      bytes.remove_prefix(rest.size());
    }
    start_ += bytes;
  }

 private:
  std::string start_;
};

}  // namespace gatehouse::git
