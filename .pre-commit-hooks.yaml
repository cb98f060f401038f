# For pre-commit and prek. Gatehouse's programs must be on PATH; see docs/managers.md.
- id: gatehouse-pre-commit
  name: gatehouse
  description: Checks the staged changes.
  entry: gatehouse-pre-commit
  language: system
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: gatehouse-commit-msg
  name: gatehouse
  description: Checks the commit message.
  entry: gatehouse-commit-msg
  language: system
  stages: [commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: gatehouse-pre-push
  name: gatehouse
  description: Checks the pushed commits, and runs the gates.
  entry: gatehouse-pre-push
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
