# Runs the gates that have `when: [release]` on a tag, and publishes it only if they pass.
name: Release

on:
  push:
    tags: ['v*']

permissions:
  contents: read

jobs:
  gates:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/gatehouse/ci@COMMIT
        with:
          when: release
          # A release takes no earlier pass on trust.
          cache: false

  publish:
    needs: gates
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
