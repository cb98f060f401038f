#pragma once

#include "cli/entry.hpp"
#include "cli/options.hpp"

namespace gatehouse::cli {

ExitCode check_command(const Options& options);
ExitCode message_command(const Options& options);
ExitCode fix_command(const Options& options);
ExitCode run_command(const Options& options);
ExitCode bench_command(const Options& options);
ExitCode prove_command(const Options& options);
ExitCode stage_start_command(const Options& options);
ExitCode stage_status_command(const Options& options);
ExitCode stage_submit_command(const Options& options);
ExitCode stage_review_command(const Options& options);
ExitCode stage_variant_command(const Options& options);
ExitCode stage_verify_command(const Options& options);
ExitCode kernels_command(const Options& options);
ExitCode size_command(const Options& options);
ExitCode stack_command(const Options& options);
ExitCode ci_command(const Options& options);
ExitCode review_command(const Options& options);
ExitCode baseline_command(const Options& options);

ExitCode init_command(const Options& options);
ExitCode install_command(const Options& options);
ExitCode uninstall_command(const Options& options);
ExitCode doctor_command(const Options& options);

ExitCode rules_command(const Options& options);
ExitCode cache_command(const Options& options);

}  // namespace gatehouse::cli
