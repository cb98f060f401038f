#include "kernels/project/source_tree.hpp"

#include "git/submodule.hpp"

namespace gatehouse::kernels {

std::string parent_of(std::string_view path) {
  return contains(path, "/") ? std::string(path.substr(0, path.rfind('/'))) : ".";
}

bool is_header(std::string_view path) {
  constexpr std::string_view endings[] = {"h",   "cuh", "hpp", "hh",  "hxx", "h++",  "inl",
                                          "inc", "ipp", "tpp", "tcc", "def", "cuinl"};
  const std::string ending = lower(extension_of(path));
  // <vector> and <cuda/atomic> have no ending, and LICENSE and Makefile have capitals.
  return includes(endings, ending) ||
         (!contains(file_name_of(path), ".") && lower(file_name_of(path)) == file_name_of(path));
}

bool is_code(std::string_view path) {
  const std::string ending = lower(extension_of(path));
  return includes(Views{"cu", "c", "cc", "cpp", "cxx"}, ending) || (!ending.empty() && is_header(path));
}

SourceTree::SourceTree(const git::Repository& repository, const git::Tree& tree) {
  add(repository, repository.root(), tree, "");
  Strings links;
  for (const auto& [path, file] : files_) {
    by_name_[file_name_of(path)].push_back(path);
    if (file.mode == git::Mode::symlink) {
      links.push_back(path);
    }
  }
  const Strings targets = read(links);
  for (size_t i = 0; i < links.size(); ++i) {
    links_[links[i]] = targets[i];
  }
}

void SourceTree::add(const git::Repository& repository, const fs::path& user_root, const git::Tree& tree,
                     const std::string& prefix) {
  const size_t store = stores_.size();
  stores_.push_back(repository);
  prefixes_.push_back(prefix);
  for (const git::Entry& entry : tree.entries()) {
    if (entry.mode == git::Mode::submodule) {
      if (const auto clone = find_clone(repository, user_root, tree, entry).repository) {
        add(*clone, user_root / entry.path, git::Tree(*clone, entry.oid), concat(prefix, entry.path, '/'));
        continue;
      }
      absent_submodules_.push_back(prefix + entry.path);
    }
    files_.emplace_hint(files_.end(), prefix + entry.path, File{entry.mode, entry.oid, store});
  }
}

const SourceTree::File* SourceTree::find(const std::string& path) const {
  const auto found = files_.find(path);
  return found != files_.end() && found->second.mode != git::Mode::submodule ? &found->second : nullptr;
}

bool SourceTree::has_folder(const std::string& path) const {
  const auto next = files_.lower_bound(path + '/');
  return path == "." || (next != files_.end() && is_in_folder(next->first, path));
}

std::string SourceTree::resolve(std::string_view path) const {
  return follow_links(path, [this](const std::string& step) {
    const auto link = links_.find(step);
    return link != links_.end() ? &link->second : nullptr;
  });
}

const Views& SourceTree::named(std::string_view name) const {
  static const Views none;
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : none;
}

std::optional<std::string> SourceTree::absent_submodule(std::string_view path) const {
  const auto found = std::ranges::find_if(
      absent_submodules_, [path](const std::string& folder) { return is_in_folder(path, folder); });
  return found != absent_submodules_.end() ? std::optional(*found) : std::nullopt;
}

Strings SourceTree::read(const Strings& paths) const {
  std::map<size_t, git::Oids> wanted;
  for (const std::string& path : paths) {
    wanted[files_.at(path).store].push_back(files_.at(path).oid);
  }
  std::map<size_t, Strings> unclaimed;
  for (const auto& [store, oids] : wanted) {
    std::ranges::reverse(unclaimed[store] = stores_[store].read(oids));
  }
  Strings contents;
  for (const std::string& path : paths) {
    Strings& from_store = unclaimed[files_.at(path).store];
    contents.push_back(std::move(from_store.back()));
    from_store.pop_back();
  }
  return contents;
}

std::optional<std::string> SourceTree::read(const std::string& path) const {
  const std::string target = resolve(path);
  return find(target) != nullptr ? std::optional(read(Strings{target}).front()) : std::nullopt;
}

Paths SourceTree::differences(const SourceTree& other) const {
  Paths paths;
  const auto collect = [&paths](const SourceTree& from, const SourceTree& against) {
    for (const auto& [path, file] : from.files_) {
      const auto twin = against.files_.find(path);
      if (twin == against.files_.end() || twin->second.oid != file.oid) {
        paths.insert(path);
      }
    }
  };
  collect(*this, other);
  collect(other, *this);
  return paths;
}

}  // namespace gatehouse::kernels
