#include "kernels/project/checkout.hpp"

#include "base/error.hpp"
#include "exec/search_paths.hpp"
#include "git/index.hpp"
#include "kernels/project/unit.hpp"

namespace gatehouse::kernels {
namespace {

fs::path slot_folder(const Session& session, size_t slot) {
  return session.context.cache->snapshot_folder(session.repository, concat("kernels-", slot));
}

}  // namespace

Session::Session(const git::Repository& judged, const Context& run_context)
    : repository(judged),
      context(run_context),
      toolkit([this] { return Toolkit(context); }),
      lock([this] { return lock_file(slot_folder(*this, 0) / "run.lock", context.on_waiting()); }) {}

Checkout::Checkout(const Session& session, size_t slot, std::optional<git::Oid> commit, Lazy<git::Tree> tree,
                   Strings links)
    : session_(session),
      slot_(slot),
      commit_(std::move(commit)),
      tree_(std::move(tree)),
      links_(std::move(links)) {}

void Checkout::create() {
  const git::Repository& repository = session_.repository;
  const fs::path workspace = slot_folder(session_, slot_);
  if (workspace.native().find_first_of("$`\"\\,\n") != std::string::npos) {
    throw Blocked(
        concat("nvcc cannot work in ", workspace.native(), "; set GATEHOUSE_CACHE_DIR to a plainer path"));
  }
  for (const std::string& link : links_) {
    if (!fs::exists(repository.root() / link)) {
      throw MissingPrerequisite("kernels/missing-link",
                                concat("the policy links ", link, ", which this checkout lacks"),
                                concat("create ", link, ", or take it out of `link`"));
    }
  }
  session_.lock.compute();
  // A base is checked out while the head compiles, and that is the better thing to show.
  if (slot_ == 0) {
    session_.context.progress("preparing the snapshot", "");
  }
  snapshot_.emplace(session_.context, Revision{Lazy<git::Repository>::of(repository), commit_, tree_},
                    SnapshotOptions{concat("kernels-", slot_), git::StaleSubmodule::left_empty});
  snapshot_->link_all(links_);
  remove_tree(scratch_folder());
  fs::create_directory(scratch_folder());
  environment_ = snapshot_->redirect(Environment::for_tools(), links_).set("LC_ALL", "C");
}

const fs::path& Checkout::folder() {
  if (!snapshot_) {
    create();
  }
  return snapshot_->folder();
}

const Environment& Checkout::environment() {
  folder();
  return environment_;
}

std::string Checkout::expand(std::string_view text) {
  return replace_all(replace_all(text, source_mark, folder().native()), build_mark, build_folder().native());
}

std::string Checkout::portable(std::string_view text) {
  return replace_all(replace_all(text, folder().native() + '/', ""), build_folder().native(), build_mark);
}

}  // namespace gatehouse::kernels
