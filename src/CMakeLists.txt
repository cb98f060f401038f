# Lower layers first. A layer is split in two where that keeps code out of a hook that does not need it.

gatehouse_library(base LAYER base
  SOURCES ancestors.cpp environment.cpp files.cpp glob.cpp hash.cpp interrupt.cpp open_counter.cpp parallel.cpp
          paths.cpp pattern.cpp process.cpp shared_library.cpp shell.cpp text.cpp
  EXTERNAL ${GATEHOUSE_RE2} Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(gatehouse_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

gatehouse_library(git LAYER git
  SOURCES attributes.cpp branches.cpp checkout.cpp config.cpp content.cpp difference.cpp effect.cpp filters.cpp
          fork.cpp graph.cpp history.cpp ignored.cpp index.cpp invocation.cpp lfs.cpp message.cpp objects.cpp
          parents.cpp patch.cpp reflog.cpp repository.cpp scratch_objects.cpp series.cpp submodule.cpp tree.cpp
  USES base
  EXTERNAL nlohmann_json::nlohmann_json)
target_include_directories(gatehouse_git SYSTEM PRIVATE ${libgit2_INCLUDE_DIRS})
target_compile_definitions(gatehouse_git PRIVATE GATEHOUSE_LIBGIT2="${GATEHOUSE_LIBGIT2}")

gatehouse_library(github LAYER github
  SOURCES client.cpp http.cpp owners.cpp pull_page.cpp pull_request.cpp pull_requests.cpp
  USES git
  EXTERNAL nlohmann_json::nlohmann_json)
target_include_directories(gatehouse_github SYSTEM PRIVATE ${CURL_INCLUDE_DIR})

gatehouse_library(yaml LAYER policy SOURCES node.cpp yaml.cpp USES base EXTERNAL ${GATEHOUSE_YAML})
add_executable(pack-rules policy/pack_rules.cpp)
target_link_libraries(pack-rules PRIVATE gatehouse_yaml)
set(rules_folder ${PROJECT_SOURCE_DIR}/rules)
file(GLOB_RECURSE rule_names CONFIGURE_DEPENDS RELATIVE ${rules_folder} ${rules_folder}/*.yaml)
list(TRANSFORM rule_names PREPEND ${rules_folder}/ OUTPUT_VARIABLE rule_files)
set(packed_rules ${CMAKE_CURRENT_BINARY_DIR}/packed_rules.cpp)
add_custom_command(OUTPUT ${packed_rules}
  COMMAND pack-rules ${packed_rules} ${rules_folder} ${rule_names}
  DEPENDS pack-rules ${rule_files}
  VERBATIM)
gatehouse_library(policy LAYER policy
  SOURCES agent.cpp builtin.cpp check.cpp local.cpp merger.cpp policy.cpp schema.cpp ${packed_rules}
  USES yaml git)

gatehouse_library(code LAYER code SOURCES imports.cpp language.cpp lexer.cpp outline.cpp USES policy)

gatehouse_library(secrets LAYER secrets SOURCES private_keys.cpp secret.cpp tokens.cpp USES policy)

gatehouse_library(bench LAYER bench
  SOURCES columns.cpp comparison.cpp json_reader.cpp numbers.cpp results.cpp sheet.cpp table_reader.cpp units.cpp
  USES base
  EXTERNAL nlohmann_json::nlohmann_json)

gatehouse_library(engine LAYER engine
  SOURCES added_tests.cpp baseline.cpp benchmark_gate.cpp cache.cpp change.cpp edits.cpp fix.cpp gate_files.cpp
          gate_inputs.cpp gate_run.cpp gates.cpp junit.cpp kept_outputs.cpp linter_gate.cpp linter_report.cpp
          machine.cpp parity.cpp pass_list.cpp push.cpp remote_branches.cpp result.cpp rewrite_watch.cpp rule.cpp
          sarif_input.cpp search_paths.cpp snapshot.cpp test_account.cpp test_log.cpp test_names.cpp test_watch.cpp upkeep.cpp
  USES bench secrets
  EXTERNAL ${GATEHOUSE_EXPAT} nlohmann_json::nlohmann_json)

gatehouse_library(message_checks LAYER checks
  SOURCES message_rules.cpp message_parts.cpp banned_terms.cpp headline.cpp secret_messages.cpp signature.cpp
          signoff.cpp subject.cpp
          attribution/examiner.cpp attribution/lexicon.cpp attribution/proposal.cpp attribution/prose.cpp
          attribution/rule.cpp attribution/trailers.cpp
  USES code engine)
gatehouse_library(size LAYER checks
  SOURCES size/breakdown.cpp size/category.cpp size/clusters.cpp size/cut.cpp size/differ.cpp
          size/measure.cpp size/moves.cpp size/needs.cpp size/pieces.cpp size/reading.cpp size/rule.cpp size/split.cpp
          size/verdict.cpp
  USES code engine)
gatehouse_library(stack LAYER checks
  SOURCES stack/build.cpp stack/contents.cpp stack/descriptions.cpp stack/drawing.cpp stack/find.cpp
          stack/kinship.cpp stack/landing.cpp stack/later_imports.cpp stack/lineage.cpp stack/merging.cpp
          stack/own_commits.cpp stack/reference.cpp stack/restack.cpp stack/rule.cpp stack/series.cpp stack/shape.cpp
          stack/sources.cpp stack/stack.cpp stack/survey.cpp stack/titles.cpp stack/trunk.cpp stack/verify.cpp
  USES github size)
gatehouse_library(content LAYER checks
  SOURCES content/ban.cpp content/budgets.cpp content/case_collisions.cpp content/conflict_markers.cpp
          content/headers.cpp content/hidden_unicode.cpp content/inspector.cpp content/json_syntax.cpp
          content/known_secrets.cpp content/large_files.cpp content/linked_tree.cpp content/listed_paths.cpp content/protected.cpp
          content/scan.cpp content/secrets.cpp content/symlinks.cpp content/versions.cpp content/whitespace.cpp
          content/yaml_syntax.cpp
          docs/claim.cpp docs/claims.cpp docs/document.cpp docs/generated.cpp docs/library.cpp docs/links.cpp
  USES github message_checks
  EXTERNAL ${GATEHOUSE_CMARK} ${GATEHOUSE_LIBYAML} nlohmann_json::nlohmann_json)
gatehouse_library(workflow LAYER checks
  SOURCES workflow/audit.cpp workflow/definition.cpp workflow/desk.cpp workflow/gates.cpp workflow/ledger.cpp
          workflow/progress.cpp workflow/rule.cpp workflow/standing.cpp workflow/work.cpp
  USES engine
  EXTERNAL nlohmann_json::nlohmann_json)
gatehouse_library(checks LAYER checks
  SOURCES all_rules.cpp
          format/batch.cpp format/edits.cpp format/formatter.cpp format/program.cpp format/rule.cpp
          format/workbench.cpp
          proposal/answers.cpp proposal/changelog.cpp proposal/entries.cpp proposal/form.cpp proposal/template.cpp
          proposal/title.cpp
          prove/proof.cpp prove/reading.cpp prove/reversal.cpp prove/rule.cpp prove/runner.cpp
  USES message_checks content kernels stack workflow)

gatehouse_library(report LAYER report
  SOURCES interchange.cpp json.cpp markdown.cpp markup.cpp terminal.cpp text.cpp wording.cpp workflow.cpp
  USES engine
  EXTERNAL nlohmann_json::nlohmann_json)

gatehouse_library(agents LAYER agents
  SOURCES arguments.cpp call.cpp expansion.cpp git_call.cpp protocol.cpp script.cpp settings.cpp shell.cpp
          tool_call.cpp tools.cpp verdict.cpp writing_call.cpp
  USES engine
  EXTERNAL nlohmann_json::nlohmann_json)

gatehouse_library(setup LAYER setup
  SOURCES agent_hooks.cpp doctor.cpp format_proposal.cpp heritage.cpp hook_scripts.cpp init.cpp install.cpp
          managers.cpp own_folder.cpp path_cover.cpp private_folder.cpp redirect.cpp
  USES agents checks)

gatehouse_library(ci LAYER ci
  SOURCES amendments.cpp check_inputs.cpp courier.cpp docket.cpp exemptions.cpp history.cpp step.cpp trial.cpp
          waivers.cpp
  USES checks report)
gatehouse_library(review LAYER review
  SOURCES bundle.cpp evidence.cpp follow_up.cpp guidance.cpp presentation.cpp
  USES ci
  EXTERNAL nlohmann_json::nlohmann_json)

gatehouse_library(entry LAYER cli SOURCES agent_guard.cpp entry.cpp hook.cpp USES report)
gatehouse_library(commands LAYER cli
  SOURCES baseline.cpp bench.cpp cache.cpp choices.cpp ci.cpp judging.cpp kernels.cpp linter_reports.cpp output.cpp
          prove.cpp review.cpp rules.cpp setting_up.cpp size.cpp size_subject.cpp stack.cpp stage.cpp trial_choices.cpp
  USES entry setup review)
gatehouse_library(command_line LAYER cli SOURCES command_line.cpp USES commands EXTERNAL CLI11::CLI11)
gatehouse_program(gatehouse SOURCES cli/gatehouse_main.cpp USES command_line)
gatehouse_program(prsize SOURCES cli/prsize_main.cpp USES command_line)
gatehouse_program(stack-check SOURCES cli/stack_check_main.cpp USES command_line)

gatehouse_library(reference LAYER reference
  SOURCES completions.cpp json_schema.cpp manuals.cpp outline.cpp
  USES command_line
  EXTERNAL CLI11::CLI11 nlohmann_json::nlohmann_json)
add_executable(write-reference reference/write_reference.cpp)
target_link_libraries(write-reference PRIVATE gatehouse_reference)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/share/gatehouse/policy.schema.json
  COMMAND write-reference ${PROJECT_BINARY_DIR}/share
  DEPENDS write-reference
  VERBATIM)
add_custom_target(reference ALL DEPENDS ${PROJECT_BINARY_DIR}/share/gatehouse/policy.schema.json)

set_source_files_properties(engine/cache.cpp report/interchange.cpp cli/command_line.cpp reference/manuals.cpp
  PROPERTIES COMPILE_DEFINITIONS GATEHOUSE_VERSION="${PROJECT_VERSION}")
