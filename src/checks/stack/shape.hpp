#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Whether the slices make one line, each on its parent's tip with commits of its own.
void check_shape(Survey& survey, Stack& stack);

/// Reports a slice that changes nothing.
void report_empty(Slice& slice, std::string_view how);

}  // namespace gatehouse::stack
