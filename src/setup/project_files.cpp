#include "setup/project_files.hpp"

#include "base/glob.hpp"
#include "base/paths.hpp"

namespace gatehouse::setup {
namespace {

constexpr size_t most_package_lists = 40;

/// The index takes "-", "_" and "." in a name for the same character.
std::string name_expression(std::string_view package) {
  return Pattern("[^A-Za-z0-9]").replace_all(std::string(package), "[-_.]");
}

}  // namespace

bool ProjectFiles::has_file(std::string_view path) const {
  return includes(paths_, path);
}

bool ProjectFiles::has_folder(std::string_view path) const {
  const std::string prefix = path.ends_with('/') ? std::string(path) : concat(path, '/');
  return std::ranges::any_of(paths_, [&prefix](const std::string& one) { return one.starts_with(prefix); });
}

bool ProjectFiles::has_match(const std::string& glob) const {
  const auto [found, is_new] = matches_.emplace(glob, false);
  if (is_new) {
    const Globs globs({glob});
    found->second =
        std::ranges::any_of(paths_, [&globs](const std::string& one) { return globs.matches(one); });
  }
  return found->second;
}

const std::string& ProjectFiles::text_of(const std::string& path) const {
  const auto [found, is_new] = texts_.emplace(path, "");
  if (is_new && has_file(path)) {
    found->second = read_(path);
  }
  return found->second;
}

const Strings& ProjectFiles::package_lists() const {
  if (package_lists_) {
    return *package_lists_;
  }
  const Globs lists({"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "pyproject.toml", "setup.cfg",
                     "setup.py", "tox.ini", "re:(requirements|constraints).*\\.(txt|in)$", "!/*/*/*/",
                     "!re:(^|/)(examples?|third[_-]?party|3rdparty|vendor|external)/"});
  auto found = filtered<Strings>(paths_, [&lists](const std::string& path) { return lists.matches(path); });
  std::ranges::stable_sort(found, {}, [](const std::string& path) {
    return std::pair(std::ranges::count(path, '/'), !contains(file_name_of(path), "lock"));
  });
  found.resize(std::min(found.size(), most_package_lists));
  return package_lists_.emplace(std::move(found));
}

std::optional<ProjectFiles::Pin> ProjectFiles::pin_of(std::string_view package) const {
  const std::string name = name_expression(package);
  const BytePattern locked(concat(R"re((?im)^name = ")re", name, R"re("\s+version = "(\d[\w.]*)")re"));
  const BytePattern required(
      concat(R"((?im)^(?:[^#\n]*[\s"'=])?)", name, R"((?:\[[^\]\n]*\])? *== *(\d[\w.]*\w)(?:$|[^\w.*]))"));
  for (const std::string& path : package_lists()) {
    if (const auto version =
            (contains(file_name_of(path), "lock") && !path.ends_with(".txt") ? locked : required)
                .find(text_of(path))) {
      return Pin{std::string(*version), path};
    }
  }
  const Globs workflows({"/.github/workflows/*.yml", "/.github/workflows/*.yaml"});
  const BytePattern variable(
      concat(R"((?im)^\s*)", name, R"([-_]version: *["']?v?(\d+(?:\.\d+)+)["']?(?:$|\s))"));
  for (const std::string& path : paths_) {
    for (const BytePattern* pattern : {&variable, &required}) {
      if (const auto version = workflows.matches(path) ? pattern->find(text_of(path)) : std::nullopt) {
        return Pin{std::string(*version), path};
      }
    }
  }
  return std::nullopt;
}

bool ProjectFiles::requires_package(std::string_view package) const {
  const BytePattern listed(concat(R"((?im)(?:^\s*|^[^#=\n]*(?:= *\[[^#\n]*)?["']))", name_expression(package),
                                  R"((?:\[[^\]\n]*\])? *(?:[<>=~!"';]|\r?$))"));
  // A lock file also has what other packages depend on.
  return std::ranges::any_of(package_lists(), [&](const std::string& path) {
    return !contains(file_name_of(path), "lock") && listed.occurs_in(text_of(path));
  });
}

bool ProjectFiles::has_node_package(std::string_view package) const {
  return BytePattern(concat(R"([dD]ependencies"\s*:\s*\{[^}]*")", Pattern::literal(package), R"("\s*:)"))
      .occurs_in(text_of("package.json"));
}

}  // namespace gatehouse::setup
