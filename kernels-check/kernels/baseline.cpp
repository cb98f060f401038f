#include "kernels/baseline.hpp"

#include <array>

#include "base/error.hpp"
#include "kernels/cmake.hpp"

namespace gatehouse::kernels {
namespace {

/// The settings that are part of the build. A change to them is judged like a change to a Makefile.
constexpr std::string_view build_settings[] = {"flags", "include", "arch"};

std::optional<Node> committed_settings(const git::Repository& repository, const git::Oid& commit,
                                       const git::Tree& tree) {
  try {
    const Policy policy = committed_policy(repository, commit, tree);
    const CheckPolicy* rule = policy.rule("kernels");
    return policy.commit && rule != nullptr ? std::optional(rule->settings) : std::nullopt;
  } catch (const UsageError&) {
    // The change may be what mends that policy.
    return std::nullopt;
  }
}

/// The head's settings, with the base's own value for what the change edits.
Node settings_at_base(const git::Repository& repository, const git::Oid& commit, const git::Tree& tree,
                      const Revision& head) {
  Node settings = head.settings();
  const bool has_edited_yaml = std::ranges::any_of(tree.entries(), [&head](const git::Entry& entry) {
    const auto* now = entry.path.ends_with(".yaml") || entry.path.ends_with(".yml")
                          ? head.tree().find(entry.path)
                          : nullptr;
    return now != nullptr && now->oid != entry.oid;
  });
  const auto before = has_edited_yaml ? committed_settings(repository, commit, tree) : std::nullopt;
  if (!before) {
    return settings;
  }
  const auto after =
      head.commit() ? committed_settings(repository, *head.commit(), git::Tree(repository, head.commit()))
                    : std::optional(settings);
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

Baseline::Baseline(const Workshop& workshop, size_t slot, const git::Oid& commit, Revision& head)
    : workshop_(workshop),
      head_(head),
      top_(Lazy<git::Tree>::of(git::Tree(workshop.repository, commit))),
      revision_(workshop, slot, commit, top_, settings_at_base(workshop.repository, commit, *top_, head)),
      changed_(head.tree().differences(revision_.tree())),
      renames_([this] { return find_renames(); }),
      units_([this] {
        std::multimap<std::string, const Unit*> by_file;
        for (const Unit& unit : revision_.project().units) {
          by_file.emplace(unit.file, &unit);
        }
        return by_file;
      }) {}

bool Baseline::has_mode(const std::string& path, git::Mode mode) const {
  return std::ranges::any_of(std::array{&head_.tree(), &revision_.tree()}, [&](const SourceTree* tree) {
    const auto found = tree->files().find(path);
    return found != tree->files().end() && found->second.mode == mode;
  });
}

bool Baseline::may_differ() const {
  if (changed_.empty()) {
    return false;
  }
  const Node& settings = head_.settings();
  const auto matters = [this](const std::string& path) {
    return is_code(path) || has_mode(path, git::Mode::symlink) || has_mode(path, git::Mode::submodule);
  };
  if (!(settings["cmake"] || settings["compile-commands"]) ||
      !settings["cmake"]["generate"].children.empty() ||
      settings.fingerprint() != revision_.settings().fingerprint() ||
      std::ranges::any_of(changed_, matters)) {
    return true;
  }
  Paths inputs;
  if (settings["cmake"]) {
    inputs = cmake_inputs(head_.tree());
    inputs.merge(cmake_inputs(revision_.tree()));
  }
  const IncludeGraph graph(head_.tree(), cuda_sources(settings, head_.tree()));
  return std::ranges::any_of(changed_, [&](const std::string& path) {
    return inputs.contains(path) || graph.mentions(name_in(path));
  });
}

std::map<std::string, std::string> Baseline::find_renames() const {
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
         changed_files(workshop_.repository, {*revision_.commit()}, head_.commit())) {
      if (!file.previous.empty() && gone.contains(file.previous.front())) {
        renames[file.path] = gone[file.previous.front()];
      }
    }
  }
  return renames;
}

std::optional<std::string> Baseline::earlier_path(const std::string& path) const {
  if (!revision_.identity(path).empty()) {
    return path;
  }
  const auto found = renames_->find(path);
  return found != renames_->end() ? std::optional(found->second) : std::nullopt;
}

const Unit* Baseline::counterpart(const Unit& unit) const {
  const auto [first, last] = units_->equal_range(earlier_path(unit.file).value_or(""));
  const auto likeness = [&unit](const auto& entry) {
    return std::pair(entry.second->flags == unit.flags, entry.second->target == unit.target);
  };
  const auto best =
      std::max_element(first, last, [&](const auto& a, const auto& b) { return likeness(a) < likeness(b); });
  return best != last ? best->second : nullptr;
}

Suspicion Baseline::suspicion(const Unit& unit) const {
  const Unit* earlier = counterpart(unit);
  if (earlier == nullptr || earlier->file != unit.file || earlier->flags != unit.flags ||
      head_.identity(unit.file) != revision_.identity(unit.file)) {
    return Suspicion::certain;
  }
  const Reach reach = head_.graph().reach(unit);
  const bool hides_input =
      unit.visible && std::ranges::any_of(*earlier->visible, [&](const std::string& path) {
        return !unit.visible->contains(path) && reach.paths.contains(path);
      });
  if (hides_input) {
    return Suspicion::certain;
  }
  if (std::ranges::any_of(reach.paths, [this](const std::string& path) {
        return changed_.contains(path) || changed_.contains(head_.tree().absent_submodule(path).value_or(""));
      })) {
    return Suspicion::included;
  }
  // The graph cannot read generated files.
  const bool is_open = reach.is_open || unit.file.starts_with(build_mark);
  const auto& generated = head_.project().generated;
  Strings folders = !generated.empty() && unit.needs_build_folder()
                        ? Strings{"."}
                        : all_search_folders(unit, head_.tree().root());
  std::ranges::transform(folders, folders.begin(),
                         [this](const auto& folder) { return head_.tree().resolve(folder); });
  const auto could_reach = [&](const std::string& path) {
    const auto holds = [&path](const std::string& folder) { return lies_in(path, folder); };
    return has_mode(path, git::Mode::symlink) || (is_open && is_code(path)) ||
           (is_header(path) && std::ranges::any_of(folders, holds));
  };
  return generated != revision_.project().generated || std::ranges::any_of(changed_, could_reach)
             ? Suspicion::remote
             : Suspicion::none;
}

}  // namespace gatehouse::kernels
