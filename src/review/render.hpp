#pragma once

#include "review/bundle.hpp"

namespace gatehouse::review {

/// The shapes that docs/review.md describes.
std::string as_json(const Bundle& bundle);
std::string as_markdown(const Bundle& bundle);

}  // namespace gatehouse::review
