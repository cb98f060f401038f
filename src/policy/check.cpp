#include "policy/check.hpp"

namespace gatehouse {

CheckPolicy CheckPolicy::of(const Node& yaml) {
  return {yaml.key,
          enum_named<Level>(yaml["level"].text),
          {Globs(yaml["paths"].texts()), Globs(yaml["exclude"].texts())},
          yaml};
}

}  // namespace gatehouse
