#include "checks/size/measure.hpp"

#include <numeric>

#include "base/error.hpp"
#include "checks/size/differ.hpp"
#include "checks/size/moves.hpp"
#include "policy/check.hpp"

namespace gatehouse::size {
namespace {

using Keep = git::Patch::Keep;

const git::Entry& latest(const git::FilePair& pair) {
  return pair.is_deleted() ? pair.before : pair.after;
}

/// Left to itself, git may connect once for each blob that a partial clone lacks.
git::Repository offline(const git::Repository& repository) {
  return repository.with("GIT_NO_LAZY_FETCH", "1");
}

/// Code can move into source from these.
bool holds_code(Category category) {
  return category == Category::source || category == Category::test || category == Category::vendored;
}

Keep keep_for(const git::FilePair& pair, Category category) {
  return category == Category::source && pair.is_added() ? Keep::everything
         : holds_code(category)                          ? Keep::deletions
                                                         : Keep::counts;
}

/// Goes by the paths alone, so that reading need not wait for the policy or the attributes.
git::PatchRequest first_request(const Strings& ends) {
  return {.ends = ends, .keep = [](const git::FilePair& pair) {
            static const Classifier defaults{SizeSettings()};
            return keep_for(pair, defaults.classify(latest(pair), {}).category);
          }};
}

class Measurer {
 public:
  Measurer(const git::Repository& repository, const git::Oid& base, const git::Oid& head,
           const SizeSettings& settings)
      : repository_(repository), settings_(settings), result_{base, head, {}} {}

  Measurement run(Differ& differ) && {
    place(differ.take_pairs());
    std::vector<Reading> readings = differ.take_readings();
    read_again_if_needed(readings);
    for (size_t i = 0; i < files().size(); ++i) {
      if (!texts_[i]) {
        texts_[i] = std::move(readings[i].text);
      }
    }
    read_blobs({}, true);

    Moves moves;
    for (size_t i = 0; i < files().size(); ++i) {
      const Reading reading = std::move(readings[i]);
      const std::optional<Text> text = std::move(texts_[i]);
      if (FileSize& file = files()[i]; file.is_selected) {
        settle_placement(i, reading, text);
        const Prints* lines = file.category() == Category::source && text ? &text->lines : nullptr;
        count(file, reading, lines);
        if (holds_code(file.category())) {
          moves.add_file(i, reading, lines);
        }
      }
    }
    for (const Moves::Move& move : std::move(moves).find()) {
      files()[move.file].moved_lines.push_back(static_cast<uint32_t>(move.line));
      if (move.from_file != move.file) {
        ++files()[move.file].moved_from[move.from_file];
      }
    }
    for (FileSize& file : files()) {
      std::erase_if(file.counted_lines,
                    [&file](uint32_t line) { return std::ranges::binary_search(file.moved_lines, line); });
    }
    return std::move(result_);
  }

 private:
  std::vector<FileSize>& files() { return result_.files; }

  void place(std::vector<git::FilePair> pairs) {
    const Classifier categories(settings_);
    const PathFilter filter = filter_of(settings_);
    Strings paths;
    for (git::FilePair& pair : pairs) {
      paths.push_back(pair.path());
      languages_.push_back(code::language_of_path(pair.path()));
      Classification classification = categories.classify(latest(pair), {});
      files().push_back({std::move(pair), std::move(classification), filter.selects(paths.back())});
    }
    texts_.resize(paths.size());
    // Attributes seldom change what has to be read, so one process brings both.
    const auto attribute_files = read_blobs(git::attribute_files_for(paths), false);
    if (std::ranges::any_of(attribute_files,
                            [](const auto& file) { return contains(file.second, "linguist-"); })) {
      std::vector<git::Attributes> attributes = attributes_under(repository_, attribute_files, paths);
      for (size_t i = 0; i < paths.size(); ++i) {
        files()[i].classification = categories.classify(latest(files()[i].pair), attributes[i]);
        const code::Language* named = code::language_named(attributes[i]["linguist-language"]);
        languages_[i] = named != nullptr ? named : languages_[i];
      }
    }
  }

  bool lacks_text(size_t index) {
    const FileSize& file = files()[index];
    return file.is_selected && file.category() == Category::source && !file.pair.is_deleted() &&
           file.pair.before.oid != file.pair.after.oid &&
           (!texts_[index] || texts_[index]->named_language != languages_[index]);
  }

  /// Reads the texts that are lacking, and returns those of the files `also` that the head has.
  std::map<std::string, std::string> read_blobs(const Strings& also, bool includes_new_files) {
    Strings names;
    std::ranges::transform(also, std::back_inserter(names),
                           [this](const std::string& path) { return concat(result_.head.hex, ':', path); });
    std::vector<size_t> lacking;
    for (size_t i = 0; i < files().size(); ++i) {
      if (lacks_text(i) && (includes_new_files || !files()[i].pair.is_added())) {
        lacking.push_back(i);
        names.push_back(files()[i].pair.after.oid.hex);
      }
    }
    std::map<std::string, std::string> found;
    repository_.read_each(names, [&](size_t position, std::string_view content) {
      if (position < also.size()) {
        found[also[position]] = content;
      } else {
        const size_t index = lacking[position - also.size()];
        texts_[index].emplace(content, languages_[index]);
      }
    });
    for (const size_t index : lacking) {
      if (lacks_text(index)) {
        throw Blocked(concat("the content of ", files()[index].path(),
                             " is missing; run `git fetch`, then `git fsck`"));
      }
    }
    return found;
  }

  /// The policy or an attribute may ask for more than the path did, or may have made git withhold a file's
  /// lines.
  void read_again_if_needed(std::vector<Reading>& readings) {
    std::map<std::string, Keep> wishes;
    bool is_enough = true;
    bool forces_text = false;
    for (size_t i = 0; i < files().size(); ++i) {
      const FileSize& file = files()[i];
      const Category category = file.is_selected ? file.category() : Category::binary;
      wishes[file.path()] = keep_for(file.pair, category);
      is_enough =
          is_enough && (readings[i].kept != Keep::counts || !holds_code(category) || file.pair.is_added());
      forces_text = forces_text || (readings[i].is_withheld && category != Category::binary);
    }
    if (!is_enough || forces_text) {
      Differ again(repository_,
                   {.ends = {result_.base.hex, result_.head.hex},
                    .forces_text = forces_text,
                    .keep = [&wishes](const git::FilePair& pair) { return wishes.at(pair.path()); }});
      again.take_pairs();
      readings = again.take_readings();
    }
  }

  /// Lets the content correct what the path suggested.
  void settle_placement(size_t index, const Reading& reading, const std::optional<Text>& text) {
    Classification& classification = files()[index].classification;
    const std::string_view binary_reason =
        reading.binary_reason.empty() && text ? text->binary_reason : reading.binary_reason;
    if (!binary_reason.empty()) {
      classification = {Category::binary, std::string(binary_reason)};
    } else if (classification.category != Category::source) {
      return;
    } else if (text && text->generated_header_line > 0 && !classification.is_explicit) {
      classification = {Category::generated, concat("its header, line ", text->generated_header_line)};
    } else if (classification.reason.empty()) {
      const code::Language* language = text ? text->language : languages_[index];
      classification.reason = language != nullptr ? "read as " + language->name() : "unknown language";
    }
  }

  static void count(FileSize& file, const Reading& reading, const Prints* lines) {
    if (file.category() == Category::binary) {
      return;
    }
    for (const git::Patch::Edit& edit : reading.edits) {
      file.added += edit.added;
      file.deleted += edit.deleted;
      for (size_t i = edit.position; lines != nullptr && i < edit.position + edit.added; ++i) {
        file.added_comments += lines->at(i).kind == code::Line::Kind::comment ? 1U : 0U;
        if (lines->at(i).kind == code::Line::Kind::code) {
          file.counted_lines.push_back(static_cast<uint32_t>(i + 1));
        }
      }
    }
  }

  const git::Repository& repository_;
  const SizeSettings& settings_;
  Measurement result_;
  /// These two run parallel to the files.
  std::vector<const code::Language*> languages_;
  std::vector<std::optional<Text>> texts_;
};

}  // namespace

size_t Measurement::counted() const {
  return std::accumulate(files.begin(), files.end(), size_t{0},
                         [](size_t sum, const FileSize& file) { return sum + file.counted(); });
}

size_t Measurement::moved() const {
  return std::accumulate(files.begin(), files.end(), size_t{0},
                         [](size_t sum, const FileSize& file) { return sum + file.moved_lines.size(); });
}

HeadStart::HeadStart(const git::Repository& repository, const Strings& ends)
    : differ_(std::make_unique<Differ>(offline(repository), first_request(ends))) {}

HeadStart::~HeadStart() = default;

Measurement measure(const git::Repository& repository, const git::Oid& base, const git::Oid& head,
                    const SizeSettings& settings, const HeadStart* head_start) {
  const Strings ends{base.hex, head.hex};
  std::optional<HeadStart> own_start;
  try {
    Differ& differ = (head_start != nullptr ? *head_start : own_start.emplace(repository, ends)).differ();
    return Measurer(offline(repository), base, head, settings).run(differ);
  } catch (const Blocked&) {
    // A partial clone lacks blobs, or git would not choose between two merge bases.
    if (repository.is_partial()) {
      fetch_differing_blobs(repository, base, head);
    }
    Differ differ(repository, first_request(ends));
    return Measurer(repository, base, head, settings).run(differ);
  }
}

}  // namespace gatehouse::size
