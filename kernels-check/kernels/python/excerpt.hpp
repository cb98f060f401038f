#pragma once

#include "base/hash.hpp"
#include "base/lazy.hpp"
#include "kernels/python/files.hpp"

namespace gatehouse::kernels::python {

/// The statements of a project that some definitions depend on, directly or through imports.
///
/// A kernel is compiled from its excerpt alone. The result therefore depends on nothing but digest(), and no
/// other part of the project has to be importable, such as a compiled extension.
class Excerpt {
 public:
  struct FileLine {
    std::string_view file;
    const Line* line;
  };

  /// What it starts from. An import is given with the file that has it.
  struct Needs {
    std::vector<Definition> definitions{};
    std::vector<std::pair<std::string, Import>> imports{};
  };
  using Filter = std::function<bool(const std::string& file, const Statement&)>;

  /// `files` must outlive it. An excerpt from which `keeps` has left something out cannot be imported.
  Excerpt(
      const Files& files, const Needs& needs, Filter keeps = [](auto&, auto&) { return true; });
  Excerpt(const Excerpt&) = delete;
  Excerpt& operator=(const Excerpt&) = delete;

  /// Comments, docstrings and layout do not change it.
  const Digest& digest() const { return *digest_; }
  /// Without imports and docstrings. Excerpts with the same digest have the same number of them.
  const std::vector<FileLine>& lines() const { return lines_; }
  /// The position in lines() of the one that spans this line of a file.
  std::optional<size_t> position_of(std::string_view file, size_t line) const;
  bool has_file(const std::string& path) const { return parts_.contains(path) || data_files_.contains(path); }
  const Paths& data_files() const { return data_files_; }
  /// The folder of each of the project's top-level modules that it imports.
  const std::map<std::string, std::string>& roots() const { return roots_; }
  /// Whether it imports this top-level module from outside the project.
  bool imports(std::string_view name) const { return outside_modules_.contains(name); }
  /// What stands between the quotation marks of its strings.
  Names strings() const;

  /// The text of each file, in which every statement has its old line number.
  std::map<std::string, std::string> texts() const;

 private:
  /// For each statement of a file that is needed, the imports that are needed of it.
  using Part = std::map<size_t, std::set<std::string>>;
  /// A name of a file. The members that follow it count only if it is a module.
  using Use = std::pair<std::string, DottedName>;

  void add_file(const std::string& file);
  void add_use(const Use& use);
  void add_statement(const std::string& file, size_t index);
  /// `members` is nothing if the import only has to succeed.
  void follow(const std::string& file, const Import& import, const std::optional<DottedName>& members);
  void list_lines();
  void add_data_files();
  Digest compute_digest() const;

  const Files& files_;
  Filter keeps_;
  std::map<std::string, Part> parts_;
  std::vector<Use> pending_;
  Paths data_files_;
  std::map<std::string, std::string> roots_;
  Names outside_modules_;
  std::vector<FileLine> lines_;
  Lazy<Digest> digest_{[this] { return compute_digest(); }};
};

}  // namespace gatehouse::kernels::python
