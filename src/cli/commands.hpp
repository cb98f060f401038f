#pragma once

#include "cli/parser.hpp"

namespace gatehouse::cli {

// The programs.
void declare_gatehouse(const Parser& parser);
void declare_kernels_check(const Parser& parser);
void declare_prsize(const Parser& parser);
void declare_stack_check(const Parser& parser);

// The commands of `gatehouse`. Each has a file in commands/.
void declare_init(const Parser& program);
void declare_install(const Parser& program);
void declare_uninstall(const Parser& program);
void declare_doctor(const Parser& program);
void declare_check(const Parser& program);
void declare_message(const Parser& program);
void declare_fix(const Parser& program);
void declare_run(const Parser& program);
void declare_bench(const Parser& program);
void declare_prove(const Parser& program);
void declare_stage(const Parser& program);
void declare_ci(const Parser& program);
void declare_review(const Parser& program);
void declare_baseline(const Parser& program);
void declare_rules(const Parser& program);
void declare_tools(const Parser& program);
void declare_cache(const Parser& program);

}  // namespace gatehouse::cli
