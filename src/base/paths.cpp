#include "base/paths.hpp"

#include <filesystem>

namespace gatehouse {

std::string_view extension_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  const size_t dot = name.rfind('.');
  return dot != std::string_view::npos ? name.substr(dot + 1) : "";
}

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

size_t shared_folder_size(std::string_view left, std::string_view right) {
  const auto differs = std::mismatch(left.begin(), left.end(), right.begin(), right.end()).first;
  return folder_of(left.substr(0, static_cast<size_t>(differs - left.begin()))).size();
}

std::string path_beside(std::string_view path, std::string_view relative) {
  return (std::filesystem::path(path).parent_path() / relative).lexically_normal();
}

bool is_in_folder(std::string_view path, std::string_view folder) {
  return (folder == "." && !path.starts_with('/')) || path == folder ||
         (path.starts_with(folder) && path[folder.size()] == '/');
}

bool escapes_root(std::string_view path) {
  return path.starts_with('/') || includes(split(path, '/'), "..");
}

std::string follow_links(std::string_view path, const LinkReader& target_of) {
  // As many as Linux follows.
  constexpr int max_links = 40;
  if (path.starts_with('/')) {
    return std::string(path);
  }
  Views ahead = split(path, '/');
  std::ranges::reverse(ahead);
  std::string reached;
  for (int links = 0; !ahead.empty();) {
    const std::string_view step = ahead.back();
    ahead.pop_back();
    if (step == ".." && !reached.empty() && file_name_of(reached) != "..") {
      reached.resize(contains(reached, "/") ? reached.rfind('/') : 0);
    } else if (!step.empty() && step != ".") {
      const size_t before = reached.size();
      reached.append(reached.empty() ? "" : "/").append(step);
      const std::string* link = target_of(reached);
      if (link == nullptr) {
        continue;
      }
      if (++links > max_links) {
        return reached;
      }
      const Views target = split(*link, '/');
      ahead.insert(ahead.end(), target.rbegin(), target.rend());
      reached.resize(before);
      if (link->starts_with('/')) {
        std::ranges::reverse(ahead);
        return ahead.size() == 1 ? "/" : join(ahead, "/");
      }
    }
  }
  return reached.empty() ? "." : reached;
}

}  // namespace gatehouse
