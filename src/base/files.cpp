#include "base/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/text.hpp"

namespace gatehouse {
namespace {

File open_for_writing(const fs::path& path, int flags) {
  const auto open = [&] { return File(::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666)); };
  File file = open();
  if (!file.is_open() && errno == ENOENT) {
    fs::create_directories(path.parent_path());
    file = open();
  }
  if (!file.is_open()) {
    throw_system_error(concat("cannot write ", path.native()));
  }
  return file;
}

/// It is not open if the file does not exist.
File open_for_reading(const fs::path& path) {
  File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open() && errno != ENOENT && errno != ENOTDIR) {
    throw_system_error(concat("cannot read ", path.native()));
  }
  return file;
}

void read_pieces(int descriptor, std::string_view name,
                 const std::function<bool(std::string_view)>& consume) {
  std::array<char, 16384> buffer;
  for (;;) {
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    throw_if_interrupted();
    if (count < 0) {
      throw_system_error(concat("cannot read ", name));
    }
    if (count == 0 || !consume({buffer.data(), static_cast<size_t>(count)})) {
      return;
    }
  }
}

std::string read_all(int descriptor, std::string_view name, size_t limit) {
  std::string content;
  if (struct stat status{}; ::fstat(descriptor, &status) == 0 && status.st_size > 0) {
    content.reserve(std::min(static_cast<size_t>(status.st_size), limit));
  }
  read_pieces(descriptor, name,
              [&](std::string_view piece) { return content.append(piece).size() <= limit; });
  return content;
}

}  // namespace

void throw_system_error(std::string_view action) {
  const int code = errno;
  const bool full = code == ENOSPC || code == EDQUOT;
  throw Blocked(concat(action, ": ", std::generic_category().message(code),
                       full ? "; free some space and try again" : ""));
}

File File::create(const fs::path& path) {
  return open_for_writing(path, O_TRUNC);
}

File File::append_to(const fs::path& path) {
  return open_for_writing(path, O_APPEND);
}

void File::close() {
  if (is_open()) {
    ::close(std::exchange(descriptor_, -1));
  }
}

void File::write(std::string_view bytes, const fs::path& name) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0) {
      throw_system_error(concat("cannot write ", name.native()));
    }
    bytes.remove_prefix(static_cast<size_t>(count));
  }
}

std::optional<std::string> read_file(const fs::path& path, size_t limit) {
  const File file = open_for_reading(path);
  return file.is_open() ? std::optional(read_all(file.descriptor(), path.native(), limit)) : std::nullopt;
}

bool read_in_pieces(const fs::path& path, const std::function<void(std::string_view)>& consume) {
  const File file = open_for_reading(path);
  if (file.is_open()) {
    read_pieces(file.descriptor(), path.native(), [&consume](std::string_view piece) {
      consume(piece);
      return true;
    });
  }
  return file.is_open();
}

std::optional<std::string> read_text_file(const fs::path& path, size_t limit) {
  std::optional<std::string> text = read_file(path, limit);
  if (text) {
    text->erase(0, text->size() - without_bom(*text).size());
  }
  return text;
}

std::string read_standard_input(size_t limit) {
  return read_all(STDIN_FILENO, "standard input", limit);
}

void write_file(const fs::path& path, std::string_view content) {
  File::create(path).write(content, path);
}

AtomicFile::AtomicFile(fs::path path, std::string_view content, fs::perms permissions)
    : path_(std::move(path)) {
  std::string name = fs::path(path_).replace_filename(concat(draft_prefix, "XXXXXX"));
  const File file(::mkstemp(name.data()));
  if (!file.is_open()) {
    throw_system_error(concat("cannot write ", path_.native()));
  }
  draft_ = name;
  try {
    file.write(content, path_);
    fs::permissions(draft_, permissions);
  } catch (...) {
    ::unlink(draft_.c_str());
    throw;
  }
}

AtomicFile::~AtomicFile() {
  if (!draft_.empty()) {
    ::unlink(draft_.c_str());
  }
}

void AtomicFile::commit() {
  fs::rename(draft_, path_);
  draft_.clear();
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / concat(scratch_prefix, "XXXXXX");
  if (::mkdtemp(name.data()) == nullptr) {
    throw_system_error(concat("cannot create ", name));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

File try_lock_file(const fs::path& path) {
  File file = open_for_writing(path, 0);
  if (::flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      throw_system_error(concat("cannot lock ", path.native()));
    }
    file.close();
  }
  return file;
}

File lock_file(const fs::path& path, const std::function<void()>& waiting) {
  for (;;) {
    if (File file = try_lock_file(path); file.is_open()) {
      return file;
    }
    throw_if_interrupted();
    waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

std::string change_stamp(const fs::path& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0) {
    return "";
  }
#ifdef __APPLE__
  const timespec changed = status.st_ctimespec;
#else
  const timespec changed = status.st_ctim;
#endif
  return concat(status.st_ino, ' ', status.st_size, ' ', changed.tv_sec, ' ', changed.tv_nsec);
}

std::vector<fs::path> list_folder(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

void remove_tree(const fs::path& path) {
  if (fs::is_directory(fs::symlink_status(path))) {
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add);
    for (const auto& entry : fs::directory_iterator(path)) {
      remove_tree(entry.path());
    }
  }
  fs::remove(path);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const fs::path relative = fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder));
  return !relative.empty() && *relative.begin() != "..";
}

}  // namespace gatehouse
