#include "kernels/triton/record.hpp"

#include "git/index.hpp"
#include "kernels/triton/callers.hpp"
#include "kernels/triton/helper.hpp"
#include "kernels/triton/plan.hpp"

namespace gatehouse::kernels::triton {
namespace {

/// A launch that a process of the command has made, or one of the file that still fits its kernel.
struct Observation {
  Launch launch;
  /// Equal for the launches that Triton compiles only once.
  std::string key;
  bool is_new = false;
  /// The project's files and lines that led to it, with the innermost first.
  std::vector<std::pair<std::string, size_t>> stack{};
};

struct Observations {
  std::vector<Observation> launches;
  Paths problems;
  bool has_gpu = false;

  void read(std::string_view line) {
    const JsonValue entry = JsonValue::parse(line);
    has_gpu |= entry["has_gpu"].flag().value_or(false);
    if (entry["problem"]) {
      problems.insert(entry["problem"].text());
    } else if (entry["launch"]) {
      Observation& seen = launches.emplace_back(
          Observation{Launch::parse(entry["launch"].text()), entry["key"].text(), !entry["is_old"]});
      for (const JsonValue& frame : entry["stack"].items()) {
        seen.stack.emplace_back(frame["file"].text(), frame["line"].number().value_or(0));
      }
    }
  }
};

Environment environment_for(const Session& session, const KernelsSettings& settings, const fs::path& helper) {
  Environment variables = Environment::current();
  const auto prepend = [&variables](const char* name, const fs::path& folder) {
    variables.set(name, concat(folder.native(), env_value(name).empty() ? "" : ":", env_value(name)));
  };
  prepend("PYTHONPATH", helper);
  if (Python::on_path(session).triton.empty()) {
    if (const Python python = Python::with_triton(session, settings);
        python.program && !python.triton.empty()) {
      prepend("PATH", python.program->path().parent_path());
    }
  }
  return variables.unset("TRITON_INTERPRET");
}

/// The modules that the project's setup.py files would compile.
JsonArray extensions_of(const python::Files& files) {
  const BytePattern extension(R"(CUDAExtension\(\s*(?:name\s*=\s*)?["']([\w.]+))");
  JsonArray names;
  for (const std::string& path : files.paths()) {
    for (const Views& found :
         extension.all_groups(file_name_of(path) == "setup.py" ? files.read(path) : "")) {
      names.emplace_back(found[0]);
    }
  }
  return names;
}

Observations observe(const fs::path& folder) {
  Observations seen;
  for (const fs::path& file : list_folder(folder)) {
    const std::string text = read_file(file).value_or("");
    // A process that was killed may have left half a line.
    std::ranges::for_each(split(std::string_view(text).substr(0, text.rfind('\n') + 1), '\n'),
                          [&seen](std::string_view line) { seen.read(line); });
  }
  return seen;
}

class Recorder {
 public:
  Recorder(const Session& session, const KernelsSettings& settings) : session_(session), settings_(settings) {
    try {
      old_ = parse_launches(read_file(root_ / name_, max_launch_file_bytes).value_or(""));
    } catch (const LaunchError& error) {
      throw UsageError(concat(name_, ':', error.line, ": ", error.what()));
    }
    if (!is_within(root_ / name_, root_)) {
      throw Blocked(name_ + " leads out of the checkout; make it an ordinary file");
    }
  }

  Recording run(const Strings& command, const std::function<void(std::string_view)>& on_output) {
    const TemporaryFolder folder;
    const Architecture architecture = wanted_architectures(session_.context, settings_).back();
    JsonObject request = describe_gpu(architecture);
    JsonArray current;
    for (Launch launch : old_) {
      const auto& sites = sites_in(launch.caller, launch.kernel, true);
      if (const CallSite* site = find_by(sites, launch.caller_digest, &CallSite::digest);
          site != nullptr || launch.caller.empty()) {
        launch.caller = site != nullptr ? site->file : "";
        current.emplace_back(launch.text());
      }
    }
    append(request, {{"root", fs::canonical(root_).native()},
                     {"launches", current},
                     {"extensions", extensions_of(files_)}});
    write_helper(folder.path(), request);
    write_file(folder.path() / "sitecustomize.py", "import gatehouse_record\n\ngatehouse_record.start()\n");
    const Environment variables = environment_for(session_, settings_, folder.path());
    const auto program = Tool::find(session_.context, {.name = command.front(),
                                                       .root = fs::current_path(),
                                                       .may_be_pinned = false,
                                                       .environment = variables});
    if (!program) {
      throw UsageError(
          concat(command.front(), " is not a program; after `--`, give a command that launches the kernels"));
    }
    const ProcessResult result = program->run({.arguments = {command.begin() + 1, command.end()},
                                               .environment = variables,
                                               .on_output = on_output});
    const Observations seen = observe(folder.path() / "out");
    Recording recording{{seen.problems.begin(), seen.problems.end()}};
    save(seen, recording);
    if (recording.has_launches && !seen.has_gpu) {
      recording.messages.push_back(
          concat("There is no GPU, so the command was told that it has one of ", architecture.name(),
                 ". No kernel ran, so it means nothing whether its tests passed or failed."));
    }
    if (!result.ok()) {
      recording.messages.push_back(concat("The command exited with ", result.exit_code,
                                          ", so it may not have made all of its launches."));
    }
    return recording;
  }

 private:
  Sources working_files() {
    const Strings paths = git::working_paths(session_.repository);
    return {Paths(paths.begin(), paths.end()), [this](const std::string& path) -> std::string_view {
              const auto known = texts_.find(path);
              return known != texts_.end() ? known->second
                                           : texts_[path] = read_text_file(root_ / path).value_or("");
            }};
  }

  /// `may_have_moved` says that the file is known to have had one.
  const std::vector<CallSite>& sites_in(const std::string& file, const python::Definition& kernel,
                                        bool may_have_moved) {
    const auto [known, is_new] = sites_.try_emplace({kernel, file, may_have_moved});
    if (is_new) {
      known->second =
          may_have_moved ? call_sites(files_, {}, {file}, kernel) : call_sites(files_, file, kernel);
    }
    return known->second;
  }

  void set_caller(Observation& seen) {
    for (const auto& [file, line] : seen.stack) {
      for (const CallSite& site : sites_in(file, seen.launch.kernel, false)) {
        const auto lines = site.is_launch ? std::span(site.line, 1) : site.statement->lines;
        if (lines.front().first <= line && line <= lines.back().last) {
          seen.launch.caller = file;
          seen.launch.caller_digest = site.digest;
          return;
        }
      }
    }
  }

  Launches distinct_launches(std::vector<Observation> all) {
    const PathFilter filter = python_filter(settings_);
    // The file should change as little as possible, and not depend on which process was first.
    std::ranges::sort(all, {},
                      [](const Observation& one) { return std::tie(one.is_new, one.launch.arguments); });
    std::set<std::tuple<python::Definition, std::string, Architectures, std::string>> known;
    Launches launches;
    for (Observation& seen : all) {
      Launch& launch = seen.launch;
      if (seen.is_new) {
        set_caller(seen);
        launch.architectures = parse_architectures(session_.context.architectures);
      }
      const bool is_by_hand = !seen.is_new && launch.caller.empty();
      if (files_.line_of(launch.kernel) > 0 && filter.selects(launch.kernel.file) &&
          (known.emplace(launch.kernel, launch.caller_digest, launch.architectures, seen.key).second ||
           is_by_hand)) {
        launches.push_back(launch);
      }
    }
    return launches;
  }

  /// The kernels that were seen keep only those of their old launches that still fit.
  void save(const Observations& seen, Recording& recording) {
    Launches launches = distinct_launches(seen.launches);
    std::set<python::Definition> kernels;
    std::ranges::for_each(launches, [&kernels](const Launch& launch) { kernels.insert(launch.kernel); });
    recording.has_launches = !kernels.empty();
    if (!recording.has_launches) {
      recording.messages.emplace_back(
          !seen.problems.empty()
              ? "Nothing was recorded."
              : "The command launched no Triton kernel of this repository, so nothing was recorded. It has "
                "to "
                "import the kernels from this checkout, and to keep the variable PYTHONPATH.");
      return;
    }
    std::ranges::copy_if(old_, std::back_inserter(launches), [&](const Launch& one) {
      return !kernels.contains(one.kernel) && files_.line_of(one.kernel) > 0;
    });
    const std::string before = text_of(old_);
    const std::string after = text_of(launches);
    const auto count_missing = [](const std::string& text, const std::string& other) {
      const Views lines = split(other, '\n');
      const std::set known(lines.begin(), lines.end());
      return filtered<Views>(split(text, '\n'),
                             [&known](std::string_view line) { return !known.contains(line); })
          .size();
    };
    if (after.size() > max_launch_file_bytes) {
      throw Blocked(name_ + " would be larger than 16 MiB; record a command that makes fewer launches");
    }
    const std::string launched = concat("The command launched ", pluralize(kernels.size(), "kernel"), ". ");
    if (after == before) {
      recording.messages.push_back(concat(launched, name_, " has all of those launches already."));
      return;
    }
    fs::create_directories((root_ / name_).parent_path());
    AtomicFile(root_ / name_, after).commit();
    recording.messages.push_back(concat(launched, "In ", name_, ", that has added ",
                                        pluralize(count_missing(after, before), "line"), " and removed ",
                                        count_missing(before, after), ". Commit that file."));
  }

  const Session& session_;
  const KernelsSettings& settings_;
  const fs::path& root_ = session_.repository.root();
  std::string name_ = launch_file(settings_);
  Launches old_;
  std::map<std::string, std::string> texts_;
  Sources files_ = working_files();
  std::map<std::tuple<python::Definition, std::string, bool>, std::vector<CallSite>> sites_;
};

}  // namespace

Recording record_launches(const Session& session, const KernelsSettings& settings, const Strings& command,
                          const std::function<void(std::string_view)>& on_output) {
  return Recorder(session, settings).run(command, on_output);
}

}  // namespace gatehouse::kernels::triton
