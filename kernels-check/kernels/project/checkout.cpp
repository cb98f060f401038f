#include "kernels/project/checkout.hpp"

#include "base/pattern.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {

const Snapshot& Checkout::snapshot() {
  if (snapshot_) {
    return *snapshot_;
  }
  const std::string slot_folder = session_.slot_folder(slot_);
  if (slot_folder.find_first_of("$`\"\\,\n") != std::string::npos) {
    throw Blocked(concat("nvcc cannot work in ", slot_folder,
                         "; set GATEHOUSE_CACHE_DIR to a path without $, commas, backslashes or quotes"));
  }
  for (const std::string& link : settings_.link) {
    if (!fs::exists(session_.repository.root() / link)) {
      throw MissingPrerequisite("kernels/missing-link",
                                concat("the policy links ", link, ", which this checkout lacks"),
                                concat("create ", link, ", or remove it from `link`"));
    }
  }
  session_.lock.compute();
  // A base is checked out while the head compiles, and the progress line should keep showing the compile.
  if (slot_ == 0) {
    session_.context.progress("preparing the snapshot", "");
  }
  snapshot_.emplace(session_.context, revision_,
                    SnapshotOptions{concat("kernels-", slot_), git::StaleSubmodule::left_empty});
  snapshot_->link_all(settings_.link);
  remove_tree(scratch_folder());
  fs::create_directory(scratch_folder());
  environment_ = snapshot_->redirect(Environment::for_tools(), settings_.link)
                     .set("GATEHOUSE_ROOT", session_.repository.root().native())
                     .set("LC_ALL", "C");
  return *snapshot_;
}

const Environment& Checkout::environment() {
  snapshot();
  return environment_;
}

ProcessResult Checkout::run(const Tool& tool, Command command,
                            const std::function<void(std::string_view)>& on_output, const Strings& launcher) {
  constexpr size_t max_output_bytes = size_t{64} * 1024 * 1024;
  std::string output;
  command.folder = folder();
  const ProcessGroup group(&*session_.lock);
  command.group = &group;
  command.timeout = settings_.timeout;
  command.on_output = [&](std::string_view text) {
    output += output.size() < max_output_bytes ? text : "";
    on_output(output);
  };
  ProcessResult result = tool.run(std::move(command), launcher);
  result.out = without_colours(output);
  return result;
}

std::string Checkout::expand(std::string_view text) {
  return replace_all(replace_all(text, source_placeholder, folder().native()), build_placeholder,
                     build_folder().native());
}

std::string Checkout::portable(std::string_view text) {
  return replace_all(replace_all(text, folder().native() + '/', ""), build_folder().native(),
                     build_placeholder);
}

}  // namespace gatehouse::kernels
