name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  packages:
    # A package needs the libgit2 of the system that it was built on.
    strategy:
      matrix:
        image: ['debian:12', 'debian:13', 'ubuntu:24.04']
    runs-on: ubuntu-24.04
    container: ${{ matrix.image }}
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v6
      - run: |
          git config --global --add safe.directory '*'
          grep -F "project(Gatehouse VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
          ci/package
      - id: name
        env:
          IMAGE: ${{ matrix.image }}
        run: |
          system=$(echo "$IMAGE" | tr -d :)
          for ending in .deb .tar.gz; do
            for file in dist/*"$ending"; do mv "$file" "${file%"$ending"}-$system$ending"; done
          done
          echo "system=$system" >>"$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ steps.name.outputs.system }}
          path: dist

  publish:
    needs: packages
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
          sha256sum ./*.deb ./*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*
