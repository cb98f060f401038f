#include "kernels/triton/outdated.hpp"

#include "kernels/triton/callers.hpp"

namespace gatehouse::kernels::triton {

bool check_call_sites(const Sides& sides, const python::Definition& kernel, const KernelsSettings& settings,
                      FindingCollector& findings) {
  const std::vector<const Launch*> launches = sides.head.launches_of(kernel);
  std::vector<const Launch*> all = launches;
  std::ranges::for_each(sides.bases, [&](const Side& base) { append(all, base.launches_of(kernel)); });
  Paths callers;
  std::ranges::for_each(all, [&callers](const Launch* launch) { callers.insert(launch->caller); });
  const auto is_in = [](const std::string& digest, const std::vector<const Launch*>& list) {
    return std::ranges::any_of(list,
                               [&digest](const Launch* launch) { return launch->caller_digest == digest; });
  };

  std::vector<CallSite> edited = call_sites(sides.head.files(), sides.changed, callers, kernel);
  Paths old;
  for (const Side& base : sides.bases) {
    std::ranges::for_each(call_sites(base.files(), sides.changed, callers, kernel),
                          [&old](auto& site) { old.insert(site.digest); });
  }
  Paths lost = old;
  std::ranges::for_each(edited, [&lost](const CallSite& site) { lost.erase(site.digest); });
  std::erase_if(edited, [&old](const CallSite& site) { return old.contains(site.digest); });
  // Code from which nothing was ever recorded may be out of reach for every command, so it does not block.
  const bool blocks = std::ranges::count_if(lost, [&](auto& digest) { return is_in(digest, all); }) >
                      std::ranges::count_if(edited, [&](auto& site) { return is_in(site.digest, launches); });
  // A launch that is written by hand has no digest, so any edit to the file may be its update.
  const bool is_updated_by_hand = callers == Paths{""} && sides.changed.contains(launch_file(settings));
  for (const CallSite& site : edited) {
    if (!is_in(site.digest, launches) && !is_updated_by_hand &&
        (site.is_launch || (blocks && callers.contains(site.file)))) {
      findings.add(
          {Finding{.code = "kernels/outdated-launch",
                   .message = concat("no recorded launch shows how ", kernel.name, " is now called here"),
                   .hint = concat("record it with ", record_command, ", and commit ", launch_file(settings)),
                   .path = site.file,
                   .line = site.line->first,
                   .level = blocks ? Level::error : Level::warn,
                   .blocks = blocks},
           blocks ? KernelFinding::Kind::missing_prerequisite : KernelFinding::Kind::other});
    }
  }
  return !lost.empty();
}

}  // namespace gatehouse::kernels::triton
