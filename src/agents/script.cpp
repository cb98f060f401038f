// Finds the programs that a script starts, through shell builtins and wrappers such as env and xargs.

#include "agents/call.hpp"
#include "base/environment.hpp"
#include "base/shell.hpp"

namespace gatehouse::agents {
namespace {

/// A program that runs the command which follows its own arguments.
struct Wrapper {
  std::string_view programs;
  std::string_view with_value{};
  /// If not empty, the first operand must be one of these.
  std::string_view subcommands{};
  /// How many more operands come before the command.
  size_t skipped = 0;
};

constexpr Wrapper wrappers[] = {
    {"command builtin nohup setsid chronic unbuffer busybox caffeinate noglob ssh-agent"},
    {"exec", "-a"},
    {"time", "-f -o --format --output"},
    {"env", "-u -C -S --unset --chdir --split-string"},
    {"sudo doas", "-u -g -h -p -C -D -R -T -U --user --group --chdir"},
    {"nice ionice", "-n -c --adjustment --class --classdata"},
    {"stdbuf", "-i -o -e"},
    {"timeout gtimeout", "-k -s --kill-after --signal", "", 1},
    {"flock", "-w -E --timeout", "", 1},
    {"taskset", "", "", 1},
    {"strace ltrace", "-e -o -p -s"},
    {"xargs", "-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter"},
    {"srun", "-A -c -G -J -n -N -p -t --account --gres --gpus --partition --time"},
    {"npx bunx", "-p --package"},
    {"direnv", "", "exec", 1},
    {"uv", "-p -w --with --python --project --directory --extra --group", "run"},
    {"conda mamba micromamba poetry pipenv pdm hatch pixi devbox bundle mise pnpm npm yarn",
     "-n -p -e --name --prefix --environment", "run exec"}};

constexpr std::string_view shells = "sh bash zsh dash ksh ash fish";

void assign(std::string_view word, ShellState& state) {
  const size_t equals = word.find('=');
  const bool appends = word.substr(0, equals).ends_with('+');
  std::optional<std::string>& value =
      state.variables[std::string(word.substr(0, equals - (appends ? 1U : 0U)))];
  value = concat(appends ? value.value_or("") : "", word.substr(equals + 1));
}

void change_folder(std::string_view target, ShellState& state) {
  state.folder_is_unknown = !is_known(target) || (state.folder_is_unknown && !target.starts_with('/'));
  if (!state.folder_is_unknown) {
    state.variables["OLDPWD"] =
        std::exchange(state.folder, (state.folder / target).lexically_normal()).native();
  }
}

/// What `find` would print. That is unknown if it depends on more than the file names.
std::string find_output(const Call& call) {
  const auto end = call.arguments.end();
  const auto name = std::ranges::find(call.arguments, "-name");
  const bool is_narrowed = std::ranges::any_of(call.arguments, [](const std::string& word) {
    return word == "!" || word == "d" ||
           is_one_of(word, "-not -prune -empty -mtime -mmin -newer -size -path -iname -regex -maxdepth");
  });
  if (call.arguments.empty() || is_narrowed || (name != end && name + 1 == end)) {
    return {unknown_value};
  }
  return concat(call.arguments[0].starts_with('-') ? "." : call.arguments[0], search_separator,
                name != end ? name[1] : "*");
}

/// The output of the few commands that scripts often use in a substitution or a pipe.
std::string output_of(const Call& call) {
  const auto& [program, arguments, input, state, operations, run_script] = call;
  const Arguments parsed(arguments, {.stops_at_operand = true});
  if (program == "echo") {
    return join(parsed.operands(), " ") + '\n';
  }
  if (program == "printf") {
    const bool is_plain = !contains(parsed.operand(0), "%");
    return replace_all(
        is_plain ? std::string(parsed.operand(0)) : join(Words(parsed.operands()).subspan(1), "\n"), "\\n",
        "\n");
  }
  if (program == "find" || (program == "git" && arguments.size() == 2 && arguments[0] == "ls-files" &&
                            !arguments[1].starts_with('-'))) {
    return program == "find" ? find_output(call) : concat('.', search_separator, arguments[1]);
  }
  if (program == "mktemp" && !parsed.has("-p") && parsed.operands().empty()) {
    return "/tmp/a-new-temporary-path";
  }
  if (program == "cat" && arguments.empty()) {
    return input;
  }
  if (program == "pwd" || (program == "git" && includes(arguments, "--show-toplevel"))) {
    return program == "pwd" ? state.folder : checkout_around(state.folder);
  }
  return is_one_of(program, "which command") && parsed.operands().size() == 1 ? parsed.operands()[0]
                                                                              : std::string(1, unknown_value);
}

class ScriptReader {
 public:
  Operations read(std::string_view script, const fs::path& folder) && {
    run(script, {folder});
    return std::move(operations_);
  }

 private:
  std::string run(std::string_view script, ShellState state) { return interpret(script, state, execute_); }

  std::string execute(const SimpleCommand& command, ShellState& state) {
    for (const std::string& name : command.written) {
      call_of({}, command.input, state).add_file(Operation::Kind::write, name);
    }
    if (command.words.empty()) {
      std::ranges::for_each(command.assignments, [&state](const std::string& word) { assign(word, state); });
      return "";
    }
    if (const auto printed = run_builtin(command.words, state)) {
      return *printed;
    }
    ShellState own = state;
    std::ranges::for_each(command.assignments, [&own](const std::string& word) { assign(word, own); });
    return start(command.words, command.input, std::move(own));
  }

  /// Nothing unless it is one of the commands that change the shell itself.
  std::optional<std::string> run_builtin(Words words, ShellState& state) {
    const std::string& name = words.front();
    const Arguments arguments(words.subspan(1), {.stops_at_operand = true});
    if (is_one_of(name, "cd pushd popd")) {
      run_cd(name, arguments, state);
    } else if (is_one_of(name, "export declare typeset local readonly unset")) {
      for (const std::string& word : arguments.operands()) {
        if (name == "unset" || (name == "export" && arguments.has("-n"))) {
          state.variables[word] = std::nullopt;
        } else if (is_assignment(word)) {
          assign(word, state);
        }
        // Some agents keep their shell from one command to the next.
        if (const std::string changed = word.substr(0, word.find('='));
            changed != "SKIP" && bypasses_hooks(changed, state)) {
          operations_.push_back({Operation::Kind::bypass, state.folder, concat(name, ' ', changed)});
        }
      }
    } else if (name == "eval") {
      return interpret(join(words.subspan(1), " "), state, execute_);
    } else {
      return std::nullopt;
    }
    return "";
  }

  void run_cd(std::string_view name, const Arguments& arguments, ShellState& state) {
    std::string target(arguments.operands().empty() ? env_value("HOME") : arguments.operand(0));
    if (name == "popd") {
      target = folder_stack_.empty() ? state.folder.native() : folder_stack_.back();
      folder_stack_.resize(std::max<size_t>(folder_stack_.size(), 1) - 1);
    } else if (target == "-") {
      target = state.variables["OLDPWD"].value_or(state.folder);
    }
    if (name == "pushd") {
      folder_stack_.push_back(state.folder);
    }
    change_folder(target, state);
  }

  Call call_of(Words words, const std::string& input, const ShellState& state) {
    return {words.empty() ? "" : fs::path(words.front()).filename().native(),
            words.subspan(words.empty() ? 0 : 1),
            input,
            state,
            operations_,
            [this](std::string_view script, ShellState inner) { run(script, std::move(inner)); }};
  }

  std::string start(Words words, const std::string& input, ShellState state) {
    if (words.empty()) {
      return "";
    }
    check_nesting_depth(++state.depth);
    const Call call = call_of(words, input, state);
    if (call.program == "git" || call.program.starts_with("git-")) {
      read_git_call(call);
    } else {
      read_tool_call(call);
      read_writing_call(call);
    }
    if (const auto script = script_in(call)) {
      return run(*script, state);
    }
    if (const auto inner = unwrap(call, state)) {
      return start(*inner, call.program == "xargs" ? "" : input, state);
    }
    if (call.program == "find") {
      start_for_find(call);
    }
    return output_of(call);
  }

  /// The text that a program hands to a shell.
  static std::optional<std::string> script_in(const Call& call) {
    if (is_one_of(call.program, shells)) {
      const Arguments arguments(call.arguments,
                                {.with_value = "-o -O --rcfile --init-file", .stops_at_operand = true});
      const bool reads_input =
          arguments.has("-s") || arguments.operands().empty() || arguments.operand(0) == "-";
      return arguments.has("-n")   ? ""
             : arguments.has("-c") ? std::string(arguments.operand(0))
             : reads_input         ? call.input
                                   : "";
    }
    if (is_one_of(call.program, "trap watch")) {
      const Arguments arguments(call.arguments, {.with_value = "-n --interval", .stops_at_operand = true});
      return call.program == "trap" ? std::string(arguments.operand(0)) : join(arguments.operands(), " ");
    }
    constexpr std::string_view options = "-c --command --run";
    const Strings scripts = is_one_of(call.program, "su script nix-shell") ||
                                    (call.program == "flock" && call.arguments.size() == 3)
                                ? Arguments(call.arguments, {.with_value = options}).values(options)
                                : Strings{};
    return scripts.empty() ? std::nullopt : std::optional(scripts.front());
  }

  static std::optional<Strings> unwrap(const Call& call, ShellState& state) {
    if (const auto flag = std::ranges::find_if(
            call.arguments, [](const std::string& word) { return is_one_of(word, "-c --command"); });
        call.program == "nix" && flag != call.arguments.end()) {
      return Strings(flag + 1, call.arguments.end());
    }
    const auto* const wrapper = std::ranges::find_if(
        wrappers, [&call](const Wrapper& one) { return is_one_of(call.program, one.programs); });
    if (wrapper == std::end(wrappers) ||
        (!wrapper->subcommands.empty() &&
         (call.arguments.empty() || !is_one_of(call.arguments[0], wrapper->subcommands)))) {
      return std::nullopt;
    }
    const Arguments arguments(call.arguments.subspan(wrapper->subcommands.empty() ? 0 : 1),
                              {.with_value = wrapper->with_value, .stops_at_operand = true});
    if (call.program == "command" && arguments.has("-v -V")) {
      return std::nullopt;
    }
    Strings words = arguments.operands();
    words.erase(words.begin(),
                words.begin() + static_cast<ptrdiff_t>(std::min(wrapper->skipped, words.size())));
    if (call.program == "env") {
      apply_env(arguments, words, state);
    } else if (call.program == "xargs") {
      add_input(arguments, call.input, words);
    }
    for (; !words.empty() && is_assignment(words.front()); words.erase(words.begin())) {
      assign(words.front(), state);
    }
    return words;
  }

  static void apply_env(const Arguments& arguments, Strings& words, ShellState& state) {
    if (arguments.has("-i --ignore-environment") || arguments.operand(0) == "-") {
      state.variables = {{"AI_AGENT", std::nullopt}};
      std::erase(words, "-");
    }
    for (const std::string& name : arguments.values("-u --unset")) {
      state.variables[name] = std::nullopt;
    }
    for (const std::string& folder : arguments.values("-C --chdir")) {
      change_folder(folder, state);
    }
    for (const std::string& text : arguments.values("-S --split-string")) {
      const Strings first = shell_words(text);
      words.insert(words.begin(), first.begin(), first.end());
    }
  }

  static void add_input(const Arguments& arguments, const std::string& input, Strings& words) {
    const Strings placeholders = arguments.values("-I");
    if (placeholders.empty() || placeholders[0].empty()) {
      append(words, words.empty() ? Strings{} : shell_words(input));
      return;
    }
    for (std::string& word : words) {
      word = replace_all(word, placeholders[0], first_line(input));
    }
  }

  void start_for_find(const Call& call) {
    const auto end = call.arguments.end();
    const std::string found = find_output(call);
    for (auto word = call.arguments.begin(); word != end; ++word) {
      if (*word == "-delete") {
        call.add_file(Operation::Kind::remove, found);
      } else if (is_one_of(*word, "-exec -execdir -ok")) {
        Strings words(word + 1, std::find_if(word, end, [](const std::string& one) {
                        return one == ";" || one == "+";
                      }));
        std::ranges::replace(words, "{}", found);
        start(words, "", call.state);
      }
    }
  }

  Operations operations_;
  Strings folder_stack_;
  Executor execute_ = [this](const SimpleCommand& command, ShellState& state) {
    return execute(command, state);
  };
};

}  // namespace

Operations operations_of_script(std::string_view script, const fs::path& folder) {
  return ScriptReader().read(script, folder);
}

}  // namespace gatehouse::agents
