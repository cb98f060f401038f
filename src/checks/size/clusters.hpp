#pragma once

#include <set>

#include "checks/size/cut.hpp"

namespace gatehouse::size {

/// What a growing set of clusters would count as one slice.
class Tally {
 public:
  Tally(const std::vector<Piece>& pieces, size_t limit)
      : pieces_(pieces), is_inside_(pieces.size()), allowed_(limit) {}

  void add(const std::vector<size_t>& cluster);
  size_t lines() const { return own_lines_ + moved_in_; }
  /// What adds no line may also join a cluster that is too large already.
  bool fits() const { return lines() <= allowed_; }
  /// Moved lines stop counting once the piece that they came from is added.
  bool may_yet_fit() const { return own_lines_ <= allowed_; }

 private:
  const std::vector<Piece>& pieces_;
  std::vector<bool> is_inside_;
  /// The lines that have come from each piece outside.
  std::map<size_t, size_t> owed_;
  size_t own_lines_ = 0;
  size_t moved_in_ = 0;
  size_t allowed_;
};

/// Pieces that will share a slice.
struct Cluster {
  /// Empty once it has been merged into another.
  std::vector<size_t> pieces;
  std::set<size_t> needs;
  std::set<size_t> needed_by;
};

/// A graph of clusters that stays free of cycles. At first each piece is a cluster, with the same number.
class Clusters {
 public:
  Clusters(const std::vector<Piece>& pieces, size_t limit);

  void add(const Need& need);
  /// Merges the clusters of these pieces and all that lie between them, unless that would be too large.
  bool join(const std::vector<size_t>& pieces, bool at_any_size = false);

  const std::vector<Cluster>& all() const { return clusters_; }
  size_t cluster_of(size_t piece) const { return cluster_of_[piece]; }

 private:
  std::vector<bool> reached_from(std::vector<size_t> clusters, std::set<size_t> Cluster::*direction) const;
  void merge(size_t kept, size_t absorbed);

  const std::vector<Piece>& pieces_;
  size_t limit_;
  std::vector<Cluster> clusters_;
  std::vector<size_t> cluster_of_;
};

}  // namespace gatehouse::size
