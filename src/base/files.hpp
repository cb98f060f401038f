#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gatehouse {

namespace fs = std::filesystem;

/// Throws Blocked with `action` and the system's word for errno.
[[noreturn]] void throw_system_error(std::string_view action);

/// An open file descriptor.
class File {
 public:
  File() = default;
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File() { close(); }

  /// Creates or empties `path`, and the folders above it.
  static File create(const fs::path& path);
  static File append_to(const fs::path& path);

  int descriptor() const { return descriptor_; }
  bool is_open() const { return descriptor_ >= 0; }
  void close();
  /// `name` is for the error message.
  void write(std::string_view bytes, const fs::path& name) const;

 private:
  int descriptor_ = -1;
};

constexpr size_t no_size_limit = std::numeric_limits<size_t>::max();

/// Nothing if the file does not exist. Reading stops soon after `limit`, which the caller then enforces.
std::optional<std::string> read_file(const fs::path& path, size_t limit = no_size_limit);
/// The same for a text, without its byte order mark.
std::optional<std::string> read_text_file(const fs::path& path, size_t limit = no_size_limit);
/// Gives `consume` a file's content in pieces. False if the file does not exist.
bool read_in_pieces(const fs::path& path, const std::function<void(std::string_view)>& consume);
std::string read_standard_input(size_t limit = no_size_limit);
void write_file(const fs::path& path, std::string_view content);

/// How the names of a Replacement's draft and of a TemporaryFolder start. Only a kill leaves one behind.
constexpr std::string_view draft_prefix = ".gatehouse-draft.";
constexpr std::string_view scratch_prefix = "gatehouse-scratch.";

constexpr fs::perms plain_file_permissions{0644};

/// New content for a file, written beside it. The file changes, atomically, only on commit().
class AtomicFile {
 public:
  AtomicFile(fs::path path, std::string_view content, fs::perms permissions = plain_file_permissions);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void commit();

 private:
  fs::path path_;
  fs::path draft_;
};

/// A private folder in the system's temporary folder, removed with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

/// Locks `path` until the file is closed, which a kill also does. Calls `waiting` while another holds it.
File lock_file(const fs::path& path, const std::function<void()>& waiting);
/// The same without waiting. The file is not open if another holds the lock.
File try_lock_file(const fs::path& path);

/// Like fs::exists, but also for a link that leads nowhere.
inline bool is_present(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

/// Text that changes with every write to a file, even one that sets its time back. Empty if there is none.
std::string change_stamp(const fs::path& path);

/// Empty for a folder that cannot be read, or is none.
std::vector<fs::path> list_folder(const fs::path& folder);

/// Like fs::remove_all, but also where a build has left read-only folders.
void remove_tree(const fs::path& path);

/// Whether `path` is `folder` or lies below it, once symbolic links are resolved.
bool is_within(const fs::path& path, const fs::path& folder);

}  // namespace gatehouse
