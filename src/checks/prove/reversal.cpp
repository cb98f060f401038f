#include "checks/prove/reversal.hpp"

#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "checks/size/category.hpp"
#include "git/index.hpp"

namespace gatehouse::prove {
namespace {

bool is_build_file(std::string_view path) {
  static const Pattern name(
      R"((?i)cmakelists\.txt|.*\.(?:cmake|mk|bzl|bazel)|(?:gnu)?makefile(?:\.am)?|build|meson\.build|setup\.(?:py|cfg)|pyproject\.toml|pytest\.ini|tox\.ini|cargo\.toml|package\.json)",
      Pattern::Encoding::bytes);
  return name.matches_all_of(file_name_of(path));
}

}  // namespace

Reversal::Reversal(const git::Repository& repository, const git::Oid& base, git::Oid head,
                   const Policy& policy, const Node& settings)
    : repository_(repository), head_(std::move(head)) {
  const size::Classifier categories(policy.settings_for<SizeSettings>());
  const Globs more_tests(settings["tests"].texts());
  Strings kept = policy.files;
  // The script that runs the tests is no part of the fix.
  if (const Strings words = shell_words(settings["run"].text); !words.empty()) {
    const bool has_interpreter =
        words.size() > 1 && includes(Views{"sh", "bash", "python", "python3"}, words[0]);
    kept.push_back(fs::path(words[has_interpreter ? 1 : 0]).lexically_normal());
  }
  for (git::FilePair& pair : file_pairs(repository, base, head_)) {
    const size::Category category =
        categories.classify(pair.is_deleted() ? pair.before : pair.after, {}).category;
    // To `size`, a test's .npy is binary and its .txt may be a document. Here both belong to the test.
    const git::Entry neighbour{concat(folder_of(pair.path()), "any.c"), git::Mode::file, {}};
    if (category == size::Category::test || more_tests.matches(pair.path()) ||
        categories.classify(neighbour, {}).category == size::Category::test) {
      tests_.push_back(std::move(pair));
    } else if (category != size::Category::docs && !includes(kept, pair.path())) {
      add_missing(sources_, category == size::Category::source && !is_build_file(pair.path())
                                ? Strings{pair.path()}
                                : Strings{});
      fix_.push_back(std::move(pair));
    }
  }
}

Strings Reversal::test_paths() const {
  Strings paths;
  for (const git::FilePair& pair : tests_) {
    if (pair.after.is_file()) {
      paths.push_back(pair.path());
    }
  }
  return paths;
}

bool Reversal::changes_source(const PathFilter& filter) const {
  return std::ranges::any_of(sources_, [&filter](const std::string& path) { return filter.selects(path); });
}

git::Oids Reversal::commits() const {
  std::vector<git::Entry> narrow;
  std::vector<git::Entry> wide;
  for (const git::FilePair& pair : fix_) {
    if (pair.is_renamed()) {
      wide.push_back({pair.path(), git::Mode::absent, {}});
    }
    wide.push_back(pair.before);
    if (!pair.is_added() && !is_build_file(pair.path())) {
      narrow.push_back({pair.path(), pair.before.mode, pair.before.oid});
    }
  }
  git::Oids commits;
  if (!narrow.empty() && narrow != wide) {
    commits.push_back(commit_with(narrow));
  }
  commits.push_back(commit_with(wide));
  return commits;
}

git::Oid Reversal::commit_with(const std::vector<git::Entry>& entries) const {
  const git::ScratchIndex index(repository_);
  index.read_tree(head_);
  index.put(entries);
  return index.commit({head_});
}

}  // namespace gatehouse::prove
