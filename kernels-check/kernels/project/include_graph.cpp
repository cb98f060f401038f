#include "kernels/project/include_graph.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

using Line = IncludeGraph::Line;

std::vector<Line> include_lines(std::string_view text) {
  constexpr auto bytes = Pattern::Encoding::bytes;
  static const Pattern included(
      R"re(#[ \t]*include(?:_next)?[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)|(?m:^)[ \t]*#[ \t]*include[ \t]+[\w\\/])re",
      bytes);
  static const Pattern probed(R"re(__has_include(?:_next)?\s*\(\s*(?:["<]([^">\n]+)|\w))re", bytes);
  // What a macro could make a header's name of.
  static const Pattern directive(R"re(#[ \t]*(?:define|include[ \t]+\w)(.*\.[A-Za-z].*))re", bytes);
  static const Pattern file_name(R"(([\w./+-]+\.[A-Za-z]\w*))", bytes);
  std::vector<Line> lines;
  const auto add = [&lines](Line::Kind kind, const std::string& header) {
    lines.push_back({kind, header.empty() ? any_header : header});
  };
  std::ranges::for_each(included.all_groups(text),
                        [&](const Views& found) { add(Line::Kind::include, join(found, "")); });
  std::ranges::for_each(probed.all_groups(text),
                        [&](const Views& found) { add(Line::Kind::probe, join(found, "")); });
  for (const Views& found : directive.all_groups(text)) {
    std::ranges::for_each(file_name.all_groups(found[0]),
                          [&](const Views& name) { add(Line::Kind::mention, join(name, "")); });
  }
  return lines;
}

/// The headers that a unit's flags bring in, or name for a macro.
Strings headers_in_flags(const Unit& unit) {
  static const Pattern macro(R"(^(?:-D)?\w+=\\?["<]?([^">\\]+\.[A-Za-z]\w*))");
  Strings headers = values_of(unit.flags, "-include");
  for (const std::string& flag : unit.flags) {
    if (const auto header = macro.find(flag)) {
      headers.push_back(replace_all(*header, source_mark, "."));
    }
  }
  return headers;
}

}  // namespace

Strings all_search_folders(const Unit& unit, const fs::path& root) {
  Strings folders = unit.search_folders();
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    for (const std::string_view entry : split(env_value(name), ':')) {
      if (is_within(root / entry, root)) {
        folders.push_back(fs::weakly_canonical(root / entry).lexically_relative(root));
      }
    }
  }
  std::erase_if(folders, [](const std::string& folder) { return folder.starts_with('/'); });
  return folders;
}

IncludeGraph::IncludeGraph(const SourceTree& tree, const std::vector<Unit>& roots) : tree_(tree) {
  Strings unread;
  Paths followed;
  const auto enqueue = [&](std::string_view path) {
    const std::string target = tree.resolve(path);
    if (tree.find(target) != nullptr && lines_.try_emplace(target).second) {
      unread.push_back(target);
    }
  };
  // By name alone, so that one round of reading serves all units, whatever their search folders.
  const auto follow = [&](std::string_view header) {
    std::ranges::for_each(split(header, '/'), [this](std::string_view part) { names_.emplace(part); });
    if (followed.emplace(file_name_of(header)).second) {
      std::ranges::for_each(tree.named(file_name_of(header)), enqueue);
    }
  };
  for (const Unit& unit : roots) {
    enqueue(unit.file);
    std::ranges::for_each(headers_in_flags(unit), follow);
  }
  while (!unread.empty()) {
    const Strings paths = std::exchange(unread, {});
    const Strings texts = tree.read(paths);
    for (size_t i = 0; i < paths.size(); ++i) {
      for (const Line& line : lines_[paths[i]] = include_lines(texts[i])) {
        follow(line.header);
      }
    }
  }
}

const Reach& IncludeGraph::step(const std::string& file, const Strings& folders) const {
  const auto [known, is_new] = steps_[folders].try_emplace(file);
  Reach& next = known->second;
  const auto found = is_new && tree_.find(file) != nullptr ? lines_.find(tree_.resolve(file)) : lines_.end();
  if (found == lines_.end()) {
    return next;
  }
  // A linked file finds its own headers beside the link, so both the link and its target are in the graph.
  next.paths.insert(found->first);
  Strings places = folders;
  places.push_back(parent_of(file));
  for (const Line& line : found->second) {
    // Most mentions are members, such as threadIdx.x.
    const bool is_idle = line.kind == Line::Kind::mention && tree_.named(file_name_of(line.header)).empty();
    for (const std::string& place : is_idle ? Strings{} : places) {
      const std::string written = concat(place, '/', line.header);
      const std::string folder = tree_.resolve(parent_of(written));
      const std::string path = line.header == any_header
                                   ? any_header
                                   : concat(folder == "." ? "" : folder + '/', file_name_of(written));
      next.paths.insert(path);
      if (line.kind == Line::Kind::probe) {
        next.probed.insert(path);
      }
    }
  }
  return next;
}

Strings IncludeGraph::starts(const Unit& unit, const Strings& folders) const {
  Strings paths{unit.file, tree_.resolve(unit.file)};
  for (const std::string& header : headers_in_flags(unit)) {
    paths.push_back(tree_.resolve(header));
    paths.push_back(tree_.resolve(concat(parent_of(unit.file), '/', header)));
    std::ranges::transform(folders, std::back_inserter(paths), [&](const std::string& folder) {
      return tree_.resolve(concat(folder, '/', header));
    });
  }
  return paths;
}

Reach IncludeGraph::reach(const Unit& unit) const {
  const Strings folders = all_search_folders(unit, tree_.root());
  Reach whole;
  for (Strings ahead = starts(unit, folders); !ahead.empty();) {
    const std::string path = std::move(ahead.back());
    ahead.pop_back();
    if (whole.paths.insert(path).second) {
      const Reach& next = step(path, folders);
      whole.probed.insert(next.probed.begin(), next.probed.end());
      std::ranges::copy_if(next.paths, std::back_inserter(ahead),
                           [&whole](const std::string& one) { return !whole.paths.contains(one); });
    }
  }
  return whole;
}

Paths IncludeGraph::leading_to(Strings ahead, const Strings& folders,
                               const std::function<bool(const std::string&)>& is_target) const {
  std::map<std::string, Strings> includers;
  Paths seen;
  Strings behind;
  while (!ahead.empty()) {
    const std::string path = std::move(ahead.back());
    ahead.pop_back();
    if (!seen.insert(path).second) {
      continue;
    }
    if (is_target(path)) {
      behind.push_back(path);
    }
    for (const std::string& next : step(path, folders).paths) {
      includers[next].push_back(path);
      ahead.push_back(next);
    }
  }
  Paths leading;
  while (!behind.empty()) {
    const std::string path = std::move(behind.back());
    behind.pop_back();
    if (leading.insert(path).second) {
      std::ranges::copy(includers[path], std::back_inserter(behind));
    }
  }
  return leading;
}

std::set<const Unit*> IncludeGraph::reaching(const std::vector<Unit>& units,
                                             const std::function<bool(const std::string&)>& is_target) const {
  std::map<Strings, std::vector<const Unit*>> by_folders;
  for (const Unit& unit : units) {
    by_folders[all_search_folders(unit, tree_.root())].push_back(&unit);
  }
  std::set<const Unit*> found;
  for (const auto& [folders, group] : by_folders) {
    Strings roots;
    for (const Unit* unit : group) {
      std::ranges::move(starts(*unit, folders), std::back_inserter(roots));
    }
    const Paths leading = leading_to(std::move(roots), folders, is_target);
    for (const Unit* unit : group) {
      if (std::ranges::any_of(starts(*unit, folders),
                              [&leading](const auto& path) { return leading.contains(path); })) {
        found.insert(unit);
      }
    }
  }
  return found;
}

}  // namespace gatehouse::kernels
