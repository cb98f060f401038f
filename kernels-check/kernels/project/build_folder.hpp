#pragma once

// The folder that CMake configures into, and what it writes there and beside the sources.

#include "kernels/project/project.hpp"

namespace gatehouse::kernels {

/// CMake's own cache would keep the old value of an option whose default has changed. Only downloads stay.
void empty_build_folder(Checkout& checkout);

/// The sources and headers that configuring has written, tracked ones that it rewrote included.
Generated record_generated(Checkout& checkout, const SourceTree& tree);

/// Whether the checkout has just these files, with this content.
bool holds_generated(Checkout& checkout, const Generated& files);

}  // namespace gatehouse::kernels
