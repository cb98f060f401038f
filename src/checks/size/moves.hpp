#pragma once

#include <span>

#include "checks/size/reading.hpp"

namespace gatehouse::size {

/// Finds the added lines that are only deleted lines in a new place. Each deleted line accounts for one.
class Moves {
 public:
  struct Move {
    size_t file;
    /// From 1.
    size_t line;
    size_t from_file;
  };

  /// `lines` is the new version of a source file. Without it, lines can only move out of the file.
  void add_file(size_t file, const Reading& reading, const Prints* lines);
  /// The moved lines of code, in order.
  std::vector<Move> find() &&;

 private:
  /// A line that is not blank, and is changed or close to one that is.
  struct Mark {
    Print print;
    uint32_t line = 0;
    bool is_changed = false;
    /// It is known to be one end of a move.
    bool is_paired = false;
  };
  using Marks = std::vector<Mark>;

  struct File {
    size_t id;
    Marks before;
    Marks after;
  };

  template <typename Visit>
  static void for_each_block(const Marks& marks, const Visit& visit);
  static void pair_in_place(std::span<Mark> deleted, std::span<Mark> added);

  std::vector<File> files_;
  size_t deleted_lines_ = 0;
};

}  // namespace gatehouse::size
