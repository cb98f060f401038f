#include "checks/size/diff_reader.hpp"

#include "base/parallel.hpp"

namespace gatehouse::size {

DiffReader::DiffReader(git::Repository repository, git::PatchRequest request)
    : repository_(std::move(repository)), request_(std::move(request)) {
  git::PatchRequest first = request_;
  first.on_list = [this](const std::vector<git::FilePair>& pairs) {
    diffs_.resize(pairs.size());
    is_read_.resize(pairs.size());
    pairs_ = pairs;
    is_listed_ = true;
    listed_.set_value();
  };
  workers_.push_back(std::async(std::launch::async, [this, first] {
    try {
      read(first, [this] { return unlisted_shards_ == 0U ? first_shard_end_ : pairs_.size(); });
    } catch (...) {
      if (is_listed_) {
        throw;
      }
      listed_.set_exception(std::current_exception());
    }
  }));
}

void DiffReader::read(git::PatchRequest request, const std::function<size_t()>& end) {
  auto kept = git::Patch::Keep::counts;
  request.keep = [&](const git::FilePair& pair) { return kept = request_.keep(pair); };
  request.on_patch = [&](const git::FilePair& pair, git::Patch patch) {
    FileDiff diff = FileDiff::of(pair, std::move(patch), kept);
    auto next = static_cast<size_t>(std::ranges::lower_bound(pairs_, pair.path(), {}, &git::FilePair::path) -
                                    pairs_.begin());
    const std::lock_guard lock(mutex_);
    if (next < pairs_.size() && pairs_[next] == pair) {
      is_read_[next] = true;
      diffs_[next++] = std::move(diff);
    }
    // The last shard does not have to be stopped.
    return (next < end() || end() == pairs_.size()) && !is_cancelled_;
  };
  read_patches(repository_, request);
}

/// Detecting all renames again would cost more than the shard saves. So it detects only the cheap ones, and
/// leaves the files that it pairs differently to the first process.
void DiffReader::read_shard(size_t begin, size_t end) {
  git::PatchRequest request = request_;
  request.first_path = pairs_[begin].path();
  request.skips_inexact_renames = true;
  request.on_list = [&](const std::vector<git::FilePair>& own) {
    const std::lock_guard lock(mutex_);
    for (size_t i = begin; i < end; ++i) {
      const auto found = std::ranges::lower_bound(own, pairs_[i].path(), {}, &git::FilePair::path);
      if (found == own.end() || *found != pairs_[i]) {
        first_shard_end_ = std::max(first_shard_end_, i + 1);
      }
    }
    --*unlisted_shards_;
  };
  read(request, [end] { return end; });
}

std::vector<git::FilePair> DiffReader::take_pairs() {
  // Fewer files do not pay for another process, and each process has its own copy of what it unpacks.
  constexpr size_t min_shard_files = 32;
  constexpr size_t max_shards = 4;
  listed_.get_future().get();
  const size_t count = pairs_.size();
  if (const size_t shards = std::min({core_count(), max_shards, count / min_shard_files}); shards > 1) {
    const std::lock_guard lock(mutex_);
    first_shard_end_ = count / shards;
    unlisted_shards_ = shards - 1;
    for (size_t shard = 1; shard < shards; ++shard) {
      workers_.push_back(std::async(std::launch::async, &DiffReader::read_shard, this, count * shard / shards,
                                    count * (shard + 1) / shards));
    }
  }
  return pairs_;
}

std::vector<FileDiff> DiffReader::take_diffs() {
  std::ranges::for_each(workers_, &std::future<void>::get);
  if (includes(is_read_, false)) {
    throw Blocked("git listed a changed file but gave no patch for it; run `git fsck`");
  }
  return std::move(diffs_);
}

}  // namespace gatehouse::size
