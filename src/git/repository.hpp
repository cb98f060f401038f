#pragma once

#include "base/error.hpp"
#include "base/process.hpp"

namespace gatehouse::git {

/// An object's full name: SHA-1 or SHA-256, in hexadecimal.
struct Oid {
  std::string hex;

  Oid() = default;
  explicit Oid(std::string_view text) : hex(text) {}

  /// Whether `text` has the form of one.
  static bool is_full(std::string_view text) {
    return (text.size() == 40 || text.size() == 64) && is_hexadecimal(text);
  }

  bool is_sha1() const { return hex.size() == 40; }
  std::string abbreviated() const { return hex.substr(0, 10); }
  auto operator<=>(const Oid&) const = default;
};
using Oids = std::vector<Oid>;

/// GitHub has the same limit for a file.
constexpr uint64_t max_object_bytes = uint64_t{100} << 20;

/// An object that would have to be held in memory is larger than `max_object_bytes`.
struct ObjectTooLarge : Blocked {
  explicit ObjectTooLarge(std::string object);

  /// The name that the object was requested by.
  std::string name;
};

constexpr std::string_view branch_prefix = "refs/heads/";

/// One id on each line, for git's standard input.
std::string oid_lines(const Oids& objects);
/// The same for the commits that are reachable from `tips` but not from `old`.
std::string range_lines(const Oids& tips, const Oids& old);
Oids oids_in_lines(std::string_view reply);

/// Runs git in the current folder, which need not be a repository.
ProcessResult run_here(const Strings& arguments);

/// Whether the folder has a `.git` that holds a repository or leads to one.
bool is_top_of_work_tree(const fs::path& folder);
/// The top of the working tree, for a hook that git runs during a commit.
fs::path work_tree_of_hook();

/// git's version as "2.39.5".
std::string version();
bool version_at_least(int major, int minor);

/// Gets the position of a blob in the request, and its content.
using BlobVisitor = std::function<void(size_t, std::string_view)>;

/// Two revisions, and what git resolves them to.
struct Comparison {
  std::string base;
  std::string head;
  /// Both stay empty if git does not know a revision.
  std::optional<Oid> head_commit{};
  Oids merge_bases{};
};

class BatchProcesses;
class ObjectCache;

/// A repository. Everything is read through git's plumbing commands, so every layout that git supports works.
class Repository {
 public:
  Repository();

  /// The repository around the current folder, with a hook's GIT_* variables honoured. Throws UsageError.
  static Repository discover() { return here().located(); }
  /// The same, and the one git process also fills in `comparison`.
  static Repository discover_and_compare(Comparison& comparison);
  /// The same without starting git to locate it. It can run git commands, but its folders and HEAD are not
  /// set.
  static Repository here(const fs::path& folder = fs::current_path());
  /// Another repository, to which a hook's variables do not apply.
  static std::optional<Repository> open(const fs::path& git_dir, const fs::path& work_tree);
  /// The same for the top of a working tree.
  static std::optional<Repository> open(const fs::path& checkout) {
    return open(checkout / ".git", checkout);
  }

  /// A new, empty repository in `folder`, with the hash function that `object` was named by.
  static Repository create_bare(const fs::path& folder, const Oid& object);

  /// What discover() gives for one that here() has given. The two share their batch processes.
  Repository located() const;
  /// The same in a hook. With the usual layout, it needs only the process that reads objects.
  Repository located_for_hook() const;

  /// The top of the working tree, or the git folder where there is none.
  const fs::path& root() const { return root_; }
  const fs::path& git_dir() const { return git_dir_; }
  /// The git folder that all worktrees share.
  const fs::path& common_dir() const { return common_dir_; }
  fs::path index_file() const;
  bool has_work_tree() const { return has_work_tree_; }
  const std::string& object_format() const { return object_format_; }
  bool is_shallow() const { return fs::exists(common_dir_ / "shallow"); }
  /// Whether it is a partial clone, which fetches objects on demand.
  bool is_partial() const;
  /// Nothing before the first commit.
  const std::optional<Oid>& head() const { return head_; }

  /// The same repository, with one more variable in git's environment.
  Repository with(std::string_view name, std::string_view value) const;
  ProcessResult try_run(const Strings& arguments, std::string_view input = {}) const;
  /// git's standard output. Throws Blocked if git fails.
  std::string run(const Strings& arguments, std::string_view input = {}) const;
  /// The same, for output that is too large to keep. See Command::consume.
  void stream(const Strings& arguments, std::string_view input,
              const std::function<bool(std::string_view)>& consume) const;

  /// The same through a process that stays for the next request. `consume` returns false once it has the
  /// whole answer. git remembers refs and the index, so a request may name objects only by their ids.
  void ask(const Strings& arguments, std::string_view request,
           const std::function<bool(std::string_view)>& consume) const;
  /// Starts a command that waits for its input, so that it is ready sooner when it is run or asked.
  void prepare(const Strings& arguments) const;
  /// The same for the process that reads objects.
  void prepare_to_read() const;

  /// The commit behind each revision, with tags peeled; nothing where there is no such commit here.
  std::vector<std::optional<Oid>> find_commits(const Strings& revisions) const;
  std::optional<Oid> find_commit(const std::string& revision) const;
  /// `name` may be "<commit>:<path>".
  bool has_object(const std::string& name) const { return try_run({"cat-file", "-e", name}).ok(); }
  Oid tree_of(const Oid& commit) const { return read_tree(commit).first; }
  Oid empty_tree() const;
  /// The id and the content of the tree of a commit, or of a tree itself.
  std::pair<Oid, std::string> read_tree(const Oid& object) const;
  /// The contents of objects, read with one git process.
  Strings read(const Oids& objects) const;
  /// The content of one object, without its byte order mark.
  std::string read_text(const Oid& object) const;
  /// Calls `visit` for each blob. A name such as "<commit>:<path>" that is not a blob is skipped. For a
  /// binary over `max_object_bytes`, `visit` gets only the start.
  void read_each(Strings names, const BlobVisitor& visit) const;
  /// The same for objects that must exist, and it returns their sizes. For a text over that limit it calls
  /// `on_oversized` instead of throwing.
  std::vector<uint64_t> read_files(const Oids& objects, const BlobVisitor& visit,
                                   const std::function<void(size_t)>& on_oversized) const;
  /// The same for the objects that git considers text, without their byte order marks. No other object is
  /// held in memory.
  void read_texts(const Oids& objects, const BlobVisitor& visit) const;
  /// In bytes.
  std::vector<uint64_t> sizes(const Oids& objects) const;
  /// Where a file of the git folder is, such as "hooks", given config and environment.
  fs::path git_path(const std::string& name) const;

 private:
  Command command_for(const Strings& arguments) const;
  static Repository outside_hook(const fs::path& git_dir, const fs::path& work_tree);
  /// Through the process that reads objects, which remembers refs. The contents go into the object cache.
  std::vector<std::optional<Oid>> read_ids(const Strings& names) const;
  ProcessResult locate(const Strings& revisions = {"--verify", "--quiet", "HEAD"});
  void pin_work_tree();

  std::shared_ptr<BatchProcesses> batch_processes_;
  std::shared_ptr<ObjectCache> object_cache_;
  Environment environment_;
  fs::path root_;
  fs::path git_dir_;
  fs::path common_dir_;
  bool has_work_tree_ = false;
  std::string object_format_;
  std::optional<Oid> head_;
};

}  // namespace gatehouse::git
