#include "policy/check.hpp"

namespace gatehouse {

PathFilter filter_of(const Node& settings) {
  return {Globs(settings["paths"].texts()), Globs(settings["exclude"].texts())};
}

Level level_of(const Node& setting) {
  return setting ? enum_named<Level>(setting.text) : Level::error;
}

CheckPolicy CheckPolicy::of(const Node& yaml) {
  return {yaml.key, level_of(yaml["level"]), filter_of(yaml), yaml};
}

}  // namespace gatehouse
