# For pre-commit and prek. The first hook that runs installs the programs; see docs/managers.md.
- id: gatehouse-pre-commit
  name: gatehouse
  description: Checks the staged changes.
  entry: ci/run-hook gatehouse-pre-commit
  language: script
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: gatehouse-commit-msg
  name: gatehouse
  description: Checks the commit message.
  entry: ci/run-hook gatehouse-commit-msg
  language: script
  stages: [commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: gatehouse-pre-push
  name: gatehouse
  description: Checks the pushed commits, and runs the gates.
  entry: ci/run-hook gatehouse-pre-push
  language: script
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
