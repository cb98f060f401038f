#include "gates/incremental_edits.hpp"

#include "base/shell.hpp"
#include "gates/gate_data.hpp"
#include "gates/inputs.hpp"

namespace gatehouse {
namespace {

bool is_build_file(const git::Entry& file) {
  return gate_data().build_files.matches(file.path) ||
         (file.mode == git::Mode::executable && extension_of(file.path).empty());
}

bool is_document(std::string_view path) {
  return is_one_of(extension_of(path), "md rst");
}

/// The names of the files that the build files include, take values from, or run.
std::set<std::string> build_dependencies(const git::Repository& repository, const git::Oid& commit,
                                         const OpenCounter::Counts& read) {
  static const BytePattern reads_file(
      R"((?im)^\s*-?s?include\b.*|\bfile\s*\(\s*(?:READ|STRINGS)\b[^)]*|\$\((?:shell|file) .*)");
  Strings build_files;
  for (const auto& [path, count] : read) {
    if (gate_data().build_files.matches(path) && !is_one_of(extension_of(path), "py toml cfg ini")) {
      build_files.push_back(concat(commit.hex, ':', path));
    }
  }
  std::set<std::string> names;
  repository.read_each(build_files, [&names](size_t /*index*/, std::string_view text) {
    for (const std::string_view line : reads_file.matches(text)) {
      std::ranges::for_each(command_words(line), [&names](auto word) { names.emplace(file_name_of(word)); });
    }
    for (const std::string_view word : command_words(text)) {
      if (is_one_of(extension_of(word), "py pl rb awk sed")) {
        names.emplace(file_name_of(word));
      }
    }
  });
  return names;
}

/// `versions` has each file's old object, followed by its new one.
bool changes_includes(const git::Repository& repository, const git::Oids& versions) {
  static const BytePattern include(R"((?m)^[ \t]*#?[ \t]*include\b.*)");
  Strings lines(versions.size());
  repository.read_files(
      versions,
      [&lines](size_t index, std::string_view text) { lines[index] = join(include.matches(text), "\n"); },
      [](size_t /*oversized*/) {});
  for (size_t i = 0; i < lines.size(); i += 2) {
    if (lines[i] != lines[i + 1]) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::optional<IncrementalEdits> incremental_edits(const git::Repository& repository, const git::Oid& from,
                                                  const git::Oid& to, const Gate& gate,
                                                  const OpenCounter::Counts& read) {
  const GateFiles files(gate);
  const bool reads_documents =
      std::ranges::any_of(read, [](const auto& file) { return is_document(file.first); });
  const auto defines_build = [&files](const git::Entry& file) {
    return is_build_file(file) || files.names(file.path);
  };
  const auto may_be_listed = [&](const git::Entry& file) {
    return read.contains(file.path) || (files.contains(file) && (reads_documents || !is_document(file.path)));
  };
  IncrementalEdits edits;
  git::Oids versions;
  for (const auto& [before, after] : file_pairs(repository, from, to)) {
    if (defines_build(before) || defines_build(after)) {
      return std::nullopt;
    }
    if (before.path == after.path && after.is_file() && before.mode == after.mode) {
      edits.paths.push_back(after.path);
      versions.insert(versions.end(), {before.oid, after.oid});
    } else if (may_be_listed(before) || may_be_listed(after)) {
      // Old output hides a source that is gone, and a cached list of sources misses one that is new.
      return std::nullopt;
    }
  }
  if (!edits.paths.empty()) {
    const std::set<std::string> dependencies = build_dependencies(repository, to, read);
    if (std::ranges::any_of(edits.paths, [&](const std::string& path) {
          return read.contains(path) && dependencies.contains(std::string(file_name_of(path)));
        })) {
      return std::nullopt;
    }
    edits.changes_includes = changes_includes(repository, versions);
  }
  return edits;
}

}  // namespace gatehouse
