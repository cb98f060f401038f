#include "checks/size/cut.hpp"

#include <tuple>

#include "base/paths.hpp"
#include "checks/size/clusters.hpp"

namespace gatehouse::size {
namespace {

using Numbers = std::vector<size_t>;

class Cutter {
 public:
  Cutter(const std::vector<Piece>& pieces, size_t limit)
      : pieces_(pieces), limit_(limit), clusters_(pieces, limit) {}

  std::vector<Slice> run(std::vector<Need> needs) && {
    // Where something has to be given up, a test's need goes before that of source.
    std::stable_sort(needs.begin(), needs.end(), [this](const Need& a, const Need& b) {
      return std::pair(a.strength, pieces_[a.piece].role) < std::pair(b.strength, pieces_[b.piece].role);
    });
    for (const Need& need : needs) {
      clusters_.add(need);
    }
    Numbers sources;
    for (size_t piece = 0; piece < pieces_.size(); ++piece) {
      if (pieces_[piece].role == Piece::Role::source) {
        sources.push_back(piece);
      }
    }
    join_folder(sources, 0);

    const Numbers order = put_in_order();
    Numbers leading;
    std::ranges::copy_if(order, std::back_inserter(leading),
                         [this](size_t cluster) { return leads(cluster); });
    slice_of_.assign(pieces_.size(), 0);
    std::vector<Slice> slices(divide(leading));
    place_followers(order, slices.size() - 1);
    for (size_t piece = 0; piece < pieces_.size(); ++piece) {
      slices[slice_of_[clusters_.cluster_of(piece)]].pieces.push_back(piece);
    }
    for (Slice& slice : slices) {
      Tally tally(pieces_, limit_);
      tally.add(slice.pieces);
      slice.lines = tally.lines();
    }
    return slices;
  }

 private:
  const Cluster& cluster(size_t number) const { return clusters_.all()[number]; }

  /// The piece that stands for a cluster: its largest source, if it has any.
  const Piece& chief(size_t number) const {
    return pieces_[*std::ranges::max_element(cluster(number).pieces, {}, [this](size_t piece) {
      return std::pair(pieces_[piece].role == Piece::Role::source, pieces_[piece].lines);
    })];
  }
  bool leads(size_t number) const { return chief(number).role == Piece::Role::source; }

  /// Keeps each folder whole that fits. The paths of `pieces` agree in their first `known` bytes.
  void join_folder(const Numbers& pieces, size_t known) {
    if (pieces.size() < 2 || clusters_.join(pieces)) {
      return;
    }
    std::map<std::string, Numbers> below;
    Numbers own_files;
    for (const size_t piece : pieces) {
      const size_t slash = pieces_[piece].path.find('/', known);
      (slash == std::string::npos ? own_files : below[pieces_[piece].path.substr(0, slash + 1)])
          .push_back(piece);
    }
    for (const auto& [folder, inside] : below) {
      join_folder(inside, folder.size());
    }
    clusters_.join(own_files);
  }

  /// Each cluster after those that it needs, staying in a folder for as long as that allows.
  Numbers put_in_order() const {
    Numbers unmet(pieces_.size());
    Numbers ready;
    std::vector<const Piece*> chiefs(pieces_.size());
    for (size_t number = 0; number < pieces_.size(); ++number) {
      unmet[number] = cluster(number).needs.size();
      chiefs[number] = cluster(number).pieces.empty() ? nullptr : &chief(number);
      if (chiefs[number] != nullptr && unmet[number] == 0) {
        ready.push_back(number);
      }
    }
    Numbers order;
    std::string_view last_path;
    while (!ready.empty()) {
      const auto next = std::ranges::min_element(ready, {}, [&](size_t number) {
        const Piece& piece = *chiefs[number];
        return std::tuple(piece.role == Piece::Role::source, ~shared_folder_size(piece.path, last_path),
                          folder_of(piece.path), number);
      });
      order.push_back(*next);
      ready.erase(next);
      if (chiefs[order.back()]->role == Piece::Role::source) {
        last_path = chiefs[order.back()]->path;
      }
      for (const size_t other : cluster(order.back()).needed_by) {
        if (--unmet[other] == 0) {
          ready.push_back(other);
        }
      }
    }
    return order;
  }

  /// The fewest lines over the limit; then the fewest slices; then the cuts that lie highest in the tree;
  /// then the most even sizes.
  struct Cost {
    size_t excess = 0;
    size_t slices = 0;
    size_t depth_of_cuts = 0;
    size_t squares = 0;

    auto operator<=>(const Cost&) const = default;
  };

  /// Gives each of these clusters its slice, and returns how many there are.
  size_t divide(const Numbers& order) {
    Numbers depths{0};
    for (size_t i = 1; i < order.size(); ++i) {
      const std::string& path = chief(order[i]).path;
      const std::string shared = path.substr(0, shared_folder_size(path, chief(order[i - 1]).path));
      depths.push_back(static_cast<size_t>(std::ranges::count(shared, '/')));
    }
    // best[n] is for the first n clusters, and starts[n] is where its last slice starts.
    std::vector<Cost> best(order.size() + 1);
    Numbers starts(order.size() + 1);
    for (size_t end = 1; end <= order.size(); ++end) {
      Tally tally(pieces_, limit_);
      for (size_t start = end; start-- > 0 && tally.may_yet_fit();) {
        tally.add(cluster(order[start]).pieces);
        const size_t lines = tally.lines();
        const Cost cost{best[start].excess + std::max(lines, limit_) - limit_, best[start].slices + 1,
                        best[start].depth_of_cuts + depths[start], best[start].squares + lines * lines};
        if (start + 1 == end || (tally.fits() && cost < best[end])) {
          best[end] = cost;
          starts[end] = start;
        }
      }
    }
    for (size_t end = order.size(); end > 0; end = starts[end]) {
      for (size_t i = starts[end]; i < end; ++i) {
        slice_of_[order[i]] = best[end].slices - 1;
      }
    }
    return std::max<size_t>(best.back().slices, 1);
  }

  void place_followers(const Numbers& order, size_t last_slice) {
    std::vector<std::optional<size_t>> earliest(pieces_.size());
    for (const size_t number : order) {
      for (const size_t needed : cluster(number).needs) {
        earliest[number] = std::max(earliest[number], earliest[needed]);
      }
      if (leads(number)) {
        earliest[number] = slice_of_[number];
      }
    }
    for (const size_t number : Numbers(order.rbegin(), order.rend())) {
      if (leads(number)) {
        continue;
      }
      const Piece& piece = chief(number);
      size_t wanted = piece.home
                          ? slice_of_[clusters_.cluster_of(*piece.home)]
                          : earliest[number].value_or(piece.role == Piece::Role::early ? 0 : last_slice);
      for (const size_t user : cluster(number).needed_by) {
        wanted = std::min(wanted, slice_of_[user]);
      }
      slice_of_[number] = std::max(wanted, earliest[number].value_or(0));
    }
  }

  const std::vector<Piece>& pieces_;
  size_t limit_;
  Clusters clusters_;
  /// By cluster.
  Numbers slice_of_;
};

}  // namespace

std::vector<Slice> cut(const std::vector<Piece>& pieces, std::vector<Need> needs, size_t limit) {
  return Cutter(pieces, limit).run(std::move(needs));
}

}  // namespace gatehouse::size
