# Every rule and gate, for pull requests, the merge queue and main.
# In place of OWNER/gatehouse/ci@COMMIT, name your copy of Gatehouse and the commit that you trust.
name: Gatehouse

on:
  pull_request:
    # The rules also read the title, the description and the labels, and are lenient with drafts.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled, ready_for_review]
  merge_group:
  push:
    # What main saves to the cache, every pull request can use.
    branches: [main]

permissions:
  contents: read
  pull-requests: write
  issues: write  # To create the size labels.

concurrency:
  group: gatehouse-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  gatehouse:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      # Install your formatters, and what your gates need, here.
      - uses: OWNER/gatehouse/ci@COMMIT
