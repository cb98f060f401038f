ruff: {command: [ruff], files: ['*.py']}
