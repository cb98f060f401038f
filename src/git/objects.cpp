// The part of Repository that reads objects.

#include "git/binary.hpp"
#include "git/object_cache.hpp"
#include "git/repository.hpp"

namespace gatehouse::git {
namespace {

[[noreturn]] void throw_missing(const Oid& object) {
  throw Blocked(concat("object ", object.abbreviated(), " is missing; run `git fetch`, then `git fsck`"));
}

const Strings read_command{"cat-file", "--batch= %(objectname) %(objecttype) %(objectsize)"};
/// Beyond this many objects, a new process that buffers its output is faster, and its memory is freed.
constexpr size_t max_batch_request = 64;

/// Parses the output of `cat-file --batch`, which arrives in pieces of any size.
class BatchReader {
 public:
  /// A missing object is an error, except with `blobs` and `existing`.
  enum class Wanted { blobs, existing, files, texts, objects };

  BatchReader(const Strings& names, Wanted wanted, const BlobVisitor& visit,
              std::function<void(size_t)> on_oversized = {})
      : names_(names), wanted_(wanted), visit_(visit), on_oversized_(std::move(on_oversized)) {}

  std::vector<uint64_t> read_from(const Repository& repository) {
    const std::string request = join(names_, "\n") + '\n';
    const auto consume = [this](std::string_view bytes) {
      take(bytes);
      return names_.size() > max_batch_request || index_ < names_.size();
    };
    if (names_.size() > max_batch_request) {
      repository.stream(read_command + Strings{"--buffer"}, request, consume);
    } else if (!names_.empty()) {
      repository.ask(read_command, request, consume);
    }
    return std::move(sizes_);
  }

  /// The id of the object that was read last.
  const Oid& object() const { return object_; }

 private:
  void take(std::string_view bytes) {
    while (!bytes.empty()) {
      bytes.remove_prefix(unread_ > 0 ? take_content(bytes) : take_header(bytes));
    }
  }

  size_t take_header(std::string_view bytes) {
    const size_t end = bytes.find('\n');
    header_ += bytes.substr(0, end);
    if (end == std::string_view::npos) {
      return bytes.size();
    }
    if (!header_.starts_with(' ') || header_.ends_with(" missing")) {
      if (wanted_ != Wanted::blobs && wanted_ != Wanted::existing) {
        throw_missing(Oid(names_[index_]));
      }
      ++index_;
    } else {
      object_.hex.assign(header_, 1, header_.find(' ', 1) - 1);
      is_wanted_ = wanted_ == Wanted::objects || wanted_ == Wanted::existing || contains(header_, " blob ");
      unread_ = sizes_.emplace_back(std::stoull(header_.substr(header_.rfind(' ')))) + 1;
    }
    header_.clear();
    return end + 1;
  }

  size_t take_content(std::string_view bytes) {
    const size_t taken = std::min(bytes.size(), unread_);
    unread_ -= taken;
    const std::string_view piece = bytes.substr(0, unread_ == 0 ? taken - 1 : taken);
    is_wanted_ =
        is_wanted_ && (wanted_ != Wanted::texts || content_.size() >= sniffed_bytes ||
                       piece.substr(0, sniffed_bytes - content_.size()).find('\0') == std::string_view::npos);
    const bool is_oversized =
        is_wanted_ && content_.size() >= sniffed_bytes && sizes_.back() > max_object_bytes;
    if (!is_oversized) {
      content_ += is_wanted_ ? piece : "";
    } else if (wanted_ == Wanted::objects || content_.find('\0') >= sniffed_bytes) {
      if (!on_oversized_) {
        throw ObjectTooLarge(names_[index_]);
      }
      on_oversized_(index_);
      is_wanted_ = false;
    }
    if (unread_ == 0) {
      if (is_wanted_) {
        visit_(index_, content_);
      }
      content_.clear();
      ++index_;
    }
    return taken;
  }

  const Strings& names_;
  Wanted wanted_;
  const BlobVisitor& visit_;
  std::function<void(size_t)> on_oversized_;
  size_t index_ = 0;
  std::vector<uint64_t> sizes_;
  std::string header_;
  Oid object_;
  std::string content_;
  bool is_wanted_ = false;
  /// The bytes left of the current object, including the line break after it.
  size_t unread_ = 0;
};

Strings commit_names(const Strings& revisions) {
  return transformed<Strings>(
      revisions, [](const std::string& revision) { return replace_all(revision, "\n", " ") + "^{commit}"; });
}

Strings names_of(const Oids& objects) {
  return transformed<Strings>(objects, &Oid::hex);
}

}  // namespace

ObjectTooLarge::ObjectTooLarge(std::string object)
    : Blocked(concat("a file is too large to check, at more than ", max_object_bytes >> 20,
                     " MiB; store it with `git lfs track`, or add it to the rule's `exclude`")),
      name(std::move(object)) {}

Strings Repository::read(const Oids& objects) const {
  if (object_cache_->has_all(objects)) {
    return transformed<Strings>(objects, [this](const Oid& object) { return object_cache_->at(object); });
  }
  Strings contents;
  BatchReader(names_of(objects), BatchReader::Wanted::objects, [&](size_t index, std::string_view bytes) {
    object_cache_->add(objects[index], bytes);
    contents.emplace_back(bytes);
  }).read_from(*this);
  return contents;
}

void Repository::prepare_to_read() const {
  prepare(read_command);
}

std::vector<std::optional<Oid>> Repository::read_ids(const Strings& names) const {
  std::vector<std::optional<Oid>> ids(names.size());
  BlobVisitor visit;
  BatchReader reader(names, BatchReader::Wanted::existing, visit);
  visit = [&](size_t index, std::string_view content) {
    ids[index] = reader.object();
    object_cache_->add(reader.object(), content);
  };
  reader.read_from(*this);
  return ids;
}

std::vector<std::optional<Oid>> Repository::find_commits(const Strings& revisions) const {
  if (revisions.size() <= max_batch_request && std::ranges::all_of(revisions, Oid::is_full)) {
    return read_ids(commit_names(revisions));
  }
  const std::string reply =
      run({"cat-file", "--batch-check=%(objectname)"}, join(commit_names(revisions), "\n") + '\n');
  return transformed<std::vector<std::optional<Oid>>>(split(reply, '\n'), [](std::string_view line) {
    return contains(line, " ") ? std::nullopt : std::optional(Oid(line));
  });
}

std::pair<Oid, std::string> Repository::read_tree(const Oid& object) const {
  // A commit that has been read names its tree, which may have been read too.
  constexpr std::string_view header = "tree ";
  if (object_cache_->has_all({object}) && object_cache_->at(object).starts_with(header)) {
    const Oid tree(object_cache_->at(object).substr(header.size(), object.hex.size()));
    return {tree, std::move(read({tree}).front())};
  }
  std::string content;
  const Strings names{object.hex + "^{tree}"};
  const BlobVisitor visit = [&content](size_t /*index*/, std::string_view bytes) { content = bytes; };
  BatchReader reader(names, BatchReader::Wanted::objects, visit);
  reader.read_from(*this);
  return {reader.object(), std::move(content)};
}

void Repository::read_each(Strings names, const BlobVisitor& visit) const {
  // Before git 2.38, a request is always a line, which cannot hold every path.
  for (std::string& name : names) {
    if (name.find_first_of("\r\n") != std::string::npos) {
      name = trim(try_run({"rev-parse", "--verify", "--quiet", name}).out);
    }
  }
  BatchReader(names, BatchReader::Wanted::blobs, visit).read_from(*this);
}

void Repository::read_texts(const Oids& objects, const BlobVisitor& visit) const {
  const BlobVisitor visit_text = [&visit](size_t index, std::string_view bytes) {
    visit(index, without_bom(bytes));
  };
  BatchReader(names_of(objects), BatchReader::Wanted::texts, visit_text).read_from(*this);
}

std::string Repository::read_text(const Oid& object) const {
  return std::string(without_bom(read({object}).front()));
}

std::vector<uint64_t> Repository::read_files(const Oids& objects, const BlobVisitor& visit,
                                             const std::function<void(size_t)>& on_oversized) const {
  if (object_cache_->has_all(objects)) {
    std::vector<uint64_t> sizes;
    for (const Oid& object : objects) {
      const std::string& content = object_cache_->at(object);
      visit(sizes.size(), content);
      sizes.push_back(content.size());
    }
    return sizes;
  }
  return BatchReader(names_of(objects), BatchReader::Wanted::files, visit, on_oversized).read_from(*this);
}

std::vector<uint64_t> Repository::sizes(const Oids& objects) const {
  const std::string reply =
      objects.empty() ? "" : run({"cat-file", "--batch-check=%(objectsize)", "--buffer"}, oid_lines(objects));
  std::vector<uint64_t> found;
  for (const std::string_view line : split(reply, '\n')) {
    if (line.ends_with(" missing")) {
      throw_missing(objects.at(found.size()));
    }
    found.push_back(std::stoull(std::string(line)));
  }
  return found;
}

}  // namespace gatehouse::git
