#include "exec/uv.hpp"

#include "base/pattern.hpp"
#include "exec/installed_packages.hpp"

namespace gatehouse {
namespace {

constexpr std::chrono::minutes uv_timeout{30};
/// A lock file should also serve team members whose Python is older than that of its author.
constexpr const char* oldest_python = "3.10";

Tool find_uv(const Context& context) {
  // The wheel brings uv into the folder of Gatehouse's programs, and the other packages have their own copy.
  const fs::path& programs = *context.programs_folder;
  for (const std::string& name : Strings{"uv", programs / "gatehouse-uv", programs / "uv"}) {
    if (auto tool = Tool::find(context, {.name = name, .may_be_pinned = false, .runs_project_code = false})) {
      return std::move(*tool);
    }
  }
  throw Blocked(
      "uv, which installs pinned tools, is not on PATH; install it, for example with `pipx install uv`");
}

Strings compile_arguments() {
  return {"pip", "compile", "-", "--only-binary", ":all:", "--no-header", "--no-annotate"};
}

std::string remedy_for(std::string_view error, std::string_view program) {
  const auto has = [error](const char* expression) { return Pattern(expression).occurs_in(error); };
  if (has("(?i)network was disabled|network connectivity|failed to (?:fetch|download)|error sending "
          "request")) {
    return concat("connect to the package index and run `", program, " tools install`");
  }
  if (has("(?i)no interpreter found|python installation")) {
    return "install that version of Python";
  }
  if (has("unexpected argument|invalid value")) {
    return "upgrade uv to 0.9 or later";
  }
  return concat("correct the pin in the policy, then run `", program, " tools install`");
}

/// The start of the second day after `day`, which is written as 2025-09-19.
std::string two_days_after(std::string_view day) {
  using namespace std::chrono;
  const auto part = [day](size_t start, size_t size) {
    return parse_number(day.substr(start, size)).value_or(1);
  };
  const year_month_day later =
      sys_days(year(static_cast<int>(part(0, 4))) / month(part(5, 2)) / std::chrono::day(part(8, 2))) +
      days(2);
  const auto two_digits = [](unsigned number) { return concat(number < 10 ? "0" : "", number); };
  return concat(static_cast<int>(later.year()), '-', two_digits(static_cast<unsigned>(later.month())), '-',
                two_digits(static_cast<unsigned>(later.day())), "T00:00:00Z");
}

}  // namespace

Uv::Uv(const Context& context, const File* lock) : context_(context), lock_(lock), tool_(find_uv(context)) {}

ProcessResult Uv::try_run(Strings arguments, const Strings& requirements) const {
  const ProcessGroup group(lock_);
  const std::string input = join(requirements, "\n") + '\n';
  append(arguments, {"--quiet", "--color=never"});
  // In the checkout, uv would obey the project's working files, which may differ from what is checked.
  return tool_.run({.arguments = std::move(arguments),
                    .environment = Environment::for_tools().unset("VIRTUAL_ENV"),
                    .folder = "/",
                    .input = input,
                    .group = &group,
                    .timeout = uv_timeout});
}

std::string Uv::run(const Strings& arguments, const Strings& requirements) const {
  return output_of(try_run(arguments, requirements));
}

std::string Uv::output_of(const ProcessResult& result) const {
  if (result.ok()) {
    return result.out;
  }
  static const Pattern decoration(R"([×╰─▶├│]|\b(?:error|cause|Caused by):|(?s:\bhint:.*))");
  const std::string error = join(split_words(result.err), " ");
  const std::string plain = decoration.replace_all(error, "");
  std::string reason = result.timed_out ? "it did not finish in time" : join(split_words(plain), " ");
  reason.erase(reason.find_last_not_of('.') + 1);
  throw Blocked(concat("uv failed: ", reason, "; ", remedy_for(error, *context_.program)));
}

Strings Uv::resolve(const PackageSet& set) const {
  const Strings arguments = compile_arguments() + Strings{"--universal"};
  const std::string target = set.python.empty() ? oldest_python : set.python;
  // Without `--python`, uv would download a Python of that version, which a lookup of wheels does not need.
  const ProcessResult widest =
      try_run(arguments + Strings{"--python-version", target, "--python", "any"}, set.requirements);
  const std::string text = widest.ok() ? widest.out : run(arguments, set.requirements);
  Strings resolved;
  for (const std::string_view line : split(text, '\n')) {
    // uv's settings can make it add comments and the index's address.
    if (!line.empty() && is_alphanumeric(line.front())) {
      resolved.emplace_back(trim(line.substr(0, line.find('\\'))));
    }
  }
  return resolved;
}

std::string Uv::newest_version(const std::string& requirement) const {
  const std::string text = run(compile_arguments() + Strings{"--no-deps"}, {requirement});
  return std::string(Pattern(R"(==([^\s;]+))").find(text).value_or(""));
}

Strings Uv::cutoff_options(const PackageSet& set, const fs::path& folder) const {
  const auto pinned = filtered<Strings>(set.requirements, is_exact);
  if (pinned.empty()) {
    return {};
  }
  const std::string listing =
      run(compile_arguments() + Strings{"--no-deps", "--format", "pylock.toml", "--python", folder}, pinned);
  // A wheel can be added to a release later, so only a release's first file dates it.
  std::string_view latest;
  const std::string packages = replace_all(listing, "[[packages]]", "\f");
  const Views sections = split(packages, '\f');
  for (const std::string_view package : std::span(sections).subspan(std::min<size_t>(sections.size(), 1))) {
    const auto days = Pattern(R"(upload-time = (\d{4}-\d\d-\d\d))").all_groups(package);
    if (days.empty()) {
      return {};
    }
    latest = std::max(latest, std::ranges::min(days).front());
  }
  Strings options;
  if (!latest.empty()) {
    // Packages that belong together are not all uploaded in the same minute.
    options = {"--exclude-newer", two_days_after(latest)};
    for (const std::string& requirement : pinned) {
      append(options, {"--exclude-newer-package", package_name(requirement) + "=9000-01-01T00:00:00Z"});
    }
  }
  return options;
}

bool Uv::install(const PackageSet& set, const Strings& locked, const fs::path& folder) const {
  const auto create_empty_environment = [&] {
    remove_tree(folder);
    run(Strings{"venv", "--no-project", folder} +
            (set.python.empty() ? Strings{} : Strings{"--python", set.python}),
        {});
  };
  create_empty_environment();
  if (set.requirements.empty()) {
    return true;
  }
  const Strings cutoff = locked.empty() ? cutoff_options(set, folder) : Strings{};
  // The user's settings may ask for symbolic links, which `uv cache clean` would break.
  const Strings arguments = Strings{"pip",
                                    "install",
                                    "--python",
                                    folder,
                                    "--only-binary",
                                    ":all:",
                                    "--compile-bytecode",
                                    "--link-mode=hardlink",
                                    "-r",
                                    "-"} +
                            cutoff;
  ProcessResult result = try_run(arguments, set.requirements + locked);
  // If its cache has lost a file, uv either fails or installs the package without that file.
  if (result.ok() ? !std::ranges::all_of(installed_packages(folder), &InstalledPackage::is_complete)
                  : contains(result.err, "(os error 2)")) {
    create_empty_environment();
    result = try_run(arguments + Strings{"--no-cache"}, set.requirements + locked);
  }
  output_of(result);
  return !locked.empty() || !cutoff.empty();
}

}  // namespace gatehouse
