# What applies when a repository has no policy, and what a policy extends unless it says otherwise.
version: 1
rules:
  attribution: {policy: ai}
  format: {}
  size: {}
  never-commit: {}
  conflict-markers: {}
  private-keys: {}
  secrets: {}
  case-collisions: {}
