#include "checks/registry.hpp"

namespace gatehouse {

std::vector<Rule> message_rules() {
  return {
#define RULE(name)
#define MESSAGE_RULE(name) name##_rule(),
#define MESSAGE_PART MESSAGE_RULE
#include "checks/registry.def"
  };
}

}  // namespace gatehouse
