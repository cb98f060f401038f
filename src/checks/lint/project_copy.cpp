#include "checks/lint/project_copy.hpp"

#include <thread>

#include "git/checkout.hpp"

namespace gatehouse::lint {
namespace {

constexpr std::string_view last_write_file = "last-write";

bool uses(const Linter& linter, std::string_view placeholder) {
  return contains(join(linter.command, " ") + join(linter.args, " "), placeholder);
}

/// mypy's cache takes a file for unchanged if its size is, and its time in whole seconds. So no file may be
/// replaced within the second in which it was written.
void wait_for_next_second(const fs::path& folder, bool /*was_killed*/) {
  using namespace std::chrono_literals;
  std::error_code never;
  const auto written = fs::last_write_time(folder.parent_path() / last_write_file, never);
  const auto is_used = [](const fs::path& cache) { return fs::exists(cache / "data"); };
  if (!never && std::ranges::any_of(list_folder(folder.parent_path() / "caches"), is_used)) {
    const auto left =
        std::chrono::floor<std::chrono::seconds>(written) + 1020ms - fs::file_time_type::clock::now();
    std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(left, 1020ms));
  }
}

Revision revision_of(const Change& change, const git::Oid& commit, bool is_base) {
  return is_base ? Revision::at(*change.repository, commit)
                 : Revision{change.repository, commit, change.tree};
}

}  // namespace

std::optional<fs::path> project_environment(const fs::path& checkout) {
  const std::string_view chosen = env_value("UV_PROJECT_ENVIRONMENT");
  const fs::path folder = checkout / (chosen.empty() ? ".venv" : chosen);
  return fs::exists(folder / "pyvenv.cfg") ? std::optional(folder) : std::nullopt;
}

std::string branch_of(const Change& change) {
  return change.kind == Change::Kind::staged ? current_branch(*change.repository) : "";
}

std::optional<fs::path> compile_commands_for(const Linter& linter, const fs::path& checkout) {
  for (const char* path : {"compile_commands.json", "build/compile_commands.json"}) {
    if (uses(linter, "{compile-commands}") && fs::is_regular_file(checkout / path)) {
      return checkout / path;
    }
  }
  return std::nullopt;
}

ProjectCopy::ProjectCopy(const Change& change, const Context& context, const git::Oid& commit, bool is_base,
                         std::chrono::seconds timeout)
    : context_(context),
      timeout_(timeout),
      snapshot_(context, revision_of(change, commit, is_base),
                {.purpose = is_base ? "lint-base" : "lint",
                 .stale = git::StaleSubmodule::left_empty,
                 .before_update = wait_for_next_second}),
      checkout_(git::open_checkout(snapshot_.folder())) {
  write_file(own_folder(last_write_file), "");
  // A script that asks git for the branch or for what is staged then sees the change, as it would in a hook.
  if (!is_base && !change.bases.empty()) {
    git::move_head_of_checkout(snapshot_.folder(), change.bases.front(), branch_of(change));
  }
}

ProjectCopy::~ProjectCopy() {
  std::error_code ignored;
  if (has_written_) {
    fs::last_write_time(own_folder(last_write_file), fs::file_time_type::clock::now(), ignored);
  }
}

std::string ProjectCopy::copy_compile_commands(const Linter& linter) const {
  const fs::path& root = snapshot_.repository().root();
  const auto source = compile_commands_for(linter, root);
  if (!source) {
    return snapshot_.folder();
  }
  // Tracked paths must lead into the snapshot. The others, such as generated headers, exist only in the
  // checkout.
  const std::string text = read_file(*source).value_or("");
  const BytePattern path(Pattern::literal(root.native()) + R"([^\s"\\]*)");
  std::string moved;
  size_t done = 0;
  for (const std::string_view found : path.matches(text)) {
    const std::string relative =
        (fs::path(found) / ".").lexically_normal().parent_path().lexically_relative(root);
    if (relative == "." || snapshot_.tree().has(relative)) {
      moved += concat(std::string_view(text).substr(done, offset_in(text, found) - done),
                      snapshot_.folder().native());
      done = offset_in(text, found) + root.native().size();
    }
  }
  write_file(own_folder("compile-commands") / "compile_commands.json", moved + text.substr(done));
  return own_folder("compile-commands");
}

void ProjectCopy::prepare(const Invocation& invocation) {
  const Linter& linter = *invocation.linter;
  if (sites_.contains({&linter, invocation.config})) {
    return;
  }
  const fs::path& root = snapshot_.repository().root();
  Strings links = linked_paths(linter, *invocation.config, root);
  std::erase_if(links, [this](const std::string& path) { return snapshot_.tree().has(path); });
  snapshot_.link_all(links);
  Environment environment = linter.is_script() && linter.rule == LintSettings::id
                                ? with_pinned_tools(context_, Environment::for_tools())
                                : Environment::for_tools();
  // `uv run` must not point the user's environment at the snapshot. Without one, it gets one that lasts.
  if (const auto users = project_environment(root); users && linter.is_script()) {
    environment.set("UV_PROJECT_ENVIRONMENT", users->native()).set("UV_NO_SYNC", "1");
    links.push_back(*users);
  } else {
    environment.set("UV_PROJECT_ENVIRONMENT", own_folder("uv-environment").native());
  }
  environment.set("GATEHOUSE_ROOT", root.native());
  Site site{snapshot_.folder(),
            snapshot_.tree(),
            snapshot_.redirect(environment, links),
            {{"{compile-commands}", copy_compile_commands(linter)}},
            timeout_,
            &snapshot_.lock()};
  if (uses(linter, "{cache}") || linter.is_script()) {
    const Digest name = Hasher().add(linter.name).add(invocation.config->folder.value_or("")).digest();
    const fs::path cache = own_folder("caches") / name.hex.substr(0, 16);
    if (context_.starts_clean || read_file(cache / "tool") != invocation.tool->identity()) {
      remove_tree(cache);
      write_file(cache / "tool", invocation.tool->identity());
    }
    site.placeholders["{cache}"] = cache / "data";
    // Many scripts call mypy, which is several times slower without its cache.
    site.environment.set("MYPY_CACHE_DIR", (cache / "data").native());
  }
  sites_.emplace(std::pair(&linter, invocation.config), std::move(site));
}

LintRun ProjectCopy::run(const Invocation& invocation) const {
  return invoke(invocation, sites_.at({invocation.linter, invocation.config}));
}

bool ProjectCopy::is_touched() {
  has_written_ = has_written_ || git::is_checkout_touched(checkout_, snapshot_.commit());
  return has_written_;
}

std::vector<Rewrite> ProjectCopy::rewrites() {
  const git::ScratchIndex index(checkout_);
  index.copy_from(checkout_.git_dir() / "index");
  index.add_working_files();
  const git::Tree after(checkout_, index.commit({}));
  std::vector<Rewrite> rewrites;
  for (git::NewContent& change : git::contents_to_reach(checkout_, snapshot_.tree(), after)) {
    std::string before = change.entry.oid.hex.empty() ? "" : checkout_.read({change.entry.oid}).front();
    const git::Entry* old = snapshot_.tree().find(change.entry.path);
    // git converts line endings when it adds a file, also one that nothing has written to.
    if (old == nullptr || old->mode != change.entry.mode || !old->is_file() ||
        read_file(snapshot_.folder() / old->path) != before) {
      rewrites.push_back({std::move(change), std::move(before)});
    }
  }
  return rewrites;
}

}  // namespace gatehouse::lint
