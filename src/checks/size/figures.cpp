#include "checks/size/figures.hpp"

namespace gatehouse::size {
namespace {

int64_t figure(size_t count) {
  return static_cast<int64_t>(count);
}

Record record_of(const FileSize& file, bool lists_lines) {
  Record record{{"path", file.path()},
                {"category", std::string(name_of(file.category()))},
                {"reason", file.classification.reason},
                {"source", figure(file.source())},
                {"moved", figure(file.moved_lines.size())},
                {"counted", figure(file.counted())},
                {"added", figure(file.added)},
                {"deleted", figure(file.deleted)}};
  if (file.pair.is_renamed()) {
    record["renamed_from"] = file.pair.before.path;
  }
  if (lists_lines) {
    record.insert({{"counted_lines", file.counted_lines}, {"moved_lines", file.moved_lines}});
  }
  return record;
}

}  // namespace

Record ProposedSlice::record() const {
  Record record{{"title", title}, {"counted", figure(counted)}, {"files", files}};
  if (!branch.empty()) {
    record.insert({{"branch", branch}, {"commit", commit.hex}});
  }
  return record;
}

std::string Figures::label() const {
  for (const auto& [name, percent] : {std::pair("XS", 2U), {"S", 20U}, {"M", 50U}, {"L", 100U}}) {
    if (counted() * 100 <= limit * percent) {
      return name;
    }
  }
  return "XL";
}

Record Figures::record() const {
  Records files;
  size_t moved = 0;
  for (const FileSize& file : measurement.files) {
    if (file.is_selected) {
      files.push_back(record_of(file, lists_lines));
      moved += file.moved_lines.size();
    }
  }
  Record record{{"source", figure(counted() + moved)},
                {"moved", figure(moved)},
                {"counted", figure(counted())},
                {"limit", figure(limit)},
                {"label", label()},
                {"since", since},
                {"base", measurement.base.hex}};
  record["files"] = std::move(files);
  if (!exemption.empty()) {
    record["exemption"] = exemption;
  }
  if (slices) {
    record["slices"] = records_of(*slices);
  }
  return record;
}

}  // namespace gatehouse::size
