#include "cli/options.hpp"

namespace gatehouse::cli {

void add_format_option(const Parser& parser, CommonOptions& options, const Strings& formats) {
  parser.option("--format", options.format, "FORMAT", "The output format; the default is " + formats.front())
      .choices(formats);
}

void add_policy_option(const Parser& parser, CommonOptions& options) {
  parser.option("--policy", options.policy, "FILE", "Read this policy instead of .gatehouse.yaml");
}

void add_report_options(const Parser& parser, CommonOptions& options) {
  add_format_option(parser, options, {"text", "json", "markdown", "github", "sarif", "rdjson"});
  add_policy_option(parser, options);
}

void add_change_options(const Parser& parser, CheckOptions& options) {
  const Option staged = parser.flag("--staged", options.staged, "Check the staged changes");
  const Option all =
      parser.flag("--all", options.all, "Check every file in the index, or in --head").excludes(staged);
  parser.option("--base", options.base, "REV", "The start of the range to check; the default is trunk")
      .excludes(staged)
      .excludes(all);
  parser.option("--head", options.head, "REV", "The end of the range to check; the default is HEAD")
      .excludes(staged);
}

void add_commit_options(const Parser& parser, CheckOptions& options) {
  parser.option("--base", options.base, "REV",
                "The branch or commit to compare with; the default is the parent branch, or trunk");
  parser.option("--head", options.head, "REV", "The commit to check; the default is HEAD");
}

void add_only_option(const Parser& parser, CheckOptions& options) {
  parser.option("--only", options.only, "ID,...", "Run only these rules or gates").comma_separated();
}

void add_linter_reports_option(const Parser& parser, CheckOptions& options) {
  parser.option("--from", options.linter_reports, "[NAME=]FILE",
                "Also read another linter's findings, as SARIF or as compiler-style lines");
}

void add_size_limit_options(const Parser& parser, SizeLimitOptions& options) {
  parser.option("--limit", options.limit, "N",
                "Allow N added lines of source, instead of the policy's limit");
  parser.flag("--strict", options.strict, "Fail instead of warning when a change is clearly over the limit");
}

Option add_setting_option(const Parser& parser, SettingOptions& settings, const std::string& key,
                          const std::string& placeholder, const std::string& help) {
  return parser.option("--" + key, settings[key], placeholder, help);
}

}  // namespace gatehouse::cli
