// A gate that builds on its old output must give the verdict that a fresh clone gives.

#include <random>

#include "support/sandbox.hpp"

namespace gatehouse::test {
namespace {

/// A library of numbered units, which a shared file and a main program tie together.
struct SampleProject {
  std::string name;
  std::string command;
  std::map<std::string, std::string> files;
  std::string unit_ending;
  /// "N" stands for the unit's number, and "V" for a value that must be 1.
  std::string unit;
  std::string shared_path;
  std::string shared;
};

std::ostream& operator<<(std::ostream& stream, const SampleProject& project) {
  return stream << project.name;
}

const std::string c_unit = "#include \"shared.h\"\nint fN(void) { return V * SHARED; }\n";
const std::string c_main =
    "int f0(void), f1(void), f2(void);\nint main(void) { return f0() * f1() * f2() != 1; }\n";

// The Makefile knows of no header, and CMake is not told to look for new sources.
const SampleProject projects[] = {
    {"make",
     "make && ./program",
     {{".gitignore", "*.o\nprogram\n"},
      {"Makefile", "program: main.o u0.o u1.o u2.o\n\t$(CC) -o $@ $^\n"},
      {"main.c", c_main}},
     ".c",
     c_unit,
     "shared.h",
     "#define SHARED V\n"},
    {"cmake",
     "cmake -B build -G Ninja -DCMAKE_C_COMPILER_FORCED=ON && ninja -C build && build/program",
     {{".gitignore", "build/\n"},
      {"CMakeLists.txt",
       "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nfile(GLOB all *.c)\nadd_executable(program "
       "${all})\n"},
      {"main.c", c_main}},
     ".c",
     c_unit,
     "shared.h",
     "#define SHARED V\n"},
    {"python",
     "/usr/bin/python3 main.py",
     {{".gitignore", "__pycache__/\n"}, {"main.py", "import u0, u1, u2\nassert u0.x * u1.x * u2.x == 1\n"}},
     ".py",
     "import shared\nx = V * shared.x\n",
     "shared.py",
     "x = V\n"}};

class IncrementalGate : public Sandbox,
                        public testing::WithParamInterface<std::tuple<SampleProject, unsigned>> {
 protected:
  size_t pick(size_t count) { return random_() % count; }

  /// A comment of a fixed length makes each version new, and keeps its size.
  std::string version_of(const std::string& text, size_t number, bool is_correct) {
    return concat(replace_all(replace_all(text, "fN", concat('f', number)), "V", is_correct ? "1" : "2"),
                  project_.unit_ending == ".py" ? "# " : "// ", 1000 + ++counter_, '\n');
  }

  std::string unit_path(size_t number) const { return concat('u', number, project_.unit_ending); }

  void write_correct_files() {
    for (size_t number = 0; number < 3; ++number) {
      write(unit_path(number), version_of(project_.unit, number, true));
    }
    write(project_.shared_path, version_of(project_.shared, 0, true));
  }

  void take_step() {
    const size_t number = pick(3);
    const std::string unit = unit_path(number);
    switch (pick(8)) {
      case 0:
        ok("rm -f " + unit);
        break;
      case 1:
        ok(concat("[ ! -e ", unit, " ] || mv ", unit, " moved", ++counter_, project_.unit_ending));
        break;
      case 2:
        ok("git read-tree -u --reset HEAD^");
        break;
      case 3:
        write(project_.shared_path, version_of(project_.shared, 0, pick(2) == 0));
        break;
      case 4:
        write(project_.shared_path, version_of(project_.shared, 0, pick(2) == 0));
        write(unit, version_of(project_.unit, number, true));
        break;
      default:
        write(unit, version_of(project_.unit, number, pick(3) != 0));
    }
  }

  const SampleProject& project_ = std::get<0>(GetParam());
  std::mt19937 random_{std::get<1>(GetParam())};
  int counter_ = 0;
};

TEST_P(IncrementalGate, AgreesWithAFreshClone) {
  for (const auto& [path, content] : project_.files) {
    write(path, content);
  }
  write_correct_files();
  start(concat("gates: {build: '", project_.command, "'}"));
  ok("git commit -qn --allow-empty -m Second; gatehouse run build");
  bool was_correct = true;
  for (int step = 0; step < 10; ++step) {
    // Most steps should start from output that a pass has left.
    if (!was_correct && pick(3) != 0) {
      ok("rm -f moved*");
      write_correct_files();
    } else {
      take_step();
    }
    ok("git add -A; git commit -qn --allow-empty -m Step");
    was_correct = sh("rm -rf ../fresh; git clone -q . ../fresh; cd ../fresh; " + project_.command).code == 0;
    ASSERT_THAT(sh("gatehouse run build"), exits(was_correct ? 0 : 1))
        << ok("git log -3 -p --format=---- -U0");
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, IncrementalGate,
                         testing::Combine(testing::ValuesIn(projects), testing::Range(1U, 4U)));

}  // namespace
}  // namespace gatehouse::test
