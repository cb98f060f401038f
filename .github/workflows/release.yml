name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The packages take RE2 from this system, whose version needs no Abseil.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates git
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
      - run: |
          git config --global --add safe.directory '*'
          grep -F "project(Gatehouse VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
          ci/package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
      - run: brew install bash clang-format
      - run: ci/package
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: dist

  macos-tests:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: gatehouse
          # The tests' own scripts use the GNU versions of the common commands.
          create-args: >-
            cxx-compiler cmake ninja pkg-config libgit2 re2 cli11 yaml-cpp yaml nlohmann_json xxhash expat libcurl
            tomlplusplus cmark-gfm libutf8proc libiconv gtest gmock bash coreutils findutils grep sed clang-format=14
      - shell: bash -el {0}
        run: |
          cmake --preset release
          cmake --build --preset release --target unit_tests e2e_tests
          ctest --preset release --parallel 3 --label-regex unit
          ctest --preset release --parallel 3 --tests-regex '^(CommitScenario|PushScenario|Install|HooksStayOn|Stack)\.'

  publish:
    needs: [linux, macos, macos-tests]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum ./*.whl ./*.deb ./*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
