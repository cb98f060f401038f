#include "kernels/project/base_revision.hpp"

#include "base/glob.hpp"
#include "kernels/project/cmake_inputs.hpp"
#include "kernels/project/outside_headers.hpp"
#include "policy/policy.hpp"

namespace gatehouse::kernels {
namespace {

std::optional<KernelsSettings> committed_settings(const git::Repository& repository,
                                                  const git::Oid& commit) try {
  const Policy policy = committed_policy(repository, commit);
  const bool has_rule = policy.commit && policy.is_on<KernelsSettings>();
  return has_rule ? std::optional(policy.settings_for<KernelsSettings>()) : std::nullopt;
} catch (const UsageError&) {
  // The change may be the one that fixes this policy.
  return std::nullopt;
}

/// Some settings are part of the build, so a change to them is checked like a change to a Makefile. The base
/// gets the head's settings, but its own value for each of those that the change edits.
KernelsSettings settings_at_base(const Revision& base, const ProjectRevision& head) {
  KernelsSettings settings = head.settings();
  const bool has_edited_yaml = std::ranges::any_of(base.tree->entries(), [&head](const git::Entry& entry) {
    const bool is_yaml = entry.path.ends_with(".yaml") || entry.path.ends_with(".yml");
    return is_yaml && head.tree().has(entry.path) && head.tree().find(entry.path)->oid != entry.oid;
  });
  const auto before = has_edited_yaml ? committed_settings(*base.repository, *base.commit) : std::nullopt;
  const auto after =
      before && head.commit() ? committed_settings(*base.repository, *head.commit()) : settings;
  if (!before || !after) {
    return settings;
  }
  const auto revert_if_edited = [&](auto key) {
    KernelsSettings reverted = *after;
    reverted.*key = (*before).*key;
    if (reverted.fingerprint() != after->fingerprint()) {
      settings.*key = reverted.*key;
    }
  };
  revert_if_edited(&KernelsSettings::cmake);
  revert_if_edited(&KernelsSettings::setup_py);
  revert_if_edited(&KernelsSettings::instantiate);
  for (const auto key :
       {&KernelsSettings::paths, &KernelsSettings::exclude, &KernelsSettings::build_toml,
        &KernelsSettings::jit, &KernelsSettings::flags, &KernelsSettings::include, &KernelsSettings::arch}) {
    revert_if_edited(key);
  }
  return settings;
}

}  // namespace

BaseRevision::BaseRevision(size_t slot, const Revision& revision, const ProjectRevision& head)
    : ProjectRevision(head.session(), slot, revision, settings_at_base(revision, head)),
      head_(head),
      changed_(head.tree().differences(tree())) {}

bool BaseRevision::is_link_in_use(const std::string& path, const IncludeGraph& include_graph) const {
  bool is_link = false;
  bool is_in_use = is_code(path) || include_graph.mentions(file_name_of(path));
  for (const SourceTree* side : {&head_.tree(), &tree()}) {
    const std::string target = side->resolve(path);
    is_link |= side->has(path) && side->find(path)->mode == git::Mode::symlink;
    is_in_use |= target.starts_with('/') || side->has_folder(target);
  }
  return is_link && is_in_use;
}

bool BaseRevision::edits_build() const {
  const KernelsSettings& now = head_.settings();
  Paths inputs;
  for (const SourceTree* side : {&head_.tree(), &tree()}) {
    if (now.cmake) {
      CmakeInputs named = named_cmake_inputs(*side);
      if (named.runs_scripts || !now.cmake->generate.empty()) {
        return true;
      }
      inputs.merge(named.files);
    } else if (now.setup_py) {
      inputs.merge(named_setup_inputs(*now.setup_py, *side));
    }
  }
  const Globs jit(now.jit);
  const std::string flags = join(now.flags, " ");
  return std::ranges::any_of(changed_, [&](const std::string& path) {
    return inputs.contains(path) || (!jit.empty() && jit.matches(path)) ||
           contains(flags, file_name_of(path)) || !head_.tree().absent_submodule(path).empty() ||
           !tree().absent_submodule(path).empty();
  });
}

bool BaseRevision::may_differ() const {
  const KernelsSettings& now = head_.settings();
  const bool has_database =
      !now.compile_commands.empty() && fs::exists(head_.tree().root() / now.compile_commands);
  const bool edits_manifest =
      now.build_toml.is_set && std::ranges::any_of(changed_, [this](const std::string& path) {
        return path.ends_with(".toml") || !head_.tree().has(path);
      });
  if (changed_.empty()) {
    return false;
  }
  if (has_database || edits_manifest || !session().context.reuse_results || has_other_settings() ||
      std::ranges::any_of(changed_, is_code) || edits_build()) {
    return true;
  }
  const IncludeGraph include_graph(head_.tree(), cuda_sources(now, head_.tree()));
  return std::ranges::any_of(changed_, [&](const std::string& path) {
    return include_graph.mentions(file_name_of(path)) || is_link_in_use(path, include_graph);
  });
}

std::map<std::string, std::string> BaseRevision::find_renames() const {
  std::map<git::Oid, std::string> deleted;
  for (const std::string& path : changed_) {
    if (tree().has(path) && !head_.tree().has(path)) {
      deleted.emplace(tree().find(path)->oid, path);
    }
  }
  std::map<std::string, std::string> renames;
  if (!deleted.empty()) {
    for (const git::ChangedFile& file : changed_files(session().repository, {*commit()}, head_.commit())) {
      if (!file.previous.empty() && deleted.contains(file.previous.front())) {
        renames[file.path] = deleted[file.previous.front()];
      }
    }
  }
  return renames;
}

std::string BaseRevision::old_path(const std::string& path) const {
  return !content_id(path).empty() ? path : renames_->contains(path) ? renames_->at(path) : "";
}

const Unit* BaseRevision::counterpart(const Unit& unit) const {
  if (units_by_file_.empty()) {
    std::ranges::for_each(project().units,
                          [this](const Unit& old) { units_by_file_.emplace(old.file, &old); });
  }
  const auto [first, last] = units_by_file_.equal_range(old_path(unit.file));
  const auto best = std::ranges::max_element(first, last, {}, [&unit](const auto& entry) {
    return std::pair(entry.second->flags == unit.flags, entry.second->target == unit.target);
  });
  return best != last ? best->second : nullptr;
}

Paths BaseRevision::newly_hidden() const {
  Paths hidden;
  std::set<const Paths*> seen;
  for (const Unit& unit : head_.project().units) {
    const Unit* old = unit.visible_files ? counterpart(unit) : nullptr;
    if (old != nullptr && old->visible_files && seen.insert(unit.visible_files.get()).second) {
      std::ranges::set_difference(*old->visible_files, *unit.visible_files,
                                  std::inserter(hidden, hidden.end()));
    }
  }
  return hidden;
}

std::map<const Unit*, Impact> BaseRevision::impacts() const {
  const IncludeGraph& include_graph = head_.graph();
  const Project& now = head_.project();
  const auto include_a_change = include_graph.units_reaching(now.units, [&](const std::string& path) {
    return changed_.contains(path) || changed_.contains(head_.tree().absent_submodule(path)) ||
           changed_.contains(tree().absent_submodule(path));
  });
  const auto lose_a_header = head_.units_including(newly_hidden());
  const bool has_edited_code = std::ranges::any_of(changed_, [&include_graph](auto& path) {
    return is_code(path) || include_graph.mentions(file_name_of(path));
  });
  const auto flags_have_macro_for = [&now](const std::string& path) {
    const auto has_it = [suffix = concat('.', extension_of(path))](const std::string& flag) {
      return contains(flag, "=") && contains(flag, suffix);
    };
    return std::ranges::any_of(
        now.units, [&has_it](const Unit& unit) { return std::ranges::any_of(unit.flags, has_it); });
  };
  // A macro that names a file at least has its extension, but __has_include can test for a new one anywhere.
  const bool has_edited_include = std::ranges::any_of(changed_, [&](auto& path) {
    return !is_code(path) ? include_graph.mentions(file_name_of(path))
                          : (is_header(path) && tree().has(path) != head_.tree().has(path)) ||
                                flags_have_macro_for(path) || include_graph.has_macro_for(path);
  });
  const auto include_by_macro = head_.units_including(has_edited_include ? Paths{any_header} : Paths{});
  const bool affects_all =
      now.generated != project().generated ||
      std::ranges::any_of(changed_, [&](auto& path) { return is_link_in_use(path, include_graph); });
  const bool has_edited_header = std::ranges::any_of(changed_, is_header);
  OutsideHeaders outside(head_, *this);

  const auto is_edited = [this](const Unit& unit) {
    const Unit* old = counterpart(unit);
    return old == nullptr || old->file != unit.file || old->flags != unit.flags ||
           old->wrapper != unit.wrapper || head_.content_id(unit.file) != content_id(unit.file);
  };
  const auto is_affected_indirectly = [&](const Unit& unit) {
    // The include graph cannot see into generated files.
    const bool reads_generated = unit.file.starts_with(build_placeholder) ||
                                 (!now.generated.empty() && unit.needs_build_folder() && has_edited_header);
    return affects_all || include_by_macro.contains(&unit) || (has_edited_code && reads_generated) ||
           outside.may_include_change(unit);
  };
  std::map<const Unit*, Impact> found;
  for (const Unit& unit : now.units) {
    found[&unit] = is_edited(unit) || lose_a_header.contains(&unit) ? Impact::certain
                   : include_a_change.contains(&unit)               ? Impact::included
                   : is_affected_indirectly(unit)                   ? Impact::indirect
                                                                    : Impact::none;
  }
  return found;
}

Paths changed_in_all(const BaseRevisions& bases) {
  Paths paths = bases.empty() ? Paths{} : bases.front().changed();
  std::erase_if(paths, [&bases](const std::string& path) {
    return std::ranges::any_of(bases, [&path](auto& base) { return !base.changed().contains(path); });
  });
  return paths;
}

}  // namespace gatehouse::kernels
