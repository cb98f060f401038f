# Every key of a policy. Validation, defaults, `gatehouse rules` and each rule's settings struct all come from here.
#
#   keys       a map with these keys          each       a map of user-named entries, each like this
#   list       a list (or one bare item)      choices    one of these words
#   type       boolean, integer, duration, path, folder (a path, or "."), link (a path, or "../NAME"),
#              pattern or any; else text that is not empty
#   form       the `pattern` that the text must match, and what that is `like` in words
#   default    the value when none is given   required   there is no default
#   short-for  the key that a bare value sets adds-to    the file of rules/ that the value is laid over
#   refers-to  the items name entries of another map
#   any-name   the names of the entries of `each` can be any text, such as a path
#   enum       the name of a C++ enum that several keys share for their choices
#   one-of     at most one of these keys may be given
#   any-of     at least one must be, unless the level is off
#
# An entry under `adds-to` that has the key `from` is laid over the built-in entry of that name.

keys:
  version: {type: integer, help: The format of this file.}
  extends: {list: true, help: 'Packs or files to build on, in order.'}
  trunk: {help: The branch that changes are merged into.}
  long-lived:
    list: true
    default: [develop, release/*, releases/*, 'release-[0-9]*']
    help: Other branches that pull requests go into.
  guidance: {list: true, help: More files that `gatehouse review` gives a reviewer.}
  exempt-authors:
    list: true
    default: ['dependabot[bot]', 'renovate[bot]', renovate-bot, bot@renovateapp.com, 'pre-commit-ci[bot]', 'github-actions[bot]']
    help: Logins, names or addresses that the rules for messages and pull requests exempt. `bots` stands for every bot.
  fix:
    choices: [manual, on-commit]
    enum: FixMode
    default: manual
    help: Whether the pre-commit hook applies fixes, or only `gatehouse fix` does.

  tools:
    help: Programs that uv installs from the Python package index, each with its version.
    each:
      short-for: version
      keys:
        version:
          required: true
          form: {pattern: 'v?[0-9]+(\.[0-9]+)*([.+!-]?[a-z0-9]+)*', like: a version such as 0.14.2}
          help: The exact version.
        package:
          form: {pattern: '[a-z0-9][a-z0-9._-]*(\[[a-z0-9._,-]+\])?', like: 'the name of a package, such as bandit[toml]'}
          help: The package that has the program, if its name differs.
        with: &with
          list: true
          form:
            pattern: '[a-z0-9][a-z0-9._-]*(\[[a-z0-9._, -]+\])?( *[<>=!~]=?=? *[a-z0-9.*+!-]+ *,?)*( *;[a-z0-9_.*,<>=!~()"'' -]+)?'
            like: a package of the index, such as regex==2025.9.18
          help: More packages to install beside it.
        python: &python
          form: {pattern: '3\.[0-9]+', like: a version of Python such as 3.12}
          help: The version of Python to run it with.

  rules:
    keys:
      attribution:
        help: Refuses credit to AI tools in commit messages or, under `strict`, any trailer.
        short-for: level
        keys:
          <<: &common
            level: {choices: [error, warn, 'off'], default: error, help: Whether a finding refuses or only warns.}
            paths: {list: true, help: Apply only to these paths.}
            exclude: {list: true, help: Never apply to these paths.}
          policy: {choices: [ai, strict], default: ai, help: '`ai` refuses credit to AI tools, and `strict` refuses every trailer.'}
          allow: {list: true, help: 'Trailer keys that are always accepted, such as Assisted-by.'}
          strip: {type: boolean, default: 'false', help: 'At commit, remove the credit instead of refusing.'}
          refuse-ai-author: {type: boolean, default: 'false', help: Also refuse an AI tool as author or committer.}
          pull-request:
            choices: [refuse, strip, 'off']
            default: refuse
            help: What to do about credit in a pull request's title and description.

      signoff:
        help: Requires a Signed-off-by trailer that matches the author (the DCO).
        short-for: level
        keys: *common

      signature:
        help: Requires pushed commits to carry a signature.
        short-for: level
        keys: *common

      subject:
        help: Checks the first line of a message, and refuses fixup commits at push.
        short-for: level
        keys:
          <<: *common
          max-length: {type: integer, default: '72', help: The maximum length in characters. 0 means no limit.}
          conventional: &conventional {type: boolean, default: 'false', help: Require the Conventional Commits form.}
          types: &types
            list: true
            default: [build, chore, ci, docs, feat, fix, perf, refactor, revert, style, test]
            help: The types that `conventional` accepts.
          pattern: {type: pattern, help: An RE2 pattern that must occur in the subject.}
          max-body-line-length: {type: integer, default: '0', help: The maximum length of a line of the body. 0 means no limit.}

      branch:
        help: Refuses commits on and pushes to protected branches, and checks the names of other branches.
        short-for: level
        any-of: [protect, pattern]
        keys:
          <<: *common
          protect: {list: true, help: 'The branches that change only through pull requests, as globs or `re:` patterns.'}
          pattern: {type: pattern, help: An RE2 pattern that must occur in the name of a branch.}

      banned-terms:
        help: Refuses listed words in commit messages.
        short-for: level
        keys:
          <<: *common
          terms: {list: true, help: 'Words or phrases to refuse, in any letter case.'}
          patterns: {list: true, type: pattern, help: RE2 patterns to refuse.}

      pr-title:
        help: Checks the title of a pull request.
        short-for: level
        keys:
          <<: *common
          max-length: {type: integer, default: '100', help: The maximum length in characters. 0 means no limit.}
          conventional: *conventional
          types: *types
          pattern: {type: pattern, help: An RE2 pattern that must occur in the title.}
          exempt-authors: &exempt-authors
            list: true
            help: Replaces the policy's `exempt-authors` for this rule.

      pr-template:
        help: Requires a pull request's description to fill in the base's template.
        short-for: level
        keys:
          <<: *common
          template: {type: path, help: 'The path of the template, if it is not where GitHub looks.'}
          required: {list: true, help: 'The headings of the sections that must contain text. By default, they are inferred from the template.'}
          optional: {list: true, help: 'The headings of the sections that may be left as they are.'}
          checklist: {choices: [error, warn, 'off'], default: error, help: The level of the finding for an unanswered item.}
          exempt-authors: *exempt-authors

      changelog:
        help: Requires a changelog entry where a pull request calls for one, and checks each new entry.
        short-for: level
        keys:
          <<: *common
          file: {list: true, help: 'The changelog file. The default is CHANGELOG, CHANGES, HISTORY or NEWS, at the root or in docs.'}
          fragments: {list: true, help: Paths in which each file is one entry.}
          labels:
            list: true
            default: [feature, enhancement, bug, breaking, breaking-change, deprecation]
            help: Labels that call for an entry.
          types: {list: true, default: [feat, fix], help: Conventional Commits types in the title that call for an entry.}
          exempt-labels: {list: true, default: [no-changelog, skip-changelog], help: Labels that waive the requirement for an entry.}
          exempt-authors: *exempt-authors
          sections: {list: true, help: 'The headings that a new entry may be placed under. The default is those that the file already uses.'}
          max-sentences: {type: integer, default: '2', help: The maximum number of sentences in an entry. 0 means no limit.}
          internal-ids:
            list: true
            type: pattern
            default:
              - '(?i)\b(?:nv ?bugs?[\s:#/_-]*(?:id[\s:#]*)?\d{5,}|bug[\s:#]*(?:id[\s:#]*)?\d{7,}|nvbugs\w*\.\S+/\d{5,}|b/\d{7,}|rdar://\S*\d)'
              - '(?:^|[\s(\[/])([A-Z]{4,}-(?:[3-9]\d{3}|2[1-9]\d\d|1[0-8]\d\d|\d{5,}))(?:$|[\s)\],:;>]|\.(?:\s|$))'
            help: RE2 patterns for ids that readers cannot look up.

      format:
        help: Refuses misformatted lines that a change introduces.
        short-for: level
        keys:
          <<: *common
          formatters:
            list: true
            refers-to: &formatter {path: rules.format.define, noun: formatter}
            help: The formatters to run. By default, each formatter runs where its own config file applies.
          without: {list: true, refers-to: *formatter, help: The formatters that must never run.}
          versions:
            each: {}
            refers-to: *formatter
            help: 'The version that a formatter must have, as in {clang-format: "18"}.'
          lines: {choices: [changed, all], default: changed, help: Which lines of a changed file must be formatted.}
          whole-tree: {choices: [error, warn], default: error, help: The level of findings under `check --all`.}
          timeout: {type: duration, default: '300', help: How long one run of a formatter may take.}
          define:
            adds-to: formatters
            help: Your own formatters, or changes to the built-in ones.
            each:
              keys:
                <<: &program
                  command: {list: true, required: true, help: The program and its arguments.}
                  files: {list: true, required: true, help: The paths that it is given.}
                  from: {help: The built-in definition to start from.}
                  args: {list: true, help: More arguments for the command.}
                  with: {<<: *with, help: The packages of an environment of its own.}
                  python: *python
                  config:
                    list: true
                    short-for: file
                    help: Its config files, which switch it on for their folder.
                    keys:
                      file: {required: true}
                      contains: {type: pattern}
                  reads: {list: true, help: Other files that change its result.}
                  follows: {type: pattern, help: A pattern that captures the path of a file that a config file includes.}
                  imports: {choices: [none, python, shell], enum: Imports, default: none, help: The kind of imports that it looks up in the project.}
                  search: {list: true, type: path, help: Folders of the checkout to search before PATH.}
                  link: {list: true, type: path, help: Ignored paths of the checkout that it needs.}
                  version-arguments: {list: true, help: The arguments that make it print its version.}
                  proxy: {type: boolean, default: 'false', help: Whether the same binary can run different versions.}
                  install: {help: How to install it.}
                input: {choices: [files, stdin, folder], default: files, help: How it receives the code.}
                option-from:
                  help: An option whose value is captured from the nearest file that has it.
                  keys:
                    option: {required: true}
                    file: {required: true}
                    pattern: {type: pattern, required: true}
                empty-file: {help: 'The smallest input that it accepts. The default is a blank line.'}
                exclusive: {type: boolean, default: 'true', help: 'Whether it keeps its files from later formatters, if `formatters` is not set.'}

      lint:
        help: Runs linters on the changed files, and refuses the findings that a change introduces.
        short-for: level
        keys:
          <<: *common
          linters:
            list: true
            refers-to: &linter {path: rules.lint.define, noun: linter}
            help: The built-in linters to run. By default, each linter runs where its own config file applies.
          without: {list: true, refers-to: *linter, help: The linters that must never run.}
          whole-tree: &whole-tree {choices: [error, warn], default: error, help: The level of findings under `check --all`.}
          timeout: {type: duration, default: '600', help: How long one run of a linter may take.}
          define:
            adds-to: linters
            help: Your own linters, or changes to the built-in ones.
            each:
              keys:
                <<: *program
                level: {choices: [error, warn, 'off'], default: error, help: Whether its findings refuse or only warn.}
                when: {list: true, choices: [commit, push, ci, manual], enum: Trigger, default: [commit, push, ci], help: When it runs.}
                config:
                  list: true
                  short-for: file
                  help: Its config files, which switch it on for their folder.
                  keys:
                    file: {required: true}
                    contains: {type: pattern}
                    args: {list: true}
                fix: {list: true, help: The command that corrects the files.}
                scope: {choices: [project, file], default: project, help: 'Whether it sees the whole project, or only its files and their config.'}
                input: {choices: [files, text-files, none], default: files, help: Which file names are appended to the command.}
                start-in: {choices: [root, config], default: root, help: Whether it starts at the root or in the folder of its config file.}
                batch: {type: integer, help: The largest number of files for one run.}
                path-prefix: {help: Text to put before each file name.}
                pattern: {type: pattern, help: 'A pattern for one finding, with the named groups path, line, code, message and warning.'}
                exit-codes: {list: true, type: integer, default: ['0', '1'], help: The exit codes which mean that it ran to completion.}
                unreadable-codes: {list: true, help: The codes with which it says that it could not read a file.}
                env: {each: {type: any}, help: Environment variables to set.}

      pre-commit:
        help: Has prek run hooks of .pre-commit-config.yaml in a private checkout.
        short-for: level
        any-of: [hooks]
        keys:
          <<: *common
          hooks: {list: true, help: The ids or aliases of the hooks.}
          config: {type: path, default: .pre-commit-config.yaml, help: The file that defines them.}
          whole-tree: *whole-tree
          timeout: {type: duration, default: '1800', help: 'How long one hook may take, including its installation.'}

      size:
        help: Counts the lines of source code that a pull request adds, and warns if they are too many to review.
        short-for: level
        keys:
          <<: *common
          level: {choices: [error, warn, 'off'], default: warn, help: Whether a finding refuses or only warns.}
          limit: {type: integer, default: '500', help: The maximum number of added source lines.}
          tolerance: {type: integer, default: '25', help: The percentage by which a change may exceed the limit and still pass.}
          exempt-labels: {list: true, default: [size-exempt], help: The labels that exempt a pull request from the limit.}
          exempt-by-reason: {type: boolean, default: 'true', help: 'Whether a line "Size-Exempt: <why>" exempts a pull request.'}
          source: {list: true, help: 'Paths that are source code, whatever else they look like.'}
          test: {list: true, help: More paths that are tests.}
          docs: {list: true, help: More paths that are documentation.}
          config: {list: true, help: More paths that are configuration or data.}
          generated: {list: true, help: More paths that are generated.}
          vendored: {list: true, help: More paths that belong to another project.}
          binary: {list: true, help: More paths that are not text.}

      stack:
        help: Verifies the series of stacked pull requests that a branch belongs to.
        short-for: level
        keys:
          <<: *common
          titles: {choices: [error, warn, 'off'], default: error, help: 'The level for a missing or wrong [x/N] in a title.'}
          descriptions: {choices: [error, warn, 'off'], default: error, help: The level for a description that lacks the merge order or a link.}
          tests: {choices: [error, warn, 'off'], default: warn, help: The level for a slice that adds source code but no tests.}
          merge-order: {choices: [error, warn, 'off'], default: error, help: The level in CI for a slice that has an open slice below it.}
          not-slices: {list: true, help: 'Globs for branches that are never treated as a slice, such as references.'}
          network: {type: boolean, default: 'false', help: 'Whether to ask GitHub outside CI too, for example at push.'}
          pull-requests: {help: 'A file written by `gh pr list --json`, to read instead of asking GitHub.'}

      protected:
        help: Refuses a coding agent's change to files that only people edit, and flags any change to them for review.
        short-for: level
        keys:
          <<: *common
          paths: {list: true, default: [AGENTS.md, CLAUDE.md, GEMINI.md], help: The files that only people may edit.}

      never-commit:
        help: Refuses files that must stay on one machine.
        short-for: level
        keys: &listed
          <<: *common
          paths: {list: true, help: The files and folders that the rule guards.}
          message: &message {help: 'Your own reason or advice, which is added to each finding.'}

      frozen:
        help: Refuses any change to these paths.
        short-for: level
        keys: *listed

      no-new-files:
        help: Refuses new files in these paths.
        short-for: level
        keys: *listed

      conflict-markers:
        help: Refuses the markers that a merge conflict leaves behind.
        short-for: level
        keys: &samples
          <<: *common
          fixtures:
            list: true
            default: [testdata/, test_data/, test-data/, fixtures/, __fixtures__/, __snapshots__/, '**/test*/data/',
                      '*.snap', '*.golden', '*.expected', '*.patch', '*.diff']
            help: Paths where a finding is only a warning.

      private-keys:
        help: Refuses private keys, even if a later commit removes them.
        short-for: level
        keys: &secret
          <<: *common
          fixtures: {list: true, help: 'Paths where a finding is only a warning.'}

      secrets:
        help: Refuses access tokens and passwords in URLs, even if a later commit removes them.
        short-for: level
        keys: *secret

      large-files:
        help: Refuses a file that grows past a size limit, or that is over it and more than doubles.
        short-for: level
        keys:
          <<: *common
          max-kib: {type: integer, default: '1024', help: The size limit in KiB.}

      case-collisions:
        help: Refuses a name that differs from another only in letter case.
        short-for: level
        keys: *samples

      symlinks:
        help: Refuses symbolic links that are broken or point outside the repository.
        short-for: level
        keys: *samples

      hidden-unicode:
        help: Refuses characters that reorder or hide text in source and Markdown.
        short-for: level
        keys: *samples

      trailing-whitespace:
        help: Refuses spaces and tabs at the end of a line.
        short-for: level
        keys: &exact
          <<: *common
          exclude: &verbatim
            list: true
            default: [testdata/, test_data/, test-data/, fixtures/, __fixtures__/, __snapshots__/, '**/test*/data/',
                      '*.snap', '*.golden', '*.expected', '*.patch', '*.diff', '*.tsv', '*.csv', '*.svg', '*.map',
                      '*.min.*', '*.pdf', '*.pkl', '*.p[bgp]m', '*.jinja', '*.jinja2', '*.j2', '*.tmpl', prompts/,
                      '*prompt*.txt', '*vocab*.txt', merges.txt]
            help: Never apply to these paths.

      final-newline:
        help: Requires a text file to end with a line break.
        short-for: level
        keys:
          <<: *exact
          blank-lines: {choices: [allow, refuse], default: allow, help: Whether a file may end with blank lines.}

      line-endings:
        help: Refuses a file that mixes line endings, or that has the wrong kind.
        short-for: level
        keys:
          <<: *exact
          require: {choices: [consistent, lf, crlf], default: consistent, help: The line endings that a file must have.}

      byte-order-mark:
        help: Refuses the byte order mark of UTF-8 at the start of a file.
        short-for: level
        keys: *exact

      tabs:
        help: Refuses tab characters, except in the files whose format needs them.
        short-for: level
        keys:
          <<: *exact
          width: {form: {pattern: '[1-9][0-9]?', like: a number from 1 to 99}, default: '4', help: The distance between tab stops for the fix.}

      shebangs:
        help: Requires a text file to be executable if, and only if, it starts with a shebang.
        short-for: level
        keys:
          <<: *samples
          executable-needs-shebang: {type: boolean, default: 'true', help: Refuse an executable text file that has no shebang.}
          shebang-needs-executable: {type: boolean, default: 'true', help: Refuse a file that has a shebang and is not executable.}

      sorted-requirements:
        help: Requires the packages in pip's requirements files to be sorted and listed once.
        short-for: level
        keys:
          <<: *samples
          paths: {list: true, default: ['re:(requirements|constraints).*\.txt$'], help: The requirements files.}

      yaml-syntax:
        help: Refuses YAML files that do not parse.
        short-for: level
        keys:
          <<: *samples
          paths: {list: true, default: ['*.yaml', '*.yml', '*.YAML', '*.YML'], help: The YAML files.}

      json-syntax:
        help: Refuses JSON files that do not parse.
        short-for: level
        keys:
          <<: *samples
          paths: {list: true, default: ['*.json', '*.JSON', '*.jsonc', '*.ipynb'], help: The JSON files.}
          comments:
            list: true
            default: ['*.jsonc', 'tsconfig*.json', 'jsconfig*.json', .vscode/, .devcontainer/, .devcontainer.json, .zed/,
                      .gemini/, .eslintrc.json, .markdownlint.json, .oxlintrc.json, .oxfmtrc.json, api-extractor*.json,
                      pyrightconfig.json, deno.json, language-configuration.json]
            help: The files that may contain comments and trailing commas.

      toml-syntax:
        help: Refuses TOML files that do not parse.
        short-for: level
        keys:
          <<: *samples
          paths: {list: true, default: ['*.toml', '*.TOML', Pipfile, Cargo.lock, poetry.lock, uv.lock], help: The TOML files.}

      python-syntax:
        help: Refuses Python files that do not parse.
        short-for: level
        keys:
          <<: *samples
          paths: {list: true, default: ['*.py', '*.pyw', '*.PY', 'shebang:python*'], help: The Python files.}
          python: {<<: *python, help: The version of Python that parses them. The default is the `python3` on PATH.}

      patterns:
        help: Refuses named patterns in code or comments.
        short-for: level
        keys:
          <<: *common
          ban:
            help: The banned patterns, by name.
            each:
              short-for: pattern
              keys:
                <<: &ban
                  <<: *common
                  pattern: {type: pattern, required: true}
                  message: *message
                in: {list: true, choices: [code, comments, both], default: [both]}
                waivable: {type: boolean, default: 'true', help: Whether a waiver or the baseline can accept a finding.}

      headers:
        help: Requires a text, such as a licence, at the top of source files.
        short-for: level
        one-of: [text, pattern, file]
        any-of: [text, pattern, file, define]
        keys:
          <<: &header
            <<: *common
            text: {list: true, help: 'The header, or a list of headers of which any one is accepted. `{year}` stands for a year or a range.'}
            file: {type: path, help: 'A tracked file that holds the header, to use instead of `text`. Any year is accepted.'}
            pattern: {type: pattern, help: An RE2 pattern to use instead of `text`.}
            within: {type: integer, default: '20', help: The header must start within this many lines of the top.}
            comment-style: {help: "How the fix writes the comment, as in '#' or '/*| *| */'. The default is the style of the file's language."}
          define:
            help: More headers, by name, each for its own paths.
            each:
              one-of: [text, pattern, file]
              any-of: [text, pattern, file]
              keys: *header

      budgets:
        help: Limits the lines or words of a file.
        short-for: level
        keys:
          <<: *common
          lines: {type: integer, help: The maximum number of lines in a file.}
          words: {type: integer, help: The maximum number of words in a file.}
          limits:
            list: true
            help: Different limits for some of the files. The last entry that matches a file wins.
            any-of: [lines, words]
            keys:
              paths: {list: true, required: true}
              lines: {type: integer}
              words: {type: integer}

      doc-links:
        help: Refuses links, anchors and paths in Markdown that point at nothing.
        short-for: level
        keys:
          <<: *samples
          code-paths: {choices: [error, warn, 'off'], default: error, help: The level of the finding for a missing path in backticks.}
          ignore: {list: true, help: Globs for targets that do not have to exist.}

      claims:
        help: Checks that names and values in the docs match the code, and bans phrases from the docs.
        short-for: level
        keys:
          <<: *common
          symbols:
            help: Names in a doc that must exist in the code.
            each:
              one-of: [symbol, says]
              keys:
                <<: &claim
                  level: {choices: [error, warn, 'off'], default: error}
                  doc: {list: true, required: true}
                  in: {list: true, required: true}
                symbol: {list: true}
                says: {type: pattern}
          values:
            help: Versions or numbers in a doc that must equal those in a file.
            each:
              keys:
                <<: *claim
                says: {type: pattern, required: true}
                equals: {type: pattern, required: true}
          phrases:
            help: Phrases that the docs must not contain.
            each:
              short-for: pattern
              keys: *ban

      generated:
        help: Runs generators again, and requires the committed files to equal what they write.
        short-for: level
        keys:
          <<: *common
          generators:
            help: The generators, by name.
            each:
              keys:
                level: {choices: [error, warn, 'off'], default: error}
                run: {required: true}
                inputs: {list: true, required: true}
                outputs: {list: true, required: true}
                requires: {list: true}
                if-missing: {choices: [block, skip], enum: IfMissing, default: block}
                link: {list: true, type: path}
                env: {each: {type: any}}
                timeout: {type: duration, default: '300'}

      kernels:
        help: Compiles the CUDA sources and Triton kernels that a change affects, and compares them with the base's.
        short-for: level
        one-of: [cmake, compile-commands, build-toml, setup-py, jit]
        keys:
          <<: *common
          cmake:
            short-for: source
            help: The CMake project to take the sources and their flags from.
            keys:
              source: {type: folder, default: .}
              options: {list: true}
              generate: {list: true}
          compile-commands: {help: The compile_commands.json in your checkout to take the sources and their flags from.}
          build-toml: {list: true, help: The Hugging Face build.toml files to take the sources and their flags from.}
          setup-py:
            short-for: source
            help: The folders of the PyTorch extensions whose setup.py gives the sources and their flags.
            keys:
              source: {list: true, type: folder, default: [.]}
              env: {each: {type: any}}
          jit: {list: true, help: The Python files that compile the sources at run time.}
          instantiate:
            help: Headers to compile on their own, each with the templates to build.
            any-name: true
            each:
              short-for: templates
              keys:
                templates: {list: true}
          triton:
            short-for: paths
            help: Where the GPU code in Python is, and the launches with which its Triton kernels are compiled.
            keys:
              paths: {list: true}
              launches: {type: path, default: triton-launches.jsonl}
          include: {list: true, help: More folders to search for headers.}
          flags: {list: true, help: More options for nvcc.}
          link: {list: true, type: path, help: Ignored paths of the checkout that the sources need.}
          arch:
            list: true
            form: &architecture
              pattern: '(sm_?|compute_)?[1-9][0-9]?\.?[0-9][af]?(\+ptx|-real|-virtual)?'
              like: an architecture such as sm_80 or sm_90a
            help: "The architectures to compile for. The default is the project's own list, or else sm_80."
          push-arch: {list: true, form: *architecture, help: A shorter list of architectures for the pre-push hook.}
          push-time: {type: duration, default: '180', help: How long the pre-push hook goes on starting compiles.}
          jobs: {type: integer, default: '0', help: 'How many compiles run at the same time. 0 means one for each CPU core.'}
          launcher: {list: true, help: 'A command to put in front of nvcc, such as sccache.'}
          timeout: {type: duration, default: '1800', help: How long one compile or one run of CMake or setup.py may take.}
          if-missing: {choices: [block, skip], enum: IfMissing, default: block, help: What happens if this machine lacks something that a compile needs.}
          spills: {choices: [error, warn, 'off'], default: error, help: The level for a new or larger spill.}
          occupancy: {choices: [error, warn, 'off'], default: warn, help: The level for lower occupancy.}
          machine-code: {choices: [error, warn, 'off'], default: warn, help: The level for a change that usually makes machine code slower.}
          whole-tree: {choices: [error, warn], default: warn, help: 'The level for a spill under `--all`, which has no base.'}
          block-size:
            form: &threads {pattern: '[1-9][0-9]{0,2}|10[01][0-9]|102[0-4]', like: a number of threads from 1 to 1024}
            default: '256'
            help: The number of threads per block to assume for a kernel without launch bounds.
          budgets:
            list: true
            help: Absolute limits for the resources of some kernels.
            keys:
              <<: &kernel
                kernel: {required: true}
                paths: {list: true}
                arch: {list: true, form: *architecture}
              registers: {type: integer}
              spills: {type: integer}
              stack: {type: integer}
              instructions: {type: integer}
              shared: {type: integer}
              occupancy: {form: {pattern: '(100|[1-9]?[0-9])%?', like: a percentage from 0 to 100}}
              block-size: {form: *threads}
          waivers:
            list: true
            help: Kernels whose findings become notes, each with a reason.
            keys:
              <<: *kernel
              reason: {required: true}
          tests:
            list: true
            refers-to: &gate {path: gates, noun: gate}
            help: The gates that run the kernels' tests.

      prove:
        help: Requires the tests of a bug fix to fail when the fix is reverted.
        short-for: level
        one-of: [run, gate]
        keys:
          <<: *common
          run: {help: 'The command that runs the tests. By default, the test gates run them, or else pytest or CTest.'}
          build: {help: A command that builds the tests before `run`.}
          gate: {list: true, refers-to: *gate, help: 'The gates that run the tests, instead of `run`.'}
          timeout: {type: duration, help: "How long each command may run. The default is a gate's own timeout, or else 10 minutes."}
          tests: {list: true, help: 'Globs for more files that are tests, and so are not reverted.'}
          types: {list: true, default: [fix], help: The types of title or subject that require a proof.}
          labels: {list: true, help: The labels that require a proof.}
          exempt-labels: {list: true, default: [no-test], help: The labels that exempt a fix which cannot be tested.}
          when: {list: true, choices: [push, ci], enum: Trigger, default: [push, ci], help: When the rule runs.}

      workflows:
        help: Verifies the ledgers that `gatehouse stage` keeps.
        short-for: level
        keys:
          <<: *common
          require-complete: {type: boolean, default: 'false', help: Refuse to merge a task that has not passed every stage.}
          required-for: {list: true, help: Paths that may change only as part of a task.}
          signed-reviews: {type: boolean, default: 'false', help: Require each approval to be added by a commit that its reviewer has signed.}
          define:
            help: The workflows, by name.
            each:
              keys:
                folder: {type: path, default: .stages}
                code: {list: true, default: ['*', '!*.md', '!/docs/']}
                shapes: {type: path}
                templates: {each: {type: any}}
                stages:
                  required: true
                  each:
                    keys:
                      artifacts: {list: true, type: path}
                      gates: {list: true, refers-to: *gate}
                      lasting: {list: true, refers-to: *gate}
                      reviews: {form: {pattern: '[0-9]', like: a number from 0 to 9}, default: '0'}
                      returns-to: {}
                      freeze: {list: true, type: path}
                      variants: {type: boolean, default: 'false'}

  agents:
    keys:
      stage: {<<: &permission {choices: [allow, ask, deny], enum: Permission, default: allow}, help: Whether an agent may change the index.}
      commit: {<<: *permission, help: Whether an agent may create commits.}
      push: {<<: *permission, help: Whether an agent may push.}
      pull-request: {<<: *permission, help: Whether an agent may open or merge a pull request.}
      stage-new-nix: {choices: [allow, ask, deny], enum: Permission, help: 'Whether an agent may stage new .nix files. The default is the value of `stage`.'}
      pip-under-nix: {<<: *permission, help: Whether an agent may run pip or uv where .envrc uses Nix.}

  gates:
    each:
      short-for: run
      one-of: [junit, findings, benchmark]
      keys:
        <<: *common
        run: {required: true, help: 'A shell command, run at the root of the snapshot.'}
        needs: {list: true, refers-to: *gate, help: Gates that must pass first.}
        requires: {list: true, help: 'What the machine must have: `gpu`, or programs that must be on PATH.'}
        if-missing: {choices: [block, skip], enum: IfMissing, default: block, help: What happens if a requirement is missing.}
        when: {list: true, choices: [commit, push, ci, release], enum: Trigger, default: [push, ci], help: When the gate runs.}
        timeout: {type: duration, default: '1800', help: How long the command may run before the gate fails.}
        link: {list: true, type: link, help: 'Ignored paths of the checkout, or folders beside it, to link into the snapshot.'}
        env: {each: {type: any}, help: Environment variables to set.}
        junit: {list: true, help: Globs for the JUnit XML reports that the command writes. The gate then passes only if a test ran.}
        require-tests: {type: boolean, default: 'false', help: 'Pass only if a report or the output shows that a test ran, and not by the exit code alone.'}
        test-budget:
          form: {pattern: 'off|[1-9][0-9]{0,4} ?(ms|s|m|min)?', like: 'a time such as 500ms or 5s, or off'}
          help: How long a test that the change adds may take. The default is 5s.
        sanitizers:
          list: true
          choices: [memcheck, racecheck, initcheck, synccheck]
          help: Run the command under each of these compute-sanitizer tools.
        launcher: {list: true, help: 'A command to put in front of the script, such as srun.'}
        findings: {type: path, help: 'For a linter: `output`, or the file that it writes its findings to.'}
        exit-codes: {list: true, type: integer, help: 'The exit codes which mean that a linter ran to completion. The default is 0 and 1.'}
        sources: {list: true, help: Globs for the files that the command processes one by one.}
        benchmark:
          help: The result files of a benchmark, and how to compare them.
          short-for: candidate
          keys:
            candidate: {required: true, type: path, help: The file with the results to check.}
            reference: {type: path, help: 'The file with the results of the reference. By default, the command also runs on the base.'}
            rounds:
              form: {pattern: '[1-9][0-9]?', like: a number from 1 to 99}
              help: How many times the command runs on each side. The default is 3 against the base, and otherwise 1.
            min-ratio:
              form: {pattern: '0?\.[0-9]*[1-9][0-9]*|[1-9][0-9]{0,2}(\.[0-9]+)?', like: 'a number above 0, such as 0.99'}
              default: '0.99'
              help: The share of the reference's speed that every shape must exceed.
            metric: {help: 'The value to compare: a column, a counter or a summary.'}
            unit: {help: 'The unit of that value, if the table does not state it.'}
            better: {choices: [lower, higher], help: 'Which values are better, if the unit does not tell.'}
            decimal: {choices: [point, comma], help: 'The decimal mark, if the table is ambiguous.'}
            shape: {list: true, help: The columns of a table that identify a shape.}
            ignore: {list: true, type: pattern, help: Patterns for shapes to leave out.}
            reference-name: {help: 'What the reference is called, in a file with several implementations.'}
            candidate-name: {help: What the candidate is called in such a file.}
