# How `gatehouse init` imports a .pre-commit-config.yaml.

# For each hook id, the `formatter` or the `rule` (with its `settings`) that replaces it. `types` are the hook's defaults.
hooks:
  check-added-large-files: {rule: large-files}
  check-case-conflict: {rule: case-collisions}
  check-json: {rule: json-syntax, types: [json]}
  check-merge-conflict: {rule: conflict-markers}
  check-symlinks: {rule: symlinks}
  check-yaml: {rule: yaml-syntax, types: [yaml]}
  detect-private-key: {rule: private-keys}
  end-of-file-fixer: {rule: final-newline}
  trailing-whitespace: {rule: trailing-whitespace}
  forbid-bidi-controls: {rule: hidden-unicode}
  commitizen: &conventional {rule: subject, settings: 'conventional: true, max-length: 0'}
  conventional-pre-commit: *conventional
  black: {formatter: black}
  black-jupyter: {formatter: black}
  clang-format: {formatter: clang-format}
  go-fmt: {formatter: gofmt}
  gofmt: {formatter: gofmt}
  nixfmt: {formatter: nixfmt}
  prettier: {formatter: prettier}
  ruff-format: {formatter: ruff}
  cargo-fmt: {formatter: rustfmt}
  rustfmt: {formatter: rustfmt}
  shfmt: {formatter: shfmt}
  swift-format: {formatter: swift-format}

# Arguments that make no difference: the rule already behaves that way, or they only choose between fixing and reporting.
ignored-arguments: [--allow-multiple-documents, -m, --unsafe, --assume-in-merge, --enforce-all, --markdown-linebreak-ext,
                    --check, --diff, --dry-run, --Werror, -Werror, -i, -w, --write, --in-place, --list-different,
                    --quiet, --verbose, --safe, --exit-non-zero-on-fix, --exit-non-zero-on-format]

# The files of each type that a hook can be limited to.
types:
  file: ['*']
  text: ['*']
  c: ['*.c', '*.h']
  c++: ['*.cc', '*.cpp', '*.cxx', '*.cppm', '*.h', '*.hh', '*.hpp', '*.hxx']
  c#: ['*.cs']
  cmake: [CMakeLists.txt, '*.cmake']
  css: ['*.css']
  cuda: ['*.cu', '*.cuh']
  cython: ['*.pyx', '*.pxd', '*.pxi']
  diff: ['*.diff', '*.patch']
  go: ['*.go']
  html: ['*.html', '*.htm']
  java: ['*.java']
  javascript: ['*.js', '*.mjs', '*.cjs']
  json: ['*.json']
  jsx: ['*.jsx']
  jupyter: ['*.ipynb']
  markdown: ['*.md']
  objective-c: ['*.m']
  proto: ['*.proto']
  pyi: ['*.pyi']
  python: ['*.py']
  rst: ['*.rst']
  rust: ['*.rs']
  scss: ['*.scss']
  shell: ['*.sh', '*.bash']
  svg: ['*.svg']
  toml: ['*.toml']
  ts: ['*.ts']
  tsx: ['*.tsx']
  yaml: ['*.yaml', '*.yml']
