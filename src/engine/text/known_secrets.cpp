#include "engine/text/known_secrets.hpp"

namespace gatehouse::content {

void KnownSecrets::read(const std::vector<git::Entry>& files, Waivers& found) const {
  git::Oids objects;
  std::ranges::transform(files, std::back_inserter(objects), &git::Entry::oid);
  const auto look_at = [&](size_t index, std::string_view stored) {
    const auto fetched = lfs_.content_of(stored);
    const Text text(files[index].path, fetched ? *fetched : stored);
    for (const secrets::Secret& secret : text.secrets()) {
      auto& waived = found[secret.digest];
      for (const char* rule : {"private-keys", "secrets"}) {
        if (TextFinding fault{.kind = "found", .message = "", .line = text.line_of(secret.place)};
            !stands(fault, rule, text)) {
          waived.insert(rule);
        }
      }
    }
  };
  change_.repository->read_files(objects, look_at, [](size_t /*excuses_nothing*/) {});
}

bool KnownSecrets::was_moved(const std::string& digest) {
  if (!old_) {
    std::vector<git::Entry> files;
    for (const git::ChangedFile& file : *change_.files) {
      std::ranges::copy_if(file.origins, std::back_inserter(files), &git::Entry::is_file);
    }
    read(files, old_.emplace());
  }
  return old_->contains(digest);
}

bool KnownSecrets::is_reported_at_head(const std::string& digest, const std::string& path,
                                       std::string_view rule) {
  std::vector<git::Entry> unread;
  const auto add = [&](const git::Entry* file) {
    if (file != nullptr && file->is_file() && read_paths_.insert(file->path).second) {
      unread.push_back(*file);
    }
  };
  std::ranges::for_each(*change_.files, [&add](const git::Entry& file) { add(&file); });
  add(change_.tree->find(path));
  read(unread, head_);
  // With `outgoing`, the head is compared with what another remote has, so there it may have passed as old.
  const auto found = head_.find(digest);
  return found != head_.end() && (!change_.outgoing || found->second.contains(rule));
}

}  // namespace gatehouse::content
