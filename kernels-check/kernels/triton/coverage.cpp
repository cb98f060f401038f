#include "kernels/triton/coverage.hpp"

#include "kernels/triton/callers.hpp"

namespace gatehouse::kernels::triton {
namespace {

using python::Line;
using LineSet = std::set<const Line*>;

constexpr size_t max_names = 3;

/// A gate that runs tests, or whose own `paths` name the file.
const Gate* gate_covering(const Policy& policy, const std::string& path) {
  const auto found = std::ranges::find_if(policy.gates, [&path](const Gate& gate) {
    return gate.level != Level::off && !gate.takes_sources() && !gate.settings.when.empty() &&
           (gate.runs_tests || gate.requires_gpu() || !gate.filter.paths.empty()) &&
           gate.filter.selects(path);
  });
  return found != policy.gates.end() ? &*found : nullptr;
}

/// The function's text, with numbers in place of the names of its local variables.
Strings without_local_names(const GpuFunction& function) {
  python::Names locals;
  std::ranges::for_each(function.lines.subspan(1),
                        [&locals](const Line& line) { locals.merge(python::assigned_names(line)); });
  std::ranges::for_each(python::parameters_of(function.lines.front()),
                        [&locals](auto parameter) { locals.erase(parameter.front()); });
  Strings text;
  std::map<std::string_view, size_t> numbers;
  for (const Line& line : function.lines) {
    text.push_back(concat(line.depth));
    for (size_t i = 0; i < line.tokens.size(); ++i) {
      const bool is_keyword = i > 0 && i + 1 < line.tokens.size() && line.tokens[i + 1] == "=" &&
                              is_one_of(line.tokens[i - 1], "( ,") &&
                              includes(std::span(line.tokens).first(i), "(");
      const bool is_local = locals.contains(line.tokens[i]) && !is_keyword && text.back() != ".";
      text.push_back(is_local ? concat('$', numbers.try_emplace(line.tokens[i], numbers.size()).first->second)
                              : std::string(line.tokens[i]));
    }
  }
  return text;
}

/// The statements of a function that no base has in it. Renaming a variable throughout changes none.
std::vector<const Line*> changed_lines(const Sides& sides, const GpuFunction& function) {
  std::set<Views> old;
  for (const Side& base : sides.bases) {
    for (const GpuFunction& before : base.functions_in(function.definition.file)) {
      if (before.definition != function.definition) {
        continue;
      }
      if (without_local_names(before) == without_local_names(function)) {
        return {};
      }
      std::ranges::for_each(before.lines, [&old](const Line& line) { old.insert(line.tokens); });
    }
  }
  std::vector<const Line*> changed;
  for (const Line& line : function.lines) {
    if (!old.contains(line.tokens) && !line.is_docstring()) {
      changed.push_back(&line);
    }
  }
  return changed;
}

class UncompiledCode {
 public:
  UncompiledCode(const Sides& sides, const std::vector<PlannedKernel>& planned,
                 const KernelsSettings& settings)
      : sides_(sides), settings_(settings), compiles_anything_(!planned.empty()) {
    for (const PlannedKernel& kernel : planned) {
      if (kernel.excerpt != nullptr) {
        add_used(*kernel.excerpt, nullptr);
        // Its launches may be recorded under a name that an assignment gives it, as in `tuned =
        // autotune(...)(k)`.
        if (find_by(sides.head.functions_in(kernel.definition.file), kernel.definition,
                    &GpuFunction::definition) == nullptr) {
          std::ranges::for_each(kernel.excerpt->lines(),
                                [this](const auto& one) { wrapped_.insert(one.line); });
        }
      }
    }
    for (const std::string& path : files_with_gpu_functions(sides.head, python_filter(settings))) {
      std::set<std::string_view> seen;
      for (const GpuFunction& function : sides.head.functions_in(path)) {
        if (seen.insert(function.definition.name).second && !has_launch(function)) {
          add_if_changed(function);
        }
      }
    }
  }

  void report(const Policy& policy, FindingCollector& findings, UncheckedFiles& unchecked) const {
    std::map<std::tuple<std::string, bool, bool>, std::vector<const GpuFunction*>> groups;
    for (const GpuFunction* function : changed_) {
      const bool is_launched = function->can_be_compiled() && !sides_.bases.empty() && has_caller(*function);
      // A helper is checked through the kernels that call it.
      if (function->can_be_compiled() && !is_launched && used_.contains(&function->lines.front())) {
        continue;
      }
      // Nothing can record a kernel that nothing launches, so an edit to a helper must not depend on that.
      const bool is_unused = function->can_be_compiled() && !is_launched && compiles_anything_ &&
                             !sides_.changed.contains(function->definition.file);
      groups[{function->definition.file, function->can_be_compiled(), !sides_.bases.empty() && !is_unused}]
          .push_back(function);
    }
    for (const auto& [key, functions] : groups) {
      const auto& [path, can_be_compiled, blocks] = key;
      const Gate* gate = can_be_compiled ? nullptr : gate_covering(policy, path);
      Finding finding = can_be_compiled ? no_launch(functions) : no_compiler(functions, gate);
      finding.path = path;
      finding.line = functions.front()->line();
      finding.blocks = blocks && gate == nullptr;
      finding.level = finding.blocks ? Level::error : gate != nullptr ? Level::note : Level::warn;
      unchecked.try_emplace(path, finding.message);
      findings.add({finding, finding.blocks ? KernelFinding::Kind::missing_prerequisite
                                            : KernelFinding::Kind::not_built});
    }
  }

 private:
  bool has_launch(const GpuFunction& function) const {
    return function.can_be_compiled() && (!sides_.head.launches_of(function.definition).empty() ||
                                          wrapped_.contains(&function.lines.front()));
  }

  bool has_caller(const GpuFunction& function) const {
    return std::ranges::any_of(sides_.head.files().paths(), [&](const std::string& path) {
      return std::ranges::any_of(call_sites(sides_.head.files(), path, function.definition),
                                 &CallSite::is_launch);
    });
  }

  void add_used(const python::Excerpt& excerpt, const GpuFunction* user) {
    for (const auto& [file, line] : excerpt.lines()) {
      if (user == nullptr || line != &user->lines.front()) {
        used_.insert(line);
      }
    }
  }

  void add_if_changed(const GpuFunction& function) {
    const python::Excerpt& code = sides_.head.gpu_code_of(function.definition);
    const bool is_touched =
        std::ranges::any_of(sides_.changed, [&code](auto& path) { return code.has_file(path); });
    const auto is_same = [&](const Side& base) {
      return !is_touched || base.gpu_code_of(function.definition).digest() == code.digest();
    };
    if (std::ranges::none_of(sides_.bases, is_same)) {
      changed_.push_back(&function);
      if (function.can_be_compiled()) {
        add_used(code, &function);
      }
    }
  }

  static std::string names_of(const std::vector<const GpuFunction*>& functions) {
    return join_first(transformed<Strings>(functions, [](auto* one) { return one->definition.name; }),
                      max_names);
  }

  Finding no_launch(const std::vector<const GpuFunction*>& functions) const {
    return {"kernels/no-launch",
            concat("no launch is known for ", names_of(functions), ", so it cannot be compiled"),
            concat("record one with ", record_command, ", and commit ", launch_file(settings_))};
  }

  static Finding no_compiler(const std::vector<const GpuFunction*>& functions, const Gate* gate) {
    const std::string_view language = functions.front()->language;
    const std::string reason =
        language == language_name
            ? concat("a kernel that is defined inside ", names_of(functions), " cannot be compiled")
            : concat("Gatehouse cannot compile the ", language, " code of ", names_of(functions));
    if (gate != nullptr) {
      return {"kernels/not-compiled", concat(reason, ", so it is left to the gate ", gate->name)};
    }
    return {"kernels/not-compiled", reason,
            "add a gate that tests it and whose `paths` match this file, or add the file to `exclude`"};
  }

  const Sides& sides_;
  const KernelsSettings& settings_;
  bool compiles_anything_;
  std::vector<const GpuFunction*> changed_;
  /// The lines that a kernel of this change needs.
  LineSet used_;
  LineSet wrapped_;
};

/// Adds the lines that the kernel's compiles have reached. False if some of them have not succeeded.
bool add_reached(const PlannedKernel& kernel, LineSet& reached) {
  bool is_complete = true;
  for (const Target& target : kernel.targets) {
    for (const Job& job : target.head) {
      is_complete &=
          job.variants && std::ranges::any_of(*job.variants, [](auto& one) { return !one.failure; });
      for (size_t i = 0; job.variants && i < job.variants->size(); ++i) {
        std::ranges::for_each(job.variants->at(i).reached, [&](size_t position) {
          reached.insert(kernel.excerpt->lines().at(position).line);
        });
      }
    }
  }
  return is_complete;
}

}  // namespace

void report_uncompiled(const Sides& sides, const std::vector<PlannedKernel>& planned, const Policy& policy,
                       const KernelsSettings& settings, FindingCollector& findings,
                       UncheckedFiles& unchecked) {
  UncompiledCode(sides, planned, settings).report(policy, findings, unchecked);
}

void report_unreached(const Sides& sides, const std::vector<PlannedKernel>& planned,
                      FindingCollector& findings, UncheckedFiles& unchecked) {
  LineSet reached;
  LineSet needed;
  for (const PlannedKernel& kernel : planned) {
    if (kernel.excerpt != nullptr && add_reached(kernel, reached) && kernel.is_changed) {
      std::ranges::for_each(kernel.excerpt->lines(), [&needed](const auto& one) { needed.insert(one.line); });
    }
  }
  for (const std::string& path : sides.changed) {
    for (const GpuFunction& function : sides.head.functions_in(path)) {
      const auto missed =
          filtered<std::vector<const Line*>>(changed_lines(sides, function), [&](const Line* line) {
            return needed.contains(line) && !reached.contains(line) && line != &function.lines.front() &&
                   line->tokens.front() != "else";
          });
      if (!missed.empty()) {
        const std::string message =
            concat("no known launch reaches ", pluralize(missed.size(), "changed statement"), " of ",
                   function.definition.name);
        unchecked.try_emplace(path, message);
        findings.add(
            Finding{.code = "kernels/not-reached",
                    .message = message,
                    .hint = "record a launch whose constants lead there, so that this code is compiled",
                    .path = path,
                    .line = missed.front()->first,
                    .level = Level::warn});
      }
    }
  }
}

}  // namespace gatehouse::kernels::triton
