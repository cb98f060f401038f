#include "kernels/project/unit.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/shell.hpp"
#include "kernels/project/source_tree.hpp"

namespace gatehouse::kernels {
namespace {

enum class OptionKind { dropped, paths, program, architectures, response_files, kept };

struct ValueOption {
  std::string_view short_name;
  std::string_view long_name;
  OptionKind kind;
};

/// The `kept` options are listed only so that their values are not mistaken for options.
constexpr ValueOption value_options[] = {{"-I", "--include-path", OptionKind::paths},
                                         {"-isystem", "--system-include", OptionKind::paths},
                                         {"-include", "--pre-include", OptionKind::paths},
                                         {"-ccbin", "--compiler-bindir", OptionKind::program},
                                         {"-arch", "--gpu-architecture", OptionKind::architectures},
                                         {"-code", "--gpu-code", OptionKind::architectures},
                                         {"-gencode", "--generate-code", OptionKind::architectures},
                                         {"-optf", "--options-file", OptionKind::response_files},
                                         {"-o", "--output-file", OptionKind::dropped},
                                         {"-odir", "--output-directory", OptionKind::dropped},
                                         {"-MF", "--dependency-output", OptionKind::dropped},
                                         {"-MT", "--dependency-target-name", OptionKind::dropped},
                                         {"-keep-dir", "--keep-dir", OptionKind::dropped},
                                         {"-t", "--threads", OptionKind::dropped},
                                         {"-Xfatbin", "--fatbin-options", OptionKind::dropped},
                                         {"-compress-mode", "--compress-mode", OptionKind::dropped},
                                         {"-Xcompiler", "--compiler-options", OptionKind::kept},
                                         {"-Xptxas", "--ptxas-options", OptionKind::kept},
                                         {"-Xlinker", "--linker-options", OptionKind::kept},
                                         {"-Xcudafe", "-Xcudafe", OptionKind::kept},
                                         {"-Xcicc", "-Xcicc", OptionKind::kept}};

/// These choose what nvcc writes. Link-time optimisation would also skip ptxas.
constexpr std::string_view dropped_switches =
    "-c --compile -dw --device-w -cubin --cubin -fatbin --fatbin -MD -MMD -MP "
    "--generate-dependencies-with-compile -keep --keep -save-temps --save-temps -dlto --dlink-time-opt -lto "
    "--lto -res-usage --resource-usage -no-compress --no-compress -v --verbose -dryrun --dryrun";

constexpr int max_response_file_depth = 16;

class ArgumentReader {
 public:
  ArgumentReader(Unit& unit, const PathReader& paths) : unit_(unit), paths_(paths) {}

  void read(const Strings& words, int depth) {
    for (size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      const std::string_view name = std::string_view(word).substr(0, word.find('='));
      const auto* option = std::ranges::find_if(value_options, [name](const ValueOption& known) {
        return name == known.short_name || name == known.long_name;
      });
      if (option != std::end(value_options) && (name.size() < word.size() || i + 1 < words.size())) {
        add_option(*option, name.size() < word.size() ? word.substr(name.size() + 1) : words[++i], depth);
      } else if (word.starts_with("-I") || word.starts_with("-isystem/")) {
        const ValueOption& joined = value_options[word.starts_with("-I") ? 0 : 1];
        add_option(joined, word.substr(joined.short_name.size()), depth);
      } else if (word.starts_with('@')) {
        read_response_file(word.substr(1), depth);
      } else if (word == "-dc" || word == "--device-c") {
        unit_.flags.emplace_back("-rdc=true");
      } else if (!is_one_of(word, dropped_switches) && !is_thread_count(word)) {
        unit_.flags.push_back(word);
      }
    }
  }

 private:
  static bool is_thread_count(std::string_view word) {
    return word.starts_with("-t") && parse_number(word.substr(2));
  }

  void add_option(const ValueOption& option, const std::string& value, int depth) {
    const auto keep = [&](std::string text) {
      unit_.flags.insert(unit_.flags.end(), {std::string(option.short_name), std::move(text)});
    };
    switch (option.kind) {
      case OptionKind::paths:
        std::ranges::for_each(split(value, ','), [&](auto path) { keep(paths_.locate(std::string(path))); });
        break;
      case OptionKind::program:
        keep(contains(value, "/") ? paths_.locate(value) : value);
        break;
      case OptionKind::architectures:
        add_architectures(value);
        break;
      case OptionKind::response_files:
        std::ranges::for_each(split(value, ','),
                              [&](auto path) { read_response_file(std::string(path), depth); });
        break;
      case OptionKind::kept:
        keep(value);
        break;
      case OptionKind::dropped:
        break;
    }
  }

  void add_architectures(const std::string& value) {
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
    const auto text = depth < max_response_file_depth ? paths_.read(path) : std::nullopt;
    if (!text) {
      throw Blocked(
          concat("the response file ", path, " for ", unit_.file,
                 " is missing or includes itself; correct it, or generate the build's files again"));
    }
    read(shell_words(*text), depth + 1);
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
  return std::ranges::any_of(flags,
                             [](auto& flag) { return is_one_of(flag, "-ptx --ptx -optix-ir --optix-ir"); });
}

bool Unit::compiles_device_code() const {
  return !is_host_source(file) || includes(flags, "cu") || includes(flags, "-x=cu");
}

bool Unit::needs_build_folder() const {
  return file.starts_with(build_placeholder) || std::ranges::any_of(flags, [](const std::string& flag) {
           return contains(flag, build_placeholder);
         });
}

Strings Unit::search_folders() const {
  static const Pattern host_option(R"((?:^|[ ,])-(?:I|isystem|iquote|idirafter)[ ,]?([^ ,]+))");
  Strings folders = values_of(flags, "-I");
  add_missing(folders, values_of(flags, "-isystem"));
  const std::string host_flags =
      replace_all(join(values_of(flags, "-Xcompiler"), ","), source_placeholder, ".");
  for (const Views& found : host_option.all_groups(host_flags)) {
    folders.emplace_back(found[0]);
  }
  return folders;
}

Architectures Unit::select_architectures(const Architectures& requested) const {
  if (requested.empty()) {
    return architectures.empty() ? Architectures{{80}} : architectures;
  }
  Architectures chosen;
  for (const Architecture& gpu : requested) {
    // The GPU would load the newest of the unit's own architectures that runs on it.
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
