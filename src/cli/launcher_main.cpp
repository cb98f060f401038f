// Most programs have their code in `gatehouse`, and are this launcher, built with their name as
// GATEHOUSE_PROGRAM. A link would do as well, but a wheel cannot hold one.

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <vector>

#include "base/own_path.hpp"

int main(int argc, char** argv) {
  // An agent would go ahead after any other exit code than 2.
  const int blocked = std::strcmp(GATEHOUSE_PROGRAM, "gatehouse-agent-hook") == 0 ? 2 : 3;
  std::array<char, PATH_MAX> own{};
  if (!gatehouse::find_own_path(own)) {
    std::perror("gatehouse: blocked: cannot find the folder of " GATEHOUSE_PROGRAM);
    return blocked;
  }
  *std::strrchr(own.data(), '/') = '\0';
  std::array<char, PATH_MAX + sizeof "/gatehouse"> program{};
  std::array<char, PATH_MAX + sizeof "/" GATEHOUSE_PROGRAM> name{};
  std::snprintf(program.data(), program.size(), "%s/gatehouse", own.data());
  std::snprintf(name.data(), name.size(), "%s/" GATEHOUSE_PROGRAM, own.data());
  auto option = std::to_array("--as");
  std::vector<char*> arguments{program.data(), option.data(), name.data()};
  arguments.insert(arguments.end(), argv + 1, argv + argc + 1);
  ::execv(program.data(), arguments.data());
  std::perror("gatehouse: blocked: " GATEHOUSE_PROGRAM " needs the program gatehouse in the same folder");
  return blocked;
}
