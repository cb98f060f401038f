// A tree that is read folder by folder, with the staged changes on top, against git's own list of the index.

#include <random>

#include "engine/changes.hpp"
#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

class StagedTree : public Sandbox {
 protected:
  /// The names sort on both sides of the slash, and one path may be a file in one round and a folder in the
  /// next.
  std::string random_path() {
    constexpr std::array names{"a", "a.b", "a0", "A", "line\nbreak"};
    std::string path = names.at(random_() % names.size());
    for (size_t depth = random_() % 3; depth > 0; --depth) {
      path += concat('/', names.at(random_() % names.size()));
    }
    asked_.insert(path);
    return path;
  }

  void edit_some_files() {
    for (int edit = 0; edit < 8; ++edit) {
      const std::string path = random_path();
      std::error_code is_below_a_file;
      fs::remove_all(repo() / path, is_below_a_file);
      fs::create_directories((repo() / path).parent_path(), is_below_a_file);
      if (!is_below_a_file && random_() % 3 > 0) {
        // Few contents, so that git sees renames.
        write(path, concat(random_() % 4, '\n'));
      }
    }
  }

  void expect_same(const git::Tree& tree, const git::Tree& listed) const {
    for (const std::string& path : asked_) {
      SCOPED_TRACE(path);
      const auto found = [&path](const git::Tree& in) {
        return in.find(path) != nullptr ? *in.find(path) : git::Entry();
      };
      EXPECT_TRUE(found(tree) == found(listed));
      EXPECT_EQ(tree.has(path), listed.has(path));
      EXPECT_EQ(tree.paths_in(folder_of(path)), listed.paths_in(folder_of(path)));
    }
    EXPECT_TRUE(tree.entries() == listed.entries());
  }

 private:
  std::mt19937 random_{24};
  std::set<std::string> asked_;
};

TEST_F(StagedTree, IsWhatGitLists) {
  ok("git init -q; git commit -q --allow-empty -m Start");
  for (int round = 0; round < 25; ++round) {
    SCOPED_TRACE(round);
    edit_some_files();
    ok("git add -A");
    const auto repository = git::Repository::open(repo()).value();
    const git::Tree listed(repository, std::nullopt);
    expect_same(*change_of_index(repository).tree, listed);
    expect_same(
        git::Tree(repository, git::Oid(ok("git commit -q --allow-empty -m Next; git rev-parse HEAD"))),
        listed);
  }
}

}  // namespace
}  // namespace gatehouse::test
