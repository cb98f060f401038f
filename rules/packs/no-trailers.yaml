# For projects whose messages are prose and nothing else.
version: 1
extends: [recommended]
rules:
  attribution: {policy: strict}
