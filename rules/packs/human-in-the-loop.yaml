# Agents edit files. A person reads the edits, and stages, commits, pushes and opens the pull request.
version: 1
extends: [recommended]
rules:
  protected: {}
  never-commit: {paths: [AGENTS.local.md, CLAUDE.local.md, .claude/settings.local.json]}
agents: {stage: deny, commit: deny, push: deny, pull-request: deny}
