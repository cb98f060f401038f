#include "checks/size/dependencies.hpp"

#include "base/hash.hpp"
#include "code/imports.hpp"

namespace gatehouse::size {
namespace {

using Strength = Dependency::Strength;
/// Hashes of words, sorted.
using Words = std::vector<uint64_t>;

/// A name that is shorter, or that more files define, matches by chance.
constexpr size_t min_distinctive_length = 4;
constexpr size_t max_definers = 2;

Words words_of(const Views& texts, size_t min_length = 1) {
  Words words;
  for (const std::string_view text : texts) {
    if (text.size() >= min_length) {
      words.push_back(quick_hash(text));
    }
  }
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

Words difference(const Words& words, const Words& others) {
  Words rest;
  std::ranges::set_difference(words, others, std::back_inserter(rest));
  return rest;
}

bool overlap(const Words& left, const Words& right) {
  return std::ranges::any_of(left,
                             [&right](uint64_t word) { return std::ranges::binary_search(right, word); });
}

/// The changed files as they are on one side of the change: before it, or after it.
class Side {
 public:
  /// The index of each file that exists on this side.
  std::map<std::string_view, size_t> index_by_path;

  Side(const git::Repository& repository, const Measurement& measurement, git::Entry git::FilePair::*entry)
      : files_(measurement.files), entry_(entry), versions_(files_.size()) {
    const git::Tree tree(repository, entry == &git::FilePair::after ? measurement.head : measurement.base);
    const code::ImportResolver resolver(tree);
    std::vector<size_t> readable;
    git::Oids blobs;
    for (size_t i = 0; i < files_.size(); ++i) {
      const git::Entry& file = files_[i].pair.*entry;
      if (file.mode != git::Mode::absent) {
        index_by_path[file.path] = i;
      }
      if (file.is_file() && files_[i].category() != Category::binary) {
        readable.push_back(i);
        blobs.push_back(file.oid);
      }
    }
    repository.read_texts(blobs, [&](size_t i, std::string_view text) { read(readable[i], text, resolver); });
  }

  /// Removes from both sides the words that a file has on both.
  void remove_common_words(Side& other) {
    for (size_t i = 0; i < versions_.size(); ++i) {
      for (const auto list : {&Version::words, &Version::definitions, &Version::distinctive_definitions,
                              &Version::file_names}) {
        Words own = difference(versions_[i].*list, other.versions_[i].*list);
        other.versions_[i].*list = difference(other.versions_[i].*list, versions_[i].*list);
        versions_[i].*list = std::move(own);
      }
    }
  }

  /// Which file uses something that another file has only on this side.
  std::vector<Dependency> uses() const {
    Owners definers;
    Owners file_names;
    for (size_t i = 0; i < files_.size(); ++i) {
      for (const uint64_t name : versions_[i].distinctive_definitions) {
        definers.emplace(name, i);
      }
      if (is_on_one_side(i)) {
        file_names.emplace(quick_hash(file_name_of((files_[i].pair.*entry_).path)), i);
      }
    }
    std::vector<Dependency> uses;
    for (size_t user = 0; user < files_.size(); ++user) {
      const Version& version = versions_[user];
      for (const size_t used : version.imports) {
        const bool is_required = is_on_one_side(used) || overlap(versions_[used].definitions, version.words);
        uses.push_back({user, used,
                        is_required                                     ? Strength::required
                        : overlap(versions_[used].words, version.words) ? Strength::likely
                                                                        : Strength::weak});
      }
      add_mentions(user, difference(version.words, version.definitions), definers, version.language, uses);
      add_mentions(user, version.file_names, file_names, nullptr, uses);
    }
    return uses;
  }

 private:
  /// The files that a word may refer to.
  using Owners = std::multimap<uint64_t, size_t>;

  struct Version {
    const code::Language* language = nullptr;
    std::set<size_t> imports;
    Words words;
    Words definitions;
    Words distinctive_definitions;
    /// The words that could be the name of a file.
    Words file_names;
  };

  void read(size_t index, std::string_view text, const code::ImportResolver& resolver) {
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
    version.distinctive_definitions = words_of(names, min_distinctive_length);
    for (const code::Import& import : imports_in(code, *version.language)) {
      for (const std::string_view imported : resolver.resolve(path, import.name, *version.language).files) {
        if (imported != path && index_by_path.contains(imported)) {
          version.imports.insert(index_by_path.at(imported));
        }
      }
    }
  }

  bool is_on_one_side(size_t index) const {
    const git::FilePair& pair = files_[index].pair;
    return pair.is_added() || pair.is_deleted() || pair.is_renamed();
  }

  /// A file can use a name without importing its owner: through an unchanged file, or within a package. If
  /// `language` is given, the owner must be written in it.
  void add_mentions(size_t user, const Words& words, const Owners& owners, const code::Language* language,
                    std::vector<Dependency>& uses) const {
    for (const uint64_t word : words) {
      const auto [first, last] = owners.equal_range(word);
      for (auto owner = first; owner != last && owners.count(word) <= max_definers; ++owner) {
        const FileSize& used = files_[owner->second];
        const bool is_test_or_docs = used.category() == Category::test || used.category() == Category::docs;
        if (owner->second == user || (is_test_or_docs && used.category() != files_[user].category()) ||
            (language != nullptr && language != versions_[owner->second].language)) {
          continue;
        }
        const bool shares_package = language != nullptr && language->has_packages &&
                                    folder_of(used.path()) == folder_of(files_[user].path());
        uses.push_back({user, owner->second,
                        shares_package && owners.count(word) == 1 ? Strength::required : Strength::likely});
      }
    }
  }

  const std::vector<FileSize>& files_;
  git::Entry git::FilePair::*entry_;
  std::vector<Version> versions_;
};

/// A tree cannot have a file and a folder of the same name, nor a submodule that .gitmodules does not list.
void add_tree_constraints(const std::vector<FileSize>& files, const Side& before, const Side& after,
                          std::vector<Dependency>& dependencies) {
  for (const auto& [inside, above] : {std::pair(&after, &before), {&before, &after}}) {
    for (const auto& [path, file] : inside->index_by_path) {
      for (size_t slash = 0; (slash = path.find('/', slash + 1)) != std::string_view::npos;) {
        if (const auto other = above->index_by_path.find(path.substr(0, slash));
            other != above->index_by_path.end()) {
          dependencies.push_back(inside == &after ? Dependency{file, other->second}
                                                  : Dependency{other->second, file});
        }
      }
    }
  }
  const auto modules = std::ranges::find(files, ".gitmodules", &FileSize::path);
  for (size_t i = 0; modules != files.end() && i < files.size(); ++i) {
    if (files[i].pair.before.mode == git::Mode::submodule ||
        files[i].pair.after.mode == git::Mode::submodule) {
      dependencies.push_back({i, static_cast<size_t>(modules - files.begin()), Strength::same_slice});
    }
  }
}

/// Keeps together the two ends of a move, the largest first, and then a header and its source file.
void add_pairs(const std::vector<FileSize>& files, std::vector<Dependency>& dependencies) {
  std::multimap<size_t, Dependency, std::greater<>> by_size;
  for (size_t i = 0; i < files.size(); ++i) {
    for (const auto& [origin, lines] : files[i].moved_from) {
      by_size.emplace(lines, Dependency{i, origin, Strength::same_slice});
    }
  }
  for (const Dependency& use : dependencies) {
    const FileSize& user = files[use.user];
    const FileSize& used = files[use.used];
    if (user.category() == used.category() && stem_of(user.path()) == stem_of(used.path()) &&
        extension_of(user.path()) != extension_of(used.path())) {
      by_size.emplace(0, Dependency{use.user, use.used, Strength::same_slice});
    }
  }
  std::ranges::transform(by_size, std::back_inserter(dependencies),
                         [](const auto& entry) { return entry.second; });
}

/// What a path is about.
struct Topic {
  /// "parser" for parser.py, test_parser.py, ParserTest.java and parser.spec.ts.
  std::string name;
  /// That name, and those of the folders.
  std::set<std::string> words;

  explicit Topic(std::string_view path) {
    static const BytePattern affixes(R"(^tests?[-_]|(?:[-_](?:unit)?tests?|[-_]spec|Tests?)$)");
    const std::string_view file = file_name_of(path);
    name =
        replace_all(lower(affixes.replace_all(std::string(file.substr(0, file.find('.', 1))), "")), "-", "_");
    words.insert(name);
    std::ranges::transform(split(folder_of(path), '/'), std::inserter(words, words.end()), lower);
    name = is_one_of(name, "__init__ index mod main readme") ? "" : name;
  }
};

SplitFile::Role role_of(const FileSize& file) {
  const bool is_setup = file.category() == Category::config || file.category() == Category::vendored ||
                        is_one_of(file_name_of(file.path()), "__init__.py conftest.py .gitattributes");
  return file.category() == Category::source ? SplitFile::Role::source
         : is_setup                          ? SplitFile::Role::early
                                             : SplitFile::Role::late;
}

}  // namespace

std::vector<Dependency> find_dependencies(const git::Repository& repository, const Measurement& measurement) {
  Side before(repository, measurement, &git::FilePair::before);
  Side after(repository, measurement, &git::FilePair::after);
  after.remove_common_words(before);
  std::vector<Dependency> dependencies = after.uses();
  add_pairs(measurement.files, dependencies);
  // Code that the change removes has to stay until its last user has been changed.
  for (const Dependency& use : before.uses()) {
    if (use.strength != Strength::weak) {
      dependencies.push_back(
          {use.used, use.user, use.strength == Strength::required ? use.strength : Strength::weak});
    }
  }
  add_tree_constraints(measurement.files, before, after, dependencies);
  return dependencies;
}

std::vector<SplitFile> split_files_of(const std::vector<FileSize>& files,
                                      const std::vector<Dependency>& dependencies) {
  std::vector<SplitFile> result;
  std::vector<Topic> topics;
  std::map<std::string, std::vector<size_t>> sources_by_word;
  for (const FileSize& file : files) {
    for (const std::string& word : topics.emplace_back(file.path()).words) {
      if (file.category() == Category::source) {
        sources_by_word[word].push_back(result.size());
      }
    }
    result.push_back({file.path(), role_of(file), file.counted(), file.moved_from});
  }
  std::vector<bool> uses_source(files.size());
  for (const Dependency& use : dependencies) {
    uses_source[use.user] = uses_source[use.user] || files[use.used].category() == Category::source;
  }
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i].category() == Category::source || file_name_of(files[i].path()) == ".gitattributes") {
      continue;
    }
    std::map<size_t, size_t> shared_words;
    for (const std::string& word : topics[i].words) {
      for (const size_t source : sources_by_word[word]) {
        ++shared_words[source];
      }
    }
    // A source file of the same name wins. Shared folder names count only for a file that uses no source.
    std::tuple<bool, size_t, size_t> best{uses_source[i], 0, 0};
    for (const auto& [source, count] : shared_words) {
      const std::tuple score{!topics[i].name.empty() && topics[i].name == topics[source].name, count,
                             result[source].lines};
      if (score > best) {
        best = score;
        result[i].belongs_with = source;
      }
    }
  }
  return result;
}

}  // namespace gatehouse::size
