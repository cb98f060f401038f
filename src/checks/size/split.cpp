#include "checks/size/split.hpp"

#include <span>

#include "base/error.hpp"
#include "checks/size/needs.hpp"
#include "checks/size/pieces.hpp"
#include "code/imports.hpp"
#include "git/history.hpp"
#include "git/series.hpp"

namespace gatehouse::size {
namespace {

constexpr size_t max_split_files = 10'000;
constexpr size_t longest_title = 72;

/// "a", "a and b", or "a, b and 3 more".
std::string spoken_list(const Strings& names, size_t most) {
  const size_t shown = std::min(names.size(), most);
  const bool is_cut = shown < names.size();
  const std::string last = is_cut ? concat(names.size() - shown, " more") : names.back();
  const auto before = std::span(names).first(is_cut ? shown : shown - 1);
  return before.empty() ? last : concat(join(before, ", "), " and ", last);
}

/// The lines of the original messages that give credit or certify origin, which hold for each slice too.
std::string credit_of(const std::vector<git::Commit>& commits) {
  const Pattern credit(R"((?im)^((?:signed-off|co-authored)-by:.*\S))", Pattern::Encoding::bytes);
  Strings lines;
  for (const git::Commit& commit : commits) {
    for (const Views& groups : credit.all_groups(commit.message)) {
      add_missing(lines, {std::string(groups.front())});
    }
  }
  return lines.empty() ? "" : concat('\n', join(lines, "\n"), '\n');
}

}  // namespace

Split::Split(const git::Repository& repository, const Measurement& measurement, size_t limit)
    : repository_(repository), measurement_(measurement), limit_(limit) {
  if (measurement.counted() <= limit) {
    return;
  }
  if (measurement.files.size() > max_split_files) {
    throw UsageError(concat("--split orders up to ", max_split_files, " files, and this change has ",
                            measurement.files.size(), "; split a shorter range of commits"));
  }
  needs_ = find_needs(repository, measurement);
  slices_ = cut(pieces_of(measurement, needs_), needs_, limit);
}

std::string Split::title_of(size_t number) const {
  std::vector<const FileSize*> sources;
  for (const size_t piece : slices_[number].pieces) {
    const FileSize& file = measurement_.files[piece];
    if (file.category() == Category::source && (file.source() > 0 || slices_[number].lines == 0)) {
      sources.push_back(&file);
    }
  }
  std::stable_sort(sources.begin(), sources.end(),
                   [](const auto* a, const auto* b) { return a->counted() > b->counted(); });
  // The title names the folder that holds most of the lines, and what changes in it.
  std::string_view folder = folder_of(sources.front()->path());
  const auto lines_in_folder = [&] {
    size_t lines = 0;
    for (const FileSize* file : sources) {
      lines += file->path().starts_with(folder) ? file->counted() : 0;
    }
    return lines;
  };
  while (!folder.empty() && lines_in_folder() * 4 < slices_[number].lines * 3) {
    folder = folder_above(folder);
  }
  Strings names;
  size_t new_lines = 0;
  for (const FileSize* file : sources) {
    const std::string_view rest =
        std::string_view(file->path()).substr(file->path().starts_with(folder) ? folder.size() : 0);
    const std::string_view name = rest.substr(0, rest.find('/'));
    add_missing(names, {std::string(name.substr(0, name.find('.', 1)))});
    new_lines += file->pair.is_added() ? file->counted() : 0;
  }
  const std::string start = concat('[', number + 1, '/', slices_.size(), "] ",
                                   new_lines * 2 > slices_[number].lines ? "Add " : "Update ");
  std::string title;
  for (const auto& [most, says_where] :
       {std::pair(3U, true), {2U, true}, {1U, true}, {2U, false}, {1U, false}}) {
    title = concat(start, spoken_list(names, most),
                   says_where && !folder.empty() ? concat(" in ", folder.substr(0, folder.size() - 1)) : "");
    if (title.size() <= longest_title) {
      break;
    }
  }
  return replace_all(title, "\n", " ");
}

void Split::create_branches(const std::string& prefix) {
  if (slices_.size() < 2) {
    return;
  }
  const auto originals = commits_since(repository_, measurement_.head, {measurement_.base}).commits;
  const std::string credit = credit_of(originals);
  std::vector<git::SeriesStep> steps;
  for (size_t i = 0; i < slices_.size(); ++i) {
    branches_.push_back(concat(prefix, '-', i + 1));
    git::SeriesStep& step = steps.emplace_back();
    step.branch = branches_.back();
    step.message = concat(title_of(i), "\n\nPart ", i + 1, " of ", slices_.size(), " of \"",
                          first_line(originals.front().message), "\".\n", credit);
    for (const size_t piece : slices_[i].pieces) {
      step.files.push_back(measurement_.files[piece].pair);
    }
  }
  commits_ = create_series(repository_, measurement_.base, measurement_.head, steps);
}

std::vector<Finding> Split::remarks() const {
  if (slices_.empty()) {
    return {note("size/no-split-needed", "it is within the limit, so there is nothing to split")};
  }
  std::vector<Finding> notes;
  std::vector<size_t> slice_of(measurement_.files.size());
  for (size_t i = 0; i < slices_.size(); ++i) {
    Strings paths;
    for (const size_t piece : slices_[i].pieces) {
      slice_of[piece] = i;
      if (measurement_.files[piece].source() > 0) {
        paths.push_back(measurement_.files[piece].path());
      }
    }
    if (slices_[i].lines > limit_) {
      notes.push_back(
          note("size/no-cut",
               concat(slices_.size() > 1 ? concat("no cut brings slice ", i + 1, " under the limit: ")
                                         : "no cut exists: ",
                      spoken_list(paths, 3), paths.size() > 1 ? " need each other and have " : " alone has ",
                      pluralize(slices_[i].lines, "line")),
               "divide that code by hand, or state why it is one piece"));
    }
  }
  std::set<std::pair<size_t, size_t>> broken;
  for (const Need& need : needs_) {
    if (need.strength == Need::Strength::likely && slice_of[need.piece] < slice_of[need.needed] &&
        measurement_.files[need.piece].category() == Category::source &&
        broken.emplace(need.piece, need.needed).second) {
      notes.push_back(
          note("size/may-need-later",
               concat("it may use something that ", measurement_.files[need.needed].path(),
                      " gains only in slice ", slice_of[need.needed] + 1),
               "the two do not fit into one slice, so build and test each slice before you send it"));
      notes.back().path = measurement_.files[need.piece].path();
    }
  }
  if (!branches_.empty()) {
    notes.push_back(note("size/branches-created", concat("created the branches ", branches_.front(), " to ",
                                                         branches_.back(), ", each on the one before")));
  }
  return notes;
}

std::vector<ProposedSlice> Split::report(Result& result) const {
  std::ranges::move(remarks(), std::back_inserter(result.findings));
  std::vector<ProposedSlice> proposed;
  for (size_t i = 0; slices_.size() > 1 && i < slices_.size(); ++i) {
    const std::string title = title_of(i);
    Table table{.name_columns = 2,
                .rows = {{"File", "Category", "Counted"}},
                .title = concat(title, " (", pluralize(slices_[i].lines, "line"), ')'),
                .is_whole = true};
    Strings paths;
    for (const size_t piece : slices_[i].pieces) {
      const FileSize& file = measurement_.files[piece];
      paths.push_back(file.path());
      table.rows.push_back({file.path(), std::string(name_of(file.category())), concat(file.counted())});
    }
    result.tables.push_back(std::move(table));
    proposed.push_back({title, slices_[i].lines, std::move(paths)});
    if (!branches_.empty()) {
      proposed.back().branch = branches_[i];
      proposed.back().commit = commits_[i];
    }
  }
  return proposed;
}

}  // namespace gatehouse::size
