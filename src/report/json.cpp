#include "report/json.hpp"

#include <nlohmann/json.hpp>

namespace gatehouse {
namespace {

using Json = nlohmann::ordered_json;

constexpr int json_version = 1;

Json or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json or_null(const std::optional<git::Oid>& oid) {
  return oid ? Json(oid->hex) : Json();
}

Json convert(const Finding& finding) {
  return {{"code", finding.code},
          {"level", name_of(finding.level)},
          {"message", finding.message},
          {"hint", or_null(finding.hint)},
          {"path", or_null(finding.path)},
          {"line", finding.line > 0 ? Json(finding.line) : Json()},
          {"commit", or_null(finding.commit)},
          {"detail", or_null(finding.detail)}};
}

Json convert(const Record& record) {
  Json object = Json::object();
  for (const auto& [key, figure] : record) {
    object[key] = std::visit([](const auto& value) { return Json(value); }, figure);
  }
  return object;
}

Json convert(const Result& result);

template <typename Item>
Json convert(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) {
    array.push_back(convert(item));
  }
  return array;
}

Json convert(const Result& result) {
  Json data = convert(result.data);
  for (const auto& [name, records] : result.lists) {
    data[name] = convert(records);
  }
  return {{"rule", result.rule},     {"status", name_of(result.status)},
          {"cached", result.cached}, {"summary", or_null(result.summary)},
          {"data", std::move(data)}, {"findings", convert(result.findings)}};
}

std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string render_json(const Report& report) {
  return dump(
      {{"version", json_version},
       {"status", name_of(report.status())},
       {"base", or_null(report.base)},
       {"head", or_null(report.head)},
       {"policy", {{"source", or_null(report.policy_source)}, {"commit", or_null(report.policy_commit)}}},
       {"results", convert(report.results)}});
}

std::string render_json(const std::string& name, const Record& record) {
  return dump({{"version", json_version}, {name, convert(record)}});
}

std::string render_json(const std::string& name, const std::vector<Record>& records) {
  return dump({{"version", json_version}, {name, convert(records)}});
}

}  // namespace gatehouse
