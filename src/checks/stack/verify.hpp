#pragma once

#include "checks/stack/survey.hpp"

namespace gatehouse::stack {

/// Gives the slices their states and their findings. `rule` is `stack`; `size_rule` says what is too large.
void verify(Survey& survey, Stack& stack, const CheckPolicy& rule, const CheckPolicy& size_rule);

/// A push or a run in CI is about one slice, so the faults of others only warn. In CI those below it still
/// count, as it lands on them.
void weigh_for_focus(const Survey& survey, Stack& stack);

}  // namespace gatehouse::stack
