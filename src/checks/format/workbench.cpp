#include "checks/format/workbench.hpp"

#include "git/index.hpp"

namespace gatehouse::format {
namespace {

/// git refuses such a path in its index, but a commit made by other means can hold one.
fs::path below(const fs::path& folder, const std::string& path) {
  if (escapes_root(path)) {
    throw Blocked(concat("the path ", path, " leaves the repository; run `git fsck`"));
  }
  return folder / path;
}

}  // namespace

std::vector<Formatted> Workbench::format(std::span<const Source> sources) const {
  std::vector<Formatted> results = format_or_split(sources);
  if (!sources.empty() &&
      std::ranges::none_of(results, [](const Formatted& one) { return one.content.has_value(); })) {
    // If it cannot even format an empty file, the trouble is the formatter or its config.
    std::string complaint;
    const Source empty{
        path_beside(sources.front().path, "empty" + fs::path(sources.front().path).extension().native()),
        formatter.empty_file()};
    if (!run_once({&empty, 1}, complaint)) {
      throw BrokenFormatter(complaint);
    }
  }
  return results;
}

std::vector<Formatted> Workbench::format_or_split(std::span<const Source> sources) const {
  std::vector<Formatted> results;
  if (sources.size() == 1 || (!sources.empty() && formatter.input != Formatter::Input::stream)) {
    std::string complaint;
    if (auto contents = run_once(sources, complaint)) {
      for (std::string& content : *contents) {
        results.push_back({std::move(content), ""});
      }
      return results;
    }
    if (sources.size() == 1) {
      return {{std::nullopt, complaint}};
    }
  }
  if (!sources.empty()) {
    results = format(sources.first(sources.size() / 2));
    std::ranges::move(format(sources.subspan(sources.size() / 2)), std::back_inserter(results));
  }
  return results;
}

void Workbench::furnish(const fs::path& folder, std::span<const Source> sources) const {
  for (size_t i = 0; i < setup.files.size(); ++i) {
    const fs::path path = below(folder, setup.files[i].path);
    write_file(path, setup_contents[i]);
    if (setup.files[i].mode == git::Mode::executable) {
      fs::permissions(path, fs::perms::owner_all);
    }
  }
  for (const Source& source : sources) {
    write_file(below(folder, source.path), source.content);
  }
  // Last, so that nothing is written through a link into the user's checkout.
  for (const fs::path& path : linked_paths(formatter, setup, repository.root())) {
    if (!fs::exists(folder / path)) {
      fs::create_directories((folder / path).parent_path());
      fs::create_symlink(repository.root() / path, folder / path);
    }
  }
}

Command Workbench::command_for(const fs::path& folder, std::span<const Source> sources) const {
  Command command{.arguments = formatter.definition["command"].texts(),
                  .environment = Environment::for_tools(),
                  .folder = folder,
                  .timeout = timeout};
  command.arguments.front() = program.path;
  std::ranges::copy(setup.options, std::back_inserter(command.arguments));
  // "./" keeps a name that starts with "-" or "@" from being read as an option.
  switch (formatter.input) {
    case Formatter::Input::files:
      for (const Source& source : sources) {
        command.arguments.push_back("./" + source.path);
      }
      break;
    case Formatter::Input::stream:
      command.folder = (folder / sources.front().path).parent_path();
      command.input = sources.front().content;
      for (std::string& argument : command.arguments) {
        argument = replace_all(argument, "{path}", (folder / sources.front().path).native());
      }
      break;
    case Formatter::Input::folder:
      command.folder = folder / setup.home.value_or("");
      break;
  }
  command.environment.set("PWD", command.folder.native());
  return command;
}

std::optional<Strings> Workbench::run_once(std::span<const Source> sources, std::string& complaint) const {
  const TemporaryFolder scratch;
  const ProcessGroup group;
  furnish(scratch.path(), sources);
  Command command = command_for(scratch.path(), sources);
  command.group = &group;
  ProcessResult outcome = run_process(command);
  if (outcome.timed_out) {
    throw Blocked(
        concat(formatter.name, " did not finish in ", timeout.count(), " s; raise the rule's `timeout`"));
  }
  if (!outcome.ok()) {
    complaint = trim(replace_all(outcome.err + outcome.out, scratch.path().native() + '/', ""));
    if (complaint.empty()) {
      complaint = concat("exit code ", outcome.exit_code);
    }
    return std::nullopt;
  }
  Strings contents;
  for (const Source& source : sources) {
    contents.push_back(formatter.input == Formatter::Input::stream
                           ? std::move(outcome.out)
                           : read_file(scratch.path() / source.path).value_or(""));
    // A formatter set to CRLF is content with a working file that git stores with LF.
    if (contains(contents.back(), "\r\n") && !contains(source.content, "\r\n") &&
        stores_crlf_as_lf(repository, source.path)) {
      contents.back() = replace_all(contents.back(), "\r\n", "\n");
    }
    // Believing it would have `fix` empty the user's file.
    if (trim(contents.back()).empty() && !trim(without_bom(source.content)).empty()) {
      throw Blocked(concat(formatter.name, " gave nothing back for ", source.path,
                           "; check its `command` and `input`, and that the disk is not full"));
    }
  }
  return contents;
}

}  // namespace gatehouse::format
