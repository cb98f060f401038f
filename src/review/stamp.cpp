#include "review/stamp.hpp"

#include "base/pattern.hpp"
#include "git/patch_id.hpp"

namespace gatehouse::review {
namespace {

Strings differing_paths(git::PatchId before, const git::PatchId& after) {
  std::set<std::string> paths;
  for (const auto& [path, file] : after) {
    if (const auto old = before.extract(path); !old || old.mapped().lines != file.lines) {
      paths.insert(path);
    }
  }
  for (const auto& [path, file] : before) {
    paths.insert(path);
  }
  return {paths.begin(), paths.end()};
}

}  // namespace

std::string Stamp::text() const {
  return concat("<!-- gatehouse:review 1 head=", head.hex, " guidance=", guidance, " -->");
}

std::optional<Stamp> Stamp::find(std::string_view text) {
  const std::string stamp = "<!-- gatehouse:review 1 head=([0-9a-f]{40,64}) guidance=([0-9a-f]+) -->";
  // In a JSON bundle, text from the change comes before the real stamp and could contain a forged one.
  const bool is_json = BytePattern(R"(^\s*\{\s*"version")").occurs_in(text);
  const auto groups = BytePattern(is_json ? R"([{,]\s*"stamp":\s*")" + stamp : stamp).groups(text);
  return groups ? std::optional(Stamp{git::Oid(groups->front()), std::string(groups->back())}) : std::nullopt;
}

Freshness compare_stamps(const Stamp& recorded, const Stamp& current, const ci::Target& target) {
  if (recorded.head != current.head) {
    ci::Fetcher fetcher = target.fetcher();
    if (!fetcher.find_commit(recorded.head)) {
      return {recorded.head, "stale", "the reviewed commit no longer exists"};
    }
    const auto old_base = fetcher.find_merge_base(*target.merge_base, recorded.head);
    if (!old_base) {
      return {recorded.head, "stale", "the reviewed commit belongs to an unrelated history"};
    }
    const auto ids = patch_ids_of(*target.change.repository,
                                  {{*old_base, recorded.head}, {*target.merge_base, current.head}});
    if (const Strings paths = differing_paths(ids[0], ids[1]); !paths.empty()) {
      return {recorded.head, "stale", concat("the change now differs in ", pluralize(paths.size(), "file")),
              paths};
    }
  }
  if (!recorded.guidance.empty() && recorded.guidance != current.guidance) {
    return {recorded.head, "stale", "the guidance has changed in the base"};
  }
  return recorded.head == current.head
             ? Freshness{recorded.head, "current", "it was made for this commit"}
             : Freshness{recorded.head, "rebased", "the commits are different, but they make the same edits"};
}

}  // namespace gatehouse::review
