#include "gates/gate_data.hpp"

#include "policy/builtin.hpp"

namespace gatehouse {

const GateData& gate_data() {
  static const GateData data = [] {
    const Node file = builtin_data("gates");
    const auto lists_under = [&file](std::string_view key) {
      std::map<std::string, Strings> lists;
      for (const Node& list : file[key].children) {
        lists[list.key] = list.texts();
      }
      return lists;
    };
    Strings variables;
    for (const auto& [group, names] : lists_under("session-variables")) {
      add_missing(variables, names);
    }
    return GateData{Globs(file["build-files"].texts()), Globs(variables), lists_under("linter-configs"),
                    file["shared-configs"].texts(), lists_under("implied-scripts")};
  }();
  return data;
}

}  // namespace gatehouse
