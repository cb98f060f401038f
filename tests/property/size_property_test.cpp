#include <gtest/gtest.h>

#include <random>

#include "checks/size/partition.hpp"
#include "code/lexer.hpp"
#include "policy/builtin.hpp"

namespace gatehouse {
namespace {

std::string noise(std::mt19937& random, const Views& tokens, size_t most) {
  std::string text;
  for (size_t left = random() % most; left > 0; --left) {
    text += tokens[random() % tokens.size()];
  }
  return text;
}

TEST(LexerProperty, FindsExactlyTheCommentsThatWerePutBetweenStrings) {
  struct Syntax {
    const char* language;
    std::pair<const char*, const char*> comment, string;
  };
  std::mt19937 random(1);
  const Views inside{"a", " ", "\n", "// ", "# ", "' ", "\" ", " * ", " / ", "(", "}", "<<E "};
  for (const Syntax& syntax : {Syntax{"c", {"/*", "*/"}, {"R\"x(", ")x\""}},
                               {"rust", {"/* /* */", "*/"}, {"r##\"", "\"##"}},
                               {"go", {"/*", "*/"}, {"`", "`"}},
                               {"kotlin", {"/*", "*/"}, {R"(""")", R"(""")"}},
                               {"javascript", {"/*", "*/"}, {"`", "`"}},
                               {"cmake", {"#[=[", "]=]"}, {"[[", "]]"}},
                               {"nix", {"/*", "*/"}, {"'' ", "''"}},
                               {"python", {"'''", "'''"}, {R"(""")", R"(""")"}},
                               {"shell", {"# a", ""}, {"<<END\n", "\nEND"}}}) {
    for (int round = 0; round < 100; ++round) {
      std::string text;
      Strings comments;
      for (int part = 0; part < 8; ++part) {
        const std::string body = noise(random, inside, 9);
        if (random() % 2 == 0) {
          text += concat("x = ", syntax.string.first, body, syntax.string.second, '\n');
        } else {
          text += comments.emplace_back(concat(syntax.comment.first, *syntax.comment.second != 0 ? body : "",
                                               syntax.comment.second)) +
                  '\n';
        }
      }
      ASSERT_EQ(comments_in(text, *code::language_named(syntax.language)),
                Views(comments.begin(), comments.end()))
          << text;
    }
  }
}

TEST(LexerProperty, AnyBytesGiveOrderedCommentsAndGitsLines) {
  std::mt19937 random(2);
  const Views tokens{"\"", "'", R"(""")", "''", "`",  "\\", "\n", "\r\n", "/*", "*/", "//",
                     "/",  "#", "${",     "$(", "{",  "}",  ")",  "(",    "R",  "r",  "f",
                     "1",  " ", "<<",     "E",  "[[", "]]", ":",  "\xff", "=",  ";"};
  for (const std::string& name : builtin_data("languages").keys()) {
    const code::Language* language = code::language_named(name);
    for (int round = 0; round < 400; ++round) {
      const std::string text = noise(random, tokens, 40);
      const char* end = text.data();
      for (const std::string_view comment : comments_in(text, *language)) {
        ASSERT_GE(comment.data(), end) << name << ": " << text;
        end = comment.data() + comment.size();
      }
      const std::vector<code::Line> lines = lines_of(text, language);
      const std::string code = without_comments(text, *language);
      const Views code_lines = split(code, '\n');
      ASSERT_EQ(lines.size(), code_lines.size()) << name << ": " << text;
      for (size_t i = 0; i < lines.size(); ++i) {
        ASSERT_EQ(lines[i].kind == code::Line::Kind::code, !trim(code_lines[i]).empty())
            << name << ": " << text;
      }
    }
  }
}

TEST(PartitionProperty, IsAPartitionInOrderAndUnderTheLimit) {
  using size::Dependency;
  constexpr size_t limit = 100;
  std::mt19937 random(3);
  for (int round = 0; round < 1500; ++round) {
    std::vector<size::SplitFile> files(1 + random() % 25);
    for (size_t i = 0; i < files.size(); ++i) {
      const auto role = static_cast<size::SplitFile::Role>(i == 0 ? 0 : random() % 5 % 3);
      const bool is_source = role == size::SplitFile::Role::source;
      files[i] = {concat('d', random() % 3, "/d", random() % 3, "/f", i),
                  role,
                  is_source ? random() % limit : 0,
                  {},
                  is_source || random() % 2 == 0 ? std::nullopt : std::optional<size_t>(0)};
    }
    // In even rounds nothing forces a cycle, so every slice must fit.
    const bool may_cycle = round % 2 == 1;
    std::vector<Dependency> dependencies(random() % 40);
    for (Dependency& dependency : dependencies) {
      dependency = {random() % files.size(), random() % files.size(),
                    static_cast<Dependency::Strength>(random() % 4)};
      if (!may_cycle && dependency.strength == Dependency::Strength::required &&
          dependency.user > dependency.used) {
        std::swap(dependency.user, dependency.used);
      }
    }
    const std::vector<size::Slice> slices = partition_files(files, dependencies, limit);
    std::map<size_t, size_t> slice_of;
    for (size_t i = 0; i < slices.size(); ++i) {
      size_t lines = 0;
      for (const size_t file : slices[i].files) {
        ASSERT_TRUE(slice_of.emplace(file, i).second) << "round " << round;
        lines += files[file].lines;
      }
      ASSERT_FALSE(slices[i].files.empty()) << "round " << round;
      ASSERT_EQ(lines, slices[i].lines) << "round " << round;
      ASSERT_TRUE(may_cycle || lines <= limit) << "round " << round;
    }
    ASSERT_EQ(slice_of.size(), files.size()) << "round " << round;
    for (const Dependency& dependency : dependencies) {
      ASSERT_TRUE(dependency.strength != Dependency::Strength::required ||
                  slice_of[dependency.used] <= slice_of[dependency.user])
          << "round " << round;
    }
  }
}

}  // namespace
}  // namespace gatehouse
