#include "checks/size/measure.hpp"

#include <numeric>

#include "checks/size/diff_reader.hpp"
#include "policy/check.hpp"

namespace gatehouse::size {
namespace {

using Keep = git::Patch::Keep;

const git::Entry& latest_version(const git::FilePair& pair) {
  return pair.is_deleted() ? pair.before : pair.after;
}

/// Otherwise git may connect to the remote once for each blob that a partial clone lacks.
git::Repository without_lazy_fetch(const git::Repository& repository) {
  return repository.with("GIT_NO_LAZY_FETCH", "1");
}

Keep keep_for(const git::FilePair& pair, Category category) {
  return category == Category::source && pair.is_added() ? Keep::everything
         : can_hold_code(category)                       ? Keep::deletions
                                                         : Keep::counts;
}

/// It classifies the files by their paths alone, so that git need not wait for the policy or the attributes.
git::PatchRequest request_by_paths(const Strings& revisions) {
  return {.ends = revisions, .keep = [](const git::FilePair& pair) {
            static const Classifier defaults{SizeSettings()};
            return keep_for(pair, defaults.classify(latest_version(pair)).category);
          }};
}

class Measurer {
 public:
  /// `scope` says which files the reader has.
  Measurer(const git::Repository& repository, const git::Oid& base, const git::Oid& head,
           git::PatchRequest scope = {})
      : repository_(repository), base_(base), head_(head), scope_(std::move(scope)) {}

  Measurement run(DiffReader& reader, const SizeSettings& settings) && {
    std::pmr::monotonic_buffer_resource memory;
    Deletions deletions(&memory);
    return std::move(*this).run(reader, settings, deletions);
  }

  Measurement run(DiffReader& reader, const SizeSettings& settings, Deletions& deletions) && {
    classify_by_path(reader.take_pairs(), settings);
    std::vector<FileDiff> diffs = reader.take_diffs();
    read_again_if_needed(diffs);
    for (size_t i = 0; i < files_.size(); ++i) {
      if (!sources_[i]) {
        sources_[i] = std::move(diffs[i].source);
      }
    }
    read_blobs({}, true);
    for (size_t i = 0; i < files_.size(); ++i) {
      diffs[i].source = std::move(sources_[i]);
      if (files_[i].is_selected) {
        classify_by_content(files_[i].classification, diffs[i], languages_[i]);
      }
    }
    count_lines(files_, std::move(diffs), deletions);
    return {base_, head_, std::move(files_)};
  }

 private:
  void classify_by_path(const std::vector<git::FilePair>& pairs, const SizeSettings& settings) {
    const Classifier classifier(settings);
    const PathFilter filter = filter_of(settings);
    Strings paths;
    for (const git::FilePair& pair : pairs) {
      paths.push_back(pair.path());
      languages_.push_back(code::language_of_path(pair.path()));
      files_.push_back({pair, classifier.classify(latest_version(pair)), filter.selects(pair.path())});
    }
    sources_.resize(paths.size());
    // Attributes seldom change which sources have to be read, so one process reads both.
    const auto attribute_files = read_blobs(git::attribute_files_for(paths), false);
    if (std::ranges::any_of(attribute_files,
                            [](const auto& file) { return contains(file.second, "linguist-"); })) {
      std::vector<git::Attributes> attributes = resolve_attributes(repository_, attribute_files, paths);
      for (size_t i = 0; i < paths.size(); ++i) {
        files_[i].classification = classifier.classify(latest_version(pairs[i]), attributes[i]);
        const code::Language* named = code::language_named(attributes[i]["linguist-language"]);
        languages_[i] = named != nullptr ? named : languages_[i];
      }
    }
  }

  bool lacks_source(size_t index) const {
    const FileSize& file = files_[index];
    return file.is_selected && file.category() == Category::source && !file.pair.is_deleted() &&
           file.pair.before.oid != file.pair.after.oid &&
           (!sources_[index] || sources_[index]->expected_language != languages_[index]);
  }

  /// Reads the source files that are still lacking. Returns the content of those `extra_paths` that the head
  /// has.
  std::map<std::string, std::string> read_blobs(const Strings& extra_paths, bool includes_new_files) {
    auto names = transformed<Strings>(
        extra_paths, [this](const std::string& path) { return concat(head_.hex, ':', path); });
    std::vector<size_t> lacking;
    for (size_t i = 0; i < files_.size(); ++i) {
      if (lacks_source(i) && (includes_new_files || !files_[i].pair.is_added())) {
        lacking.push_back(i);
        names.push_back(files_[i].pair.after.oid.hex);
      }
    }
    std::map<std::string, std::string> found;
    repository_.read_each(names, [&](size_t position, std::string_view content) {
      if (position < extra_paths.size()) {
        found[extra_paths[position]] = content;
      } else {
        const size_t index = lacking[position - extra_paths.size()];
        sources_[index].emplace(content, languages_[index]);
      }
    });
    for (const size_t index : lacking) {
      if (lacks_source(index)) {
        throw Blocked(
            concat("the content of ", files_[index].path(), " is missing; run `git fetch`, then `git fsck`"));
      }
    }
    return found;
  }

  /// The policy or an attribute may call for more of a patch than the path alone did. An attribute may also
  /// have made git withhold the lines of a text file.
  void read_again_if_needed(std::vector<FileDiff>& diffs) const {
    std::map<std::string, Keep> needed;
    bool lacks_deletions = false;
    bool forces_text = false;
    for (size_t i = 0; i < files_.size(); ++i) {
      const FileSize& file = files_[i];
      const Category category = file.is_selected ? file.category() : Category::binary;
      needed[file.path()] = keep_for(file.pair, category);
      lacks_deletions = lacks_deletions ||
                        (diffs[i].kept == Keep::counts && can_hold_code(category) && !file.pair.is_added());
      forces_text = forces_text || (diffs[i].is_binary_to_git && category != Category::binary);
    }
    if (lacks_deletions || forces_text) {
      DiffReader again(repository_,
                       {.ends = {base_.hex, head_.hex},
                        .skips_added = scope_.skips_added,
                        .paths = scope_.paths,
                        .forces_text = forces_text,
                        .keep = [&needed](const git::FilePair& pair) { return needed.at(pair.path()); }});
      again.take_pairs();
      diffs = again.take_diffs();
    }
  }

  static void classify_by_content(Classification& classification, const FileDiff& diff,
                                  const code::Language* language) {
    const std::optional<SourceFile>& source = diff.source;
    const std::string_view binary_reason =
        diff.binary_reason.empty() && source ? source->binary_reason : diff.binary_reason;
    if (!binary_reason.empty()) {
      classification = {Category::binary, std::string(binary_reason)};
    } else if (classification.category != Category::source) {
      return;
    } else if (source && source->generated_header_line > 0 && !classification.is_explicit) {
      classification = {Category::generated, concat("its header, line ", source->generated_header_line)};
    } else if (classification.reason.empty()) {
      language = source ? source->language : language;
      classification.reason = language != nullptr ? "read as " + language->name : "unknown language";
    }
  }

  const git::Repository& repository_;
  const git::Oid& base_;
  const git::Oid& head_;
  git::PatchRequest scope_;
  /// These three are parallel.
  std::vector<FileSize> files_;
  std::vector<const code::Language*> languages_;
  std::vector<std::optional<SourceFile>> sources_;
};

}  // namespace

size_t Measurement::counted() const {
  return std::accumulate(files.begin(), files.end(), unlisted_lines,
                         [](size_t sum, const FileSize& file) { return sum + file.counted(); });
}

std::shared_ptr<DiffReader> start_diff(const git::Repository& repository, const Strings& revisions) {
  return std::make_shared<DiffReader>(without_lazy_fetch(repository), request_by_paths(revisions));
}

Measurement measure(const git::Repository& repository, const git::Oid& base, const git::Oid& head,
                    const SizeSettings& settings, std::shared_ptr<DiffReader> started) {
  const Strings revisions{base.hex, head.hex};
  try {
    const auto reader = started ? std::move(started) : start_diff(repository, revisions);
    return Measurer(without_lazy_fetch(repository), base, head).run(*reader, settings);
  } catch (const Blocked&) {
    // A partial clone lacks blobs, or git would not choose between two merge bases.
    if (repository.is_partial()) {
      fetch_differing_blobs(repository, base, head);
    }
    DiffReader reader(repository, request_by_paths(revisions));
    return Measurer(repository, base, head).run(reader, settings);
  }
}

Measurement measure_in_batches(const git::Repository& repository, const git::Oid& base, const git::Oid& head,
                               const SizeSettings& settings, const Views& added, size_t kept) {
  // The paths of a batch go on git's command line, and git compares each with every file.
  constexpr size_t max_batch_bytes = 32'000;
  if (repository.is_partial()) {
    fetch_differing_blobs(repository, base, head);
  }
  std::pmr::monotonic_buffer_resource memory;
  Deletions deletions(&memory);
  const auto measure_part = [&](bool skips_added, Strings paths) {
    git::PatchRequest request = request_by_paths({base.hex, head.hex});
    request.skips_added = skips_added;
    request.paths = std::move(paths);
    DiffReader reader(repository, request);
    return Measurer(repository, base, head, request).run(reader, settings, deletions);
  };
  // The other files come first, because code may have moved out of them.
  Measurement whole = measure_part(true, {});
  for (auto next = added.begin(); next != added.end();) {
    Strings paths;
    for (size_t bytes = 0; next != added.end() && bytes < max_batch_bytes; ++next) {
      bytes += paths.emplace_back(*next).size();
    }
    std::vector<FileSize> files = measure_part(false, std::move(paths)).files;
    std::ranges::stable_sort(files, std::greater(), &FileSize::counted);
    for (size_t i = 0; i < files.size(); ++i) {
      if (i < kept) {
        whole.files.push_back(std::move(files[i]));
      } else {
        whole.unlisted_lines += files[i].counted();
        whole.unlisted_excluded += files[i].is_selected ? 0U : 1U;
      }
    }
  }
  return whole;
}

}  // namespace gatehouse::size
