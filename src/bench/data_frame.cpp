// Reads the tables that pandas prints, as triton.testing.perf_report does.

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "bench/table.hpp"

namespace gatehouse::bench {
namespace {

constexpr size_t max_width = 10'000;

/// The line as one item for each character, because pandas aligns characters and not bytes.
Views characters_of(std::string_view line) {
  static const Pattern character(".");
  return character.matches(trim_end(line));
}

/// pandas aligns each column to the right, and a heading may have spaces. The first column numbers the rows.
std::vector<Strings> split_columns(std::span<const std::string_view> lines) {
  const auto rows = transformed<std::vector<Views>>(lines, characters_of);
  const size_t width = rows.front().size();
  if (std::ranges::any_of(rows, [width](const Views& row) { return row.size() != width; })) {
    return {};
  }
  std::vector<Strings> cells(rows.size());
  size_t start = std::to_string(rows.size() - 2).size();
  for (size_t end = start + 1; end <= width; ++end) {
    const auto ends_here = [end, width](const Views& row) {
      return row[end - 1] != " " && (end == width || row[end] == " ");
    };
    if (std::ranges::all_of(rows, ends_here)) {
      for (size_t i = 0; i < rows.size(); ++i) {
        cells[i].emplace_back(trim(join(std::span(rows[i]).subspan(start, end - start), "")));
      }
      start = end;
    }
  }
  return cells;
}

struct Frame {
  std::string title;
  Row heading;
  std::vector<Row> rows{};
};

/// How many lines below the heading at `at` start with the numbers from 0 on.
size_t count_rows(const Views& lines, size_t at) {
  size_t count = 0;
  while (lines[at].starts_with(' ') && lines[at].size() <= max_width && at + count + 1 < lines.size() &&
         lines[at + count + 1].starts_with(concat(count, ' '))) {
    ++count;
  }
  return count;
}

std::vector<Frame> find_frames(std::string_view text, const std::string& source) {
  const auto reject = [&source](size_t line) {
    throw UsageError(
        concat(source, ':', line,
               ": this table is cut off or interrupted; have perf_report save it with `save_path`"));
  };
  // Another kind of table may be aligned too, but its headings stand between separators.
  const auto has_separator = [](std::string_view cell) {
    return cell.empty() || contains(",;|", cell.substr(cell.size() - 1));
  };
  const Views lines = split(text, '\n');
  std::vector<Frame> frames;
  for (size_t at = 0; at < lines.size(); ++at) {
    const size_t count = count_rows(lines, at);
    const std::string_view above = at > 0 ? trim(lines[at - 1]) : "";
    const std::vector<Strings> cells =
        count > 0 ? split_columns(std::span(lines).subspan(at, count + 1)) : std::vector<Strings>();
    if (!cells.empty() && cells.front().size() > 1 && std::ranges::none_of(cells.front(), has_separator)) {
      Frame& frame =
          frames.emplace_back(Frame{std::string(above.substr(0, above.rfind(':'))), {at + 1, cells.front()}});
      for (size_t i = 1; i < cells.size(); ++i) {
        frame.rows.push_back({at + i + 1, cells[i]});
      }
      at += count;
    } else if ((count > 0 && cells.empty() && above.ends_with(':')) ||
               (!frames.empty() && lines[at].starts_with(concat(frames.back().rows.size(), "  ")))) {
      reject(at + 1);
    }
  }
  return frames;
}

}  // namespace

std::optional<CellTable> parse_data_frames(std::string_view text, const std::string& source) {
  const std::vector<Frame> frames = find_frames(text, source);
  if (frames.empty()) {
    return std::nullopt;
  }
  CellTable table{.heading = {frames.front().heading.line, {}}, .rows = {}};
  std::map<std::string, size_t> uses;
  // Tables may give one implementation in different units, so its values carry theirs.
  std::map<std::string, std::string> headings;
  for (const Frame& frame : frames) {
    // Tables with one title differ in something that is not printed, so they are no repetitions.
    const size_t use = ++uses[frame.title];
    for (const Row& row : frame.rows) {
      NamedCells cells = frames.size() > 1
                             ? NamedCells{{"benchmark", frame.title + (use > 1 ? concat(" #", use) : "")}}
                             : NamedCells{};
      for (size_t i = 0; i < row.cells.size(); ++i) {
        const std::string& own = frame.heading.cells[i];
        const size_t label = std::min(own.find(" ("), own.size());
        const std::string& shared =
            unit_in(own.substr(label)) ? headings.try_emplace(own.substr(0, label), own).first->second : own;
        cells.emplace_back(shared, concat(row[i], shared != own ? own.substr(label) : ""));
      }
      table.add_row(row.line, cells);
    }
  }
  return table;
}

}  // namespace gatehouse::bench
