#include "checks/size/split.hpp"

#include "checks/size/dependencies.hpp"
#include "git/history.hpp"
#include "git/series.hpp"

namespace gatehouse::size {
namespace {

/// "a", "a and b", or "a, b and 3 more".
std::string list_in_words(const Strings& names, size_t most) {
  return names.size() > most || names.size() == 1
             ? join_first(names, most)
             : concat(join(std::span(names).first(names.size() - 1), ", "), " and ", names.back());
}

/// The title names the folder that holds most of the slice's lines, and what changes in that folder.
std::string slice_title(const std::vector<FileSize>& files, const Slice& slice, const std::string& marker) {
  constexpr size_t max_title_length = 72;
  std::vector<const FileSize*> sources;
  for (const size_t index : slice.files) {
    if (files[index].category() == Category::source && (files[index].source() > 0 || slice.lines == 0)) {
      sources.push_back(&files[index]);
    }
  }
  std::stable_sort(sources.begin(), sources.end(),
                   [](const auto* a, const auto* b) { return a->counted() > b->counted(); });
  std::string_view folder = folder_of(sources.front()->path());
  const auto lines_in_folder = [&] {
    size_t lines = 0;
    for (const FileSize* file : sources) {
      lines += file->path().starts_with(folder) ? file->counted() : 0;
    }
    return lines;
  };
  while (!folder.empty() && lines_in_folder() * 4 < slice.lines * 3) {
    folder = folder_above(folder);
  }
  Strings names;
  size_t lines_in_new_files = 0;
  for (const FileSize* file : sources) {
    const std::string rest = file->path().substr(file->path().starts_with(folder) ? folder.size() : 0);
    add_missing(names, {rest.substr(0, std::min(rest.find('/'), rest.find('.', 1)))});
    lines_in_new_files += file->pair.is_added() ? file->counted() : 0;
  }
  std::string title;
  for (const auto& [most, names_folder] :
       {std::pair(3U, true), {2U, true}, {1U, true}, {2U, false}, {1U, false}}) {
    title = concat(
        marker, lines_in_new_files * 2 > slice.lines ? " Add " : " Update ", list_in_words(names, most),
        names_folder && !folder.empty() ? concat(" in ", folder.substr(0, folder.size() - 1)) : "");
    if (title.size() <= max_title_length) {
      break;
    }
  }
  return replace_all(title, "\n", " ");
}

/// The Signed-off-by and Co-authored-by lines of the original commits, which hold for each slice too.
std::string trailers_of(const std::vector<git::Commit>& commits) {
  const BytePattern trailer(R"((?im)^(?:signed-off|co-authored)-by:.*\S)");
  Views lines;
  for (const git::Commit& commit : commits) {
    add_missing(lines, trailer.matches(commit.message));
  }
  return lines.empty() ? "" : concat('\n', join(lines, "\n"), '\n');
}

void create_branches(const git::Repository& repository, const Measurement& measurement,
                     const std::string& prefix, const std::vector<Slice>& slices,
                     std::vector<ProposedSlice>& proposed) {
  const auto originals = commits_since(repository, measurement.head, {measurement.base}).commits;
  const std::string trailers = trailers_of(originals);
  std::vector<git::SeriesStep> steps(slices.size());
  for (size_t i = 0; i < slices.size(); ++i) {
    steps[i].branch = proposed[i].branch = concat(prefix, '-', i + 1);
    steps[i].message = concat(proposed[i].title, "\n\nPart ", i + 1, " of ", slices.size(), " of \"",
                              first_line(originals.front().message), "\".\n", trailers);
    for (const size_t file : slices[i].files) {
      steps[i].files.push_back(measurement.files[file].pair);
    }
  }
  const git::Oids commits = create_series(repository, measurement.base, measurement.head, steps);
  for (size_t i = 0; i < slices.size(); ++i) {
    proposed[i].commit = commits[i];
  }
}

/// Notes on the slices that are still too large, and on the dependencies that had to be dropped.
void note_problems(const Figures& figures, const std::vector<Slice>& slices,
                   const std::vector<Dependency>& dependencies, std::vector<Finding>& notes) {
  const std::vector<FileSize>& files = figures.measurement.files;
  std::vector<size_t> slice_of(files.size());
  for (size_t i = 0; i < slices.size(); ++i) {
    Strings paths;
    for (const size_t file : slices[i].files) {
      slice_of[file] = i;
      if (files[file].source() > 0) {
        paths.push_back(files[file].path());
      }
    }
    if (slices[i].lines > figures.limit) {
      notes.push_back(note("size/no-cut",
                           concat(slices.size() > 1 ? concat("slice ", i + 1, " is still over the limit: ")
                                                    : "the change cannot be split: ",
                                  list_in_words(paths, 3),
                                  paths.size() > 1 ? " depend on each other and have " : " alone has ",
                                  pluralize(slices[i].lines, "line")),
                           "divide that code by hand, or state why it cannot be divided"));
    }
  }
  std::set<std::pair<size_t, size_t>> reported;
  for (const auto& [user, used, strength] : dependencies) {
    if (strength == Dependency::Strength::likely && slice_of[user] < slice_of[used] &&
        files[user].category() == Category::source && reported.emplace(user, used).second) {
      notes.push_back(
          note("size/may-need-later",
               concat("this file may use something that is only added to ", files[used].path(), " in slice ",
                      slice_of[used] + 1),
               "the two files do not fit into one slice, so build and test each slice before you push it"));
      notes.back().path = files[user].path();
    }
  }
}

}  // namespace

void propose_split(const git::Repository& repository, const std::optional<std::string>& branch_prefix,
                   Figures& figures, Result& result) {
  constexpr size_t max_files = 10'000;
  const std::vector<FileSize>& files = figures.measurement.files;
  std::vector<ProposedSlice>& proposed = figures.slices.emplace();
  if (figures.counted() <= figures.limit) {
    result.findings.push_back(
        note("size/no-split-needed", "the change is within the limit, so there is nothing to split"));
    return;
  }
  if (files.size() > max_files) {
    throw UsageError(concat("--split can order up to ", max_files, " files, and this change has ",
                            files.size(), "; split a shorter range of commits"));
  }
  const std::vector<Dependency> dependencies = find_dependencies(repository, figures.measurement);
  const std::vector<Slice> slices =
      partition_files(split_files_of(files, dependencies), dependencies, figures.limit);
  note_problems(figures, slices, dependencies, result.findings);
  for (size_t i = 0; slices.size() > 1 && i < slices.size(); ++i) {
    proposed.push_back(
        {slice_title(files, slices[i], concat('[', i + 1, '/', slices.size(), ']')), slices[i].lines, {}});
    Table table{.name_columns = 2,
                .rows = {{"File", "Category", "Counted"}},
                .title = concat(proposed[i].title, " (", pluralize(slices[i].lines, "line"), ')'),
                .is_whole = true};
    for (const size_t index : slices[i].files) {
      const FileSize& file = files[index];
      proposed[i].files.push_back(file.path());
      table.rows.push_back({file.path(), std::string(name_of(file.category())), concat(file.counted())});
    }
    result.tables.push_back(std::move(table));
  }
  if (branch_prefix && !proposed.empty()) {
    create_branches(repository, figures.measurement, *branch_prefix, slices, proposed);
    result.findings.push_back(
        note("size/branches-created", concat("created the branches ", proposed.front().branch, " to ",
                                             proposed.back().branch, ", each on top of the one before")));
    // The branches replace the change that was over the limit.
    if (std::ranges::all_of(slices,
                            [&figures](const Slice& slice) { return slice.lines <= figures.limit; })) {
      for (Finding& finding : result.findings) {
        finding.level = std::min(finding.level, Level::note);
      }
    }
  }
}

}  // namespace gatehouse::size
