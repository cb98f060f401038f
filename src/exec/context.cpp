#include "exec/context.hpp"

#include "base/error.hpp"

namespace gatehouse {

ToolPins Context::pins_for(const Policy& policy) const {
  return policy.source == default_pack && policy.pins.tools.empty() ? *pins_of_trunk : policy.pins;
}

bool Context::wants(std::string_view id) const {
  return only.empty() || std::ranges::any_of(only, [id](std::string_view wanted) {
           return wanted == id || wanted.starts_with(concat(id, ':')) || id.starts_with(concat(wanted, ':'));
         });
}

void Context::require_trust() const {
  if (!is_trusted()) {
    throw Untrusted();
  }
}

ResultCache Context::results() const {
  const Build least_reliable = starts_clean ? Build::clean : Build::incremental;
  return {cache_if_any(), reuse_results ? std::optional(least_reliable) : std::nullopt};
}

const Cache* Context::cache_if_any() const try { return &*cache; } catch (const Blocked&) {
  return nullptr;
}

}  // namespace gatehouse
