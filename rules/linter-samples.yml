# For each entry of linters.yaml: a file that it must refuse, the code of that finding, and a version that it must accept.
# `config` holds the files that switch it on. With `fixes`, `gatehouse fix` must turn the bad file into the good one.
# A test runs every sample through the real tool. This file is not compiled into the programs.

ruff:
  config: {ruff.toml: "fix = true\n[lint]\nselect = ['F']\n"}
  file: a.py
  bad: "import os\nx = 1\n"
  good: "x = 1\n"
  code: F401
  fixes: true
flake8:
  config: {sub/.flake8: "[flake8]\nmax-line-length = 10\n"}
  file: sub/a.py
  bad: "x = 1234567890\n"
  good: "x = 1\n"
  code: E501
isort:
  config: {.isort.cfg: "[settings]\nprofile = black\n", mine/core.py: ''}
  file: a.py
  bad: "import mine\nimport numpy\n"
  good: "import numpy\n\nimport mine\n"
  code: changes
  fixes: true
autopep8:
  config: {pyproject.toml: "[tool.autopep8]\nmax_line_length = 100\n"}
  file: a.py
  bad: "x=1\n"
  good: "x = 1\n"
  code: changes
  fixes: true
mypy:
  config: {mypy.ini: "[mypy]\npretty = True\n", b.py: "def twice(n: int) -> int:\n    return n * 2\n"}
  file: a.py
  bad: "from b import twice\ntwice('')\n"
  good: "from b import twice\ntwice(12)\n"
  code: arg-type
bandit:
  config: {pyproject.toml: "[tool.bandit]\nskips = ['B101']\n"}
  file: a.py
  bad: "eval(input())\n"
  good: "assert input()\n"
  code: B307
codespell:
  config: {.codespellrc: "[codespell]\nignore-words = words.txt\n", words.txt: "nd\n"}
  file: a.txt
  bad: "nd recieve\n"
  good: "nd receive\n"
  code: finding
  fixes: true
typos:
  config: {typos.toml: "[default.extend-words]\nteh = 'teh'\n"}
  file: a.txt
  bad: "teh recieve\n"
  good: "teh receive\n"
  code: finding
  fixes: true
shellcheck:
  config: {.shellcheckrc: "shell=bash\n", lib.sh: "export name=a\n"}
  file: a.sh
  bad: ". ./lib.sh\necho $1\n"
  good: ". ./lib.sh\necho \"$name\"\n"
  code: SC2086
clang-tidy:
  config: {.clang-tidy: "Checks: '-*,modernize-use-nullptr'\n", compile_flags.txt: "-Iinclude\n", include/a.h: "int *f();\n"}
  file: a.cpp
  bad: "#include <a.h>\nint *f() { return 0; }\n"
  good: "#include <a.h>\nint *f() { return nullptr; }\n"
  code: modernize-use-nullptr
cpplint:
  config: {CPPLINT.cfg: "filter=-legal\n"}
  file: src/a.h
  bad: "int a;\n"
  good: "#ifndef SRC_A_H_\n#define SRC_A_H_\nint a;\n#endif  // SRC_A_H_\n"
  code: build/header_guard
cmake-format:
  config: {.cmake-format.yaml: "format:\n  command_case: upper\n"}
  file: CMakeLists.txt
  bad: "project( a )\n"
  good: "PROJECT(a)\n"
  code: changes
  fixes: true
taplo:
  config: {.taplo.toml: "[formatting]\nreorder_keys = true\n"}
  file: a.toml
  bad: "b = 1\na = 2\n"
  good: "a = 2\nb = 1\n"
  code: changes
  fixes: true
yamllint:
  config: {.yamllint: "extends: relaxed\n"}
  file: a.yaml
  bad: "a: 1\na: 2\n"
  good: "a: 1\n"
  code: key-duplicates
yamlfmt:
  config: {.yamlfmt: "formatter:\n  indent: 4\n"}
  file: a.yaml
  bad: "a:\n  b: 1\n"
  good: "a:\n    b: 1\n"
  code: changes
  fixes: true
markdownlint-cli2:
  config: {.markdownlint.yaml: "extends: style/base.yaml\n", style/base.yaml: "MD041: false\n"}
  file: 'a (1).md'
  bad: "##  Title\n"
  good: "## Title\n"
  code: MD019
  fixes: true
actionlint:
  config: {.github/actionlint.yaml: "self-hosted-runner:\n  labels: [gpu]\n"}
  file: .github/workflows/a.yml
  bad: "on: push\njobs:\n  a:\n    runs-on: gpus\n    steps:\n      - run: make\n"
  good: "on: push\njobs:\n  a:\n    runs-on: gpu\n    steps:\n      - run: make\n"
  code: runner-label
zizmor:
  config: {.github/zizmor.yml: "rules:\n  excessive-permissions:\n    disable: true\n"}
  file: .github/workflows/a.yml
  bad: "on: issues\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: echo ${{ github.event.issue.title }}\n"
  good: "on: issues\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: make\n"
  code: template-injection
nbstripout:
  file: a.ipynb
  bad: '{"cells": [{"cell_type": "code", "execution_count": 1, "metadata": {}, "outputs": [], "source": ["1"]}], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}'
  good: '{"cells": [{"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": ["1"]}], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}'
  code: changes
