#include "cli/entry.hpp"

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/shell.hpp"
#include "git/branches.hpp"
#include "policy/agent.hpp"
#include "report/terminal.hpp"

namespace gatehouse::cli {
namespace {

ToolPins read_pins_of_trunk() try {
  const auto repository = git::Repository::discover();
  const git::Branches branches(repository, "", {});
  return branches.trunks().empty() ? ToolPins{} : policy_at(repository, branches.trunks().front().tip).pins;
} catch (const std::runtime_error&) {
  // A policy on trunk that cannot be read must not stop another branch.
  return {};
}

}  // namespace

ExitCode exit_code_for(Status status) {
  return status == Status::fail      ? ExitCode::failed
         : status == Status::blocked ? ExitCode::blocked
                                     : ExitCode::passed;
}

ExitCode explain_errors(const std::function<ExitCode()>& work) {
  try {
    return work();
  } catch (const UsageError& error) {
    print(stderr, concat("gatehouse: ", printable(error.what()), '\n'));
    return ExitCode::usage;
  } catch (const std::exception& error) {
    // Whatever went wrong, nothing has passed.
    print(stderr, was_interrupted() ? "gatehouse: interrupted\n"
                                    : concat("gatehouse: blocked: ", printable(error.what()), '\n'));
    return ExitCode::blocked;
  }
}

int run_main(int argc, char** argv, const std::function<ExitCode(const Strings& arguments)>& body) {
  defer_interrupts();
  const ExitCode code = explain_errors([&] { return body({argv, argv + argc}); });
  resume_interrupt();
  return static_cast<int>(code);
}

fs::path programs_folder(const std::string& called_as) {
  return fs::weakly_canonical(Environment::current().find_program(called_as).value_or(called_as))
      .parent_path();
}

Context user_context(const std::string& called_as) {
  Context context;
  context.agent = running_agent();
  context.starts_clean = is_in_ci();
  context.program = Lazy<std::string>([called_as] {
    return Environment::current().find_program("gatehouse")
               ? "gatehouse"
               : shell_quote((programs_folder(called_as) / "gatehouse").native());
  });
  context.programs_folder = Lazy<fs::path>([called_as] { return programs_folder(called_as); });
  // A push makes a context for each ref.
  static const Lazy<ToolPins> pins_of_trunk(read_pins_of_trunk);
  context.pins_of_trunk = pins_of_trunk;
  context.announce = [](std::string_view text) {
    print(stderr, concat("gatehouse: ", printable(text), '\n'));
  };
  context.progress = [line = std::make_shared<ProgressLine>()](std::string_view activity,
                                                               std::string_view output) {
    line->show(activity, output);
  };
  return context;
}

}  // namespace gatehouse::cli
