#include "checks/size/differ.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"

namespace gatehouse::size {
namespace {

/// Fewer files do not pay for another process, which has to find the renames again.
constexpr size_t least_share = 32;
/// Each process holds its own copy of what it unpacks.
constexpr size_t most_shares = 4;

}  // namespace

Differ::Differ(git::Repository repository, git::PatchRequest request)
    : repository_(std::move(repository)), request_(std::move(request)) {
  git::PatchRequest first = request_;
  first.on_list = [this](const std::vector<git::FilePair>& pairs) {
    readings_.resize(pairs.size());
    is_listed_ = true;
    pairs_.set_value(pairs);
  };
  workers_.push_back(std::async(std::launch::async, [this, first] {
    try {
      read(first, 0, [this] { return first_end_.load(); });
    } catch (...) {
      if (is_listed_) {
        throw;
      }
      pairs_.set_exception(std::current_exception());
    }
  }));
}

void Differ::read(git::PatchRequest request, size_t begin, const std::function<size_t()>& end) {
  auto kept = git::Patch::Keep::counts;
  request.keep = [&](const git::FilePair& pair) { return kept = request_.keep(pair); };
  request.on_patch = [&, next = begin](const git::FilePair& pair, git::Patch patch) mutable {
    Reading reading(pair, std::move(patch), kept);
    const std::lock_guard lock(mutex_);
    readings_.at(next) = std::move(reading);
    return ++next < end() && !is_abandoned_;
  };
  read_patches(repository_, request);
}

std::vector<git::FilePair> Differ::take_pairs() {
  std::vector<git::FilePair> pairs = pairs_.get_future().get();
  const size_t shares = std::min({core_count(), most_shares, pairs.size() / least_share});
  for (size_t share = 1; share < shares; ++share) {
    const size_t begin = pairs.size() * share / shares;
    const size_t end = pairs.size() * (share + 1) / shares;
    first_end_ = std::min(first_end_.load(), begin);
    git::PatchRequest request = request_;
    request.first_path = pairs[begin].path();
    request.on_list = [expected = pairs.size() - begin](const std::vector<git::FilePair>& rest) {
      if (rest.size() != expected) {
        throw Blocked("git listed the changed files in two ways; run `git fsck`");
      }
    };
    workers_.push_back(std::async(
        std::launch::async, [this, request, begin, end] { read(request, begin, [end] { return end; }); }));
  }
  return pairs;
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
