# Signed commits under the DCO, in pull requests that are small or stacked. Agents ask before anything is published.
version: 1
extends: [recommended]
rules:
  signoff: {}
  signature: {}
  size: {level: error}
  stack: {}
agents: {push: ask, pull-request: ask}
