#include "kernels/include_graph.hpp"

#include "base/pattern.hpp"

namespace gatehouse::kernels {
namespace {

using Line = IncludeGraph::Line;

/// A macro whose value reads like a header counts too, as it may be included.
std::vector<Line> include_lines(std::string_view text) {
  static const Pattern directive(
      R"re(#[ \t]*(?:include(?:_next)?|define[ \t]+\w+)[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>))re"
      R"re(|__has_include(?:_next)?\s*\(\s*["<]([^">\n]+)|(?m:^)[ \t]*#[ \t]*include[ \t]+([\w\\/]))re",
      Pattern::Encoding::bytes);
  std::vector<Line> lines;
  for (const Views& found : directive.all_groups(text)) {
    lines.push_back({!found[3].empty()   ? Line::Kind::computed
                     : !found[2].empty() ? Line::Kind::probe
                                         : Line::Kind::include,
                     concat(found[0], found[1], found[2])});
  }
  return lines;
}

/// The headers that a unit's flags bring in, or name for a macro.
Strings headers_in_flags(const Unit& unit) {
  static const Pattern macro(R"(^(?:-D)?\w+=\\?["<]([^">\\]+))");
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
    for (const std::string_view entry : split(variable(name), ':')) {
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
  const auto enqueue = [&](std::string_view path) {
    const std::string target = tree.resolve(path);
    if (tree.find(target) != nullptr && lines_.try_emplace(target).second) {
      unread.push_back(target);
    }
  };
  // By name alone, so that one round of reading serves all units, whatever their search folders.
  const auto follow = [&](std::string_view header) {
    if (names_.emplace(name_in(header)).second) {
      std::ranges::for_each(tree.named(name_in(header)), enqueue);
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
  const auto found = is_new ? lines_.find(tree_.resolve(file)) : lines_.end();
  if (found == lines_.end()) {
    return next;
  }
  Strings places = folders;
  places.push_back(folder_of(file));
  for (const Line& line : found->second) {
    next.is_open |= line.kind == Line::Kind::computed;
    for (const std::string& place : line.kind == Line::Kind::computed ? Strings{} : places) {
      // A linked file finds its own headers beside the link, so the link itself is kept.
      const std::string path = concat(place, '/', line.header);
      const std::string folder = tree_.resolve(folder_of(path));
      (line.kind == Line::Kind::probe ? next.probed : next.paths)
          .insert(concat(folder == "." ? "" : folder + '/', name_in(path)));
    }
  }
  return next;
}

Reach IncludeGraph::reach(const Unit& unit) const {
  const Strings folders = all_search_folders(unit, tree_.root());
  Reach whole;
  Strings ahead{unit.file};
  for (const std::string& header : headers_in_flags(unit)) {
    ahead.push_back(tree_.resolve(header));
    ahead.push_back(tree_.resolve(concat(folder_of(unit.file), '/', header)));
    std::ranges::transform(folders, std::back_inserter(ahead), [&](const std::string& folder) {
      return tree_.resolve(concat(folder, '/', header));
    });
  }
  while (!ahead.empty()) {
    const std::string path = std::move(ahead.back());
    ahead.pop_back();
    const SourceTree::File* file = tree_.find(path);
    if (!whole.paths.insert(path).second || file == nullptr) {
      continue;
    }
    const Reach& next = step(path, folders);
    whole.is_open |= next.is_open;
    whole.probed.insert(next.probed.begin(), next.probed.end());
    std::ranges::copy_if(next.paths, std::back_inserter(ahead),
                         [&whole](const std::string& one) { return !whole.paths.contains(one); });
    if (file->mode == git::Mode::symlink) {
      ahead.push_back(tree_.resolve(path));
    }
  }
  whole.paths.insert(whole.probed.begin(), whole.probed.end());
  return whole;
}

}  // namespace gatehouse::kernels
