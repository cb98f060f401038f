#include "checks/prove/split_change.hpp"

#include "base/shell.hpp"
#include "checks/size/category.hpp"
#include "git/index.hpp"

namespace gatehouse::prove {
namespace {

bool is_build_file(std::string_view path) {
  static const BytePattern name(
      R"((?i)cmakelists\.txt|.*\.(?:cmake|mk|bzl|bazel)|(?:gnu)?makefile(?:\.am)?|build|meson\.build|setup\.(?:py|cfg)|pyproject\.toml|pytest\.ini|tox\.ini|cargo\.toml|package\.json)");
  return name.matches_all_of(file_name_of(path));
}

}  // namespace

SplitChange split_change(const std::vector<git::FilePair>& files, const Policy& policy,
                         const ProveSettings& settings) {
  const size::Classifier classifier(policy.settings_for<SizeSettings>());
  const Globs more_tests(settings.tests);
  Strings never_reverted = policy.files;
  // The script that runs the tests is not part of the fix.
  if (const Strings words = shell_words(settings.run); !words.empty()) {
    const bool has_interpreter = words.size() > 1 && is_one_of(words[0], "sh bash python python3");
    never_reverted.push_back(fs::path(words[has_interpreter ? 1 : 0]).lexically_normal());
  }
  SplitChange change;
  for (const git::FilePair& file : files) {
    const size::Category category =
        classifier.classify(file.is_deleted() ? file.before : file.after, {}).category;
    // `size` calls a test's .npy binary and its .txt a document. Here, every file in a test folder is a test.
    const git::Entry neighbour{concat(folder_of(file.path()), "any.c"), git::Mode::file, {}};
    if (category == size::Category::test || more_tests.matches(file.path()) ||
        classifier.classify(neighbour, {}).category == size::Category::test) {
      change.tests.push_back(file);
      if (file.after.is_file()) {
        change.test_paths.push_back(file.path());
      }
    } else if (category != size::Category::docs && !includes(never_reverted, file.path())) {
      change.fix.push_back(file);
      if (category == size::Category::source && !is_build_file(file.path())) {
        change.sources.push_back(file.path());
      }
    }
  }
  return change;
}

git::Oids commits_without_fix(const git::Repository& repository, const git::Oid& head,
                              const SplitChange& change) {
  std::vector<git::Entry> partial;
  std::vector<git::Entry> full;
  for (const git::FilePair& file : change.fix) {
    if (file.is_renamed()) {
      full.push_back({file.path(), git::Mode::absent, {}});
    }
    full.push_back(file.before);
    if (!file.is_added() && !is_build_file(file.path())) {
      partial.push_back({file.path(), file.before.mode, file.before.oid});
    }
  }
  const auto commit_with = [&](const std::vector<git::Entry>& entries) {
    const git::ScratchIndex index(repository);
    index.read_tree(head);
    index.put(entries);
    return index.commit({head});
  };
  return partial.empty() || partial == full ? git::Oids{commit_with(full)}
                                            : git::Oids{commit_with(partial), commit_with(full)};
}

}  // namespace gatehouse::prove
