#include "kernels/project/source_tree.hpp"

#include "code/lexer.hpp"
#include "git/checkout.hpp"

namespace gatehouse::kernels {

std::string parent_of(std::string_view path) {
  return contains(path, "/") ? std::string(path.substr(0, path.rfind('/'))) : ".";
}

bool is_header(std::string_view path) {
  constexpr std::string_view extensions[] = {"h",   "cuh", "hpp", "hh",  "hxx", "h++",  "inl",
                                             "inc", "ipp", "tpp", "tcc", "def", "cuinl"};
  const std::string extension = lower(extension_of(path));
  // Headers such as <cuda/atomic> have no extension. Unlike LICENSE or Makefile, they are in lower case.
  return includes(extensions, extension) ||
         (!contains(file_name_of(path), ".") && lower(file_name_of(path)) == file_name_of(path));
}

bool is_host_source(std::string_view path) {
  return is_one_of(lower(extension_of(path)), "c cc cpp cxx");
}

bool is_code(std::string_view path) {
  const std::string extension = lower(extension_of(path));
  return extension == "cu" || is_host_source(path) || (!extension.empty() && is_header(path));
}

std::string without_comments(std::string_view code) {
  return code::without_comments(code, *code::language_named("c"));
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
  const Views targets = read(links);
  for (size_t i = 0; i < links.size(); ++i) {
    links_[links[i]] = targets[i];
  }
}

void SourceTree::add(const git::Repository& repository, const fs::path& user_root, const git::Tree& tree,
                     const std::string& prefix) {
  const std::string_view submodule = repositories_.emplace(prefix, repository).first->first;
  for (const git::Entry& entry : tree.entries()) {
    if (entry.mode == git::Mode::submodule) {
      if (const auto clone = find_clone(repository, user_root, tree, entry).repository) {
        add(*clone, user_root / entry.path, git::Tree(*clone, entry.oid), concat(prefix, entry.path, '/'));
        continue;
      }
      absent_submodules_.push_back(prefix + entry.path);
    }
    files_.emplace_hint(files_.end(), prefix + entry.path, File{entry.mode, entry.oid, submodule});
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

std::string SourceTree::resolve_file(std::string_view path) const {
  const std::string target = resolve(path);
  return has(target) ? target : "";
}

const Views& SourceTree::named(std::string_view name) const {
  static const Views none;
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : none;
}

Strings SourceTree::folders_providing(const std::string& header) const {
  Strings folders;
  for (const std::string_view path : named(file_name_of(header))) {
    if (path == header || path.ends_with('/' + header)) {
      folders.push_back(resolve(path.substr(0, path.size() - header.size())));
    }
  }
  return folders;
}

std::string SourceTree::absent_submodule(std::string_view path) const {
  const auto found = std::ranges::find_if(
      absent_submodules_, [path](const std::string& folder) { return is_in_folder(path, folder); });
  return found != absent_submodules_.end() ? *found : "";
}

Views SourceTree::read(const Strings& paths) const {
  std::map<std::string, git::Oids> unread;
  for (const std::string& path : paths) {
    if (const File* file = find(path); file != nullptr && !texts_.contains(file->oid)) {
      unread[std::string(file->submodule)].push_back(file->oid);
    }
  }
  for (const auto& [submodule, oids] : unread) {
    // Not read_texts(), because the compiler also reads a header that git takes for binary.
    const Strings contents = repositories_.at(submodule).read(oids);
    for (size_t i = 0; i < oids.size(); ++i) {
      texts_.emplace(oids[i], without_bom(contents[i]));
    }
  }
  Views texts;
  for (const std::string& path : paths) {
    texts.push_back(has(path) ? texts_.at(find(path)->oid) : std::string_view());
  }
  return texts;
}

Paths SourceTree::differences(const SourceTree& other) const {
  Paths paths;
  const auto collect = [&paths](const SourceTree& from, const SourceTree& against) {
    for (const auto& [path, file] : from.files_) {
      const auto same_path = against.files_.find(path);
      if (same_path == against.files_.end() || same_path->second.oid != file.oid) {
        paths.insert(path);
      }
    }
  };
  collect(*this, other);
  collect(other, *this);
  return paths;
}

}  // namespace gatehouse::kernels
