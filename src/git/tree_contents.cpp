#include "git/tree_contents.hpp"

namespace gatehouse::git {
namespace {

bool is_kept(const Entry* edit) {
  return edit->mode != Mode::absent;
}

const Entry* find_in_sorted(const std::vector<Entry>& entries, std::string_view path) {
  const auto found = std::ranges::lower_bound(entries, path, std::less<>(), &Entry::path);
  return found != entries.end() && found->path == path ? &*found : nullptr;
}

/// Old trees have modes such as 100664, which git reads as the nearest of today's.
Mode canonical_mode(std::string_view octal_digits) {
  constexpr int type_bits = 0170000;
  constexpr int regular_file = 0100000;
  constexpr int owner_may_execute = 0100;
  const int bits = static_cast<int>(parse_mode(octal_digits));
  if ((bits & type_bits) == regular_file) {
    return (bits & owner_may_execute) != 0 ? Mode::executable : Mode::file;
  }
  const auto type = static_cast<Mode>(bits & type_bits);
  return type == Mode::folder || type == Mode::symlink ? type : Mode::submodule;
}

Oid oid_from_bytes(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  Oid oid;
  oid.hex.resize(2 * bytes.size());
  for (size_t i = 0; i < bytes.size(); ++i) {
    const auto byte = static_cast<unsigned char>(bytes[i]);
    oid.hex[2 * i] = digits[byte / 16];
    oid.hex[2 * i + 1] = digits[byte % 16];
  }
  return oid;
}

std::vector<Entry> parse_folder(const Oid& tree, std::string_view content, std::string_view folder) {
  const size_t oid_bytes = tree.hex.size() / 2;
  std::vector<Entry> entries;
  entries.reserve(content.size() / (oid_bytes + sizeof "100644 name"));
  // Each entry is "<mode> <name>", a NUL and the bytes of an id.
  for (std::string_view rest = content; !rest.empty();) {
    const size_t space = rest.find(' ');
    const size_t end = rest.find('\0');
    if (end == std::string_view::npos || space > end || rest.size() - end <= oid_bytes) {
      throw Blocked(concat("tree ", tree.abbreviated(), " is damaged; run `git fsck`"));
    }
    const Mode mode = canonical_mode(rest.substr(0, space));
    entries.push_back(
        {concat(folder, rest.substr(space + 1, end - space - 1), mode == Mode::folder ? "/" : ""), mode,
         oid_from_bytes(rest.substr(end + 1, oid_bytes))});
    rest.remove_prefix(end + 1 + oid_bytes);
  }
  if (!std::ranges::is_sorted(entries, {}, &Entry::path)) {
    std::ranges::sort(entries, {}, &Entry::path);
  }
  return entries;
}

}  // namespace

std::vector<Entry> list_entries(const Repository& repository, const std::optional<Oid>& commit) {
  const std::string reply = commit ? repository.run({"ls-tree", "-r", "-z", "--full-tree", commit->hex})
                                   : repository.run({"ls-files", "--stage", "-z"});
  return transformed<std::vector<Entry>>(split(reply, '\0'), [&commit](std::string_view record) {
    // "<mode> <type> <oid>\t<path>" from a commit, "<mode> <oid> <stage>\t<path>" from the index.
    const size_t tab = record.find('\t');
    const size_t first = record.find(' ');
    const size_t last = record.rfind(' ', tab);
    const std::string_view second = record.substr(first + 1, last - first - 1);
    const std::string_view third = record.substr(last + 1, tab - last - 1);
    if (!commit && third != "0") {
      throw_unmerged(record.substr(tab + 1));
    }
    return Entry{std::string(record.substr(tab + 1)), parse_mode(record.substr(0, first)),
                 Oid(commit ? third : second)};
  });
}

Tree::Contents::Contents(std::vector<Entry> entries) : entries_(std::move(entries)) {
  if (!std::ranges::is_sorted(*entries_, {}, &Entry::path)) {
    std::ranges::sort(*entries_, {}, &Entry::path);
  }
  edits_ = transformed<decltype(edits_)>(*entries_, [](const Entry& entry) { return &entry; });
}

Tree::Contents::Contents(const Repository& repository, const Oid& base, std::vector<const Entry*> edits,
                         std::shared_ptr<const void> owner)
    : repository_(repository), base_(base), edits_(std::move(edits)), owner_(std::move(owner)) {
  // A path is listed twice if its file was renamed and another took its place. The new file comes first.
  std::ranges::sort(edits_, [](const Entry* left, const Entry* right) {
    return std::tie(left->path, right->mode) < std::tie(right->path, left->mode);
  });
}

Tree::Contents::Edits Tree::Contents::edits_at(std::string_view prefix) const {
  const auto first = std::ranges::lower_bound(edits_, prefix, std::less<>(), &Entry::path);
  return {first, std::partition_point(first, edits_.end(), [prefix](const Entry* edit) {
            return edit->path.starts_with(prefix);
          })};
}

Tree::Contents::Folder* Tree::Contents::read_folder(std::string_view folder) {
  if (const auto known = base_folders_.find(folder); known != base_folders_.end()) {
    return &known->second;
  }
  const Entry* own = folder.empty() ? nullptr : find_in_sorted(base_folder(folder_above(folder)), folder);
  if (!repository_ || (own == nullptr && !folder.empty())) {
    return nullptr;
  }
  auto [tree, content] = repository_->read_tree(own != nullptr ? own->oid : base_);
  return &base_folders_.emplace(folder, Folder{std::move(tree), std::move(content)}).first->second;
}

const std::vector<Entry>& Tree::Contents::base_folder(std::string_view folder) {
  static const std::vector<Entry> none;
  const std::lock_guard lock(mutex_);
  Folder* found = read_folder(folder);
  if (found == nullptr) {
    return none;
  }
  return found->entries ? *found->entries
                        : found->entries.emplace(parse_folder(found->tree, found->content, folder));
}

void Tree::Contents::preload(const std::set<std::string_view>& folders) {
  const std::lock_guard lock(mutex_);
  if (folders.empty() || entries_) {
    return;
  }
  // Each request is for one level of the tree. `level` has the folders that lead to deeper ones.
  for (Views level{""}; !level.empty();) {
    std::vector<const Entry*> unread;
    for (const std::string_view parent : std::exchange(level, {})) {
      for (const Entry& entry : base_folder(parent)) {
        if (entry.mode == Mode::folder && folders.contains(entry.path)) {
          unread.push_back(&entry);
        }
      }
    }
    for (const Entry* entry : unread) {
      if (const auto next = folders.upper_bound(entry->path);
          next != folders.end() && next->starts_with(entry->path)) {
        level.emplace_back(entry->path);
      }
    }
    std::erase_if(unread, [this](const Entry* entry) { return base_folders_.contains(entry->path); });
    Strings contents = repository_->read(transformed<Oids>(unread, &Entry::oid));
    for (size_t i = 0; i < unread.size(); ++i) {
      base_folders_.emplace(unread[i]->path, Folder{unread[i]->oid, std::move(contents[i])});
    }
  }
}

const std::vector<Entry>& Tree::Contents::entries() {
  const std::lock_guard lock(mutex_);
  if (!entries_) {
    std::vector<Entry> all = list_entries(*repository_, base_);
    std::erase_if(all, [this](const Entry& entry) {
      return std::ranges::binary_search(edits_, entry.path, {}, &Entry::path);
    });
    const ptrdiff_t unedited = std::ssize(all);
    for (const Entry* edit : edits_) {
      if (is_kept(edit)) {
        all.push_back(*edit);
      }
    }
    std::ranges::inplace_merge(all, all.begin() + unedited, {}, &Entry::path);
    entries_ = std::move(all);
  }
  return *entries_;
}

const Entry* Tree::Contents::find(std::string_view path) {
  const auto edit = std::ranges::lower_bound(edits_, path, std::less<>(), &Entry::path);
  if (edit != edits_.end() && (*edit)->path == path) {
    return is_kept(*edit) ? *edit : nullptr;
  }
  const std::lock_guard lock(mutex_);
  if (entries_) {
    return find_in_sorted(*entries_, path);
  }
  const Folder* folder = path.ends_with('/') ? nullptr : read_folder(folder_of(path));
  return folder != nullptr && (folder->entries || contains(folder->content, file_name_of(path)))
             ? find_in_sorted(base_folder(folder_of(path)), path)
             : nullptr;
}

bool Tree::Contents::has_folder(std::string_view folder) {
  return std::ranges::any_of(edits_at(folder), is_kept) ||
         std::ranges::any_of(base_folder(folder), [this](const Entry& entry) {
           return entry.mode == Mode::folder ? has_folder(entry.path) : find(entry.path) != nullptr;
         });
}

Views Tree::Contents::paths_in(std::string_view folder) {
  Views paths;
  for (const Entry& entry : base_folder(folder)) {
    if (entry.mode == Mode::folder ? edits_at(entry.path).empty() || has_folder(entry.path)
                                   : find(entry.path) != nullptr) {
      paths.emplace_back(entry.path);
    }
  }
  for (const Entry* edit : edits_at(folder)) {
    const size_t slash = edit->path.find('/', folder.size());
    const auto path = std::string_view(edit->path).substr(0, slash == std::string::npos ? slash : slash + 1);
    if (is_kept(edit) && (paths.empty() || paths.back() != path)) {
      paths.push_back(path);
    }
  }
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

}  // namespace gatehouse::git
