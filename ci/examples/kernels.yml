# Compiles the affected kernels on four machines, none of which needs a GPU, and then tests them on one that has.
# Give the job of pull-request.yml `skip: kernels,unit`, so that nothing is done twice.
name: Kernels

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  compile:
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.1-devel-ubuntu24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      # Without git, actions/checkout would only download the files.
      - run: apt-get update && apt-get install -y git cmake ninja-build libcurl4t64
      - uses: actions/checkout@v6
      - uses: OWNER/gatehouse/ci@COMMIT
        with:
          only: kernels
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          comment: false

  test:
    needs: compile
    # Add the label of your runners that have a GPU. They run the pull request's code, so keep them from strangers.
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v6
      - uses: OWNER/gatehouse/ci@COMMIT
        with:
          only: unit
          comment: false
          cache: false
