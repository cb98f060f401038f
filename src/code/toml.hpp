#pragma once

// toml++, set up for text that may be malformed.
//
// Some of its assertions fail on such text, for example on "[=". They would abort the program or, under
// NDEBUG, become assumptions of the optimiser. Without them, the parser goes on to report the error. Its
// namespace is renamed so that the linker cannot substitute a copy that has the assertions.

#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define toml toml_without_assertions
#include <toml++/toml.h>
#undef toml
#pragma pop_macro("NDEBUG")

namespace gatehouse {
namespace toml = toml_without_assertions;
}
