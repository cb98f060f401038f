version: 1
guidance: [docs/architecture.md, docs/development.md]
rules:
  format: {formatters: [clang-format], versions: {clang-format: '14'}, exclude: [tests/data/]}
  subject: {}
  pr-title: {}
