#include "engine/text/known_secrets.hpp"

#include "engine/text/file_versions.hpp"
#include "engine/text/text_rule.hpp"

namespace gatehouse {

bool KnownSecrets::was_moved(const std::string& digest) {
  if (!in_base_) {
    std::vector<git::Entry> files;
    for (const git::ChangedFile& file : *change_.files) {
      std::ranges::copy_if(file.origins, std::back_inserter(files), &git::Entry::is_file);
    }
    read(files, in_base_.emplace());
  }
  return in_base_->contains(digest);
}

bool KnownSecrets::is_handled_at_head(const std::string& digest, const std::string& path,
                                      const std::string& rule) {
  std::vector<git::Entry> unread;
  const auto add = [&](const git::Entry* file) {
    if (file != nullptr && file->is_file() && read_paths_.insert(file->path).second) {
      unread.push_back(*file);
    }
  };
  std::ranges::for_each(*change_.files, [&add](const git::Entry& file) { add(&file); });
  add(change_.tree->find(path));
  read(unread, in_head_);
  // With `outgoing`, the head is compared with another remote, so the secret may have passed there as old.
  const auto found = in_head_.find(digest);
  return found != in_head_.end() && (!change_.outgoing || found->second.contains(rule));
}

void KnownSecrets::read(const std::vector<git::Entry>& files, WaivedRules& found) const {
  const auto search = [&](size_t index, std::string_view stored) {
    const auto fetched = lfs_.content_of(stored);
    const TextFile file(files[index].path, fetched ? *fetched : stored);
    for (const secrets::Secret& secret : file.secrets()) {
      auto& waived = found[secret.digest];
      for (const char* rule : {"private-keys", "secrets"}) {
        if (is_waived(file, file.line_of(secret.place), rule, "found")) {
          waived.insert(rule);
        }
      }
    }
  };
  change_.repository->read_files(oids_of(files), search, [](size_t /*oversized*/) {});
}

}  // namespace gatehouse
