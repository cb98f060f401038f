#include "kernels/project/configuration.hpp"

#include "git/index.hpp"

namespace gatehouse::kernels {
namespace {

/// Lists the generated files. A header that another commit left behind could shadow the right one.
constexpr std::string_view stamp_name = "gatehouse-stamp";

/// The same in every checkout. Empty if there is no such file.
std::string hash_generated(Checkout& checkout, const std::string& path) {
  const auto text = read_file(checkout.folder() / checkout.expand(path));
  return text ? Hasher()
                    .add(replace_all(checkout.portable(*text), checkout.folder().native(), ""))
                    .digest()
                    .hex
              : "";
}

/// The sources and headers that configuring has written, including tracked ones that it has rewritten.
std::map<std::string, std::string> find_generated(Checkout& checkout, const SourceTree& tree) {
  Strings paths = git::edited_paths(git::Repository::open(checkout.folder()).value(), git::Since::index);
  for (const fs::path& folder : {checkout.build_folder(), checkout.folder()}) {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const std::string path = checkout.portable(entry->path().native());
      if (file_name_of(path) == ".git" || (entry.depth() == 0 && file_name_of(path) == "CMakeFiles")) {
        entry.disable_recursion_pending();
      } else if (!entry->is_symlink() && entry->is_regular_file() && !tree.has(path)) {
        paths.push_back(path);
      }
    }
  }
  std::map<std::string, std::string> hashes;
  for (const std::string& path : paths) {
    if (is_code(path)) {
      hashes[path] = hash_generated(checkout, path);
    }
  }
  return hashes;
}

Strings tracked_paths(const SourceTree& tree) {
  return transformed<Strings>(tree.files(), [](const auto& entry) { return entry.first; });
}

}  // namespace

Configuration::Configuration(ProjectRevision& revision, const Hasher& inputs)
    : revision_(revision), inputs_(inputs) {
  // A glob depends on which sources exist, and a link is never opened itself.
  const SourceTree& tree = revision.tree();
  for (const auto& [path, file] : tree.files()) {
    if (is_code(path) || file.mode == git::Mode::symlink) {
      inputs_.add(path).add(tree.resolve(path));
    }
  }
}

Digest Configuration::project_key(const Strings& files_read) const {
  const SourceTree& tree = revision_.tree();
  const Environment environment = Environment::for_tools();
  Hasher hasher = inputs_;
  for (const std::string& path : files_read) {
    hasher.add(path).add(tree.has(path) ? tree.find(path)->oid.hex : "");
  }
  // A build script may read any variable whose name it has in quotes or in $ENV{}.
  static const BytePattern variable(R"((?:["']|ENV\{)([A-Z][A-Z0-9_]+)["'}])");
  const auto is_script = [](const std::string& path) {
    return path.ends_with(".py") || path.ends_with(".cmake") || path.ends_with("CMakeLists.txt");
  };
  for (const std::string_view text : tree.read(filtered<Strings>(files_read, is_script))) {
    for (const Views& name : variable.all_groups(text)) {
      // git puts its own folder on the PATH of a hook.
      hasher.add(name[0] == "PATH" ? "" : environment.get(name[0]).value_or(""));
    }
  }
  return hasher.add("project").digest();
}

std::optional<Project> Configuration::cached_project() const {
  const ResultCache cache = revision_.session().context.results();
  const auto files_read = cache.get<Strings>(inputs_.digest());
  return files_read ? cache.get<Project>(project_key(*files_read)) : std::nullopt;
}

void Configuration::start() {
  counter_.emplace(revision_.checkout().folder(), tracked_paths(revision_.tree()));
}

void Configuration::finish(Project& project) {
  const SourceTree& tree = revision_.tree();
  const auto counts = counter_->finish();
  counter_.reset();
  for (std::string& path : tracked_paths(tree)) {
    if (!counts || counts->contains(path)) {
      opened_.insert(std::move(path));
    }
  }
  project.generated = find_generated(revision_.checkout(), tree);
  write_file(revision_.checkout().build_folder() / stamp_name, serialize(project.generated));
  std::erase_if(project.units, [&](const Unit& unit) {
    return tree.resolve_file(unit.file).empty() && !project.generated.contains(unit.file);
  });
}

void Configuration::store(const Project& project, Paths read) const {
  read.insert(opened_.begin(), opened_.end());
  const Strings files(read.begin(), read.end());
  const ResultCache cache = revision_.session().context.results();
  cache.put(inputs_.digest(), files);
  cache.put(project_key(files), project);
}

bool Configuration::has_generated_files(ProjectRevision& revision) {
  Checkout& checkout = revision.checkout();
  const auto& generated = revision.project().generated;
  return read_file(checkout.build_folder() / stamp_name) == serialize(generated) &&
         std::ranges::all_of(generated, [&checkout](auto& file) {
           return hash_generated(checkout, file.first) == file.second;
         });
}

}  // namespace gatehouse::kernels
