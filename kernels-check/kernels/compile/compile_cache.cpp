#include "kernels/compile/compile_cache.hpp"

#include "cache/serialize.hpp"

namespace gatehouse::kernels {
namespace {

/// Branches seldom differ in which headers one version of a source includes.
constexpr size_t max_lists = 16;

}  // namespace

Hasher CompileCache::command_key(const CompileTask& task) const {
  const Unit& unit = task.unit;
  return cache_key("nvcc")
      .add(session_.toolkit->identity(unit.flags))
      .add(FieldWriter().add(unit.flags).text())
      .add(task.architecture.name())
      .add(unit.file)
      .add(task.revision.identity(unit.file));
}

Digest CompileCache::outcome_key(const CompileTask& task, const Inputs& inputs, std::string_view what) const {
  return command_key(task).add(task.revision.fingerprint(task.unit, inputs).hex).add(what).digest();
}

std::optional<Inputs> CompileCache::recall_inputs(const CompileTask& task) const {
  const auto lists = session_.context.reuse_results ? cache_.get(command_key(task).digest()) : std::nullopt;
  for (const std::string& name : lists ? FieldReader(*lists).list() : Strings{}) {
    if (const auto list = cache_.get({name})) {
      FieldReader fields(*list);
      Inputs inputs{fields.list(), fields.list()};
      if (cache_.get(outcome_key(task, inputs, "inputs"))) {
        return inputs;
      }
    }
  }
  return std::nullopt;
}

std::optional<Build> CompileCache::recall_build(const CompileTask& task) const {
  auto inputs = recall_inputs(task);
  const auto stored = inputs ? cache_.get(outcome_key(task, *inputs, "build")) : std::nullopt;
  if (!stored) {
    return std::nullopt;
  }
  FieldReader fields(*stored);
  Build build{.succeeded = fields.number() == 1, .output = fields.text(), .inputs = std::move(inputs)};
  while (!fields.at_end()) {
    const std::string symbol = fields.text();
    build.entries[symbol] = {fields.number(), fields.number()};
  }
  return build;
}

void CompileCache::put(const CompileTask& task, const Inputs& inputs) const {
  if (!task.revision.can_identify(inputs)) {
    return;
  }
  const std::string list = FieldWriter().add(inputs.files).add(inputs.probed).text();
  const Digest name = cache_key("inputs").add(list).digest();
  const Digest key = command_key(task).digest();
  const auto known = cache_.get(key);
  Strings names{name.hex};
  add_missing(names, known ? FieldReader(*known).list() : Strings{});
  names.resize(std::min(names.size(), max_lists));
  cache_.put(name, list);
  cache_.put(outcome_key(task, inputs, "inputs"));
  cache_.put(key, FieldWriter().add(names).text());
}

void CompileCache::put(const CompileTask& task, const Build& build) const {
  FieldWriter fields;
  fields.add(build.succeeded ? 1U : 0U).add(build.output);
  for (const auto& [symbol, entry] : build.entries) {
    fields.add(symbol).add(entry.max_threads).add(entry.linked_shared);
  }
  cache_.put(outcome_key(task, build.inputs.value(), "build"), fields.text());
  put(task, *build.inputs);
}

}  // namespace gatehouse::kernels
