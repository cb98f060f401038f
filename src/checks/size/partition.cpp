#include "checks/size/partition.hpp"

#include <tuple>
#include <utility>

#include "base/paths.hpp"

namespace gatehouse::size {
namespace {

using Indices = std::vector<size_t>;
using Role = SplitFile::Role;

/// The counted lines of a slice, as clusters of files are added to it.
class SliceSize {
 public:
  SliceSize(const std::vector<SplitFile>& files, size_t limit)
      : files_(files), is_inside_(files.size()), allowed_(limit) {}

  SliceSize& add(const Indices& cluster) {
    const size_t before = own_lines_;
    for (const size_t file : cluster) {
      is_inside_[file] = true;
      own_lines_ += files_[file].lines;
      if (const auto moved = moved_from_outside_.extract(file)) {
        moved_in_ -= moved.mapped();
      }
      for (const auto& [origin, lines] : files_[file].moved_from) {
        if (!is_inside_[origin]) {
          moved_from_outside_[origin] += lines;
          moved_in_ += lines;
        }
      }
    }
    // A file that adds no lines may join a cluster that is already too large.
    allowed_ = std::max(allowed_, own_lines_ - before);
    return *this;
  }
  size_t lines() const { return own_lines_ + moved_in_; }
  bool fits() const { return lines() <= allowed_; }
  /// Moved lines stop counting once the file that they came from is added.
  bool may_fit_later() const { return own_lines_ <= allowed_; }

 private:
  const std::vector<SplitFile>& files_;
  std::vector<bool> is_inside_;
  std::map<size_t, size_t> moved_from_outside_;
  size_t own_lines_ = 0;
  size_t moved_in_ = 0;
  size_t allowed_;
};

/// First merges the files into clusters that form an acyclic graph, then sorts the clusters topologically,
/// and then divides that sequence into slices.
class Partitioner {
 public:
  Partitioner(const std::vector<SplitFile>& files, size_t limit) : files_(files), limit_(limit) {
    for (size_t file = 0; file < files.size(); ++file) {
      clusters_.push_back({{file}});
      cluster_of_.push_back(file);
    }
  }

  std::vector<Slice> run(std::vector<Dependency> dependencies) && {
    // Where one has to be dropped, the dependency of a test goes before that of a source file.
    std::stable_sort(dependencies.begin(), dependencies.end(), [this](const auto& a, const auto& b) {
      return std::pair(a.strength, files_[a.user].role) < std::pair(b.strength, files_[b.user].role);
    });
    for (const Dependency& dependency : dependencies) {
      add(dependency);
    }
    Indices sources;
    for (size_t file = 0; file < files_.size(); ++file) {
      if (files_[file].role == Role::source) {
        sources.push_back(file);
      }
    }
    merge_folders(sources, 0);

    const Indices order = sort_topologically();
    Indices with_source = order;
    std::erase_if(with_source, [this](size_t cluster) { return !clusters_[cluster].has_source(); });
    std::vector<Slice> slices(assign_slices(with_source));
    place_other_clusters(order, slices.size() - 1);
    for (size_t file = 0; file < files_.size(); ++file) {
      slices[clusters_[cluster_of_[file]].slice].files.push_back(file);
    }
    for (Slice& slice : slices) {
      slice.lines = SliceSize(files_, limit_).add(slice.files).lines();
    }
    return slices;
  }

 private:
  /// Files that will share a slice.
  struct Cluster {
    /// Empty once it has been merged into another cluster.
    Indices files;
    std::set<size_t> uses{};
    std::set<size_t> used_by{};
    /// Its largest source file, or else its largest file. It is set once all clusters have been merged.
    const SplitFile* main_file = nullptr;
    size_t slice = 0;

    bool has_source() const { return main_file->role == Role::source; }
  };
  using Edges = std::set<size_t> Cluster::*;

  void add(const Dependency& dependency) {
    const size_t user = cluster_of_[dependency.user];
    const size_t used = cluster_of_[dependency.used];
    const bool shares_slice = dependency.strength == Dependency::Strength::same_slice;
    if (user == used || (!shares_slice && clusters_[user].uses.contains(used))) {
      return;
    }
    if (shares_slice || (!clusters_[user].used_by.empty() && reachable({used}, &Cluster::uses)[user])) {
      try_merge({dependency.user, dependency.used}, dependency.strength == Dependency::Strength::required);
    } else {
      clusters_[user].uses.insert(used);
      clusters_[used].used_by.insert(user);
    }
  }

  std::vector<bool> reachable(Indices pending, Edges edges) const {
    std::vector<bool> reached(clusters_.size());
    while (!pending.empty()) {
      const size_t cluster = pending.back();
      pending.pop_back();
      if (!reached[cluster]) {
        reached[cluster] = true;
        append(pending, clusters_[cluster].*edges);
      }
    }
    return reached;
  }

  /// Merges the clusters of these files and all clusters on the paths between them, if the result fits.
  bool try_merge(Indices files, bool at_any_size = false) {
    std::ranges::transform(files, files.begin(), [this](size_t file) { return cluster_of_[file]; });
    const std::vector<bool> below = reachable(files, &Cluster::uses);
    const std::vector<bool> above = reachable(files, &Cluster::used_by);
    Indices between;
    SliceSize size(files_, limit_);
    for (size_t cluster = 0; cluster < clusters_.size(); ++cluster) {
      if (below[cluster] && above[cluster]) {
        between.push_back(cluster);
        size.add(clusters_[cluster].files);
      }
    }
    const bool merges = at_any_size || size.fits();
    for (size_t i = 1; merges && i < between.size(); ++i) {
      merge(between.front(), between[i]);
    }
    return merges;
  }

  void merge(size_t kept, size_t absorbed) {
    const Cluster gone = std::exchange(clusters_[absorbed], {});
    for (const size_t file : gone.files) {
      cluster_of_[file] = kept;
      clusters_[kept].files.push_back(file);
    }
    for (const auto& [out, in] :
         {std::pair(&Cluster::uses, &Cluster::used_by), {&Cluster::used_by, &Cluster::uses}}) {
      for (const size_t other : gone.*out) {
        (clusters_[other].*in).erase(absorbed);
        if (other != kept) {
          (clusters_[other].*in).insert(kept);
          (clusters_[kept].*out).insert(other);
        }
      }
    }
  }

  /// Keeps together each folder that fits. The paths of `files` agree in their first `prefix_size` bytes.
  void merge_folders(const Indices& files, size_t prefix_size) {
    if (files.size() < 2 || try_merge(files)) {
      return;
    }
    std::map<std::string, Indices> subfolders;
    Indices own_files;
    for (const size_t file : files) {
      const size_t slash = files_[file].path.find('/', prefix_size);
      (slash == std::string::npos ? own_files : subfolders[files_[file].path.substr(0, slash + 1)])
          .push_back(file);
    }
    for (const auto& [folder, inside] : subfolders) {
      merge_folders(inside, folder.size());
    }
    try_merge(own_files);
  }

  /// Each cluster comes after those that it uses. The order stays in one folder for as long as that allows.
  Indices sort_topologically() {
    Indices unmet;
    Indices ready;
    for (Cluster& cluster : clusters_) {
      if (!cluster.files.empty()) {
        cluster.main_file = &files_[*std::ranges::max_element(cluster.files, {}, [this](size_t file) {
          return std::pair(files_[file].role == Role::source, files_[file].lines);
        })];
        if (cluster.uses.empty()) {
          ready.push_back(unmet.size());
        }
      }
      unmet.push_back(cluster.uses.size());
    }
    Indices order;
    std::string_view last_path;
    while (!ready.empty()) {
      const auto next = std::ranges::min_element(ready, {}, [&](size_t index) {
        const std::string& path = clusters_[index].main_file->path;
        return std::tuple(clusters_[index].has_source(), ~shared_folder_size(path, last_path),
                          folder_of(path), index);
      });
      const Cluster& cluster = clusters_[order.emplace_back(*next)];
      ready.erase(next);
      last_path = cluster.has_source() ? cluster.main_file->path : last_path;
      for (const size_t user : cluster.used_by) {
        if (--unmet[user] == 0) {
          ready.push_back(user);
        }
      }
    }
    return order;
  }

  /// The best division has the fewest lines over the limit, then the fewest slices, then its boundaries
  /// highest in the folder tree, and then the most even sizes.
  struct Cost {
    size_t excess = 0;
    size_t slices = 0;
    size_t boundary_depth = 0;
    size_t squared_sizes = 0;

    auto operator<=>(const Cost&) const = default;
  };

  /// Divides these clusters into slices by dynamic programming, and returns the number of slices.
  size_t assign_slices(const Indices& order) {
    Indices depths{0};
    for (size_t i = 1; i < order.size(); ++i) {
      const std::string& path = clusters_[order[i]].main_file->path;
      const std::string shared =
          path.substr(0, shared_folder_size(path, clusters_[order[i - 1]].main_file->path));
      depths.push_back(static_cast<size_t>(std::ranges::count(shared, '/')));
    }
    // best[n] is the cost for the first n clusters, and starts[n] is where their last slice starts.
    std::vector<Cost> best(order.size() + 1);
    Indices starts(order.size() + 1);
    for (size_t end = 1; end <= order.size(); ++end) {
      SliceSize size(files_, limit_);
      for (size_t start = end; start-- > 0 && size.may_fit_later();) {
        const size_t lines = size.add(clusters_[order[start]].files).lines();
        const Cost cost{best[start].excess + std::max(lines, limit_) - limit_, best[start].slices + 1,
                        best[start].boundary_depth + depths[start],
                        best[start].squared_sizes + lines * lines};
        if (start + 1 == end || (size.fits() && cost < best[end])) {
          best[end] = cost;
          starts[end] = start;
        }
      }
    }
    for (size_t end = order.size(); end > 0; end = starts[end]) {
      for (size_t i = starts[end]; i < end; ++i) {
        clusters_[order[i]].slice = best[end].slices - 1;
      }
    }
    return std::max<size_t>(best.back().slices, 1);
  }

  /// Places the clusters that have no source: no earlier than what they use, and no later than their users.
  void place_other_clusters(const Indices& order, size_t last_slice) {
    std::vector<std::optional<size_t>> earliest(clusters_.size());
    for (const size_t index : order) {
      for (const size_t used : clusters_[index].uses) {
        earliest[index] = std::max(earliest[index], earliest[used]);
      }
      earliest[index] = clusters_[index].has_source() ? clusters_[index].slice : earliest[index];
    }
    for (const size_t index : Indices(order.rbegin(), order.rend())) {
      if (Cluster& cluster = clusters_[index]; !cluster.has_source()) {
        const SplitFile& file = *cluster.main_file;
        size_t wanted = file.belongs_with
                            ? clusters_[cluster_of_[*file.belongs_with]].slice
                            : earliest[index].value_or(file.role == Role::early ? 0 : last_slice);
        for (const size_t user : cluster.used_by) {
          wanted = std::min(wanted, clusters_[user].slice);
        }
        cluster.slice = std::max(wanted, earliest[index].value_or(0));
      }
    }
  }

  const std::vector<SplitFile>& files_;
  size_t limit_;
  /// At first each file is a cluster of its own, with the same index.
  std::vector<Cluster> clusters_;
  Indices cluster_of_;
};

}  // namespace

std::vector<Slice> partition_files(const std::vector<SplitFile>& files, std::vector<Dependency> dependencies,
                                   size_t limit) {
  return Partitioner(files, limit).run(std::move(dependencies));
}

}  // namespace gatehouse::size
