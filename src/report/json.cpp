#include "report/json.hpp"

#include "report/json_text.hpp"
#include "secrets/secret.hpp"

namespace gatehouse {
namespace {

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
          {"part", or_null(finding.part)},
          {"detail", or_null(finding.detail)}};
}

Json convert(const Record& record);
Json convert(const Result& result);

template <typename Item>
Json convert(const std::vector<Item>& items) {
  Json array = Json::array();
  for (const Item& item : items) {
    array.push_back(convert(item));
  }
  return array;
}

Json convert(const Record& record) {
  const auto convert_value = []<typename Value>(const Value& value) {
    if constexpr (std::same_as<Value, Records>) {
      return convert(value);
    } else if constexpr (std::same_as<Value, std::string>) {
      return Json(secrets::redacted(value));
    } else {
      return Json(value);
    }
  };
  Json object = Json::object();
  for (const auto& [key, value] : record) {
    object[key] = std::visit(convert_value, value);
  }
  return object;
}

Json convert(const Result& result) {
  return {{"rule", result.rule},
          {"status", name_of(result.status)},
          {"cached", result.cached},
          {"summary", or_null(result.summary)},
          {"data", convert(result.record())},
          {"findings", convert(result.findings)}};
}

Json convert(const Report& report) {
  return {{"version", json_version},
          {"status", name_of(report.status())},
          {"base", or_null(report.base)},
          {"head", or_null(report.head)},
          {"policy", {{"source", or_null(report.policy_source)}, {"commit", or_null(report.policy_commit)}}},
          {"results", convert(report.results)}};
}

}  // namespace

std::string render_json(const Report& report) {
  return dump(convert(report));
}

std::string render_json(const Report& report, const std::string& name, const Record& record) {
  Json whole = convert(report);
  whole[name] = convert(record);
  return dump(whole);
}

std::string render_json(const std::string& name, const Record& record) {
  return dump({{"version", json_version}, {name, convert(record)}});
}

std::string render_json(const std::string& name, const std::vector<Record>& records) {
  return dump({{"version", json_version}, {name, convert(records)}});
}

}  // namespace gatehouse
