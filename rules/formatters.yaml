# The built-in formatters. docs/formatters.md explains the keys.
# Where two could format a file, the earlier one does, unless it is not `exclusive`.
# src/checks/format/command.cpp adds the arguments that depend on the files of a run.

clang-format:
  command: [clang-format, --style=file, -i]
  files: ['*.c', '*.h', '*.cc', '*.hh', '*.cpp', '*.hpp', '*.cxx', '*.hxx', '*.cppm', '*.cu', '*.cuh']
  config: [{file: .clang-format}, {file: _clang-format}]
  reads: [.clang-format-ignore]
  search: &python-environments [.venv/bin]
  version-arguments: [--version]
  install: apt install clang-format

# It runs only if the policy lists or defines it.
isort:
  # isort honours `skip` for files that it is given only with --filter-files.
  command: [isort, --filter-files]
  files: ['*.py', '*.pyi']
  config:
    - {file: .isort.cfg}
    - {file: pyproject.toml, contains: '(?m)^\s*\[tool\.isort[.\]]'}
    - {file: setup.cfg, contains: &isort-section '(?m)^\s*\[(tool:)?isort\]'}
    - {file: tox.ini, contains: *isort-section}
  reads: [.editorconfig]
  imports: python
  exclusive: 'false'
  search: *python-environments
  version-arguments: [--version]
  install: pip install isort

# Before ruff, as a project that configures both uses ruff only to lint.
black:
  # black honours `exclude` only for files that it finds itself.
  command: [black, --quiet, --workers=1, .]
  input: folder
  files: ['*.py', '*.pyi', '*.ipynb']
  config: [{file: pyproject.toml, contains: '(?m)^\s*\[tool\.black\]'}]
  reads: [.gitignore]
  search: *python-environments
  version-arguments: [--version]
  install: pip install black

ruff:
  command: [ruff, format, --no-cache, --force-exclude]
  files: ['*.py', '*.pyi', '*.ipynb']
  config: [{file: ruff.toml}, {file: .ruff.toml}, {file: pyproject.toml, contains: '(?m)^\s*\[tool\.ruff[.\]]'}]
  follows: '(?m)^\s*extend\s*=\s*["'']([^"'']+)'
  search: *python-environments
  version-arguments: [--version]
  install: pip install ruff

rustfmt:
  # Given a file, rustfmt would go on to every module that it declares.
  command: [rustfmt]
  input: stdin
  files: ['*.rs']
  config: [{file: rustfmt.toml}, {file: .rustfmt.toml}]
  reads: [rust-toolchain.toml, rust-toolchain]
  option-from: {option: --edition, file: Cargo.toml, pattern: '(?m)^\s*edition\s*=\s*["''](\d+)'}
  version-arguments: [--version]
  proxy: 'true'
  install: rustup component add rustfmt

gofmt:
  command: [gofmt, -w]
  files: ['*.go', '!vendor/', '!testdata/']
  config: [{file: go.mod}]
  empty-file: "package empty\n"
  install: apt install golang-go

swift-format:
  command: [swift-format, format, --in-place]
  files: ['*.swift']
  config: [{file: .swift-format}]
  reads: [.swift-format-ignore]
  version-arguments: [--version]
  install: it comes with the Swift 6 toolchain

shfmt:
  # shfmt honours `ignore = true` only for files that it finds itself.
  command: [shfmt, -w, .]
  input: folder
  files: ['*.sh', '*.bash']
  config:
    - file: .editorconfig
      contains: '(?m)^\s*(shell_variant|binary_next_line|switch_case_indent|space_redirects|function_next_line)\b'
  version-arguments: [--version]
  install: apt install shfmt

prettier:
  command: [prettier, --write, --ignore-unknown]
  files: ['*.js', '*.jsx', '*.mjs', '*.cjs', '*.ts', '*.tsx', '*.mts', '*.cts', '*.vue', '*.css', '*.scss', '*.less',
          '*.html', '*.json', '*.md', '*.yaml', '*.yml', '!package-lock.json', '!pnpm-lock.yaml']
  config:
    - {file: .prettierrc}
    - {file: .prettierrc.json}
    - {file: .prettierrc.json5}
    - {file: .prettierrc.yaml}
    - {file: .prettierrc.yml}
    - {file: .prettierrc.toml}
    - {file: .prettierrc.js}
    - {file: .prettierrc.cjs}
    - {file: .prettierrc.mjs}
    - {file: .prettierrc.ts}
    - {file: .prettierrc.mts}
    - {file: .prettierrc.cts}
    - {file: prettier.config.js}
    - {file: prettier.config.cjs}
    - {file: prettier.config.mjs}
    - {file: prettier.config.ts}
    - {file: prettier.config.mts}
    - {file: prettier.config.cts}
    - {file: package.yaml, contains: '(?m)^prettier\s*:'}
    # The key also occurs among the dependencies and the scripts, which are indented further.
    - file: package.json
      contains: '(?m)"prettier"\s*:\s*(\{|"[@.]|"[\w./-]*config[\w./-]*")|^( {1,3}|\t)"prettier"\s*:\s*"[a-z]'
  reads: [.prettierignore, .gitignore, .editorconfig]
  # An import, a shared config that a key or the whole file names, or a plugin in a list.
  follows: "(?m)(?:\\b(?:require|resolve|import|from)[\\s(]*[\"']|(?:\"prettier\"|^prettier)\\s*:\\s*[\"']?|\
            \\A(?:\\s|#.*|//.*|---)*[\"']?)(\\.\\.?/[^\"'\\s]+)|\
            (?:[\\[,]|^\\s*-)\\s*[\"']?(\\.\\.?/[^\"'\\s,\\]]+\\.[cm]?[jt]s)\\b"
  search: [node_modules/.bin]
  link: [node_modules]
  version-arguments: [--version]
  install: npm install --save-dev prettier

nixfmt:
  command: [nixfmt]
  files: ['*.nix']
  config: [{file: flake.nix, contains: '\bnixfmt\b'}]
  version-arguments: [--version]
  install: nix profile install nixpkgs#nixfmt
