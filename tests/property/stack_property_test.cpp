#include <random>

#include "support/stack_sandbox.hpp"

namespace gatehouse::test {
namespace {

/// Grows a stack by valid steps, and then perhaps breaks it in one known way.
class RandomStack : public StackSandbox, public testing::WithParamInterface<unsigned> {
 protected:
  size_t pick(size_t count) { return random_() % count; }
  std::string fresh() { return concat('n', ++counter_); }
  std::string commit_to(size_t slice) {
    return concat("git checkout -q ", names_[slice], "; slice ", pick(2) == 0 ? names_[slice] : fresh(), ' ',
                  fresh(), "; ");
  }
  std::string parent_of(size_t slice) const { return slice > landed_ ? names_[slice - 1] : "main"; }

  /// Runs `change` on a slice, and puts those above it back on top.
  void change_and_restack(size_t slice, const std::string& change) {
    std::string script =
        "for name in " + join(names_, " ") + "; do git update-ref refs/old/$name $name; done; " + change;
    for (size_t i = slice + 1; i < names_.size(); ++i) {
      script +=
          concat("git rebase -q --onto ", parent_of(i), " refs/old/", names_[i - 1], ' ', names_[i], "; ");
    }
    ok(script);
  }

  std::string amend(size_t slice) {
    return concat("git checkout -q ", names_[slice], "; echo x > ", fresh(),
                  ".md; git add -A; git commit -qn --amend --no-edit; ");
  }

  void take_valid_step() {
    const size_t slice = landed_ + pick(names_.size() - landed_);
    switch (pick(6)) {
      case 0:
        ok(concat("git checkout -q main; slice ", fresh(), "; git push -q --no-verify"));
        break;
      case 1:
        change_and_restack(slice, commit_to(slice));
        break;
      case 2:
        change_and_restack(slice, amend(slice));
        break;
      case 3:
        change_and_restack(landed_, concat("git rebase -q main ", names_[landed_], "; "));
        break;
      case 4:
        ok(concat("git checkout -qb ", fresh(), " main; slice ", fresh()));
        break;
      default:
        if (names_.size() - landed_ > 2) {
          land(names_[landed_], std::array{"merge", "rebase", "squash"}.at(pick(3)));
          change_and_restack(landed_++, "");
        }
    }
  }

  /// Returns the one problem that it causes, if any.
  Strings break_it() {
    const size_t slice = landed_ + pick(names_.size() - landed_ - 1);
    const std::string child = names_[slice + 1];
    switch (pick(5)) {
      case 0:
        ok(commit_to(slice));
        return {child + " stale-parent"};
      case 1:
        ok(amend(slice));
        return {child + " stale-parent"};
      case 2:
        change_and_restack(slice + 1, concat("git rebase -q --onto ", parent_of(slice), ' ', names_[slice],
                                             ' ', child, "; "));
        is_inferable_ = false;
        return {child + " fork"};
      case 3:
        change_and_restack(slice + 1, concat("git checkout -qB ", child, ' ', names_[slice], "; "));
        is_inferable_ = false;
        return {child + " empty"};
      default:
        return {};
    }
  }

  std::mt19937 random_{GetParam()};
  size_t counter_ = 0;
  Strings names_;
  size_t landed_ = 0;
  /// Whether ancestry alone still shows what the stack was meant to be.
  bool is_inferable_ = true;
};

TEST_P(RandomStack, GetsTheVerdictThatItsHistoryImplies) {
  std::generate_n(std::back_inserter(names_), 2 + pick(4), [this] { return fresh(); });
  push_stack(join(names_, " "));
  for (size_t steps = pick(7); steps > 0; --steps) {
    take_valid_step();
  }
  const std::string named = "stack-check " + join(names_, " ");
  Strings shape;
  for (size_t i = 0; i < names_.size(); ++i) {
    shape.push_back(names_[i] + (i < landed_ ? "=landed" : ':' + parent_of(i)));
  }
  const std::string inferred =
      concat("git checkout -q ", names_[landed_ + pick(names_.size() - landed_)], "; stack-check");
  EXPECT_EQ(slices(named), shape);
  EXPECT_EQ(slices(inferred), Strings(shape.begin() + static_cast<ptrdiff_t>(landed_), shape.end()));
  EXPECT_THAT(problems(named), IsEmpty());

  const Strings expected = break_it();
  EXPECT_EQ(problems(named), expected);
  EXPECT_EQ(problems(is_inferable_ ? inferred : named), expected);
  ok("git reflog expire --expire=now --all");
  ASSERT_EQ(problems(named), expected) << "without reflogs";
  if (!expected.empty() && !expected.front().ends_with("empty")) {
    follow_hint(named);
    EXPECT_THAT(problems(named), IsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(Seeded, RandomStack,
                         testing::Range(0U, parse_number(env_value("GATEHOUSE_STACK_SEEDS")).value_or(24)));

}  // namespace
}  // namespace gatehouse::test
