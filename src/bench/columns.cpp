#include "bench/columns.hpp"

#include "base/pattern.hpp"

namespace gatehouse::bench {
namespace {

Role role_by_name(const std::string& key) {
  static const std::pair<Role, Pattern> roles[] = {
      {Role::unit, Pattern("(time )?units?")},
      {Role::status, Pattern("status|error( occurred| "
                             "message)?|errors|failed|skipped|passed|correct|valid|ok|success|allclose|match("
                             "es)?|verified|correctness")},
      {Role::hardware, Pattern("(device|gpu|cpu) (name|model)|hardware|host(name)?|machine")},
      {Role::implementation, Pattern("impl(ementation)?|provider|backend|variant|version|commit|branch")},
      {Role::count,
       Pattern("(run|rep|repeat|repetition|trial|round|sample|iter|iteration)s?( id| index| no| number)?")},
      {Role::aside,
       Pattern("((max|mean|abs|rel) )+(diff|err|error)|notes?|comments?|remarks?|date|timestamp|speed "
               "?up|ratio|bwutil|"
               "(.+ )?(noise|std|stddev|stdev|std dev|cv|variance)( .+)?")}};
  for (const auto& [role, pattern] : roles) {
    if (pattern.matches_all_of(key)) {
      return role;
    }
  }
  return Role::shape;
}

}  // namespace

Column Column::headed(std::string_view heading) {
  constexpr std::string_view times = "time latency duration elapsed runtime walltime";
  constexpr std::string_view rates = "throughput bandwidth bw speed";
  constexpr std::string_view central = "median p50";
  constexpr std::string_view usual = "mean avg average real wall gpu kernel exec execution";
  constexpr std::string_view marginal = "min max p90 p95 p99 cpu batch total";
  constexpr std::string_view preparing = "compile compilation build setup warmup";

  const std::string lowered = lower(heading);
  const Views words = runs_of(lowered, is_word_byte);
  Column column{.key = join(words, " ")};
  column.role = role_by_name(column.key);
  const auto has = [&words](std::string_view list) {
    return std::ranges::any_of(words, [list](std::string_view word) { return is_one_of(word, list); });
  };
  const std::string known = join(Views{times, rates, central, usual, marginal, preparing}, " ");
  const bool is_all_known =
      std::ranges::all_of(words, [&known](std::string_view word) { return is_one_of(word, known); });
  // A bare S is a length, as B and H are.
  const bool has_unit =
      unit_in(heading) && (column.key != "s") && (!column.key.starts_with("s ") || has(times));
  if (column.role != Role::shape ||
      !(has_unit ||
        (is_all_known && (has(times) || has(rates) || has(central) || has("mean avg average"))))) {
    return column;
  }
  column.role = Role::figure;
  column.better = has_unit     ? unit_in(heading)->better()
                  : has(times) ? std::optional(Better::lower)
                  : has(rates) ? std::optional(Better::higher)
                               : std::nullopt;
  column.rank = (column.better == Better::lower ? 10 : 0) + (has(marginal)  ? 0
                                                             : has(central) ? 3
                                                             : has(usual)   ? 2
                                                                            : 1);
  column.rank = has(preparing) ? -1 : column.rank;
  return column;
}

}  // namespace gatehouse::bench
