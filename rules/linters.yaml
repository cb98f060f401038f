# The built-in linters. docs/lint.md explains the keys, and linter-samples.yml has a bad and a good file for each.
# Their fixes are applied in this order. One without `config` runs only where the policy lists it.

ruff:
  command: [ruff, check, --no-fix, --no-fix-only, --no-cache, --force-exclude, --output-format=concise]
  fix: [ruff, check, --fix, --no-cache, --force-exclude, --output-format=concise]
  files: ['*.py', '*.pyi', '*.ipynb', 'shebang:python*']
  config: [{file: ruff.toml}, {file: .ruff.toml}, {file: pyproject.toml, contains: '(?m)^\s*\[tool\.ruff[.\]]'}]
  follows: '(?m)^\s*extend\s*=\s*["'']([^"'']+)'
  imports: python
  pattern: '^(?P<path>.+?):(?:(?P<place>cell \d+):\d+|(?P<line>\d+)):\d+: (?P<code>[\w-]+):? (?:\[\*\] )?(?P<message>.*)'
  unreadable-codes: [invalid-syntax, SyntaxError, E999]
  <<: &python-tool
    scope: file
    search: [.venv/bin]
    version-arguments: [--version]

flake8:
  command: [flake8, --format=default, --jobs=1]
  files: &python-files ['*.py', 'shebang:python*']
  config: [{file: .flake8}, {file: setup.cfg, contains: &flake8 '(?m)^\[flake8\]'}, {file: tox.ini, contains: *flake8}]
  reads: [pyproject.toml]
  imports: python
  start-in: config
  pattern: '^(?P<path>.+?):(?P<line>\d+):\d+: (?P<code>[A-Z]+\d+) (?P<message>.*)'
  unreadable-codes: [E999, E902]
  <<: *python-tool

isort:
  command: [isort, --filter-files, --quiet]
  files: ['*.py', '*.pyi', '*.pyx', '*.pxd', 'shebang:python*']
  config:
    - {file: .isort.cfg}
    - {file: pyproject.toml, contains: '(?m)^\s*\[tool\.isort[.\]]'}
    - {file: setup.cfg, contains: &isort '(?m)^\[(?:tool:)?isort\]'}
    - {file: tox.ini, contains: *isort}
  reads: [.editorconfig, .gitignore]
  imports: python
  start-in: config
  <<: *python-tool

autopep8:
  command: [autopep8, --in-place]
  files: *python-files
  config: [{file: pyproject.toml, contains: '(?m)^\s*\[tool\.autopep8\]'}, {file: .pep8}]
  reads: [setup.cfg, tox.ini, .flake8]
  <<: *python-tool

mypy:
  command: [mypy, '--cache-dir={cache}', --no-pretty, --show-error-codes, --no-error-summary, --scripts-are-modules]
  files: ['*.py', '*.pyi', 'shebang:python*']
  config:
    - {file: mypy.ini}
    - {file: .mypy.ini}
    - {file: pyproject.toml, contains: '(?m)^\s*\[+tool\.mypy[.\]]'}
    - {file: setup.cfg, contains: '(?m)^\[mypy[]-]'}
  start-in: config
  pattern: '^(?P<path>[^:\n]+)(?::(?P<line>\d+))?(?::\d+)*: error: (?P<message>.*?)(?:  \[(?P<code>[\w-]+)\])?$'
  unreadable-codes: [syntax]
  scope: project
  <<: *python-tool

bandit:
  command: [bandit, --format=txt]
  files: *python-files
  config:
    - {file: .bandit, args: [--ini, .bandit]}
    - {file: pyproject.toml, contains: '(?m)^\s*\[tool\.bandit[.\]]', args: [--configfile, pyproject.toml]}
  start-in: config
  pattern: >-
    ^>> Issue: \[(?P<code>\w+):[^\]\n]*\] (?P<message>.*)(?:\n.*)*?\n +Location: (?P<path>.+?):(?P<line>\d+)(?::\d+)?$|^\t(?P<path2>.+)
    \((?P<message2>(?P<warning>(?P<code2>syntax|exception)).*)\)$
  <<: *python-tool

codespell:
  command: [codespell, --disable-colors]
  fix: [codespell, --disable-colors, --write-changes]
  files: ['*']
  config:
    - {file: .codespellrc}
    - {file: pyproject.toml, contains: '(?m)^\s*\[tool\.codespell\]'}
    - {file: setup.cfg, contains: '(?m)^\[codespell\]'}
  follows: '(?m)^\s*(?:ignore-words|exclude-file|dictionary)\s*=\s*\[?\s*["'']?([^"''\s]+)'
  start-in: config
  pattern: '^(?P<path>.+?)(?::(?P<line>\d+))?: (?P<message>\S+ ==> .*)'
  exit-codes: ['0', '65']
  <<: *python-tool

typos:
  command: [typos, --force-exclude, --format=brief]
  # It would rename a file whose name has a typo, which breaks what refers to that file.
  fix: [typos, --force-exclude, --format=brief, --write-changes, --no-check-filenames]
  files: ['*']
  config:
    - {file: typos.toml}
    - {file: _typos.toml}
    - {file: .typos.toml}
    - {file: pyproject.toml, contains: '(?m)^\s*\[tool\.typos[.\]]'}
    - {file: Cargo.toml, contains: '(?m)^\s*\[(?:workspace|package)\.metadata\.typos[.\]]'}
  pattern: '^(?:(?P<path>.+?):(?:(?P<line>\d+):)?\d+: )?(?:error: )?(?P<message>`.*)'
  exit-codes: ['0', '2']
  <<: *python-tool

shellcheck:
  command: [shellcheck, --format=gcc, --external-sources]
  files: ['*.sh', '*.bash', '*.bats', 'shebang:sh', 'shebang:bash', 'shebang:dash', 'shebang:ksh']
  config: [{file: .shellcheckrc}, {file: shellcheckrc}]
  imports: shell
  pattern: '^(?P<path>.+?):(?P<line>\d+):\d+: \w+: (?P<message>.*) \[(?P<code>SC\d+)\]$'
  unreadable-codes: [SC1072]
  <<: *python-tool

clang-tidy:
  command: [clang-tidy, --quiet, '-p={compile-commands}']
  files: ['*.c', '*.cc', '*.cpp', '*.cxx']
  config: [{file: .clang-tidy}]
  batch: '1'
  pattern: '^(?P<path>.+?):(?P<line>\d+):\d+: (?:warning|error|fatal error): (?P<message>.*) \[(?P<code>[\w.+=-]+)(?:,\S+)?\]$'
  unreadable-codes: [clang-diagnostic-error]
  scope: project
  <<: *python-tool

cpplint:
  command: [cpplint, --quiet, --output=emacs]
  files: ['*.c', '*.h', '*.cc', '*.hh', '*.cpp', '*.hpp', '*.cxx', '*.hxx', '*.cu', '*.cuh']
  config: [{file: CPPLINT.cfg}]
  pattern: '^(?P<path>.+?):(?:(?P<line>\d+)|None):  (?P<message>.*)  \[(?P<code>[\w+/]+)\] \[\d\]$'
  # It reads the header that belongs to a source.
  scope: project
  batch: '16'
  <<: *python-tool

cmake-format:
  command: [cmake-format, --in-place]
  files: [CMakeLists.txt, '*.cmake']
  config:
    - {file: .cmake-format}
    - {file: .cmake-format.py}
    - {file: .cmake-format.json}
    - {file: .cmake-format.yaml}
    - {file: cmake-format.py}
    - {file: cmake-format.json}
    - {file: cmake-format.yaml}
  <<: *python-tool

taplo:
  command: [taplo, format]
  files: ['*.toml']
  config: [{file: .taplo.toml}, {file: taplo.toml}]
  start-in: config
  env: {RUST_LOG: error}
  <<: *python-tool

yamllint:
  command: [yamllint, --format=parsable]
  files: &yaml-files ['*.yaml', '*.yml']
  config: [{file: .yamllint}, {file: .yamllint.yaml}, {file: .yamllint.yml}]
  reads: [.gitignore, .yamlignore]
  follows: '(?m)^\s*(?:extends|ignore-from-file)\s*:\s*\[?["'']?([^"'',\s\]]+)'
  start-in: config
  pattern: '^(?P<path>.+?):(?P<line>\d+):\d+: \[(?:error|(?P<warning>warning))\] (?P<message>.*) \((?P<code>[\w-]+)\)$'
  exit-codes: ['0', '1', '2']
  unreadable-codes: [syntax]
  <<: *python-tool

yamlfmt:
  command: [yamlfmt, -no_global_conf]
  files: *yaml-files
  config: [{file: .yamlfmt}, {file: .yamlfmt.yaml}, {file: .yamlfmt.yml}, {file: yamlfmt.yaml}, {file: yamlfmt.yml}]
  reads: [.gitignore]
  start-in: config
  <<: *python-tool

markdownlint-cli2:
  command: [markdownlint-cli2, --no-globs]
  fix: [markdownlint-cli2, --no-globs, --fix]
  files: ['*.md', '*.markdown']
  config:
    - {file: .markdownlint-cli2.jsonc}
    - {file: .markdownlint-cli2.yaml}
    - {file: .markdownlint-cli2.cjs}
    - {file: .markdownlint-cli2.mjs}
    - {file: .markdownlint.jsonc}
    - {file: .markdownlint.json}
    - {file: .markdownlint.yaml}
    - {file: .markdownlint.yml}
    - {file: .markdownlint.cjs}
    - {file: .markdownlint.mjs}
  reads: [package.json, .gitignore]
  follows: '(?:["'']|[:-] )(\.{0,2}/?[\w./-]+\.(?:jsonc?|ya?ml|[cm]?js))\b'
  scope: file
  # Without this prefix, a name is read as a glob.
  path-prefix: ':'
  pattern: '^(?P<path>.+?):(?P<line>\d+)(?::\d+)? (?:error |(?P<warning>warning) )?(?P<code>[\w-]+)(?:/[\w/-]+)? (?P<message>.*)'
  search: [node_modules/.bin]
  link: [node_modules]
  install: npm install --save-dev markdownlint-cli2

actionlint:
  # It would also run ShellCheck and Pyflakes, but only on machines that happen to have them.
  command: [actionlint, -oneline, -no-color, -shellcheck=, -pyflakes=]
  files: ['/.github/workflows/*.yaml', '/.github/workflows/*.yml']
  config: [{file: .github/actionlint.yaml}, {file: .github/actionlint.yml}]
  pattern: '^(?P<path>.+?):(?P<line>\d+):\d+: (?P<message>.*) \[(?P<code>[\w-]+)\]$'
  version-arguments: [--version]
  install: go install github.com/rhysd/actionlint/cmd/actionlint@latest

zizmor:
  command: [zizmor, --offline, --quiet, --format=github]
  fix: [zizmor, --offline, --quiet, --format=github, --fix]
  files: ['/.github/workflows/*.yaml', '/.github/workflows/*.yml', action.yml, action.yaml]
  config: [{file: zizmor.yml}, {file: zizmor.yaml}, {file: .github/zizmor.yml}, {file: .github/zizmor.yaml}]
  pattern: '^::\w+ file=(?P<path>.+?),line=(?P<line>\d+),title=(?P<code>[\w-]+)::(?:\S+:\d+: )?(?P<message>.*)'
  exit-codes: ['0', '11', '12', '13', '14']
  <<: *python-tool

nbstripout:
  command: [nbstripout]
  files: ['*.ipynb']
  <<: *python-tool
