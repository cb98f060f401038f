#include "git/patch_id.hpp"

#include <bit>
#include <set>

#include "base/hash.hpp"
#include "git/line_joiner.hpp"
#include "git/patch.hpp"

namespace gatehouse::git {
namespace {

class EffectReader {
 public:
  void take(std::string_view bytes) {
    lines_.take(bytes, [this](std::string_view line) { take_line(line.substr(0, line.size() - 1)); });
  }

  std::vector<PatchId> finish() && { return std::move(effects_); }

 private:
  void take_line(std::string_view line) {
    constexpr std::string_view file_heading = "diff --git ";
    if (line.starts_with(file_heading)) {
      // The path stands there twice.
      line.remove_prefix(file_heading.size());
      file_ = &effects_.back()[std::string(line.substr(0, line.size() / 2))];
    } else if (!line.empty() && is_hexadecimal(line)) {
      effects_.emplace_back();
    } else if (line.starts_with("index ")) {
      line.remove_prefix(line.find("..") + 2);
      file_->blob = line.substr(0, line.find(' '));
    } else if (!line.empty() && !line.starts_with('@')) {
      file_->lines =
          std::rotl(file_->lines, 17) * 31 + quick_hash(line.starts_with("Binary ") ? file_->blob : line);
    }
  }

  std::vector<PatchId> effects_;
  FilePatchId* file_ = nullptr;
  LineJoiner lines_;
};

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
  Strings arguments{"-c",
                    "core.quotePath=false",
                    "-c",
                    "diff.suppressBlankEmpty=false",
                    "diff-tree",
                    "--stdin",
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
  arguments.insert(arguments.end(), paths.begin(), paths.end());
  EffectReader reader;
  for_comparing_commits(repository)
      .with("GIT_LITERAL_PATHSPECS", "1")
      .stream(arguments, request, [&reader](std::string_view bytes) {
        reader.take(bytes);
        return true;
      });
  return std::move(reader).finish();
}

bool covers(const PatchId& whole, const PatchId& part) {
  return !part.empty() && std::ranges::all_of(part, [&whole](const auto& file) {
    const auto found = whole.find(file.first);
    return found != whole.end() && (found->second.lines == file.second.lines ||
                                    (!file.second.blob.empty() && found->second.blob == file.second.blob));
  });
}

Strings paths_of(const std::vector<PatchId>& effects) {
  constexpr size_t max_paths = 500;
  std::set<std::string> paths;
  for (const PatchId& effect : effects) {
    for (const auto& [path, file] : effect) {
      paths.insert(path);
    }
  }
  const bool has_quoted = std::ranges::any_of(paths, [](const auto& path) { return path.starts_with('"'); });
  return has_quoted || paths.size() > max_paths ? Strings{} : Strings(paths.begin(), paths.end());
}

}  // namespace gatehouse::git
