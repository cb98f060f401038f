#pragma once

#include "checks/size/cut.hpp"
#include "checks/size/figures.hpp"
#include "model/result.hpp"

namespace gatehouse::size {

/// A change as a linear series of smaller ones.
class Split {
 public:
  /// Throws UsageError for more files than it can order.
  Split(const git::Repository& repository, const Measurement& measurement, size_t limit);

  /// Creates the branches <prefix>-1, <prefix>-2 and so on, if there is more than one slice.
  void create_branches(const std::string& prefix);
  /// Adds the series, and what is wrong with it, as notes: it is advice and changes no verdict.
  std::vector<ProposedSlice> report(Result& result) const;

 private:
  std::string title_of(size_t number) const;
  std::vector<Finding> remarks() const;

  const git::Repository& repository_;
  const Measurement& measurement_;
  size_t limit_;
  std::vector<Need> needs_;
  std::vector<Slice> slices_;
  Strings branches_;
  git::Oids commits_;
};

}  // namespace gatehouse::size
