name: CI

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled, ready_for_review]
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ci-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  rules:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
      # Versions of clang-format disagree, and the sources are laid out by this one.
      - run: |
          sudo apt-get update
          sudo apt-get install -y clang-format-14
          echo /usr/lib/llvm-14/bin >>"$GITHUB_PATH"
      - uses: ./ci

  tests:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: ci/test
      - run: ci/compile-macos
