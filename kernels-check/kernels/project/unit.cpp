#include "kernels/project/unit.hpp"

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"

namespace gatehouse::kernels {
namespace {

enum class Role { dropped, paths, program, architectures, response_files, kept };

struct ValueOption {
  std::string_view abbreviated;
  std::string_view full;
  Role role;
};

/// Those that are kept are listed only so that their values are not taken for options.
constexpr ValueOption value_options[] = {{"-I", "--include-path", Role::paths},
                                         {"-isystem", "--system-include", Role::paths},
                                         {"-include", "--pre-include", Role::paths},
                                         {"-ccbin", "--compiler-bindir", Role::program},
                                         {"-arch", "--gpu-architecture", Role::architectures},
                                         {"-code", "--gpu-code", Role::architectures},
                                         {"-gencode", "--generate-code", Role::architectures},
                                         {"-optf", "--options-file", Role::response_files},
                                         {"-o", "--output-file", Role::dropped},
                                         {"-odir", "--output-directory", Role::dropped},
                                         {"-MF", "--dependency-output", Role::dropped},
                                         {"-MT", "--dependency-target-name", Role::dropped},
                                         {"-keep-dir", "--keep-dir", Role::dropped},
                                         {"-t", "--threads", Role::dropped},
                                         {"-Xfatbin", "--fatbin-options", Role::dropped},
                                         {"-compress-mode", "--compress-mode", Role::dropped},
                                         {"-Xcompiler", "--compiler-options", Role::kept},
                                         {"-Xptxas", "--ptxas-options", Role::kept},
                                         {"-Xlinker", "--linker-options", Role::kept},
                                         {"-Xcudafe", "-Xcudafe", Role::kept},
                                         {"-Xcicc", "-Xcicc", Role::kept}};

/// They choose what nvcc writes. Link-time optimisation would also leave ptxas out.
constexpr std::string_view dropped_switches[] = {"-c",           "--compile",
                                                 "-dw",          "--device-w",
                                                 "-cubin",       "--cubin",
                                                 "-fatbin",      "--fatbin",
                                                 "-MD",          "-MMD",
                                                 "-MP",          "--generate-dependencies-with-compile",
                                                 "-keep",        "--keep",
                                                 "-save-temps",  "--save-temps",
                                                 "-dlto",        "--dlink-time-opt",
                                                 "-lto",         "--lto",
                                                 "-res-usage",   "--resource-usage",
                                                 "-no-compress", "--no-compress",
                                                 "-v",           "--verbose",
                                                 "-dryrun",      "--dryrun"};

constexpr int deepest_response_file = 16;

class ArgumentReader {
 public:
  ArgumentReader(Unit& unit, const PathReader& paths) : unit_(unit), paths_(paths) {}

  void read(const Strings& words, int depth) {
    for (size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      const std::string_view name = std::string_view(word).substr(0, word.find('='));
      const auto* option = std::ranges::find_if(value_options, [name](const ValueOption& known) {
        return name == known.abbreviated || name == known.full;
      });
      if (option != std::end(value_options) && (name.size() < word.size() || i + 1 < words.size())) {
        take(*option, name.size() < word.size() ? word.substr(name.size() + 1) : words[++i], depth);
      } else if (word.starts_with("-I") || word.starts_with("-isystem/")) {
        const ValueOption& joined = value_options[word.starts_with("-I") ? 0 : 1];
        take(joined, word.substr(joined.abbreviated.size()), depth);
      } else if (word.starts_with('@')) {
        read_response_file(word.substr(1), depth);
      } else if (word == "-dc" || word == "--device-c") {
        unit_.flags.emplace_back("-rdc=true");
      } else if (!includes(dropped_switches, word) && !is_thread_count(word)) {
        unit_.flags.push_back(word);
      }
    }
  }

 private:
  static bool is_thread_count(std::string_view word) {
    return word.starts_with("-t") && parse_number(word.substr(2));
  }

  void take(const ValueOption& option, const std::string& value, int depth) {
    const auto keep = [&](std::string text) {
      unit_.flags.insert(unit_.flags.end(), {std::string(option.abbreviated), std::move(text)});
    };
    switch (option.role) {
      case Role::paths:
        std::ranges::for_each(split(value, ','), [&](auto path) { keep(paths_.locate(std::string(path))); });
        break;
      case Role::program:
        keep(contains(value, "/") ? paths_.locate(value) : value);
        break;
      case Role::architectures:
        take_architectures(value);
        break;
      case Role::response_files:
        std::ranges::for_each(split(value, ','),
                              [&](auto path) { read_response_file(std::string(path), depth); });
        break;
      case Role::kept:
        keep(value);
        break;
      case Role::dropped:
        break;
    }
  }

  void take_architectures(const std::string& value) {
    static const Pattern real(R"((?:sm|lto)_(\d\d\d?[af]?)\b)");
    static const Pattern any(R"(compute_(\d\d\d?[af]?)\b)");
    for (const Views& found : (real.occurs_in(value) ? real : any).all_groups(value)) {
      if (const auto architecture = Architecture::parse(found[0])) {
        add_missing(unit_.architectures, {*architecture});
      }
    }
    if (value == "all" || value == "all-major") {
      unit_.adapts_to_toolkit = true;
      unit_.architectures = known_architectures();
      std::erase_if(unit_.architectures, [&value](const Architecture& one) {
        return value == "all-major" && one.number % 10 != 0 && one.number != 75;
      });
    }
    std::ranges::sort(unit_.architectures);
  }

  void read_response_file(const std::string& path, int depth) {
    const auto text = depth < deepest_response_file ? paths_.read(path) : std::nullopt;
    if (!text) {
      throw Blocked(
          concat("the response file ", path, " for ", unit_.file,
                 " is missing or includes itself; correct it, or generate the build's files again"));
    }
    read(shell_words(without_bom(*text)), depth + 1);
  }

  Unit& unit_;
  const PathReader& paths_;
};

}  // namespace

void add_arguments(Unit& unit, const Strings& arguments, const PathReader& paths) {
  ArgumentReader(unit, paths).read(arguments, 0);
}

Strings values_of(const Strings& flags, std::string_view option) {
  Strings values;
  for (size_t i = 0; i + 1 < flags.size(); ++i) {
    if (flags[i] == option) {
      values.push_back(flags[++i]);
    }
  }
  return values;
}

bool Unit::stops_at_ptx() const {
  return std::ranges::any_of(flags, [](const std::string& flag) {
    return includes(Views{"-ptx", "--ptx", "-optix-ir", "--optix-ir"}, flag);
  });
}

bool Unit::needs_build_folder() const {
  return file.starts_with(build_mark) ||
         std::ranges::any_of(flags, [](const std::string& flag) { return contains(flag, build_mark); });
}

Strings Unit::search_folders() const {
  static const Pattern for_host(R"((?:^|[ ,])-(?:I|isystem|iquote|idirafter)[ ,]?([^ ,]+))");
  Strings folders = values_of(flags, "-I");
  add_missing(folders, values_of(flags, "-isystem"));
  const std::string passed_on = replace_all(join(values_of(flags, "-Xcompiler"), ","), source_mark, ".");
  for (const Views& found : for_host.all_groups(passed_on)) {
    folders.emplace_back(found[0]);
  }
  return folders;
}

Architectures Unit::choose(const Architectures& asked) const {
  if (asked.empty()) {
    return architectures.empty() ? Architectures{{80}} : architectures;
  }
  Architectures chosen;
  for (const Architecture& gpu : asked) {
    // The last of its own that runs there is the one that the GPU would load.
    const auto own = std::find_if(architectures.rbegin(), architectures.rend(), [&](const Architecture& one) {
      return is_restricted ? one.runs_on(gpu) : one.number == gpu.number && gpu.suffix.empty();
    });
    if (includes(architectures, gpu) || (own == architectures.rend() && !is_restricted)) {
      add_missing(chosen, {gpu});
    } else if (own != architectures.rend()) {
      add_missing(chosen, {*own});
    }
  }
  return chosen;
}

}  // namespace gatehouse::kernels
