#include "checks/size/differ.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace gatehouse::size {
namespace {

/// Fewer files do not pay for another process.
constexpr size_t least_share = 32;
/// Each process holds its own copy of what it unpacks.
constexpr size_t max_shares = 4;

}  // namespace

Differ::Differ(git::Repository repository, git::PatchRequest request)
    : repository_(std::move(repository)), request_(std::move(request)) {
  git::PatchRequest first = request_;
  first.on_list = [this](const std::vector<git::FilePair>& pairs) {
    readings_.resize(pairs.size());
    pairs_ = pairs;
    is_listed_ = true;
    listed_.set_value();
  };
  workers_.push_back(std::async(std::launch::async, [this, first] {
    try {
      read(first, [this] { return unlisted_shares_ == 0U ? first_end_ : pairs_.size(); });
    } catch (...) {
      if (is_listed_) {
        throw;
      }
      listed_.set_exception(std::current_exception());
    }
  }));
}

size_t Differ::position_of(const git::FilePair& pair) const {
  return static_cast<size_t>(std::ranges::lower_bound(pairs_, pair.path(), {}, &git::FilePair::path) -
                             pairs_.begin());
}

void Differ::read(git::PatchRequest request, const std::function<size_t()>& end) {
  auto kept = git::Patch::Keep::counts;
  request.keep = [&](const git::FilePair& pair) { return kept = request_.keep(pair); };
  request.on_patch = [&](const git::FilePair& pair, git::Patch patch) {
    Reading reading(pair, std::move(patch), kept);
    size_t next = position_of(pair);
    const std::lock_guard lock(mutex_);
    if (next < pairs_.size() && pairs_[next] == pair) {
      readings_[next++] = std::move(reading);
    }
    // The last share runs out by itself.
    return (next < end() || end() == pairs_.size()) && !is_abandoned_;
  };
  read_patches(repository_, request);
}

/// Finding all renames again would cost more than the share saves, so those that it misses are left to the
/// first.
void Differ::read_share(size_t begin, size_t end) {
  git::PatchRequest request = request_;
  request.first_path = pairs_[begin].path();
  request.skips_unlike_renames = true;
  request.on_list = [&](const std::vector<git::FilePair>& own) {
    const std::lock_guard lock(mutex_);
    for (size_t i = begin; i < end; ++i) {
      const auto found = std::ranges::lower_bound(own, pairs_[i].path(), {}, &git::FilePair::path);
      first_end_ = found != own.end() && *found == pairs_[i] ? first_end_ : std::max(first_end_, i + 1);
    }
    --*unlisted_shares_;
  };
  read(request, [end] { return end; });
}

std::vector<git::FilePair> Differ::take_pairs() {
  listed_.get_future().get();
  const size_t count = pairs_.size();
  if (const size_t shares = std::min({core_count(), max_shares, count / least_share}); shares > 1) {
    const std::lock_guard lock(mutex_);
    first_end_ = count / shares;
    unlisted_shares_ = shares - 1;
    for (size_t share = 1; share < shares; ++share) {
      workers_.push_back(std::async(std::launch::async, &Differ::read_share, this, count * share / shares,
                                    count * (share + 1) / shares));
    }
  }
  return pairs_;
}

std::vector<Reading> Differ::take_readings() {
  for (std::future<void>& worker : workers_) {
    worker.get();
  }
  std::vector<Reading> readings;
  readings.reserve(readings_.size());
  for (std::optional<Reading>& reading : readings_) {
    if (!reading) {
      throw Blocked("git gave fewer patches than files; run `git fsck`");
    }
    readings.push_back(std::move(*reading));
  }
  return readings;
}

}  // namespace gatehouse::size
