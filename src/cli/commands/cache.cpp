#include "cache/gc.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "report/json.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

struct CacheOptions : CommonOptions {
  std::string action;
};

ExitCode cache_command(const CacheOptions& options) {
  const Context context = user_context(options.called_as);
  const Cache& cache = *context.cache;
  const int64_t limit = cache_limit();
  if (options.action == "clear") {
    clear_cache(cache, context.on_waiting());
    context.progress("", "");
  } else if (options.action == "trim") {
    trim_cache(cache);
  }
  const CacheUsage usage = usage_of(cache);
  if (options.format == "json") {
    print(stdout, render_json("cache", Record{{"folder", cache.folder().native()},
                                              {"entries", usage.entries},
                                              {"entry_bytes", usage.entry_bytes},
                                              {"snapshots", usage.snapshots},
                                              {"snapshot_bytes", usage.snapshot_bytes},
                                              {"tools", usage.tools},
                                              {"tool_bytes", usage.tool_bytes},
                                              {"limit_bytes", limit}}));
    return ExitCode::passed;
  }
  const auto amount = [](int64_t bytes) {
    return bytes < 10 << 20 ? concat(bytes >> 10, " KiB") : concat(bytes >> 20, " MiB");
  };
  print(stdout, concat("folder:    ", printable(cache.folder().native()), "\nentries:   ", usage.entries,
                       " (", amount(usage.entry_bytes), ")\nsnapshots: ", usage.snapshots, " (",
                       amount(usage.snapshot_bytes), ")\ntools:     ", usage.tools, " (",
                       amount(usage.tool_bytes), ")\nlimit:     ", amount(limit), '\n'));
  return ExitCode::passed;
}

}  // namespace

void declare_cache(const Parser& program) {
  const Parser parser = program.command("cache", "Show, trim or clear the cache");
  CacheOptions& options = parser.runs(cache_command);
  add_format_option(parser, options, {"text", "json"});
  parser.option("action", options.action, "ACTION", "What to do; the default is show")
      .choices({"show", "trim", "clear"});
}

}  // namespace gatehouse::cli
