version: 1
guidance: [docs/architecture.md, docs/development.md]
rules:
  format: {formatters: [clang-format], versions: {clang-format: '14'}, exclude: [tests/data/]}
  subject: {}
  pr-title: {}
  doc-links: {ignore: [.github/hooks/, .github/copilot-instructions.md]}
  trailing-whitespace: {exclude: [tests/data/]}
  final-newline: {}
