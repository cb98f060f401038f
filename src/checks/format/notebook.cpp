#include "checks/format/notebook.hpp"

#include "base/json.hpp"
#include "engine/subtract.hpp"

namespace gatehouse::format {
namespace {

struct NotebookCell {
  size_t index = 0;
  /// The JSON values of `cell_type` and `source`, as parts of the notebook's text.
  std::string_view type_json{};
  std::string_view source_json{};
  std::string source{};

  std::string key() const { return concat(type_json, source); }
};

/// The keys and values directly inside a JSON object, or the items of an array, as parts of `json`. JsonValue
/// cannot tell where a value lies, and refuses the NaN that Python writes into outputs.
Views json_parts(std::string_view json) {
  Views parts;
  size_t depth = 0;
  size_t start = 0;
  for (size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    const bool closes = c == '}' || c == ']';
    if (c == '"') {
      for (++i; i < json.size() && json[i] != '"'; ++i) {
        i += json[i] == '\\' ? 1U : 0U;
      }
    } else if (c == '{' || c == '[') {
      start = depth++ == 0 ? i + 1 : start;
    } else if (depth == 1 && (closes || c == ',' || c == ':')) {
      if (const std::string_view part = trim(json.substr(start, i - start)); !part.empty()) {
        parts.push_back(part);
      }
      if (closes) {
        return parts;
      }
      start = i + 1;
    } else if (closes && depth > 0) {
      --depth;
    }
  }
  throw JsonError("an object or an array is expected");
}

std::string_view json_member(const Views& parts, std::string_view quoted_key) {
  for (size_t i = 0; i + 1 < parts.size(); i += 2) {
    if (parts[i] == quoted_key) {
      return parts[i + 1];
    }
  }
  throw JsonError(concat(quoted_key, " is missing"));
}

std::optional<std::vector<NotebookCell>> cells_of(std::string_view text) try {
  std::vector<NotebookCell> cells;
  for (const std::string_view json : json_parts(json_member(json_parts(text), R"("cells")"))) {
    const Views parts = json_parts(json);
    NotebookCell cell{cells.size(), json_member(parts, R"("cell_type")"), json_member(parts, R"("source")")};
    const JsonValue source = JsonValue::parse(cell.source_json);
    cell.source =
        source.is_array() ? join(transformed<Strings>(source.items(), &JsonValue::text), "") : source.text();
    cells.push_back(std::move(cell));
  }
  return cells;
} catch (const JsonError&) {
  return std::nullopt;
}

/// `source` in the form and the layout of `old_json`, which is a string or a list of lines.
std::string source_json_like(std::string_view old_json, std::string_view source) {
  if (!old_json.starts_with('[')) {
    return JsonText(source).str();
  }
  const Views old_lines = json_parts(old_json);
  if (source.empty()) {
    return "[]";
  }
  const std::string_view inside = old_json.substr(1, old_json.size() - 2);
  const std::string_view before =
      old_lines.empty() ? "" : inside.substr(0, offset_in(inside, old_lines.front()));
  const auto lines = transformed<Strings>(lines_with_endings(source),
                                          [](std::string_view line) { return JsonText(line).str(); });
  return concat('[', before, join(lines, concat(',', before)), inside.substr(trim_end(inside).size()), ']');
}

}  // namespace

std::optional<std::string> with_touched_cells_formatted(std::string_view text, std::string_view formatted,
                                                        const Views& old_texts) {
  const auto cells = cells_of(text);
  const auto formatted_cells = cells_of(formatted);
  if (!cells || !formatted_cells || cells->size() != formatted_cells->size()) {
    return std::nullopt;
  }
  std::vector<NotebookCell> touched = *cells;
  for (const std::string_view old_text : old_texts) {
    if (const auto old_cells = cells_of(old_text)) {
      touched = subtract_old(std::move(touched), *old_cells, &NotebookCell::key);
    }
  }
  std::string fixed;
  size_t next = 0;
  for (const NotebookCell& cell : touched) {
    if (const std::string& source = (*formatted_cells)[cell.index].source; source != cell.source) {
      const size_t start = offset_in(text, cell.source_json);
      fixed += concat(text.substr(next, start - next), source_json_like(cell.source_json, source));
      next = start + cell.source_json.size();
    }
  }
  return concat(fixed, text.substr(next));
}

}  // namespace gatehouse::format
