#include "kernels/project/base_revision.hpp"

#include <array>

#include "base/error.hpp"
#include "kernels/project/cmake_inputs.hpp"

namespace gatehouse::kernels {
namespace {

/// The settings that are part of the build. A change to them is judged like a change to a Makefile.
constexpr std::string_view build_settings[] = {"paths", "exclude", "cmake", "build-toml",
                                               "flags", "include", "arch"};

std::optional<Node> committed_settings(const git::Repository& repository, const git::Oid& commit) {
  try {
    const Policy policy = committed_policy(repository, commit);
    const CheckPolicy* rule = policy.rule("kernels");
    return policy.commit && rule != nullptr ? std::optional(rule->yaml) : std::nullopt;
  } catch (const UsageError&) {
    // The change may be what mends that policy.
    return std::nullopt;
  }
}

/// The head's settings, with the base's own value for what the change edits.
Node settings_at_base(const git::Repository& repository, const git::Oid& commit, const git::Tree& tree,
                      const ProjectRevision& head) {
  Node settings = head.settings();
  const bool has_edited_yaml = std::ranges::any_of(tree.entries(), [&head](const git::Entry& entry) {
    const auto* now = entry.path.ends_with(".yaml") || entry.path.ends_with(".yml")
                          ? head.tree().find(entry.path)
                          : nullptr;
    return now != nullptr && now->oid != entry.oid;
  });
  const auto before = has_edited_yaml ? committed_settings(repository, commit) : std::nullopt;
  if (!before) {
    return settings;
  }
  const auto after = head.commit() ? committed_settings(repository, *head.commit()) : std::optional(settings);
  for (const std::string_view key : build_settings) {
    if (after && (*before)[key].fingerprint() != (*after)[key].fingerprint()) {
      std::erase_if(settings.children, [key](const Node& setting) { return setting.key == key; });
      if ((*before)[key]) {
        settings.children.push_back((*before)[key]);
      }
    }
  }
  return settings;
}

}  // namespace

BaseRevision::BaseRevision(const Session& session, size_t slot, const git::Oid& commit, ProjectRevision& head)
    : session_(session),
      head_(head),
      top_(Lazy<git::Tree>::of(git::Tree(session.repository, commit))),
      revision_(session, slot, commit, top_, settings_at_base(session.repository, commit, *top_, head)),
      changed_(head.tree().differences(revision_.tree())),
      renames_([this] { return find_renames(); }),
      units_([this] {
        std::multimap<std::string, const Unit*> by_file;
        for (const Unit& unit : revision_.project().units) {
          by_file.emplace(unit.file, &unit);
        }
        return by_file;
      }) {}

bool BaseRevision::has_mode(const std::string& path, git::Mode mode) const {
  return std::ranges::any_of(std::array{&head_.tree(), &revision_.tree()}, [&](const SourceTree* tree) {
    const auto found = tree->files().find(path);
    return found != tree->files().end() && found->second.mode == mode;
  });
}

bool BaseRevision::is_link_in_use(const std::string& path, const IncludeGraph& graph) const {
  const auto leads_to_folder = [&path](const SourceTree* tree) {
    const std::string target = tree->resolve(path);
    return target.starts_with('/') || tree->has_folder(target);
  };
  return has_mode(path, git::Mode::symlink) &&
         (is_code(path) || graph.mentions(file_name_of(path)) ||
          std::ranges::any_of(std::array{&head_.tree(), &revision_.tree()}, leads_to_folder));
}

bool BaseRevision::may_differ() const {
  const Node& settings = head_.settings();
  const bool needs_tools =
      settings["cmake"] ||
      (settings["compile-commands"] && !fs::exists(head_.tree().root() / settings["compile-commands"].text));
  if (changed_.empty() || !needs_tools) {
    return !changed_.empty();
  }
  if (!session_.context.reuse_results || !settings["cmake"]["generate"].children.empty() ||
      has_other_settings() || std::ranges::any_of(changed_, is_code)) {
    return true;
  }
  Paths inputs;
  if (settings["cmake"]) {
    inputs = named_cmake_inputs(head_.tree());
    inputs.merge(named_cmake_inputs(revision_.tree()));
  }
  const IncludeGraph graph(head_.tree(), cuda_sources(settings, head_.tree()));
  return std::ranges::any_of(changed_, [&](const std::string& path) {
    return inputs.contains(path) || graph.mentions(file_name_of(path)) || is_link_in_use(path, graph);
  });
}

std::map<std::string, std::string> BaseRevision::find_renames() const {
  std::map<git::Oid, std::string> gone;
  for (const std::string& path : changed_) {
    if (const auto* file = revision_.tree().find(path);
        file != nullptr && head_.tree().find(path) == nullptr) {
      gone.emplace(file->oid, path);
    }
  }
  std::map<std::string, std::string> renames;
  if (!gone.empty()) {
    for (const git::ChangedFile& file :
         changed_files(session_.repository, {*revision_.commit()}, head_.commit())) {
      if (!file.previous.empty() && gone.contains(file.previous.front())) {
        renames[file.path] = gone[file.previous.front()];
      }
    }
  }
  return renames;
}

std::optional<std::string> BaseRevision::earlier_path(const std::string& path) const {
  if (!revision_.identity(path).empty()) {
    return path;
  }
  const auto found = renames_->find(path);
  return found != renames_->end() ? std::optional(found->second) : std::nullopt;
}

const Unit* BaseRevision::counterpart(const Unit& unit) const {
  const auto [first, last] = units_->equal_range(earlier_path(unit.file).value_or(""));
  const auto likeness = [&unit](const auto& entry) {
    return std::pair(entry.second->flags == unit.flags, entry.second->target == unit.target);
  };
  const auto best =
      std::max_element(first, last, [&](const auto& a, const auto& b) { return likeness(a) < likeness(b); });
  return best != last ? best->second : nullptr;
}

bool BaseRevision::has_edited(const Unit& unit) const {
  const Unit* earlier = counterpart(unit);
  return earlier == nullptr || earlier->file != unit.file || earlier->flags != unit.flags ||
         head_.identity(unit.file) != revision_.identity(unit.file);
}

Paths BaseRevision::newly_hidden() const {
  Paths hidden;
  std::set<const Paths*> seen;
  for (const Unit& unit : head_.project().units) {
    const Unit* earlier = unit.visible ? counterpart(unit) : nullptr;
    if (earlier != nullptr && earlier->visible && seen.insert(unit.visible.get()).second) {
      std::ranges::set_difference(*earlier->visible, *unit.visible, std::inserter(hidden, hidden.end()));
    }
  }
  return hidden;
}

std::map<const Unit*, Suspicion> BaseRevision::suspicions() const {
  const SourceTree& tree = head_.tree();
  const IncludeGraph& graph = head_.graph();
  const Project& project = head_.project();
  const auto included = graph.reaching(project.units, [&](const std::string& path) {
    return changed_.contains(path) || changed_.contains(tree.absent_submodule(path).value_or("")) ||
           changed_.contains(revision_.tree().absent_submodule(path).value_or(""));
  });
  const Paths hidden = newly_hidden();
  const auto deprived =
      hidden.empty()
          ? std::set<const Unit*>{}
          : graph.reaching(project.units, [&hidden](const auto& path) { return hidden.contains(path); });
  const bool has_edited_code = std::ranges::any_of(changed_, [&graph](const std::string& path) {
    return is_code(path) || graph.mentions(file_name_of(path));
  });
  const auto open = !has_edited_code
                        ? std::set<const Unit*>{}
                        : graph.reaching(project.units, [](const auto& path) { return path == any_header; });
  const bool concerns_all =
      project.generated != revision_.project().generated ||
      std::ranges::any_of(changed_, [&](const std::string& path) { return is_link_in_use(path, graph); });

  // A header from outside the repository can include any that lies below a search folder.
  Paths folders_with_changes;
  for (const std::string& path : changed_) {
    for (std::string folder = path; is_header(path) && folder != ".";) {
      folders_with_changes.insert(folder = parent_of(folder));
      // A file without an ending is far more often a script, but could stand in for <vector>.
      folder = is_code(path) ? folder : ".";
    }
  }
  const auto is_exposed = [&](const Unit& unit) {
    // The graph cannot read generated files.
    const bool reads_generated = !project.generated.empty() && unit.needs_build_folder();
    return concerns_all || open.contains(&unit) || (has_edited_code && unit.file.starts_with(build_mark)) ||
           (reads_generated && has_edited_code && !folders_with_changes.empty()) ||
           std::ranges::any_of(all_search_folders(unit, tree.root()), [&](const std::string& folder) {
             return folders_with_changes.contains(tree.resolve(folder));
           });
  };
  std::map<const Unit*, Suspicion> found;
  for (const Unit& unit : project.units) {
    found[&unit] = has_edited(unit) || deprived.contains(&unit) ? Suspicion::certain
                   : included.contains(&unit)                   ? Suspicion::included
                   : is_exposed(unit)                           ? Suspicion::remote
                                                                : Suspicion::none;
  }
  return found;
}

}  // namespace gatehouse::kernels
