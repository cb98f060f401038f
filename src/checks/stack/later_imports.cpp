#include "checks/stack/later_imports.hpp"

#include "base/lazy.hpp"
#include "base/shell.hpp"
#include "code/imports.hpp"

namespace gatehouse::stack {
namespace {

Views name_parts(std::string_view text) {
  return runs_of(text, is_identifier_byte);
}

/// The word that an import of this file must hold.
std::string_view telling_word(std::string_view path) {
  const std::string_view name = file_name_of(path);
  const std::string_view stem = stem_of(path);
  const bool stands_for_folder = includes(Views{"__init__", "index", "mod"}, stem) || name.ends_with(".go");
  const Views words = name_parts(stands_for_folder ? folder_of(path) : stem);
  return words.empty() ? "" : words.back();
}

/// One slice, and the files that it lacks and later ones add.
class Outlook {
 public:
  Outlook(const git::Repository& repository, const std::vector<MeasuredSlice>& slices, size_t position)
      : repository_(repository), slice_(*slices[position].slice) {
    for (size_t i = position + 1; i < slices.size(); ++i) {
      for (const size::FileSize& file : slices[i].measurement.files) {
        if (file.pair.is_added() || file.pair.is_renamed()) {
          later_.try_emplace(file.path(), file.pair.after, slices[i].slice);
          words_.insert(telling_word(file.path()));
        }
      }
    }
  }

  bool is_empty() const { return later_.empty(); }

  void check(const git::FilePair& pair, std::string_view text) {
    const code::Language* language = code::language_of(pair.path(), text);
    if (language == nullptr || !names_later_file(text)) {
      return;
    }
    const std::string code = without_comments(text, *language);
    for (const code::Import& import : imports_in(code, *language)) {
      const Views lacking =
          names_later_file(import.name) ? lacking_for(pair.path(), import, *language) : Views{};
      if (!lacking.empty() && is_new(pair, import, *language)) {
        const std::string path(lacking.front());
        const Slice& owner = *later_.at(path).second;
        slice_.report("needs-later-file", concat("uses ", path, ", which only ", owner.shown(), " adds"),
                      concat("to bring it down, ",
                             run_hint(concat("git switch ", shell_quote(slice_.branch), " && git checkout ",
                                             shell_quote(owner.revision), " -- ", shell_quote(path),
                                             " && git commit -m ", shell_quote("Add " + path)))));
        slice_.findings.back().path = pair.path();
        slice_.findings.back().line = import.line;
        later_.erase(path);
      }
    }
  }

 private:
  bool names_later_file(std::string_view text) const {
    return std::ranges::any_of(name_parts(text),
                               [this](std::string_view word) { return words_.contains(word); });
  }

  /// The later files that the import stands for; none if the slice has what it asks for.
  Views lacking_for(const std::string& path, const code::Import& import, const code::Language& language) {
    if (!now_) {
      tree_ = git::Tree(repository_, slice_.tip);
      std::vector<git::Entry> more;
      std::ranges::transform(later_, std::back_inserter(more),
                             [](const auto& file) { return file.second.first; });
      whole_tree_ = tree_.with(more);
      now_.emplace(tree_);
      in_the_end_.emplace(whole_tree_);
    }
    const code::ImportResolver::Target then = in_the_end_->resolve(path, import.name, language);
    const code::ImportResolver::Target now = now_->resolve(path, import.name, language);
    const bool is_later = std::ranges::all_of(then.files, [this](std::string_view file) {
      return later_.contains(std::string(file)) && tree_.find(file) == nullptr;
    });
    if (then.files.empty() || !is_later || is_namesake(import, then.files.front())) {
      return {};
    }
    return now.files.empty() || (now.rest.size() > then.rest.size() && !may_define(now)) ? then.files
                                                                                         : Views{};
  }

  /// `<string.h>` means the system's, even if a later slice adds a file of that name somewhere.
  static bool is_namesake(const code::Import& import, std::string_view file) {
    return import.is_angled && !contains(import.name, "/") && !folder_of(file).ends_with("include/");
  }

  /// Whether the name may be a thing within a module, which a later slice gives a file of its own.
  bool may_define(const code::ImportResolver::Target& target) const {
    const std::string text = repository_.read({tree_.find(target.files.front())->oid}).front();
    const Views rest = name_parts(target.rest);
    return rest.empty() || includes(name_parts(text), rest.front()) || contains(text, "import *") ||
           contains(text, "::*") || contains(text, "__getattr__");
  }

  bool is_new(const git::FilePair& pair, const code::Import& import, const code::Language& language) const {
    const auto old =
        pair.before.is_file()
            ? imports_in(without_comments(repository_.read_text(pair.before.oid), language), language)
            : std::vector<code::Import>{};
    return std::ranges::find(old, import.name, &code::Import::name) == old.end();
  }

  const git::Repository& repository_;
  Slice& slice_;
  std::map<std::string, std::pair<git::Entry, const Slice*>> later_;
  std::set<std::string_view> words_;
  /// These are made when an import first needs them.
  git::Tree tree_;
  git::Tree whole_tree_;
  std::optional<code::ImportResolver> now_;
  std::optional<code::ImportResolver> in_the_end_;
};

}  // namespace

void check_later_imports(const git::Repository& repository, const std::vector<MeasuredSlice>& slices,
                         const PathFilter& filter) {
  std::vector<std::pair<std::shared_ptr<Outlook>, const git::FilePair*>> files;
  git::Oids objects;
  for (size_t i = 0; i < slices.size(); ++i) {
    const auto outlook = std::make_shared<Outlook>(repository, slices, i);
    for (const size::FileSize& file : slices[i].measurement.files) {
      const bool is_code =
          file.category() == size::Category::source || file.category() == size::Category::test;
      if (!outlook->is_empty() && is_code && file.added > 0 && file.pair.after.is_file() &&
          filter.selects(file.path())) {
        files.emplace_back(outlook, &file.pair);
        objects.push_back(file.pair.after.oid);
      }
    }
  }
  // Each slice's trees are let go with its last file.
  repository.read_texts(objects, [&files](size_t position, std::string_view text) {
    std::exchange(files[position].first, nullptr)->check(*files[position].second, text);
  });
}

}  // namespace gatehouse::stack
