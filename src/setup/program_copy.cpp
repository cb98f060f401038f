#include "setup/program_copy.hpp"

#include "base/installation.hpp"

namespace gatehouse::setup {
namespace {

/// The hook scripts have this name too.
fs::path top_of_copy(const git::Repository& repository) {
  return repository.common_dir() / "gatehouse-programs";
}

/// A hard link takes no space. An upgrade replaces a file and does not write to it, so the link stays whole.
void link_or_copy(const fs::path& file, const fs::path& target) {
  fs::create_directories(target.parent_path());
  std::error_code cannot_link;
  fs::create_hard_link(fs::canonical(file), target, cannot_link);
  if (cannot_link) {
    fs::copy_file(file, target);
  }
}

}  // namespace

bool is_in_environment(const fs::path& programs) {
  return fs::exists(programs.parent_path() / "pyvenv.cfg") ||
         fs::exists(programs.parent_path() / "conda-meta") || is_in_unpacked_wheel(programs);
}

fs::path program_copy_folder(const git::Repository& repository) {
  return top_of_copy(repository) / "bin";
}

void update_program_copy(const git::Repository& repository, const fs::path& programs) {
  const fs::path top = top_of_copy(repository);
  // An agent's settings may name an earlier copy, so that is renewed from any installation.
  if (is_within(programs, top) || (!is_in_environment(programs) && !fs::exists(top))) {
    return;
  }
  const fs::path draft = top.native() + ".new";
  fs::remove_all(draft);
  for (const char* name :
       {"gatehouse", "gatehouse-pre-commit", "gatehouse-commit-msg", "gatehouse-pre-push",
        "gatehouse-agent-hook", "kernels-check", "prsize", "stack-check", "gatehouse-uv", "uv"}) {
    if (fs::exists(programs / name)) {
      link_or_copy(programs / name, draft / "bin" / name);
    }
  }
  for (const fs::path& library : list_folder(bundled_libraries_folder(programs))) {
    link_or_copy(library, draft / "libexec/gatehouse" / library.filename());
  }
  fs::remove_all(top);
  fs::rename(draft, top);
}

void remove_program_copy(const git::Repository& repository) {
  fs::remove_all(top_of_copy(repository));
}

}  // namespace gatehouse::setup
