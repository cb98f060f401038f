#include "kernels/triton/launches.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"

namespace gatehouse::kernels::triton {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;
constexpr int max_nesting = 32;

Json parse_object(std::string_view text, size_t line) {
  if (text.starts_with("<<<<<<<")) {
    throw LaunchError("the file has a merge conflict; keep the lines of both sides, and delete the markers",
                      line);
  }
  Json object = Json::parse(
      text,
      [line](int depth, auto, auto&) {
        if (depth > max_nesting) {
          throw LaunchError(concat("this line is nested more than ", max_nesting, " deep; correct it"), line);
        }
        return true;
      },
      false);
  if (!object.is_object()) {
    throw LaunchError("this line is not a JSON object; write each launch on one line of its own", line);
  }
  return object;
}

void add_functions(const Json& value, std::vector<python::Definition>& functions) {
  if (value.is_object() && value.size() == 1 && value.contains("function") && value["function"].is_string()) {
    const auto name = value["function"].get<std::string>();
    functions.push_back({name.substr(0, name.rfind(':')), name.substr(name.rfind(':') + 1)});
  } else if (value.is_structured()) {
    for (const Json& item : value) {
      add_functions(item, functions);
    }
  }
}

}  // namespace

std::string launch_file(const KernelsSettings& settings) {
  return fs::path(settings.triton.value_or(KernelsSettings::Triton()).launches).lexically_normal();
}

Launch Launch::parse(std::string_view json, size_t line) try {
  const Json object = parse_object(json, line);
  const Strings keys{"file", "kernel", "caller", "digest", "arch", "args", "options"};
  for (const auto& item : object.items()) {
    if (!includes(keys, item.key())) {
      throw LaunchError(concat("a launch has no key '", item.key(), "'; ", suggest(item.key(), keys)), line);
    }
  }
  Json arguments{{"args", object.value("args", Json::object())}};
  if (!object.value("options", Json::object()).empty()) {
    arguments["options"] = object["options"];
  }
  Launch launch{{fs::path(object.value("file", "")).lexically_normal(), object.value("kernel", "")},
                object.value("caller", ""),
                object.value("digest", ""),
                parse_architectures(object.value("arch", Strings{})),
                arguments.dump()};
  if (!launch.kernel.file.ends_with(".py") || launch.kernel.name.empty() ||
      !std::ranges::all_of(arguments, &Json::is_object)) {
    throw LaunchError(
        "this launch is not complete; give it a Python `file`, a `kernel`, and an object for `args`", line);
  }
  std::ranges::for_each(arguments["args"],
                        [&launch](const Json& value) { add_functions(value, launch.functions); });
  launch.line = line;
  return launch;
} catch (const Json::exception&) {
  throw LaunchError(
      "a value of this launch has the wrong type; write a list for `arch`, and texts for `file` and `kernel`",
      line);
} catch (const UsageError& error) {
  throw LaunchError(error.what(), line);
}

std::string Launch::text() const {
  Json object{{"file", kernel.file}, {"kernel", kernel.name}};
  if (!caller.empty()) {
    object["caller"] = caller;
    object["digest"] = caller_digest;
  }
  if (!architectures.empty()) {
    object["arch"] = transformed<Strings>(architectures, &Architecture::name);
  }
  object.update(Json::parse(arguments));
  return object.dump();
}

Launches parse_launches(std::string_view text) {
  if (text.size() > max_launch_file_bytes) {
    throw LaunchError("the file is larger than 16 MiB; record fewer launches", 0);
  }
  Launches launches;
  bool has_version = false;
  size_t number = 0;
  for (const std::string_view line : split(without_bom(text), '\n')) {
    ++number;
    if (trim(line).empty()) {
      continue;
    }
    if (std::exchange(has_version, true)) {
      launches.push_back(Launch::parse(line, number));
    } else if (const Json version = parse_object(line, number).value("version", Json());
               version != format_version) {
      throw LaunchError(
          version.is_number() && version > format_version
              ? concat("this release cannot read version ", version.dump(), " of the file; upgrade Gatehouse")
              : R"(the file does not give its version; put the line {"version": 1} first)",
          number);
    }
  }
  return launches;
}

std::string text_of(const Launches& launches) {
  Paths lines;
  std::ranges::for_each(launches, [&lines](const Launch& launch) { lines.insert(launch.text() + '\n'); });
  return concat(R"({"version":)", format_version, "}\n", join(lines, ""));
}

}  // namespace gatehouse::kernels::triton
