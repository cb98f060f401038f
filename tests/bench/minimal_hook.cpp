// The least that a first pre-commit has to do in the repository of the hook benchmark: find the staged files
// and their config through git, and run clang-format on copies under watchdogs. It has no policy, rule or
// cache, so its time is a lower bound for Gatehouse's.

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <deque>

#include "base/environment.hpp"
#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/spawn.hpp"

namespace gatehouse::test {
namespace {

class Program {
 public:
  Program(const Strings& arguments, const Environment& environment, const fs::path& folder = {}) {
    Pipe input;
    Pipe output;
    pid_ = spawn({environment.find_program(arguments.front()).value(),
                  arguments,
                  environment.entries(),
                  folder,
                  {&input.reader, &output.writer},
                  std::nullopt});
    input_ = std::move(input.writer);
    output_.reset(::fdopen(::dup(output.reader.descriptor()), "r"));
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() {
    if (pid_ != 0) {
      ::kill(pid_, SIGKILL);
      wait();
    }
  }

  /// Returns whether it has succeeded.
  bool wait() {
    int status = 0;
    return ::waitpid(std::exchange(pid_, 0), &status, 0) > 0 && status == 0;
  }

  void send(std::string_view text) const { input_.write(text, "a pipe"); }

  /// Empty at the end of the output.
  std::string line() const {
    std::array<char, 512> text{};
    return std::fgets(text.data(), text.size(), output_.get()) != nullptr ? std::string(trim(text.data()))
                                                                          : "";
  }

  /// The next answer of `git cat-file --batch`.
  std::string object() const {
    const std::string header = line();
    std::string content(std::stoul(header.substr(header.rfind(' '))) + 1, '\0');
    content.resize(std::fread(content.data(), 1, content.size(), output_.get()) - 1);
    return content;
  }

 private:
  pid_t pid_ = 0;
  File input_;
  std::unique_ptr<FILE, int (*)(FILE*)> output_{nullptr, std::fclose};
};

/// Returns the paths of the staged files.
Strings copy_staged_files(const Program& diff, const Program& objects, const fs::path& folder) {
  Strings paths;
  std::string blobs = "HEAD:.clang-format\n";
  for (std::string line = diff.line(); !line.empty(); line = diff.line()) {
    blobs += concat(split(line, ' ').at(3), '\n');
    paths.push_back(line.substr(line.find('\t') + 1));
  }
  // Any folder above a file may have a config.
  const auto folders = folders_above(paths);
  for (const std::string_view above : folders) {
    objects.send(concat("HEAD:", above, '\n'));
  }
  objects.send(blobs);
  for (size_t i = 0; i < folders.size(); ++i) {
    objects.object();
  }
  for (const std::string& path : Strings{".clang-format"} + paths) {
    write_file(folder / path, objects.object());
  }
  return paths;
}

bool format_staged_files() {
  Environment environment = Environment::current();
  const Program diff({"git", "diff-index", "--cached", "HEAD"}, environment);
  const Program objects({"git", "cat-file", "--batch"}, environment);
  const TemporaryFolder copies;
  const Strings paths = copy_staged_files(diff, objects, copies.path());

  environment.set("GLIBC_TUNABLES", "glibc.malloc.top_pad=8000000:glibc.malloc.tcache_count=127");
  std::vector<Strings> commands(std::min(core_count(), paths.size()), Strings{"clang-format", "-i"});
  for (size_t i = 0; i < paths.size(); ++i) {
    commands[i % commands.size()].push_back(paths[i]);
  }
  std::deque<Program> watchdogs;
  std::deque<Program> formatters;
  for (const Strings& command : commands) {
    watchdogs.emplace_back(Strings{"/bin/sh", "-c", "read -r _"}, environment);
    formatters.emplace_back(command, environment, copies.path());
  }
  return !formatters.empty() && std::ranges::all_of(formatters, &Program::wait);
}

}  // namespace
}  // namespace gatehouse::test

int main() {
  return gatehouse::test::format_staged_files() ? 0 : 1;
}
