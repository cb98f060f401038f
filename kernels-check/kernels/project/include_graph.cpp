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
  static const Pattern directive(R"re(#[ \t]*(?:define|include[ \t]+\w)(.*\.[A-Za-z].*))re", bytes);
  static const Pattern file_name(R"(([\w./+-]+\.[A-Za-z]\w*))", bytes);
  std::vector<Line> lines;
  const auto add = [&lines](Line::Kind kind, const std::vector<Views>& matches) {
    for (const Views& groups : matches) {
      const std::string header = join(groups, "");
      lines.push_back({kind, header.empty() ? any_header : header});
    }
  };
  add(Line::Kind::include, included.all_groups(text));
  add(Line::Kind::probe, probed.all_groups(text));
  for (const Views& found : directive.all_groups(text)) {
    add(Line::Kind::mention, file_name.all_groups(found[0]));
  }
  return lines;
}

/// The headers that a unit's flags include, or give as the value of a macro.
Strings headers_in_flags(const Unit& unit) {
  static const Pattern macro(R"(^(?:-D)?\w+=\\?["<]?([^">\\]+\.[A-Za-z]\w*))");
  Strings headers = values_of(unit.flags, "-include");
  for (const std::string& flag : unit.flags) {
    if (const auto header = macro.find(flag)) {
      headers.push_back(replace_all(*header, source_placeholder, "."));
    }
  }
  return headers;
}

}  // namespace

Strings repository_search_folders(const Unit& unit, const fs::path& root) {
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
    if (const std::string target = tree.resolve_file(path);
        !target.empty() && lines_.try_emplace(target).second) {
      unread.push_back(target);
    }
  };
  // Headers are followed by file name alone, so that one pass serves all units and search folders.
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
    const Views texts = tree.read(paths);
    for (size_t i = 0; i < paths.size(); ++i) {
      for (const Line& line : lines_[paths[i]] = include_lines(texts[i])) {
        follow(line.header);
      }
    }
  }
}

const Reachable& IncludeGraph::edges(const std::string& file, const Strings& folders) const {
  const auto [known, is_new] = edges_[folders].try_emplace(file);
  Reachable& next = known->second;
  const auto found = is_new && tree_.has(file) ? lines_.find(tree_.resolve(file)) : lines_.end();
  if (found == lines_.end()) {
    return next;
  }
  // Includes in a linked file are searched beside the link, so the graph has both the link and its target.
  next.paths.insert(found->first);
  Strings searched = folders;
  searched.push_back(parent_of(file));
  for (const Line& line : found->second) {
    // Most mentions are not files but members, such as threadIdx.x.
    const bool is_member = line.kind == Line::Kind::mention && tree_.named(file_name_of(line.header)).empty();
    for (const std::string& start : is_member ? Strings{} : searched) {
      const std::string written = concat(start, '/', line.header);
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

bool IncludeGraph::has_macro_for(std::string_view path) const {
  const auto could_mean_it = [&](const Line& line) {
    const std::string_view name = file_name_of(line.header);
    return line.kind == Line::Kind::mention && extension_of(name) == extension_of(path) &&
           (name == file_name_of(path) || tree_.named(name).empty());
  };
  return std::ranges::any_of(
      lines_, [&](const auto& file) { return std::ranges::any_of(file.second, could_mean_it); });
}

Strings IncludeGraph::start_paths(const Unit& unit, const Strings& folders) const {
  Strings paths{unit.file, tree_.resolve(unit.file)};
  for (const std::string& header : headers_in_flags(unit)) {
    paths.push_back(tree_.resolve(header));
    paths.push_back(tree_.resolve(concat(parent_of(unit.file), '/', header)));
    for (const std::string& folder : folders) {
      paths.push_back(tree_.resolve(concat(folder, '/', header)));
    }
  }
  return paths;
}

Reachable IncludeGraph::reachable(const Unit& unit) const {
  const Strings folders = repository_search_folders(unit, tree_.root());
  Reachable all;
  all.paths = reachable_from(start_paths(unit, folders), [&](const std::string& path) -> const Paths& {
    const Reachable& next = edges(path, folders);
    all.probed.insert(next.probed.begin(), next.probed.end());
    return next.paths;
  });
  return all;
}

std::set<const Unit*> IncludeGraph::units_reaching(
    const std::vector<Unit>& units, const std::function<bool(const std::string&)>& is_target) const {
  std::map<Strings, std::vector<const Unit*>> by_folders;
  for (const Unit& unit : units) {
    by_folders[repository_search_folders(unit, tree_.root())].push_back(&unit);
  }
  std::set<const Unit*> found;
  for (const auto& group : by_folders) {
    const Strings& folders = group.first;
    Strings roots;
    for (const Unit* unit : group.second) {
      append(roots, start_paths(*unit, folders));
    }
    // Walk forwards to learn who includes what, and then backwards from the targets.
    std::map<std::string, Strings> includers;
    const Paths visited = reachable_from(std::move(roots), [&](const std::string& path) -> const Paths& {
      const Paths& next = edges(path, folders).paths;
      std::ranges::for_each(next, [&](const std::string& header) { includers[header].push_back(path); });
      return next;
    });
    auto targets = filtered<Strings>(visited, is_target);
    const Paths leading = reachable_from(targets, [&](const std::string& path) { return includers[path]; });
    std::ranges::copy_if(group.second, std::inserter(found, found.end()), [&](const Unit* unit) {
      return std::ranges::any_of(start_paths(*unit, folders),
                                 [&](auto& path) { return leading.contains(path); });
    });
  }
  return found;
}

}  // namespace gatehouse::kernels
