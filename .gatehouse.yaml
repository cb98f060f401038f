version: 1
guidance: [docs/architecture.md, docs/development.md]
rules:
  format: {formatters: [clang-format], versions: {clang-format: '14'}, exclude: &samples [tests/data/, tests/fuzz/seeds/]}
  subject: {}
  pr-title: {}
  doc-links:
    ignore: [src/checks/content/long_lines.cpp, .github/hooks/, .github/copilot-instructions.md, .github/actionlint.yaml,
             .github/zizmor.yml]
  trailing-whitespace: {exclude: *samples}
  final-newline: {exclude: *samples}
  yaml-syntax: {}
  json-syntax: {}
  budgets: {paths: ['*.cpp', '*.hpp'], lines: 500}
  patterns:
    ban:
      git-call:
        pattern: '\brun_here\(|(?:\.|->)(?:try_run|stream)\(|(?:\.|->)run\(\s*\{\s*"'
        message: only src/git runs git; add a function there
        paths: [/src/, /hooks/, /kernels-check/]
        exclude: [/src/git/]
      program-call:
        pattern: '\brun_process\('
        message: run a program through Tool, which makes the trust check
        paths: [/src/, /hooks/, /kernels-check/]
        exclude: [/src/base/, /src/git/, /src/github/, /src/exec/]
