#include "kernels/project/outside_headers.hpp"

namespace gatehouse::kernels {
namespace {

void add_folders_above(const std::string& header, Paths& folders) {
  for (std::string folder = header; folder != ".";) {
    folders.insert(folder = parent_of(folder));
    // A file without an extension is usually a script, so it counts only in its own folder, as <vector>.
    folder = is_code(header) ? folder : ".";
  }
}

/// Whether it could stand in for a header of the system or the toolkit, which their other headers include.
bool may_replace_standard_header(const std::string& path) {
  static const Pattern of_toolkit(
      R"((?:^|/)(?:cub|thrust|cuda/std|cuda/__\w+|nv|crt|sys|bits)/|(?:^|/)cuda\w*\.h(?:pp)?$)");
  return !is_code(path) || of_toolkit.occurs_in(path) ||
         fs::exists("/usr/include" / fs::path(file_name_of(path)));
}

}  // namespace

OutsideHeaders::OutsideHeaders(const ProjectRevision& head, const BaseRevision& base) : tree_(head.tree()) {
  for (const std::string& path : filtered<Strings>(base.changed(), is_header)) {
    const bool is_own = tree_.has(path) && base.tree().has(path) && head.graph().lines().contains(path) &&
                        !may_replace_standard_header(path);
    add_folders_above(path, is_own ? own_folders_ : other_folders_);
    if (is_own) {
      own_.emplace(file_name_of(path));
    }
  }
}

bool OutsideHeaders::names_own_header(const fs::path& folder) {
  const auto [known, is_new] = searched_.try_emplace(folder, false);
  if (!is_new) {
    return known->second;
  }
  const BytePattern name(
      concat(R"([<"/](?:)", join(transformed<Strings>(own_, Pattern::literal), "|"), R"()[>"])"));
  std::error_code unreadable;
  for (fs::recursive_directory_iterator
           entry(folder, fs::directory_options::follow_directory_symlink, unreadable),
       end;
       entry != end && !known->second; entry.increment(unreadable)) {
    known->second = is_header(entry->path().native()) && entry->is_regular_file(unreadable) &&
                    name.occurs_in(read_file(entry->path()).value_or(""));
  }
  return known->second;
}

bool OutsideHeaders::may_include_change(const Unit& unit) {
  const auto searches = [inside = repository_search_folders(unit, tree_.root()), this](const Paths& folders) {
    return std::ranges::any_of(
        inside, [&](const std::string& folder) { return folders.contains(tree_.resolve(folder)); });
  };
  if (searches(other_folders_) || !searches(own_folders_)) {
    return searches(other_folders_);
  }
  Strings folders = unit.search_folders();
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    std::ranges::for_each(split(env_value(name), ':'),
                          [&folders](auto folder) { folders.emplace_back(folder); });
  }
  return std::ranges::any_of(folders, [this](const std::string& folder) {
    const std::string path = tree_.resolve(folder);
    return !tree_.has_folder(path) && names_own_header(tree_.root() / path);
  });
}

}  // namespace gatehouse::kernels
