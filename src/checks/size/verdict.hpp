#pragma once

#include "checks/size/measure.hpp"
#include "git/history.hpp"
#include "model/result.hpp"

namespace gatehouse::size {

/// What a pull request says for itself.
struct Plea {
  Strings labels{};
  std::string description{};
  std::string reason{};
};

size_t limit_of(const Node& settings);

/// The figures and findings, not yet settled. `since` names the base for a person.
Result judge(const git::Repository& repository, const Measurement& measurement, const std::string& since,
             const Node& settings, const Plea& plea);

enum class LineNumbers { left_out, listed };
/// `files[]`
std::vector<Record> records_of(const Measurement& measurement, LineNumbers numbers = LineNumbers::left_out);

}  // namespace gatehouse::size
