#include "gates/tests/test_names.hpp"

#include "engine/base.hpp"
#include "engine/subtract.hpp"

namespace gatehouse {
namespace {

bool is_in_identifier(char c) {
  return is_identifier_byte(c) || !is_ascii(c);
}

std::vector<TestDefinition> python_tests(const std::string& module, std::string_view text) {
  static const BytePattern definition(R"((?m)^([ \t]*)(?:async +)?(class|def) +([^\s(:\[]+))");
  std::vector<TestDefinition> tests;
  std::string group;
  for (const Views& found : definition.all_groups(text)) {
    if (found[0].empty()) {
      group = found[1] == "class" ? found[2] : "";
    }
    if (found[1] == "def" && found[2].starts_with("test")) {
      tests.push_back(
          {group, std::string(found[2]), std::ranges::all_of(module, is_in_identifier) ? module : ""});
    }
  }
  return tests;
}

/// The first group of the pattern is a test's suite, and the others are its name. Null for other languages.
const Pattern* definition_pattern(const fs::path& file) {
  const auto compiled = [](const std::string& expression) { return BytePattern(expression); };
  static const std::pair<Views, Pattern> languages[] = {
      {{".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hpp", ".hip", ".inl", ".mm"},
       compiled(R"re((?m)^[ \t]*(?:(?:\w+_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)|)re"
                R"re((?:\w+_)?(?:TEST_CASE|SCENARIO)\w*\s*\((?:[^"()]*"([^"\n]+)"|\s*(\w+))))re")},
      {{".cmake", "cmakelists.txt"},
       compiled(R"((?mi)^[ \t]*add_test\s*\(\s*()(?:NAME\s+)?"?([\w.:/-]+)["\s])")},
      {{".go"}, compiled(R"((?m)^func ()(Test\w*)\()")},
      {{".rs"}, compiled(R"(#\[(?:\w+::)?test\b[^{;]*?\bfn ()(\w+))")},
      {{".java", ".kt"}, compiled(R"(@\w*Test\b[^;]*?\b(?:void|fun) ()(\w+))")},
      {{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"},
       compiled(R"re((?m)^[ \t]*(?:it|test)\s*\(\s*()(?:"([^"\n]+)"|'([^'\n]+)'))re")}};
  for (const auto& [endings, pattern] : languages) {
    if (includes(endings, lower(file.extension().native())) ||
        includes(endings, lower(file.filename().native()))) {
      return &pattern;
    }
  }
  return nullptr;
}

}  // namespace

std::vector<TestDefinition> tests_defined_in(std::string_view path, std::string_view text) {
  const fs::path file(path);
  if (file.extension() == ".py") {
    return python_tests(file.stem(), text);
  }
  std::vector<TestDefinition> tests;
  if (const Pattern* pattern = definition_pattern(file)) {
    for (const Views& found : pattern->all_groups(text)) {
      tests.push_back({std::string(found[0]), join(Views(found.begin() + 1, found.end()), "")});
    }
  }
  return tests;
}

TestNames::TestNames(const std::vector<TestDefinition>& definitions) {
  for (const TestDefinition& test : definitions) {
    if (test.group.empty() && test.module.empty()) {
      phrases_.push_back(test.name);
    } else {
      by_identifier_.emplace(test.name, test);
    }
  }
}

bool TestNames::matches(std::string_view reported) const {
  const Views words = runs_of(reported.substr(0, reported.find_first_of("[<")), is_in_identifier);
  const auto is_named = [&words](const std::string& part) { return part.empty() || includes(words, part); };
  for (const std::string_view word : words) {
    for (auto [test, end] = by_identifier_.equal_range(word); test != end; ++test) {
      if (is_named(test->second.group) && is_named(test->second.module)) {
        return true;
      }
    }
  }
  // Go and Catch2 put the parts of a test after a slash.
  return std::ranges::any_of(phrases_, [reported](const std::string& phrase) {
    const size_t start = reported.rfind(phrase);
    if (start == std::string_view::npos) {
      return false;
    }
    const std::string_view rest = reported.substr(start + phrase.size());
    return (start == 0 || contains(".: ", reported.substr(start - 1, 1))) &&
           (rest.empty() || contains("/([<", rest.substr(0, 1)));
  });
}

TestNames tests_added_by(const git::Repository& repository, const std::vector<git::FilePair>& files) {
  std::vector<const git::Entry*> versions;
  git::Oids objects;
  for (const git::FilePair& file : files) {
    for (const git::Entry* version : {&file.before, &file.after}) {
      if (version->is_file()) {
        versions.push_back(version);
        objects.push_back(version->oid);
      }
    }
  }
  std::map<const git::Entry*, std::vector<TestDefinition>> defined;
  repository.read_texts(objects, [&](size_t i, std::string_view text) {
    defined[versions[i]] = tests_defined_in(versions[i]->path, text);
  });
  const auto key_of = [](const TestDefinition& test) { return std::pair(test.group, test.name); };
  std::vector<TestDefinition> added;
  std::vector<TestDefinition> removed;
  for (const auto& [before, after] : files) {
    append(added, subtract_old(defined[&after], defined[&before], key_of));
    append(removed, subtract_old(defined[&before], defined[&after], key_of));
  }
  return TestNames(subtract_old(added, removed, key_of));
}

TestNames tests_added_by(const Change& change) {
  const auto start = base_for(change, BaseFor::tests);
  return start ? tests_added_by(*change.repository, file_pairs(*change.repository, *start, change.head))
               : TestNames();
}

}  // namespace gatehouse
