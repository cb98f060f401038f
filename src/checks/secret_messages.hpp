#pragma once

#include "secrets/secret.hpp"

namespace gatehouse {

/// What a finding says of a secret. It never quotes it.
std::string description_of(const secrets::Secret& secret);

}  // namespace gatehouse
