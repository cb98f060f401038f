#include "base/parallel.hpp"
#include "checks/size/limit.hpp"
#include "checks/stack/checks.hpp"
#include "code/imports.hpp"

namespace gatehouse::stack {
namespace {

struct MeasuredSlice {
  Slice& slice;
  size::Measurement measurement;
};

void check_slice_size(const git::Repository& repository, Slice& slice, size::Measurement measurement,
                      const SizeSettings& settings) {
  // A stated reason counts only in the slice's own commits.
  measurement.base = slice.start;
  const auto sources = slice.pull != nullptr
                           ? size::ExemptionSources{slice.pull->labels, slice.pull->body.value_or("")}
                           : size::ExemptionSources{};
  const auto [verdict, excess] =
      size::verdict_on(*slice.size, settings, find_exemption(repository, measurement, settings, sources));
  const std::string message = concat("adds ", pluralize(*slice.size, "source line"), ": ", excess);
  if (verdict == size::Verdict::too_large) {
    const std::string command =
        concat("prsize --split ", slice.start.abbreviated(), ' ', shell_quote(slice.revision));
    slice.report("too-large", message, size::too_large_hint(settings, command), settings.level);
  } else if (verdict != size::Verdict::within_limit) {
    slice.report(verdict == size::Verdict::exempt ? "exempt" : "near-limit", message, "",
                 std::min(settings.level, Level::note));
  }
}

void check_has_tests(Slice& slice, const std::vector<size::FileSize>& files, const PathFilter& filter,
                     Level level) {
  const auto source = std::ranges::find_if(
      files, [&](const size::FileSize& file) { return file.counted() > 0 && filter.selects(file.path()); });
  const bool has_tests = std::ranges::any_of(files, [](const size::FileSize& file) {
    return file.category() == size::Category::test && file.added > 0;
  });
  if (source != files.end() && !has_tests) {
    slice.report("no-tests", concat("adds source code, as in ", source->path(), ", but no test"),
                 concat("commit its tests after `git switch ", shell_quote(slice.branch), '`'), level);
  }
}

Views identifiers_in(std::string_view text) {
  return runs_of(text, is_identifier_byte);
}

/// A word that every import of this file must contain.
std::string_view import_word(std::string_view path) {
  const bool names_folder = is_one_of(stem_of(path), "__init__ index mod") || path.ends_with(".go");
  const Views words = identifiers_in(names_folder ? folder_of(path) : stem_of(path));
  return words.empty() ? "" : words.back();
}

/// Reports the new imports in one slice of files that only a later slice adds.
class LaterImportCheck {
 public:
  LaterImportCheck(const git::Repository& repository, Slice& slice,
                   std::span<const MeasuredSlice> later_slices)
      : repository_(repository), slice_(slice) {
    for (const MeasuredSlice& later : later_slices) {
      for (const size::FileSize& file : later.measurement.files) {
        if (file.pair.is_added() || file.pair.is_renamed()) {
          later_files_.try_emplace(file.path(), file.pair.after, &later.slice);
          words_.insert(import_word(file.path()));
        }
      }
    }
  }

  bool has_later_files() const { return !later_files_.empty(); }

  void check(const git::FilePair& pair, std::string_view text) {
    const code::Language* language = code::language_of(pair.path(), text);
    if (language == nullptr || !may_name_later_file(text)) {
      return;
    }
    for (const code::Import& import : imports_in(without_comments(text, *language), *language)) {
      const std::string path =
          may_name_later_file(import.name) ? missing_file(pair.path(), import, *language) : "";
      if (!path.empty() && is_new(pair, import, *language)) {
        const Slice& owner = *later_files_.extract(path).mapped().second;
        Finding& finding = slice_.report(
            "needs-later-file", concat("uses ", path, ", which only ", owner.display_name(), " adds"),
            "to add the file to this slice, " + run_hint("git switch ", shell_quote(slice_.branch),
                                                         " && git checkout ", shell_quote(owner.revision),
                                                         " -- ", shell_quote(path), " && git commit -m ",
                                                         shell_quote("Add " + path)));
        finding.path = pair.path();
        finding.line = import.line;
      }
    }
  }

 private:
  bool may_name_later_file(std::string_view text) const {
    return std::ranges::any_of(identifiers_in(text),
                               [this](std::string_view word) { return words_.contains(word); });
  }

  /// The later file that the import refers to; empty if the slice can already satisfy it.
  std::string missing_file(const std::string& importer, const code::Import& import,
                           const code::Language& language) {
    if (!resolver_) {
      auto later = transformed<std::vector<git::Entry>>(later_files_,
                                                        [](const auto& file) { return file.second.first; });
      resolver_.emplace(tree_ = git::Tree(repository_, slice_.tip));
      final_resolver_.emplace(final_tree_ = tree_.with(later));
    }
    const auto now = resolver_->resolve(importer, import.name, language);
    const auto in_the_end = final_resolver_->resolve(importer, import.name, language);
    const bool is_later = std::ranges::all_of(in_the_end.files, [this](std::string_view file) {
      return later_files_.contains(std::string(file)) && tree_.find(file) == nullptr;
    });
    if (in_the_end.files.empty() || !is_later) {
      return "";
    }
    const std::string_view file = in_the_end.files.front();
    // <string.h> is the system's header, even if a later slice adds a file of that name somewhere.
    const bool is_system_header =
        import.is_angled && !contains(import.name, "/") && !folder_of(file).ends_with("include/");
    const bool is_missing =
        !is_system_header &&
        (now.files.empty() || (now.rest.size() > in_the_end.rest.size() && !may_define(now)));
    return std::string(is_missing ? file : "");
  }

  /// Whether a module may already define the name that a later slice moves to a file of its own.
  bool may_define(const code::ImportResolver::Target& target) const {
    const std::string text = repository_.read_text(tree_.find(target.files.front())->oid);
    const Views rest = identifiers_in(target.rest);
    return rest.empty() || includes(identifiers_in(text), rest.front()) || contains(text, "import *") ||
           contains(text, "::*") || contains(text, "__getattr__");
  }

  bool is_new(const git::FilePair& pair, const code::Import& import, const code::Language& language) const {
    const std::string text = pair.before.is_file() ? repository_.read_text(pair.before.oid) : "";
    const std::vector<code::Import> old = imports_in(without_comments(text, language), language);
    return std::ranges::find(old, import.name, &code::Import::name) == old.end();
  }

  const git::Repository& repository_;
  Slice& slice_;
  std::map<std::string, std::pair<git::Entry, const Slice*>> later_files_;
  std::set<std::string_view> words_;
  /// The slice's tree, and the same with the later files. They are loaded when an import first needs them.
  git::Tree tree_;
  git::Tree final_tree_;
  std::optional<code::ImportResolver> resolver_;
  std::optional<code::ImportResolver> final_resolver_;
};

void check_later_imports(const git::Repository& repository, std::span<const MeasuredSlice> slices,
                         const PathFilter& filter) {
  std::vector<std::pair<std::shared_ptr<LaterImportCheck>, const git::FilePair*>> files;
  git::Oids blobs;
  for (size_t i = 0; i < slices.size(); ++i) {
    const auto check = std::make_shared<LaterImportCheck>(repository, slices[i].slice, slices.subspan(i + 1));
    for (const size::FileSize& file : slices[i].measurement.files) {
      const bool is_code =
          file.category() == size::Category::source || file.category() == size::Category::test;
      if (check->has_later_files() && is_code && file.added > 0 && file.pair.after.is_file() &&
          filter.selects(file.path())) {
        files.emplace_back(check, &file.pair);
        blobs.push_back(file.pair.after.oid);
      }
    }
  }
  // One process reads the files of all slices. The trees of a slice are freed after its last file.
  repository.read_texts(blobs, [&files](size_t i, std::string_view text) {
    std::exchange(files[i].first, nullptr)->check(*files[i].second, text);
  });
}

/// The slice has merged a trunk that has its `parent`. git does not know that the squash came from the same
/// commits, so the merge keeps whatever the parent added, even if the parent or trunk has removed it since.
void check_brought_back(StackContext& context, Slice& slice, const Slice& parent) {
  std::set<std::string> dropped;
  for (const git::FilePair& pair : file_pairs(context.repository, parent.fork, slice.start)) {
    dropped.insert({pair.before.path, pair.after.path});
  }
  for (const git::Oid& commit : slice.commits) {
    for (const auto& [path, patch] : context.patch_ids[commit]) {
      dropped.erase(path);
    }
  }
  for (const git::FilePair& pair : file_pairs(context.repository, slice.fork, slice.tip)) {
    if (dropped.contains(pair.path())) {
      slice
          .report("brings-back",
                  concat("brings back a version of ", pair.path(), " from ", parent.display_name(),
                         ", which trunk does not have"),
                  run_hint("git switch ", shell_quote(slice.branch),
                           " && git restore --staged --worktree --source ", slice.fork.abbreviated(), " -- ",
                           shell_quote(pair.path()), " && git commit -m ",
                           shell_quote("Take " + pair.path() + " from trunk")))
          .path = pair.path();
    }
  }
}

/// The base of a slice that has merged a newer trunk than its parent has. Trunk's changes are not its own.
git::Oid base_after_merging_trunk(StackContext& context, const Stack& stack, Slice& slice) {
  const Slice* parent = slice.built_on ? &stack.slices[*slice.built_on] : nullptr;
  const bool has_landed = parent == nullptr || parent->state == State::landed;
  if (parent != nullptr && parent->landed_at &&
      is_ancestor(context.repository, parent->landed_at->hex, slice.fork.hex)) {
    check_brought_back(context, slice, *parent);
    return slice.fork;
  }
  return context.scratch().merge(slice.start, slice.fork).value_or(has_landed ? slice.fork : slice.start);
}

}  // namespace

void check_contents(StackContext& context, Stack& stack, const SizeSettings& size_settings) {
  std::vector<MeasuredSlice> measured;
  const git::Repository* repository = &context.repository;
  for (Slice& slice : stack.slices) {
    if (!slice.has_open_commits()) {
      continue;
    }
    git::Oid base = slice.start;
    if (slice.start != slice.fork && context.fork_point(stack.trunk, slice.start) != slice.fork) {
      repository = &context.scratch().repository();
      base = base_after_merging_trunk(context, stack, slice);
    }
    measured.push_back({slice, {base, *slice.tip, {}}});
  }
  const PathFilter filter = filter_of(context.settings);
  parallel_for(measured.size(), [&](size_t i) {
    auto& [slice, measurement] = measured[i];
    measurement = size::measure(*repository, measurement.base, measurement.head, size_settings);
    slice.size = measurement.counted();
    if (measurement.files.empty()) {
      report_empty(slice, "changes nothing");
    }
    check_slice_size(*repository, slice, measurement, size_settings);
    check_has_tests(slice, measurement.files, filter, context.settings.tests);
  });
  check_later_imports(*repository, measured, filter);
}

}  // namespace gatehouse::stack
