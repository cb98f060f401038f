#include "checks/registry.hpp"

namespace gatehouse {

std::vector<Rule> all_rules() {
  return {
#define RULE(name) name##_rule(),
#define MESSAGE_RULE RULE
#define MESSAGE_PART(name)
#include "checks/registry.def"
  };
}

}  // namespace gatehouse
