#include "checks/size/needs.hpp"

#include "base/hash.hpp"
#include "code/imports.hpp"

namespace gatehouse::size {
namespace {

using Strength = Need::Strength;
/// Hashes, sorted.
using Words = std::vector<uint64_t>;

/// Shorter names, and those that more files define, are the same by chance.
constexpr size_t shortest_telling_name = 4;
constexpr size_t max_definers = 2;

Words words_of(const Views& texts, size_t shortest = 1) {
  Words words;
  for (const std::string_view text : texts) {
    if (text.size() >= shortest) {
      words.push_back(quick_hash(text));
    }
  }
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

Words without(const Words& words, const Words& others) {
  Words rest;
  std::ranges::set_difference(words, others, std::back_inserter(rest));
  return rest;
}

bool overlap(const Words& left, const Words& right) {
  return std::ranges::any_of(left,
                             [&right](uint64_t word) { return std::ranges::binary_search(right, word); });
}

/// One version of a changed file.
struct Version {
  const code::Language* language = nullptr;
  std::set<size_t> imports;
  /// In the end these three hold only what the file's other version lacks.
  Words words;
  Words definitions;
  Words file_names;
  /// The definitions again, without short ones.
  Words telling_definitions;
};

/// The changed files as they are on one side of the change.
class Side {
 public:
  Side(const git::Repository& repository, const Measurement& measurement, git::Entry git::FilePair::*entry)
      : files_(measurement.files), entry_(entry), versions_(files_.size()) {
    const git::Tree tree(repository, entry == &git::FilePair::after ? measurement.head : measurement.base);
    const code::Imports imports(tree);
    std::vector<size_t> readable;
    Strings objects;
    for (size_t i = 0; i < files_.size(); ++i) {
      const git::Entry& file = files_[i].pair.*entry;
      if (file.mode != git::Mode::absent) {
        positions_[file.path] = i;
      }
      if (file.is_file() && files_[i].category() != Category::binary) {
        readable.push_back(i);
        objects.push_back(file.oid.hex);
      }
    }
    repository.read_each(
        objects, [&](size_t position, std::string_view text) { read(readable[position], text, imports); });
  }

  const std::map<std::string_view, size_t>& positions() const { return positions_; }

  void keep_differences_with(Side& other) {
    for (size_t i = 0; i < versions_.size(); ++i) {
      for (const auto list :
           {&Version::words, &Version::definitions, &Version::file_names, &Version::telling_definitions}) {
        Words own = without(versions_[i].*list, other.versions_[i].*list);
        other.versions_[i].*list = without(other.versions_[i].*list, versions_[i].*list);
        versions_[i].*list = std::move(own);
      }
    }
  }

  /// Which file uses what only this side of another has.
  std::vector<Need> uses() const {
    std::multimap<uint64_t, size_t> definers;
    std::multimap<uint64_t, size_t> namesakes;
    for (size_t i = 0; i < files_.size(); ++i) {
      for (const uint64_t name : versions_[i].telling_definitions) {
        definers.emplace(name, i);
      }
      if (is_only_here(i)) {
        namesakes.emplace(quick_hash(file_name_of((files_[i].pair.*entry_).path)), i);
      }
    }
    std::vector<Need> uses;
    for (size_t user = 0; user < files_.size(); ++user) {
      const Version& version = versions_[user];
      for (const size_t used : version.imports) {
        uses.push_back({user, used,
                        is_only_here(used) || overlap(versions_[used].definitions, version.words)
                            ? Strength::firm
                        : overlap(versions_[used].words, version.words) ? Strength::likely
                                                                        : Strength::loose});
      }
      add_mentions(user, without(version.words, version.definitions), definers, true, uses);
      add_mentions(user, version.file_names, namesakes, false, uses);
    }
    return uses;
  }

 private:
  void read(size_t index, std::string_view text, const code::Imports& imports) {
    const std::string& path = (files_[index].pair.*entry_).path;
    Version& version = versions_[index];
    version.language = code::language_of(path, text);
    const std::string code =
        version.language != nullptr ? without_comments(text, *version.language) : std::string(text);
    version.words = words_of(runs_of(code, is_identifier_byte));
    version.file_names =
        words_of(runs_of(code, [](char c) { return is_identifier_byte(c) || c == '.' || c == '-'; }));
    if (version.language == nullptr) {
      return;
    }
    const Views names = defined_names(code, *version.language);
    version.definitions = words_of(names);
    version.telling_definitions = words_of(names, shortest_telling_name);
    for (const std::string_view imported : imports.of(path, code, *version.language)) {
      if (const auto changed = positions_.find(imported); changed != positions_.end()) {
        version.imports.insert(changed->second);
      }
    }
  }

  bool is_only_here(size_t index) const {
    const git::FilePair& pair = files_[index].pair;
    return pair.is_added() || pair.is_deleted() || pair.is_renamed();
  }

  /// A name reaches its user through files that did not change, or in a package with no import at all.
  void add_mentions(size_t user, const Words& words, const std::multimap<uint64_t, size_t>& owners,
                    bool are_names, std::vector<Need>& uses) const {
    const code::Language* language = versions_[user].language;
    for (const uint64_t word : words) {
      const auto [first, last] = owners.equal_range(word);
      for (auto owner = first; owner != last && owners.count(word) <= max_definers; ++owner) {
        const FileSize& used = files_[owner->second];
        const bool is_aside = used.category() == Category::test || used.category() == Category::docs;
        if (owner->second == user || (is_aside && used.category() != files_[user].category()) ||
            (are_names && language != nullptr && language != versions_[owner->second].language)) {
          continue;
        }
        const bool shares_package = are_names && language != nullptr &&
                                    (*language->data)["packages"].flag() &&
                                    folder_of(used.path()) == folder_of(files_[user].path());
        uses.push_back({user, owner->second,
                        shares_package && owners.count(word) == 1 ? Strength::firm : Strength::likely});
      }
    }
  }

  const std::vector<FileSize>& files_;
  git::Entry git::FilePair::*entry_;
  std::vector<Version> versions_;
  std::map<std::string_view, size_t> positions_;
};

/// A tree cannot have a file and a folder of one name, nor a submodule that .gitmodules does not describe.
void add_needs_of_git(const Measurement& measurement, const Side& before, const Side& after,
                      std::vector<Need>& needs) {
  const auto add_clashes = [&needs](const Side& inside, const Side& above, bool is_inside_new) {
    for (const auto& [path, file] : inside.positions()) {
      for (size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string_view::npos;) {
        if (const auto other = above.positions().find(path.substr(0, slash));
            other != above.positions().end()) {
          needs.push_back(is_inside_new ? Need{file, other->second} : Need{other->second, file});
        }
      }
    }
  };
  add_clashes(after, before, true);
  add_clashes(before, after, false);
  const auto modules = std::ranges::find(measurement.files, ".gitmodules", &FileSize::path);
  for (size_t i = 0; modules != measurement.files.end() && i < measurement.files.size(); ++i) {
    const git::FilePair& pair = measurement.files[i].pair;
    if (pair.before.mode == git::Mode::submodule || pair.after.mode == git::Mode::submodule) {
      needs.push_back({i, static_cast<size_t>(modules - measurement.files.begin()), Strength::together});
    }
  }
}

/// The two ends of a move, the largest first, and a header with the file of its name that includes it.
std::vector<Need> companions(const Measurement& measurement, const std::vector<Need>& uses) {
  std::multimap<size_t, Need, std::greater<>> by_size;
  for (size_t i = 0; i < measurement.files.size(); ++i) {
    for (const auto& [origin, lines] : measurement.files[i].moved_from) {
      by_size.emplace(lines, Need{i, origin, Strength::together});
    }
  }
  for (const Need& use : uses) {
    const FileSize& user = measurement.files[use.piece];
    const FileSize& used = measurement.files[use.needed];
    if (user.category() == used.category() && stem_of(user.path()) == stem_of(used.path()) &&
        extension_of(user.path()) != extension_of(used.path())) {
      by_size.emplace(0, Need{use.piece, use.needed, Strength::together});
    }
  }
  std::vector<Need> needs;
  for (const auto& [lines, need] : by_size) {
    needs.push_back(need);
  }
  return needs;
}

}  // namespace

std::vector<Need> find_needs(const git::Repository& repository, const Measurement& measurement) {
  Side before(repository, measurement, &git::FilePair::before);
  Side after(repository, measurement, &git::FilePair::after);
  after.keep_differences_with(before);
  std::vector<Need> needs = after.uses();
  std::ranges::copy(companions(measurement, needs), std::back_inserter(needs));
  // What is taken away has to stay until its last user has stopped using it.
  for (const Need& use : before.uses()) {
    if (use.strength != Strength::loose) {
      needs.push_back(
          {use.needed, use.piece, use.strength == Strength::firm ? Strength::firm : Strength::loose});
    }
  }
  add_needs_of_git(measurement, before, after, needs);
  return needs;
}

}  // namespace gatehouse::size
