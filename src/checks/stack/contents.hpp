#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Measures each open slice, and checks that it stands alone: in size, in tests and in what it imports.
/// `rule` is `stack`, and `size_rule` says what is too large.
void check_contents(Survey& survey, Stack& stack, const CheckPolicy& rule, const CheckPolicy& size_rule);

}  // namespace gatehouse::stack
