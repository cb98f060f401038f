#include "kernels/project/build_folder.hpp"

#include "git/index.hpp"

namespace gatehouse::kernels {
namespace {

constexpr std::string_view fetch_suffix = "-subbuild";

/// Lists what was generated, as a header that another commit left could be found in place of the right one.
constexpr std::string_view stamp_name = "gatehouse-stamp";

std::string names_of(const Generated& files) {
  std::string names;
  std::ranges::for_each(files, [&names](const auto& file) { names += file.first + '\n'; });
  return names;
}

/// The same for any checkout. Empty if there is no such file.
std::string portable_hash(Checkout& checkout, const std::string& path) {
  const auto text = read_file(checkout.folder() / checkout.expand(path));
  return text ? Hasher()
                    .add(replace_all(checkout.portable(*text), checkout.folder().native(), ""))
                    .digest()
                    .hex
              : "";
}

}  // namespace

void empty_build_folder(Checkout& checkout) {
  const fs::path downloads = checkout.build_folder() / "_deps";
  for (const fs::path& entry : list_folder(checkout.build_folder())) {
    if (entry != downloads || checkout.session().context.starts_clean) {
      remove_tree(entry);
    }
  }
  // FetchContent takes its copy of a tracked folder or archive for current ever after.
  for (const std::string entry : list_folder(downloads)) {
    if (entry.ends_with(fetch_suffix) &&
        contains(read_file(entry + "/CMakeLists.txt").value_or(""), checkout.folder().native())) {
      remove_tree(entry);
      remove_tree(entry.substr(0, entry.size() - fetch_suffix.size()) + "-src");
    }
  }
}

Generated record_generated(Checkout& checkout, const SourceTree& tree) {
  Strings paths = git::edited_paths(git::Repository::open(checkout.folder()).value(), git::Since::index);
  for (const fs::path& folder : {checkout.build_folder(), checkout.folder()}) {
    const fs::recursive_directory_iterator end;
    for (fs::recursive_directory_iterator entry(folder); entry != end; ++entry) {
      const std::string path = checkout.portable(entry->path().native());
      if (file_name_of(path) == ".git" || (entry.depth() == 0 && file_name_of(path) == "CMakeFiles")) {
        entry.disable_recursion_pending();
      } else if (!entry->is_symlink() && entry->is_regular_file() && tree.find(path) == nullptr) {
        paths.push_back(path);
      }
    }
  }
  Generated files;
  for (const std::string& path : paths) {
    if (is_code(path)) {
      files[path] = portable_hash(checkout, path);
    }
  }
  write_file(checkout.build_folder() / stamp_name, names_of(files));
  return files;
}

bool holds_generated(Checkout& checkout, const Generated& files) {
  return read_file(checkout.build_folder() / stamp_name) == names_of(files) &&
         std::ranges::all_of(files, [&checkout](const auto& file) {
           return portable_hash(checkout, file.first) == file.second;
         });
}

}  // namespace gatehouse::kernels
