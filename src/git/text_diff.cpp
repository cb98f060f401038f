#include "git/text_diff.hpp"

#include <git2.h>

#include <memory>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "base/text.hpp"

namespace gatehouse::git {
namespace {

using OwnedPatch = std::unique_ptr<git_patch, decltype(&git_patch_free)>;

/// Loading and initialising it takes longer than a whole passing hook, so that waits until it is needed.
const SharedLibrary& libgit2() {
  static const SharedLibrary library = [] {
    SharedLibrary loaded({bundled_library(GATEHOUSE_LIBGIT2).c_str(), GATEHOUSE_LIBGIT2},
                         concat("install libgit2 ", LIBGIT2_VER_MAJOR, '.', LIBGIT2_VER_MINOR,
                                ", or install Gatehouse again"));
    if (loaded.function<decltype(::git_libgit2_init)>("git_libgit2_init")() < 0) {
      throw Blocked("libgit2 does not start; install it again");
    }
    return loaded;
  }();
  return library;
}

#define GIT_FUNCTION(name) libgit2().function<decltype(::git_##name)>("git_" #name)

void require(int status) {
  if (status < 0) {
    const git_error* error = GIT_FUNCTION(error_last)();
    throw Blocked(concat("libgit2 failed: ", error != nullptr ? error->message : "no reason given"));
  }
}

OwnedPatch make_patch(std::string_view before, std::string_view after, uint32_t context, uint32_t flags) {
  git_diff_options options;
  require(GIT_FUNCTION(diff_options_init)(&options, GIT_DIFF_OPTIONS_VERSION));
  options.context_lines = context;
  options.flags = flags | GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
  git_patch* patch = nullptr;
  require(GIT_FUNCTION(patch_from_buffers)(&patch, before.data(), before.size(), nullptr, after.data(),
                                           after.size(), nullptr, &options));
  return {patch, GIT_FUNCTION(patch_free)};
}

/// A diff numbers lines from 1, and gives an empty side the number of the line before it.
LineSpan to_span(int start, int count) {
  const auto begin = static_cast<size_t>(count == 0 ? start : start - 1);
  return {begin, begin + static_cast<size_t>(count)};
}

git_merge_file_input merge_input(std::string_view text) {
  git_merge_file_input input;
  require(GIT_FUNCTION(merge_file_input_init)(&input, GIT_MERGE_FILE_INPUT_VERSION));
  input.ptr = text.data();
  input.size = text.size();
  return input;
}

}  // namespace

std::string libgit2_version() {
  int major = 0;
  int minor = 0;
  int patch = 0;
  require(GIT_FUNCTION(libgit2_version)(&major, &minor, &patch));
  return concat(major, '.', minor, '.', patch);
}

std::vector<Hunk> diff_lines(std::string_view before, std::string_view after, Whitespace whitespace) {
  const OwnedPatch patch = make_patch(
      before, after, 0, whitespace == Whitespace::ignored ? GIT_DIFF_IGNORE_WHITESPACE : GIT_DIFF_NORMAL);
  std::vector<Hunk> hunks;
  for (size_t i = 0; i < GIT_FUNCTION(patch_num_hunks)(patch.get()); ++i) {
    const git_diff_hunk* hunk = nullptr;
    require(GIT_FUNCTION(patch_get_hunk)(&hunk, nullptr, patch.get(), i));
    hunks.push_back({to_span(hunk->old_start, hunk->old_lines), to_span(hunk->new_start, hunk->new_lines)});
  }
  return hunks;
}

std::string unified_diff(std::string_view before, std::string_view after) {
  const OwnedPatch patch = make_patch(before, after, 1, 0);
  git_buf buffer{};
  const std::unique_ptr<git_buf, decltype(&git_buf_dispose)> owner(&buffer, GIT_FUNCTION(buf_dispose));
  require(GIT_FUNCTION(patch_to_buf)(&buffer, patch.get()));
  const std::string_view text(buffer.ptr, buffer.size);
  return std::string(text.substr(std::min(text.find("@@"), text.size())));
}

std::optional<std::string> merge_texts(std::string_view ancestor, std::string_view ours,
                                       std::string_view theirs) {
  const git_merge_file_input base = merge_input(ancestor);
  const git_merge_file_input left = merge_input(ours);
  const git_merge_file_input right = merge_input(theirs);
  git_merge_file_result result{};
  const std::unique_ptr<git_merge_file_result, decltype(&git_merge_file_result_free)> owner(
      &result, GIT_FUNCTION(merge_file_result_free));
  require(GIT_FUNCTION(merge_file)(&result, &base, &left, &right, nullptr));
  return result.automergeable != 0 ? std::optional(std::string(result.ptr, result.len)) : std::nullopt;
}

}  // namespace gatehouse::git
