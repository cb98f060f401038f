#include "git/repository.hpp"

#include "git/batch_processes.hpp"
#include "git/object_cache.hpp"

namespace gatehouse::git {
namespace {

Environment with_stable_output(Environment environment) {
  // A batch process must not keep its answer in a buffer.
  environment.unset("GIT_FLUSH");
  // A push sends the real objects, whatever `git replace` shows in their place.
  return environment.set("LC_ALL", "C").set("GIT_OPTIONAL_LOCKS", "0").set("GIT_NO_REPLACE_OBJECTS", "1");
}

std::string_view error_line(std::string_view err) {
  for (const std::string_view line : split(err, '\n')) {
    if (line.starts_with("fatal: ") || line.starts_with("error: ")) {
      return line.substr(line.find(' ') + 1);
    }
  }
  return first_line(err);
}

void require_success(const Strings& arguments, const ProcessResult& reply) {
  if (!reply.ok()) {
    size_t verb = 0;
    while (arguments.at(verb) == "-c" || arguments[verb] == "-C") {
      verb += 2;
    }
    throw Blocked(concat("git ", arguments[verb], " failed: ", error_line(reply.err)));
  }
}

/// git starts a hook at the top of the working tree. It sets GIT_DIR unless it has found the repository in
/// `.git` and no setting moves the working tree.
bool has_usual_layout(const fs::path& folder) {
  return std::ranges::all_of(std::array{"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE"},
                             [](const char* name) { return env_value(name).empty(); }) &&
         is_top_of_work_tree(folder) && fs::is_directory(fs::symlink_status(folder / ".git")) &&
         !fs::exists(folder / ".git/commondir");
}

}  // namespace

std::string oid_lines(const Oids& objects) {
  std::string lines;
  for (const Oid& object : objects) {
    lines += concat(object.hex, '\n');
  }
  return lines;
}

std::string range_lines(const Oids& tips, const Oids& old) {
  std::string lines = oid_lines(tips);
  for (const Oid& commit : old) {
    lines += concat('^', commit.hex, '\n');
  }
  return lines;
}

Oids oids_in_lines(std::string_view reply) {
  const Views lines = split(reply, '\n');
  return {lines.begin(), lines.end()};
}

ProcessResult run_here(const Strings& arguments) {
  return run_process(
      {.arguments = Strings{"git"} + arguments, .environment = with_stable_output(Environment::current())});
}

bool is_top_of_work_tree(const fs::path& folder) {
  return fs::exists(folder / ".git/HEAD") || fs::is_regular_file(folder / ".git");
}

fs::path work_tree_of_hook() {
  return is_top_of_work_tree(".") ? fs::current_path() : Repository::discover().root();
}

std::string version() {
  const ProcessResult reply = run_here({"version"});
  return std::string(split(trim(reply.out), ' ').at(2));
}

bool version_at_least(int major, int minor) {
  const std::string text = version();
  const Views parts = split(text, '.');
  const auto number = [&parts](size_t index) { return std::stoi(std::string(parts.at(index))); };
  return std::pair(number(0), number(1)) >= std::pair(major, minor);
}

Repository::Repository()
    : batch_processes_(std::make_shared<BatchProcesses>()), object_cache_(std::make_shared<ObjectCache>()) {}

Repository Repository::here(const fs::path& folder) {
  Repository repository;
  repository.environment_ = with_stable_output(Environment::current());
  repository.root_ = folder;
  return repository;
}

Repository Repository::located() const {
  Repository repository = *this;
  const ProcessResult reply = repository.locate();
  if (contains(reply.err, "not a git repository")) {
    throw UsageError("not a git repository; run this inside one, or create one with `git init`");
  }
  if (repository.git_dir_.empty()) {
    throw Blocked(
        concat("git cannot open this repository: ", error_line(reply.err), "; run `git status` for details"));
  }
  repository.pin_work_tree();
  return repository;
}

Repository Repository::located_for_hook() const try {
  Repository repository = *this;
  // The tree is needed next, and asking for it now saves one wait for git.
  if (!has_usual_layout(root_) || !(repository.head_ = read_ids({"HEAD^{commit}", "HEAD^{tree}"}).front())) {
    return located();
  }
  repository.git_dir_ = repository.common_dir_ = root_ / ".git";
  repository.has_work_tree_ = true;
  repository.object_format_ = repository.head_->is_sha1() ? "sha1" : "sha256";
  return repository;
} catch (const Blocked&) {
  // This explains better why git cannot open the repository.
  return located();
}

Repository Repository::discover_and_compare(Comparison& comparison) {
  Repository repository = here();
  const ProcessResult reply =
      repository.locate({"HEAD", concat(comparison.base, "...", comparison.head), "--"});
  if (!reply.ok()) {
    return discover();
  }
  repository.pin_work_tree();
  // The reply ends with the head, the base, each merge base after a "^", and "--".
  Views lines = split(reply.out, '\n');
  for (lines.pop_back(); lines.back().starts_with('^'); lines.pop_back()) {
    comparison.merge_bases.emplace_back(lines.back().substr(1));
  }
  comparison.head_commit = Oid(lines.at(lines.size() - 2));
  repository.head_ = Oid(lines.at(lines.size() - 3));
  return repository;
}

/// GIT_DIR and GIT_WORK_TREE may be relative to the current folder, but git will now be started in the root.
void Repository::pin_work_tree() {
  if (!env_value("GIT_WORK_TREE").empty()) {
    environment_.set("GIT_DIR", git_dir_.native()).set("GIT_WORK_TREE", root_.native());
  }
}

Repository Repository::outside_hook(const fs::path& git_dir, const fs::path& work_tree) {
  Repository repository;
  repository.environment_ = with_stable_output(Environment::without_git());
  for (const char* kept : {"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"}) {
    if (!env_value(kept).empty()) {
      repository.environment_.set(kept, env_value(kept));
    }
  }
  repository.environment_.set("GIT_DIR", git_dir.native()).set("GIT_WORK_TREE", work_tree.native());
  repository.root_ = work_tree;
  return repository;
}

std::optional<Repository> Repository::open(const fs::path& git_dir, const fs::path& work_tree) {
  Repository repository = outside_hook(git_dir, work_tree);
  if (fs::exists(git_dir)) {
    repository.locate();
  }
  return repository.git_dir_.empty() ? std::nullopt : std::optional(std::move(repository));
}

Repository Repository::create_bare(const fs::path& folder, const Oid& object) {
  Repository repository = outside_hook(folder, folder);
  repository.environment_.unset("GIT_WORK_TREE");
  repository.run({"init", "--quiet", "--bare",
                  "--template=", object.is_sha1() ? "--object-format=sha1" : "--object-format=sha256"});
  repository.locate();
  return repository;
}

ProcessResult Repository::locate(const Strings& revisions) {
  const Strings arguments{"rev-parse",        "--path-format=absolute", "--git-dir",
                          "--git-common-dir", "--show-object-format",   "--is-inside-work-tree",
                          "--show-cdup"};
  ProcessResult reply = try_run(arguments + revisions);
  const Views lines = split(reply.out, '\n');
  // Exit code 1 only says that HEAD has no commit yet.
  if (reply.exit_code > 1 || lines.size() < 4) {
    return reply;
  }
  if (lines[3] != "true" && lines[3] != "false") {
    throw UsageError("the path of this repository contains a line break; rename the folder");
  }
  git_dir_ = lines[0];
  common_dir_ = lines[1];
  object_format_ = lines[2];
  has_work_tree_ = lines[3] == "true";
  root_ = has_work_tree_ ? fs::canonical(root_ / lines.at(4)) : git_dir_;
  if (reply.ok()) {
    head_ = Oid(lines.back());
  }
  return reply;
}

fs::path Repository::index_file() const {
  const auto given = environment_.get("GIT_INDEX_FILE");
  return given ? root_ / *given : git_dir_ / "index";
}

bool Repository::is_partial() const {
  return std::ranges::any_of(list_folder(common_dir_ / "objects/pack"),
                             [](const fs::path& file) { return file.extension() == ".promisor"; });
}

Repository Repository::with(std::string_view name, std::string_view value) const {
  Repository copy = *this;
  copy.environment_.set(name, value);
  return copy;
}

Command Repository::command_for(const Strings& arguments) const {
  Command command{.arguments = Strings{"git"} + arguments, .environment = environment_, .folder = root_};
  // Otherwise glibc releases git's memory after each file, and has to map it again for the next.
  command.environment.set("MALLOC_TRIM_THRESHOLD_", "16000000").set("MALLOC_MMAP_THRESHOLD_", "16000000");
  return command;
}

ProcessResult Repository::try_run(const Strings& arguments, std::string_view input) const {
  Command command = command_for(arguments);
  command.input = input;
  return batch_processes_->run(command);
}

void Repository::prepare(const Strings& arguments) const {
  batch_processes_->prepare(command_for(arguments));
}

std::string Repository::run(const Strings& arguments, std::string_view input) const {
  ProcessResult reply = try_run(arguments, input);
  require_success(arguments, reply);
  return std::move(reply.out);
}

void Repository::stream(const Strings& arguments, std::string_view input,
                        const std::function<bool(std::string_view)>& consume) const {
  Command command = command_for(arguments);
  command.input = input;
  command.consume = consume;
  // Otherwise git flushes after every record when it writes to a pipe.
  command.environment.set("GIT_FLUSH", "0");
  require_success(arguments, gatehouse::run_process(command));
}

void Repository::ask(const Strings& arguments, std::string_view request,
                     const std::function<bool(std::string_view)>& consume) const {
  if (const auto end = batch_processes_->ask(command_for(arguments), request, consume)) {
    throw Blocked(concat("git ", arguments.front(), " failed: ", error_line(end->err)));
  }
}

std::optional<Oid> Repository::find_commit(const std::string& revision) const {
  return find_commits({revision}).at(0);
}

Oid Repository::empty_tree() const {
  return Oid(trim(run({"hash-object", "-t", "tree", "--stdin"})));
}

fs::path Repository::git_path(const std::string& name) const {
  return (root_ / trim_end(run({"rev-parse", "--git-path", name}))).lexically_normal();
}

}  // namespace gatehouse::git
