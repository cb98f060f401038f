#include "checks/size/tables.hpp"

namespace gatehouse::size {
namespace {

constexpr size_t max_folders = 8;

struct Total {
  std::string name;
  size_t files = 0;
  size_t lines = 0;

  void add(size_t more_lines) {
    ++files;
    lines += more_lines;
  }
};

Table table_of(Strings heading, const std::vector<Total>& totals) {
  Table table{.name_columns = 1};
  for (const Total& total : totals) {
    if (total.files > 0) {
      table.rows.push_back({total.name, concat(total.files), concat(total.lines)});
      table.bars.push_back(total.lines);
    }
  }
  if (!table.rows.empty()) {
    table.rows.insert(table.rows.begin(), std::move(heading));
  }
  return table;
}

/// Folders that are deeper than `depth` are added to the one above them.
std::vector<Total> totals_by_folder(const Measurement& measurement, size_t depth) {
  std::map<std::string_view, Total> folders;
  for (const FileSize& file : measurement.files) {
    size_t end = 0;
    for (size_t level = 0; level < depth && end < folder_of(file.path()).size(); ++level) {
      end = file.path().find('/', end) + 1;
    }
    if (file.counted() > 0) {
      folders[std::string_view(file.path()).substr(0, end)].add(file.counted());
    }
  }
  std::vector<Total> totals;
  totals.reserve(folders.size());
  for (const auto& [folder, total] : folders) {
    totals.push_back({folder.empty() ? "./" : std::string(folder), total.files, total.lines});
  }
  return totals;
}

}  // namespace

Table table_of_categories(const Measurement& measurement) {
  Total counted{"source: counted"};
  Total moved{"source: moved"};
  Total comments{"source: comments"};
  Total blanks{"source: blank"};
  std::map<Category, Total> others;
  for (const FileSize& file : measurement.files) {
    if (!file.is_selected) {
      continue;
    }
    if (file.category() != Category::source) {
      others[file.category()].add(file.added);
      continue;
    }
    counted.add(file.counted());
    for (const auto& [total, lines] : {std::pair(&moved, file.moved_lines.size()),
                                       {&comments, file.added_comments},
                                       {&blanks, file.added - file.source() - file.added_comments}}) {
      if (lines > 0) {
        total->add(lines);
      }
    }
  }
  std::vector<Total> totals{counted, moved, comments, blanks};
  for (const auto& [category, total] : others) {
    totals.push_back({std::string(name_of(category)), total.files, total.lines});
  }
  return table_of({"Category", "Files", "Added"}, totals);
}

Table table_of_folders(const Measurement& measurement) {
  constexpr size_t max_depth = 6;
  std::vector<Total> totals = totals_by_folder(measurement, 1);
  for (size_t depth = 2; depth <= max_depth; ++depth) {
    std::vector<Total> deeper = totals_by_folder(measurement, depth);
    if (deeper.size() > max_folders && totals.size() > 2) {
      break;
    }
    totals = std::move(deeper);
  }
  std::stable_sort(totals.begin(), totals.end(),
                   [](const Total& a, const Total& b) { return a.lines > b.lines; });
  if (totals.size() > max_folders) {
    Total rest{pluralize(totals.size() - max_folders + 1, "more folder")};
    for (; totals.size() >= max_folders; totals.pop_back()) {
      rest.files += totals.back().files;
      rest.lines += totals.back().lines;
    }
    totals.push_back(rest);
  }
  return table_of({"Folder", "Files", "Counted"}, totals);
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
    const std::string reason = concat(file.classification.reason, file.pair.is_deleted() ? "; deleted" : "",
                                      file.pair.is_renamed() ? "; was " + file.pair.before.path : "");
    table.rows.push_back(file.is_selected
                             ? Strings{file.path(), std::string(name_of(file.category())), reason,
                                       concat(file.added), concat(file.moved_lines.size()),
                                       concat(file.counted())}
                             : Strings{file.path(), "", "the policy's `paths` or `exclude`", "", "", "0"});
  }
  return measurement.files.empty() ? Table{} : table;
}

}  // namespace gatehouse::size
