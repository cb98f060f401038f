#include "checks/size/clusters.hpp"

#include <algorithm>
#include <utility>

namespace gatehouse::size {

void Tally::add(const std::vector<size_t>& cluster) {
  const size_t before = own_lines_;
  for (const size_t piece : cluster) {
    is_inside_[piece] = true;
    own_lines_ += pieces_[piece].lines;
    if (const auto debt = owed_.extract(piece)) {
      moved_in_ -= debt.mapped();
    }
    for (const auto& [origin, lines] : pieces_[piece].moved_from) {
      if (!is_inside_[origin]) {
        owed_[origin] += lines;
        moved_in_ += lines;
      }
    }
  }
  allowed_ = std::max(allowed_, own_lines_ - before);
}

Clusters::Clusters(const std::vector<Piece>& pieces, size_t limit) : pieces_(pieces), limit_(limit) {
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    clusters_.push_back({{piece}, {}, {}});
    cluster_of_.push_back(piece);
  }
}

void Clusters::add(const Need& need) {
  const size_t from = cluster_of_[need.piece];
  const size_t to = cluster_of_[need.needed];
  const bool wants_one_slice = need.strength == Need::Strength::together;
  if (from == to || (!wants_one_slice && clusters_[from].needs.contains(to))) {
    return;
  }
  if (wants_one_slice || (!clusters_[from].needed_by.empty() && reached_from({to}, &Cluster::needs)[from])) {
    join({need.piece, need.needed}, need.strength == Need::Strength::firm);
  } else {
    clusters_[from].needs.insert(to);
    clusters_[to].needed_by.insert(from);
  }
}

bool Clusters::join(const std::vector<size_t>& pieces, bool at_any_size) {
  std::vector<size_t> ends(pieces.size());
  std::ranges::transform(pieces, ends.begin(), [this](size_t piece) { return cluster_of_[piece]; });
  const std::vector<bool> needed = reached_from(ends, &Cluster::needs);
  const std::vector<bool> needing = reached_from(ends, &Cluster::needed_by);
  std::vector<size_t> joined;
  Tally tally(pieces_, limit_);
  for (size_t cluster = 0; cluster < clusters_.size(); ++cluster) {
    if (needed[cluster] && needing[cluster]) {
      joined.push_back(cluster);
      tally.add(clusters_[cluster].pieces);
    }
  }
  if (!at_any_size && !tally.fits()) {
    return false;
  }
  for (size_t i = 1; i < joined.size(); ++i) {
    merge(joined.front(), joined[i]);
  }
  return true;
}

std::vector<bool> Clusters::reached_from(std::vector<size_t> clusters,
                                         std::set<size_t> Cluster::*direction) const {
  std::vector<bool> reached(clusters_.size());
  while (!clusters.empty()) {
    const size_t cluster = clusters.back();
    clusters.pop_back();
    if (!reached[cluster]) {
      reached[cluster] = true;
      clusters.insert(clusters.end(), (clusters_[cluster].*direction).begin(),
                      (clusters_[cluster].*direction).end());
    }
  }
  return reached;
}

void Clusters::merge(size_t kept, size_t absorbed) {
  const Cluster gone = std::exchange(clusters_[absorbed], {});
  for (const size_t piece : gone.pieces) {
    cluster_of_[piece] = kept;
    clusters_[kept].pieces.push_back(piece);
  }
  for (const auto& [out, in] :
       {std::pair(&Cluster::needs, &Cluster::needed_by), {&Cluster::needed_by, &Cluster::needs}}) {
    for (const size_t other : gone.*out) {
      (clusters_[other].*in).erase(absorbed);
      if (other != kept) {
        (clusters_[other].*in).insert(kept);
        (clusters_[kept].*out).insert(other);
      }
    }
  }
}

}  // namespace gatehouse::size
