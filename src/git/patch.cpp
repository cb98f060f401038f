#include "git/patch.hpp"

namespace gatehouse::git {
namespace {

/// git shows a change of type, such as a file that became a link, as one patch that deletes and one that
/// adds.
bool changes_kind(const FilePair& pair) {
  return !pair.is_added() && !pair.is_deleted() && pair.before.mode != pair.after.mode &&
         !(pair.before.is_file() && pair.after.is_file());
}

/// Parses the list of files and then their patches, which arrive in pieces of any size.
class PatchReader {
 public:
  explicit PatchReader(const PatchRequest& request) : request_(request) {}

  bool take(std::string_view bytes) {
    if (!pairs_) {
      bytes = take_list(bytes);
    }
    lines_.take(bytes, [this](std::string_view line) {
      if (wants_more_) {
        take_line(line);
      }
    });
    return wants_more_;
  }

  void finish() {
    if (!pairs_) {
      request_.on_list(pairs_.emplace(parse_file_pairs(list_)));
    }
    finish_patch();
  }

 private:
  /// An empty record ends the list. Returns what follows it.
  std::string_view take_list(std::string_view bytes) {
    const size_t known = list_.size();
    list_ += bytes;
    const size_t end = list_.find(std::string_view("\0\0", 2), known - (known > 0 ? 1 : 0));
    if (end == std::string::npos) {
      return {};
    }
    request_.on_list(pairs_.emplace(parse_file_pairs(std::string_view(list_).substr(0, end + 1))));
    list_.clear();
    return bytes.substr(end + 2 - known);
  }

  void start_patch() {
    const bool is_second_half = pair_ != nullptr && changes_kind(*pair_) && !is_second_half_;
    if (!is_second_half) {
      finish_patch();
      pair_ = &pairs_->at(next_pair_++);
    }
    is_second_half_ = is_second_half;
    patch_ = {};
    keep_ = request_.keep(*pair_);
    added_bytes_ = 0;
  }

  void finish_patch() {
    if (pair_ != nullptr && wants_more_) {
      wants_more_ = request_.on_patch(*pair_, std::move(patch_));
    }
  }

  void take_line(std::string_view line) {
    const char sign = line.front();
    if (sign == 'd' && line.starts_with("diff --git ")) {
      start_patch();
    } else if (sign == '@') {
      // "@@ -<start>[,<count>] +<start>[,<count>] @@", where a side with no lines starts one line early.
      line.remove_prefix(line.find('+') + 1);
      const size_t end = line.find_first_of(", ");
      const size_t start = parse_number(line.substr(0, end)).value();
      patch_.edits.push_back({.position = line.substr(end).starts_with(",0 ") ? start : start - 1});
    } else if (patch_.edits.empty()) {
      patch_.is_binary_to_git = patch_.is_binary_to_git || line.starts_with("Binary files ");
    } else if (sign == '+') {
      take_added(line.substr(1));
    } else if (sign == '-') {
      ++patch_.edits.back().deleted;
      patch_.deleted_text += keep_ != Patch::Keep::counts ? line.substr(1) : "";
    }
  }

  void take_added(std::string_view line) {
    Patch::Edit& edit = patch_.edits.back();
    if (edit.position == 0 && added_bytes_ < sniffed_bytes && patch_.binary_reason.empty() &&
        (edit.added == 0 || request_.forces_text)) {
      patch_.binary_reason = binary_reason_of(line.substr(0, sniffed_bytes - added_bytes_));
    }
    ++edit.added;
    added_bytes_ += line.size();
    if (keep_ == Patch::Keep::everything && patch_.binary_reason.empty()) {
      patch_.added_text += line;
    }
  }

  const PatchRequest& request_;
  /// The part of the list that has arrived so far.
  std::string list_;
  LineJoiner lines_;
  std::optional<std::vector<FilePair>> pairs_;
  size_t next_pair_ = 0;
  bool wants_more_ = true;

  const FilePair* pair_ = nullptr;
  Patch patch_;
  Patch::Keep keep_ = Patch::Keep::counts;
  bool is_second_half_ = false;
  size_t added_bytes_ = 0;
};

}  // namespace

void read_patches(const Repository& repository, const PatchRequest& request) {
  // The algorithm is given explicitly, so that no attribute or setting changes which lines differ.
  Strings arguments =
      raw_diff_options() +
      Strings{"-p",          "-U0", "--indent-heuristic", "--diff-algorithm=myers", "--submodule=short",
              "--full-index"};
  if (request.skips_inexact_renames) {
    arguments.emplace_back("-l1");
  }
  if (request.forces_text) {
    arguments.emplace_back("--text");
  }
  if (!request.first_path.empty()) {
    arguments.push_back("--skip-to=" + request.first_path);
  }
  if (request.skips_added) {
    arguments.emplace_back("--diff-filter=a");
  }
  if (!request.paths.empty()) {
    // The path of an added file also selects what a folder of that name had.
    append(arguments, {"--no-renames", "--diff-filter=A"});
  }
  PatchReader reader(request);
  const auto take = [&reader](std::string_view bytes) { return reader.take(bytes); };
  // A process that stays is of use only for a request that may come again with other commits.
  if (request.first_path.empty() && request.paths.empty() &&
      std::ranges::all_of(request.ends, Oid::is_full)) {
    diff_trees(repository, arguments, Oid(request.ends.at(0)), Oid(request.ends.at(1)), take);
  } else {
    for_comparing_commits(repository)
        .with("GIT_LITERAL_PATHSPECS", "1")
        .stream(Strings{"diff-tree", "-r"} + arguments + request.ends + Strings{"--"} + request.paths, {},
                take);
  }
  reader.finish();
}

void fetch_differing_blobs(const Repository& repository, const Oid& base, const Oid& head) {
  repository.run({"diff-tree", "-r", "--no-renames", "--shortstat", base.hex, head.hex, "--"});
}

}  // namespace gatehouse::git
