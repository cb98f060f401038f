#include "git/patch_id.hpp"

#include <bit>
#include <set>

#include "base/hash.hpp"
#include "git/patch.hpp"

namespace gatehouse::git {
namespace {

/// Adds one line of `git diff-tree --stdin -p` to `ids`. `file` is the entry that the last heading started.
void add_patch_line(std::string_view line, std::vector<PatchId>& ids, FilePatchId*& file) {
  constexpr std::string_view file_heading = "diff --git ";
  if (line.starts_with(file_heading)) {
    // The heading has the path twice.
    line.remove_prefix(file_heading.size());
    file = &ids.back()[std::string(line.substr(0, line.size() / 2))];
  } else if (!line.empty() && is_hexadecimal(line)) {
    ids.emplace_back();
  } else if (line.starts_with("index ")) {
    line.remove_prefix(line.find("..") + 2);
    file->blob = line.substr(0, line.find(' '));
  } else if (!line.empty() && !line.starts_with('@')) {
    file->lines =
        std::rotl(file->lines, 17) * 31 + quick_hash(line.starts_with("Binary ") ? file->blob : line);
  }
}

}  // namespace

std::vector<CommitPair> first_parent_steps(const Repository& repository, const Oid& tip, const Oid& old) {
  const std::string reply =
      repository.run({"rev-list", "--first-parent", "--parents", tip.hex, '^' + old.hex});
  std::vector<CommitPair> steps;
  for (const std::string_view line : split(reply, '\n')) {
    if (const Views fields = split(line, ' '); fields.size() > 1) {
      steps.push_back({Oid(fields[1]), Oid(fields[0])});
    }
  }
  return steps;
}

std::vector<PatchId> patch_ids_of(const Repository& repository, const std::vector<CommitPair>& steps,
                                  const Strings& paths) {
  if (steps.empty()) {
    return {};
  }
  std::string request;
  for (const CommitPair& step : steps) {
    request += concat(step.to.hex, ' ', step.from.hex, '\n');
  }
  const Strings command{"-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false", "diff-tree"};
  const Strings options{"--stdin",
                        "--always",
                        "-r",
                        "-p",
                        "-U1",
                        "--no-renames",
                        "--no-prefix",
                        "--full-index",
                        "--diff-algorithm=myers",
                        "--submodule=short",
                        "--ignore-submodules=none",
                        "--"};
  std::vector<PatchId> ids;
  FilePatchId* file = nullptr;
  LineJoiner lines;
  for_comparing_commits(repository)
      .with("GIT_LITERAL_PATHSPECS", "1")
      .stream(command + options + paths, request, [&](std::string_view bytes) {
        lines.take(bytes, [&](std::string_view line) {
          add_patch_line(line.substr(0, line.size() - 1), ids, file);
        });
        return true;
      });
  return ids;
}

bool covers(const PatchId& whole, const PatchId& part) {
  return !part.empty() && std::ranges::all_of(part, [&whole](const auto& file) {
    const auto found = whole.find(file.first);
    return found != whole.end() && (found->second.lines == file.second.lines ||
                                    (!file.second.blob.empty() && found->second.blob == file.second.blob));
  });
}

Strings paths_of(const std::vector<PatchId>& ids) {
  constexpr size_t max_paths = 500;
  std::set<std::string> paths;
  for (const PatchId& id : ids) {
    for (const auto& [path, file] : id) {
      paths.insert(path);
    }
  }
  const bool has_quoted = std::ranges::any_of(paths, [](const auto& path) { return path.starts_with('"'); });
  return has_quoted || paths.size() > max_paths ? Strings{} : Strings(paths.begin(), paths.end());
}

}  // namespace gatehouse::git
