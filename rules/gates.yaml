# What Gatehouse knows about the files and variables that gates use. docs/gates.md and docs/ci.md explain the lists.

# These files define the build. Build tools often miss an edit to them, so one causes a clean build.
build-files: [Makefile, 'Makefile.*', makefile, GNUmakefile, '*.mk', '*.mak', '*.make', CMakeLists.txt,
              '*.cmake', CMakePresets.json, '*.ninja', meson.build, 'meson*options*', configure, configure.ac,
              SConstruct, SConscript, '*.gradle*', pom.xml, setup.py, setup.cfg, build.py, noxfile.py, tox.ini,
              MANIFEST.in, 'requirements*.txt', 'environment*.y*ml', pyproject.toml, Cargo.toml, build.toml,
              package.json, package-lock.json, '*.lock', '[jJ]ustfile', 'Taskfile.y*ml', '*.sh', '*.bash',
              .gitignore, .gitattributes, .gitmodules]

# A gate gets these variables, but they are not part of its cache key.
session-variables:
  terminal: [_, PWD, OLDPWD, SHLVL, PS1, PS2, PROMPT_COMMAND, 'BASH_FUNC_*', TERM, 'TERM_PROGRAM*', TERM_SESSION_ID,
             TERMINFO, COLORTERM, COLORFGBG, LS_COLORS, COLUMNS, LINES, GPG_TTY, TMUX, TMUX_PANE, STY, WINDOW, WINDOWID,
             'ZELLIJ*', VTE_VERSION, 'GNOME_TERMINAL_*', 'KONSOLE_*', 'KITTY_*', 'ALACRITTY_*', 'WEZTERM_*', 'ITERM_*',
             'GHOSTTY_*', WT_SESSION, WT_PROFILE_ID, 'VSCODE_*', CURSOR_TRACE_ID, CODEX_THREAD_ID,
             'CLAUDE_CODE_*SESSION*', CLAUDE_CODE_SSE_PORT]
  login: [SSH_AUTH_SOCK, SSH_AGENT_PID, SSH_CLIENT, SSH_CONNECTION, SSH_TTY, GIT_ASKPASS, KRB5CCNAME, MOTD_SHOWN,
          'XDG_SESSION_*', XDG_VTNR, DBUS_SESSION_BUS_ADDRESS, DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, WSL_INTEROP]
  ci-run: [GITHUB_SHA, 'GITHUB_REF*', GITHUB_HEAD_REF, GITHUB_BASE_REF, 'GITHUB_RUN_*', GITHUB_JOB, 'GITHUB_WORKFLOW*',
           'GITHUB_EVENT_*', 'GITHUB_*ACTOR*', GITHUB_ACTION, 'GITHUB_ACTION_*', GITHUB_ENV, GITHUB_PATH, GITHUB_OUTPUT,
           GITHUB_STATE, GITHUB_STEP_SUMMARY, RUNNER_NAME, RUNNER_TRACKING_ID, 'ACTIONS_*', HOSTNAME, INVOCATION_ID,
           JOURNAL_STREAM, SYSTEMD_EXEC_PID, 'GITHUB_*_URL']

# The configuration files of each linter. A linter may also have a section in one of `shared-configs`.
linter-configs:
  black: []
  clang-format: [.clang-format, _clang-format, .clang-format-ignore]
  clang-tidy: [.clang-tidy]
  clippy: [clippy.toml, .clippy.toml]
  codespell: [.codespellrc]
  cpplint: [CPPLINT.cfg]
  eslint: ['.eslintrc*', 'eslint.config.*', .eslintignore]
  flake8: [.flake8]
  isort: [.isort.cfg]
  markdownlint: ['.markdownlint*']
  mypy: [mypy.ini, .mypy.ini]
  prettier: ['.prettierrc*', 'prettier.config.*', .prettierignore]
  pylint: [.pylintrc, pylintrc]
  pyright: [pyrightconfig.json]
  ruff: [ruff.toml, .ruff.toml, .ignore]
  shellcheck: [.shellcheckrc]
  yamllint: ['.yamllint*']
shared-configs: [pyproject.toml, setup.cfg, tox.ini]

# Each program reads these files by default, and they decide what it runs.
implied-scripts:
  make: [Makefile, makefile, GNUmakefile, '*.mk']
  pytest: [pytest.ini, conftest.py]
  tox: [tox.ini]
  nox: [noxfile.py]
  just: ['[jJ]ustfile']
