#include "git/diff.hpp"

#include <map>
#include <random>

#include "base/shell.hpp"

namespace gatehouse::git {
namespace {

/// The rest of an answer is not wanted.
struct Abandoned : std::exception {};

/// Parses the pair that starts at `records[i]`, and advances `i` to its last record.
FilePair parse_pair(const Views& records, size_t& i) {
  // ":<old mode> <new mode> <old oid> <new oid> <status>", then the path; a rename has two.
  const Views fields = split(records[i].substr(1), ' ');
  const char status = fields.at(4).front();
  const std::string_view old_path = records.at(++i);
  if (status == 'U') {
    throw_unmerged(old_path);
  }
  return {{std::string(old_path), parse_mode(fields[0]), Oid(fields[2])},
          {std::string(status == 'R' ? records.at(++i) : old_path), parse_mode(fields[1]), Oid(fields[3])}};
}

/// The same for a merge. Its record has a colon for each parent, then the parents' modes and the merge's,
/// then the object ids in the same order.
ChangedFile parse_merged_file(const Views& records, size_t& i) {
  const size_t parents = records[i].find_first_not_of(':');
  const Views fields = split(records[i].substr(parents), ' ');
  const std::string path(records.at(++i));
  const auto version = [&](size_t side) {
    return Entry{path, parse_mode(fields.at(side)), Oid(fields.at(parents + 1 + side))};
  };
  ChangedFile file{version(parents), {}};
  for (size_t side = 0; side < parents; ++side) {
    if (const Entry origin = version(side); origin.is_file()) {
      file.previous.push_back(origin.oid);
      file.origins.push_back(origin);
    }
  }
  return file;
}

std::string raw_diff(const Repository& repository, const Oid& base, const std::optional<Oid>& head) {
  if (!head) {
    return repository.run(Strings{"diff-index"} + raw_diff_options() +
                          Strings{"--cached", "--ita-invisible-in-index", base.hex, "--"});
  }
  std::string reply;
  diff_trees(repository, raw_diff_options(), base, *head, [&reply](std::string_view bytes) {
    reply += bytes;
    return true;
  });
  return reply;
}

ChangedFiles differences(const Repository& repository, const Oid& base, const std::optional<Oid>& head) {
  const std::string reply = raw_diff(repository, base, head);
  const Views records = split(reply, '\0');
  ChangedFiles files;
  files.reserve(records.size() / 2);
  for (size_t i = 0; i < records.size(); ++i) {
    FilePair pair = parse_pair(records, i);
    if (pair.is_renamed()) {
      files.push_back({{pair.before.path, Mode::absent, {}}, {}, {pair.before}});
    }
    files.push_back(ChangedFile::of(std::move(pair)));
  }
  return files;
}

ChangedFiles with_interpreters(const Repository& repository, std::vector<ChangedFile> files) {
  std::vector<ChangedFile*> scripts;
  Oids objects;
  for (ChangedFile& file : files) {
    if (file.mode == Mode::executable && extension_of(file.path).empty()) {
      scripts.push_back(&file);
      objects.push_back(file.oid);
    }
  }
  if (!scripts.empty()) {
    repository.read_files(
        objects, [&](size_t i, std::string_view text) { scripts[i]->interpreter = interpreter_of(text); },
        [](size_t /*oversized*/) {});
  }
  return files;
}

}  // namespace

Strings raw_diff_options() {
  return {"-z", "--raw", "--no-abbrev", "-M", "-l5000", "--ignore-submodules=none"};
}

Repository for_comparing_commits(const Repository& repository) {
  // With an index, git would read all of it, and then take files that look unchanged from the working tree.
  return repository.with("GIT_DIFF_OPTS", "").with("GIT_INDEX_FILE", ".gatehouse-reads-no-index");
}

void diff_trees(const Repository& repository, const Strings& options, const Oid& base, const Oid& head,
                const std::function<bool(std::string_view)>& consume) try {
  // git repeats a line that names no object, which marks the end. No file can be made to contain this one.
  static const std::string end_line = [] {
    std::random_device random;
    return concat("/end ", random(), random(), '\n');
  }();
  const std::string trees = concat(repository.tree_of(base).hex, ' ', repository.tree_of(head).hex, '\n');
  // The answer starts with the line of the request.
  std::string_view header = trees;
  std::string pending;
  for_comparing_commits(repository)
      .ask(Strings{"diff-tree", "--stdin", "-r"} + options, trees + end_line, [&](std::string_view bytes) {
        const size_t skipped = std::min(header.size(), bytes.size());
        if (!header.starts_with(bytes.substr(0, skipped))) {
          throw Blocked(concat("git cannot compare ", base.abbreviated(), " and ", head.abbreviated(),
                               "; run `git fsck`"));
        }
        header.remove_prefix(skipped);
        pending += bytes.substr(skipped);
        const size_t ready = pending.size() - std::min(pending.size(), end_line.size());
        if (ready > 0 && !consume(std::string_view(pending).substr(0, ready))) {
          throw Abandoned();
        }
        pending.erase(0, ready);
        return pending != end_line;
      });
} catch (const Abandoned&) {
  // The exception has ended the process.
}

std::vector<FilePair> file_pairs(const Repository& repository, const Oid& base,
                                 const std::optional<Oid>& head) {
  return parse_file_pairs(raw_diff(repository, base, head));
}

std::vector<FilePair> parse_file_pairs(std::string_view reply) {
  const Views records = split(reply, '\0');
  std::vector<FilePair> pairs;
  pairs.reserve(records.size() / 2);
  for (size_t i = 0; i < records.size(); ++i) {
    pairs.push_back(parse_pair(records, i));
  }
  return pairs;
}

ChangedFile ChangedFile::of(FilePair pair) {
  return {std::move(pair.after), pair.before.is_file() ? Oids{pair.before.oid} : Oids{},
          pair.is_added() ? std::vector<Entry>{} : std::vector{pair.before}};
}

std::vector<std::pair<Oid, ChangedFile>> files_by_commit(const Repository& repository, const Oids& commits) {
  const std::string reply = repository.run(
      Strings{"diff-tree", "-r", "--stdin", "--root", "-c"} + raw_diff_options(), oid_lines(commits));
  const Views records = split(reply, '\0');
  std::vector<std::pair<Oid, ChangedFile>> files;
  Oid commit;
  for (size_t i = 0; i < records.size(); ++i) {
    if (!records[i].starts_with(':')) {
      commit = Oid(records[i]);
    } else if (ChangedFile file = records[i].starts_with("::") ? parse_merged_file(records, i)
                                                               : ChangedFile::of(parse_pair(records, i));
               file.is_file()) {
      files.emplace_back(commit, std::move(file));
    }
  }
  return files;
}

ChangedFiles changed_files(const Repository& repository, const Oids& bases, const std::optional<Oid>& head) {
  ChangedFiles files;
  if (bases.empty()) {
    const Tree tree(repository, head);
    files.reserve(tree.entries().size());
    for (const Entry& entry : tree.entries()) {
      files.push_back({entry, {}});
    }
    return with_interpreters(repository, std::move(files));
  }
  files = differences(repository, bases.front(), head);
  for (size_t i = 1; i < bases.size(); ++i) {
    std::map<std::string, ChangedFile> others;
    for (ChangedFile& other : differences(repository, bases[i], head)) {
      others.emplace(other.path, other);
    }
    std::erase_if(files, [&others](const ChangedFile& file) { return !others.contains(file.path); });
    for (ChangedFile& file : files) {
      append(file.previous, others[file.path].previous);
      append(file.origins, others[file.path].origins);
    }
  }
  return with_interpreters(repository, std::move(files));
}

}  // namespace gatehouse::git
