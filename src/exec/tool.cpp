#include "exec/tool.hpp"

#include "base/pattern.hpp"

namespace gatehouse {
namespace {

constexpr std::chrono::seconds query_timeout{60};

/// The places where the program is, best first.
std::vector<fs::path> candidates(const ToolRequest& request, std::string_view version,
                                 bool searches_checkout) {
  const std::string& name = request.name;
  Strings spellings;
  for (const std::string& folder : searches_checkout ? request.folders : Strings{}) {
    spellings.push_back(request.root / folder / name);
  }
  if (!contains(name, "/")) {
    spellings.push_back(name);
  } else if (searches_checkout || name.starts_with('/')) {
    spellings.push_back(request.root / name);
  }
  // Distributions install versions side by side, as clang-format-18.
  if (!version.empty() && !contains(name, "/")) {
    spellings.push_back(concat(name, '-', version.substr(0, version.find('.'))));
  }
  std::vector<fs::path> found;
  for (const std::string& spelling : spellings) {
    if (auto path = request.environment.find_program(spelling)) {
      found.push_back(std::move(*path));
    }
  }
  return found;
}

std::optional<ToolEnvironment> installed_environment(const Context& context, const ToolRequest& request) {
  const auto packages =
      request.may_be_pinned ? context.pins.packages_for(request.name, request.packages) : std::nullopt;
  if (!packages) {
    return std::nullopt;
  }
  // Only the makers' own package is known to load no code, whoever has chosen its version.
  if (packages->requirements.size() != 1 || context.pins.lock.contains(packages->name()) ||
      package_name(packages->requirements.front()) !=
          package_name(known_package(request.name).value_or(""))) {
    context.require_trust();
  }
  ToolEnvironment environment(context, *packages);
  environment.install_for_use(context);
  if (context.pins.find(request.name) != nullptr && !environment.find(request.name)) {
    throw Blocked(concat(packages->description(), " has no program named ", request.name,
                         "; give the right `package` under `tools`"));
  }
  return environment;
}

}  // namespace

Tool::Tool(const Context& context, ToolRequest request, fs::path path, std::optional<ToolEnvironment> pinned)
    : cache_(context.results()),
      request_(std::move(request)),
      path_(std::move(path)),
      pinned_(std::move(pinned)) {
  // A version manager's shim obeys files of the folder that it starts in, and those may be the change's.
  if (!context.is_trusted()) {
    request_.root = "/";
  }
}

Tool Tool::require(const Context& context, const ToolRequest& request) {
  if (request.runs_project_code) {
    context.require_trust();
  }
  const std::string wanted = request.version.substr(request.version.starts_with('v') ? 1 : 0);
  std::string problem = request.name + " is not installed";
  bool has_wrong_version = false;
  const std::optional<ToolEnvironment> pinned = installed_environment(context, request);
  const auto pinned_path = pinned ? pinned->find(request.name) : std::nullopt;
  const std::vector<fs::path> paths =
      pinned_path ? std::vector{*pinned_path} : candidates(request, wanted, context.is_trusted());
  for (const fs::path& path : paths) {
    try {
      Tool tool(context, request, path, pinned);
      // A broken script, as in a virtual environment whose Python is gone, gives way to the next candidate.
      if (path != paths.back()) {
        tool.proxy_reply();
      }
      const std::string version = wanted.empty() ? "" : tool.version();
      if ((version + '.').starts_with(wanted + '.')) {
        return tool;
      }
      has_wrong_version = true;
      problem = concat("the policy pins ", request.name, ' ', wanted, ", but ", tool.path().native(), " is ",
                       version.empty() ? "of a version that it cannot tell" : version);
    } catch (const Blocked& error) {
      problem = error.what();
    }
  }
  throw MissingTool(problem, has_wrong_version);
}

std::optional<Tool> Tool::find(const Context& context, const ToolRequest& request) try {
  return require(context, request);
} catch (const MissingTool&) {
  return std::nullopt;
}

const std::optional<std::string>& Tool::proxy_reply() const {
  if (pinned_ && pinned_->find(request_.name)) {
    return proxy_reply_.emplace();
  }
  if (!proxy_reply_) {
    const bool can_tell = !request_.version_arguments.empty();
    const bool is_asked =
        can_tell && (request_.is_proxy || read_file(path_, 2).value_or("").starts_with("#!") ||
                     !fs::canonical(path_).filename().native().starts_with(path_.filename().native()));
    proxy_reply_.emplace(is_asked ? std::optional(ask(request_.version_arguments)) : std::nullopt);
  }
  return *proxy_reply_;
}

const std::string& Tool::identity() const {
  if (!identity_.empty()) {
    return identity_;
  }
  // The files' times would differ between machines that share a cache.
  if (pinned_ && pinned_->find(request_.name)) {
    return identity_ = pinned_->identity() + request_.name;
  }
  // Asking can take as long as the work itself, so a plain binary is known by its file alone.
  return identity_ =
             concat(file_identity(path_), proxy_reply().value_or(""), pinned_ ? pinned_->identity() : "");
}

std::string Tool::version() const {
  if (request_.version_arguments.empty()) {
    return "";
  }
  const std::string reply = proxy_reply() ? *proxy_reply() : query(request_.version_arguments);
  return std::string(Pattern(R"(\d+(?:\.\d+)+)").find(reply).value_or(first_line(reply)));
}

std::string Tool::query(const Strings& arguments, std::string_view other_inputs) const {
  const Digest key =
      cache_key("query").add(file_identity(path_)).add(join(arguments, "\n")).add(other_inputs).digest();
  return cache_.get_or_compute(key, [&] { return ask(arguments); });
}

std::string Tool::ask(const Strings& arguments) const {
  const ProcessResult reply = run({.arguments = arguments,
                                   .environment = Environment(request_.environment).set("LC_ALL", "C"),
                                   .folder = request_.root,
                                   .timeout = query_timeout});
  if (!reply.ok()) {
    throw Blocked(concat('`', path_.native(), ' ', join(arguments, " "),
                         "` failed: ", first_line(reply.err + reply.out)));
  }
  return reply.out + reply.err;
}

ProcessResult Tool::run(Command command, const Strings& launcher) const {
  command.arguments.insert(command.arguments.begin(), path_);
  command.arguments.insert(command.arguments.begin(), launcher.begin(), launcher.end());
  if (pinned_) {
    command.environment = pinned_->activate(std::move(command.environment));
  }
  std::optional<ProcessGroup> group;
  if (command.group == nullptr) {
    command.group = &group.emplace();
  }
  return run_process(command);
}

std::string install_hint(std::string_view program) {
  if (program != "nvcc") {
    return concat("install ", program, " and put it on PATH");
  }
  return is_executable("/usr/local/cuda/bin/nvcc")
             ? "add /usr/local/cuda/bin to PATH"
             : "install the CUDA Toolkit and put nvcc on PATH, or pin a version of nvcc under `tools`";
}

}  // namespace gatehouse
