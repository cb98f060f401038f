# Every key of a policy. Validation, defaults and `gatehouse rules` all come from here.
#
#   keys       a map with these keys          each       a map of user-named entries, each like this
#   list       a list (or one bare item)      choices    one of these words
#   type       boolean, integer, duration, path, pattern or any; otherwise text that is not empty
#   default    the value when none is given   required   there is no default
#   short-for  the key that a bare value sets adds-to    the file of rules/ that the value is laid over
#   refers-to  the items name entries of another map

keys:
  version: {type: integer, help: The format of this file.}
  extends: {list: true, help: 'Packs or files to build on, in order.'}
  trunk: {help: The branch that changes are merged into.}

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
          policy: {choices: [ai, strict], default: ai, help: What is refused.}
          allow: {list: true, help: 'Trailer keys that are always accepted, such as Assisted-by.'}
          strip: {type: boolean, default: 'false', help: 'At commit, remove the credit instead of refusing.'}
          refuse-ai-author: {type: boolean, default: 'false', help: Also refuse an AI tool as author or committer.}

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
          max-length: {type: integer, default: '72', help: 'In characters; 0 for no limit.'}
          conventional: {type: boolean, default: 'false', help: Require the Conventional Commits form.}
          types:
            list: true
            default: [build, chore, ci, docs, feat, fix, perf, refactor, revert, style, test]
            help: The types that `conventional` accepts.
          pattern: {type: pattern, help: An RE2 pattern that must occur in the subject.}

      banned-terms:
        help: Refuses listed words in commit messages.
        short-for: level
        keys:
          <<: *common
          terms: {list: true, help: 'Whole words or phrases, in any letter case.'}
          patterns: {list: true, type: pattern, help: RE2 patterns.}

      format:
        help: Refuses misformatting that a change brings in.
        short-for: level
        keys:
          <<: *common
          formatters:
            list: true
            refers-to: &formatter {path: rules.format.define, noun: formatter}
            help: The formatters to run. Unset, each one runs where its own config file applies.
          without: {list: true, refers-to: *formatter, help: Formatters that never run.}
          versions:
            each: {}
            refers-to: *formatter
            help: 'The version that a formatter must have, as in {clang-format: "18"}.'
          lines: {choices: [changed, all], default: changed, help: Which lines of a changed file count.}
          whole-tree: {choices: [error, warn], default: error, help: How `check --all` rates misformatting.}
          timeout: {type: duration, default: '300', help: For one run of a formatter.}
          define:
            adds-to: formatters
            help: More formatters, or changes to the built-in ones.
            each:
              keys:
                command: {list: true, required: true, help: The program and its arguments.}
                files: {list: true, required: true, help: The paths that it formats.}
                input: {choices: [files, stdin, folder], default: files, help: How it gets the code.}
                config:
                  list: true
                  short-for: file
                  help: Its config files, which switch it on for their folder.
                  keys:
                    file: {required: true}
                    contains: {type: pattern}
                reads: {list: true, help: Other files that change its result.}
                follows: {type: pattern, help: Captures the path of a file that a config file includes.}
                option-from:
                  help: An option whose value is captured from the nearest file that has it.
                  keys:
                    option: {required: true}
                    file: {required: true}
                    pattern: {type: pattern, required: true}
                search: {list: true, type: path, help: Folders of the checkout to search before PATH.}
                link: {list: true, type: path, help: Ignored paths of the checkout that it needs.}
                version-arguments: {list: true, help: The arguments that make it print its version.}
                proxy: {type: boolean, default: 'false', help: The program may stand for several versions.}
                empty-file: {help: 'The least that it accepts, if not a blank line.'}
                install: {help: How to get it.}

  gates:
    each:
      short-for: run
      keys:
        <<: *common
        run: {required: true, help: 'A command for /bin/sh, run at the root of the snapshot.'}
        needs: {list: true, refers-to: {path: gates, noun: gate}, help: Gates that must pass first.}
        requires: {list: true, help: '`gpu`, or programs that must be on PATH.'}
        if-missing: {choices: [block, skip], default: block, help: What happens without them.}
        when: {list: true, choices: [commit, push, ci, release], default: [push, ci], help: When it runs.}
        timeout: {type: duration, default: '1800', help: After this long the gate fails.}
        link: {list: true, type: path, help: Ignored paths of the checkout to bring into the snapshot.}
        env: {each: {type: any}, help: Variables to set.}
