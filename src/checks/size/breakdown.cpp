#include "checks/size/breakdown.hpp"

namespace gatehouse::size {
namespace {

constexpr size_t max_folders = 8;

struct Share {
  std::string name;
  size_t files = 0;
  size_t lines = 0;

  void add(size_t more_lines) {
    ++files;
    lines += more_lines;
  }
};

Table table_of(Strings heading, const std::vector<Share>& shares) {
  Table table{.name_columns = 1};
  for (const Share& share : shares) {
    if (share.files > 0) {
      table.rows.push_back({share.name, concat(share.files), concat(share.lines)});
      table.bars.push_back(share.lines);
    }
  }
  if (!table.rows.empty()) {
    table.rows.insert(table.rows.begin(), std::move(heading));
  }
  return table;
}

/// The counted lines by folder, with none deeper than `depth`.
std::vector<Share> shares_at(const Measurement& measurement, size_t depth) {
  std::map<std::string_view, Share> folders;
  for (const FileSize& file : measurement.files) {
    size_t end = 0;
    for (size_t level = 0; level < depth && end < folder_of(file.path()).size(); ++level) {
      end = file.path().find('/', end) + 1;
    }
    if (file.counted() > 0) {
      folders[std::string_view(file.path()).substr(0, end)].add(file.counted());
    }
  }
  std::vector<Share> shares;
  shares.reserve(folders.size());
  for (const auto& [folder, share] : folders) {
    shares.push_back({folder.empty() ? "./" : std::string(folder), share.files, share.lines});
  }
  return shares;
}

}  // namespace

Table table_of_categories(const Measurement& measurement) {
  Share counted{"source: counted"};
  Share moved{"source: moved"};
  Share comments{"source: comments"};
  Share blanks{"source: blank"};
  std::map<Category, Share> others;
  for (const FileSize& file : measurement.files) {
    if (!file.is_selected) {
      continue;
    }
    if (file.category() != Category::source) {
      others[file.category()].add(file.added);
      continue;
    }
    counted.add(file.counted());
    for (const auto& [share, lines] : {std::pair(&moved, file.moved_lines.size()),
                                       {&comments, file.added_comments},
                                       {&blanks, file.added - file.source() - file.added_comments}}) {
      if (lines > 0) {
        share->add(lines);
      }
    }
  }
  std::vector<Share> shares{counted, moved, comments, blanks};
  for (const auto& [category, share] : others) {
    shares.push_back({std::string(name_of(category)), share.files, share.lines});
  }
  return table_of({"Category", "Files", "Added"}, shares);
}

Table table_of_folders(const Measurement& measurement) {
  constexpr size_t deepest = 6;
  std::vector<Share> shares = shares_at(measurement, 1);
  for (size_t depth = 2; depth <= deepest; ++depth) {
    std::vector<Share> finer = shares_at(measurement, depth);
    if (finer.size() > max_folders && shares.size() > 2) {
      break;
    }
    shares = std::move(finer);
  }
  std::stable_sort(shares.begin(), shares.end(),
                   [](const Share& a, const Share& b) { return a.lines > b.lines; });
  if (shares.size() > max_folders) {
    Share rest{pluralize(shares.size() - max_folders + 1, "more folder")};
    for (; shares.size() >= max_folders; shares.pop_back()) {
      rest.files += shares.back().files;
      rest.lines += shares.back().lines;
    }
    shares.push_back(rest);
  }
  return table_of({"Folder", "Files", "Counted"}, shares);
}

Table table_of_largest_files(const Measurement& measurement, size_t most) {
  std::vector<const FileSize*> files;
  for (const FileSize& file : measurement.files) {
    if (file.counted() > 0) {
      files.push_back(&file);
    }
  }
  std::stable_sort(files.begin(), files.end(),
                   [](const auto* a, const auto* b) { return a->counted() > b->counted(); });
  files.resize(std::min(files.size(), most));
  Table table{.name_columns = 1};
  for (const FileSize* file : files) {
    table.rows.push_back({file->path(), concat(file->counted())});
    table.bars.push_back(file->counted());
  }
  if (!files.empty()) {
    table.rows.insert(table.rows.begin(), {"Largest files", "Counted"});
  }
  return table;
}

Table table_of_files(const Measurement& measurement) {
  Table table{.name_columns = 3,
              .rows = {{"File", "Category", "Why", "Added", "Moved", "Counted"}},
              .is_whole = true};
  for (const FileSize& file : measurement.files) {
    const std::string why = concat(file.classification.reason, file.pair.is_deleted() ? "; deleted" : "",
                                   file.pair.is_renamed() ? "; was " + file.pair.before.path : "");
    table.rows.push_back(file.is_selected
                             ? Strings{file.path(), std::string(name_of(file.category())), why,
                                       concat(file.added), concat(file.moved_lines.size()),
                                       concat(file.counted())}
                             : Strings{file.path(), "", "the policy's `paths` or `exclude`", "", "", "0"});
  }
  return measurement.files.empty() ? Table{} : table;
}

}  // namespace gatehouse::size
