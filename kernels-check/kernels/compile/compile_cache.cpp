#include "kernels/compile/compile_cache.hpp"

namespace gatehouse::kernels {
namespace {

/// Branches seldom differ in which headers one version of a source includes.
constexpr size_t max_input_lists = 16;

/// The lists are long and most commands share theirs, so each is an entry of its own.
using InputListKeys = std::vector<Digest>;

Hasher command_key(const CompileTask& task) {
  const Strings host_compilers = Strings{""} + values_of(task.unit.flags, "-ccbin");
  return cache_key("nvcc")
      .add(task.revision->session().toolkit->identity(host_compilers.back()))
      .add(serialize(std::tie(task.unit.flags, task.architecture, task.unit.file, task.unit.wrapper)))
      .add(task.revision->content_id(task.unit.file));
}

Digest content_key(const CompileTask& task, const Inputs& inputs, std::string_view purpose) {
  return command_key(task).add(task.revision->fingerprint(task.unit, inputs).hex).add(purpose).digest();
}

Digest history_key(const CompileTask& task) {
  return cache_key("compile history").add(task.revision->tree().root().native()).add(task.unit.file).digest();
}

}  // namespace

std::optional<Inputs> CompileCache::get_inputs(const CompileTask& task) const {
  for (const Digest& key :
       results_.get<InputListKeys>(command_key(task).digest()).value_or(InputListKeys{})) {
    if (auto inputs = results_.get<Inputs>(key);
        inputs && results_.get(content_key(task, *inputs, "inputs"))) {
      return inputs;
    }
  }
  return std::nullopt;
}

std::optional<CompileResult> CompileCache::get_result(const CompileTask& task) const {
  auto inputs = get_inputs(task);
  auto result = inputs ? results_.get<CompileResult>(content_key(task, *inputs, "result")) : std::nullopt;
  if (result) {
    result->inputs = std::move(inputs);
  }
  return result;
}

void CompileCache::put(const CompileTask& task, const Inputs& inputs) const {
  if (!task.revision->can_identify(inputs)) {
    return;
  }
  const Digest command = command_key(task).digest();
  InputListKeys keys{cache_key("inputs").add(serialize(inputs)).digest()};
  add_missing(keys, results_.get<InputListKeys>(command).value_or(InputListKeys{}));
  keys.resize(std::min(keys.size(), max_input_lists));
  results_.put(keys.front(), inputs);
  results_.put(content_key(task, inputs, "inputs"));
  results_.put(command, keys);
}

void CompileCache::put(const CompileTask& task, const CompileResult& result) const {
  results_.put(content_key(task, result.inputs.value(), "result"), result);
  put(task, *result.inputs);
}

std::optional<CompileHistory> CompileCache::get_history(const CompileTask& task) const {
  return results_.get<CompileHistory>(history_key(task));
}

void CompileCache::put(const CompileTask& task, const CompileHistory& history) const {
  results_.put(history_key(task), history);
}

}  // namespace gatehouse::kernels
