#include "base/glob.hpp"

#include <fnmatch.h>

namespace gatehouse {

namespace {

constexpr bool is_special_in_glob(char c) {
  return c == '*' || c == '?' || c == '[' || c == ']' || c == '\\';
}

/// Most names are ruled out by their first or last byte, in a fraction of the time that fnmatch takes.
bool matches_name(const std::string& pattern, const std::string& name) {
  if (name.empty() || (!is_special_in_glob(pattern.front()) && pattern.front() != name.front()) ||
      (!is_special_in_glob(pattern.back()) && pattern.back() != name.back())) {
    return name.empty() && pattern == "*";
  }
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

Globs::Globs(const Strings& patterns) {
  for (std::string_view pattern : patterns) {
    Glob glob;
    glob.narrows = pattern.starts_with('&') && pattern.substr(1).starts_with(regex_prefix);
    glob.negated = glob.narrows || pattern.starts_with('!');
    pattern.remove_prefix(glob.negated ? 1 : 0);
    if (pattern.starts_with(regex_prefix)) {
      glob.expression.emplace(std::string(pattern.substr(regex_prefix.size())));
      globs_.push_back(std::move(glob));
      continue;
    }
    if (pattern.starts_with(shebang_prefix) && pattern != shebang_prefix) {
      glob.interpreter = pattern.substr(shebang_prefix.size());
      globs_.push_back(std::move(glob));
      continue;
    }
    glob.folders_only = pattern.ends_with('/');
    pattern.remove_suffix(glob.folders_only ? 1 : 0);
    if (!contains(pattern, "/")) {
      glob.segments.emplace_back("**");
    }
    for (const std::string_view segment : split(pattern, '/')) {
      if (!segment.empty() && segment != ".") {
        glob.segments.emplace_back(segment);
      }
    }
    // "a/**" is all that lies inside a, but not a file named a.
    if (!glob.segments.empty() && glob.segments.back() == "**") {
      glob.segments.emplace_back("*");
    }
    globs_.push_back(std::move(glob));
  }
}

bool Globs::Glob::matches(const Strings& path) const {
  if (segments.size() == 2 && segments[0] == "**" && !path.empty()) {
    return std::any_of(path.begin(), path.end() - (folders_only ? 1 : 0),
                       [this](const std::string& name) { return matches_name(segments[1], name); });
  }
  // reached[n]: the segments so far can match the first n names of the path.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  for (const std::string& segment : segments) {
    if (segment == "**") {
      std::fill(std::find(reached.begin(), reached.end(), true), reached.end(), true);
      continue;
    }
    for (size_t n = path.size(); n > 0; --n) {
      reached[n] = reached[n - 1] && matches_name(segment, path[n - 1]);
    }
    reached[0] = false;
  }
  if (folders_only) {
    reached.pop_back();
  }
  return includes(reached, true);
}

bool Globs::matches(std::string_view path, std::string_view interpreter) const {
  if (globs_.empty()) {
    return false;
  }
  const Views pieces = split(path, '/');
  const Strings names(pieces.begin(), pieces.end());
  const auto last = std::find_if(globs_.rbegin(), globs_.rend(), [&](const Glob& glob) {
    if (!glob.interpreter.empty()) {
      return !interpreter.empty() && matches_name(glob.interpreter, std::string(interpreter));
    }
    return glob.expression ? glob.expression->occurs_in(path) != glob.narrows : glob.matches(names);
  });
  return last != globs_.rend() && !last->negated;
}

}  // namespace gatehouse
