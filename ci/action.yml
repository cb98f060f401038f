name: Gatehouse
description: Checks a pull request, merge group or push against the Gatehouse policy of its base.

inputs:
  token:
    description: Used to write the comment and the size label, and to look up stacks. The checks do not need write access.
    default: ${{ github.token }}
  only:
    description: Run only these rules or gates, separated by commas.
    default: ''
  skip:
    description: Skip these rules or gates, because another job runs them.
    default: ''
  when:
    description: With `release`, run the release gates on the checked-out commit.
    default: ''
  shard:
    description: Build part I of N of the kernels, as in 2/4.
    default: ''
  name:
    description: Keeps this job's comment and cache apart from those of other jobs. The default is derived from `only` and `shard`.
    default: ''
  from:
    description: Reports of other linters, one [NAME=]FILE on each line.
    default: ''
  sarif:
    description: A file to write the findings to, as SARIF.
    default: ''
  comment:
    description: Whether to write the report as a comment on the pull request.
    default: 'true'
  size-label:
    description: Whether to label the pull request with its size.
    default: 'true'
  cache:
    description: Whether to keep passes, compile results and pinned tools in the Actions cache. A runner that keeps its disk does not need this.
    default: 'true'
  judge:
    description: With `false`, only put the programs on PATH, for example to run `gatehouse review` in a later step.
    default: 'true'

outputs:
  status:
    description: pass, warn, fail, blocked or skipped.
    value: ${{ steps.check.outputs.status }}
  base:
    description: The commit that the change was compared with.
    value: ${{ steps.check.outputs.base }}
  head:
    description: The commit that was checked.
    value: ${{ steps.check.outputs.head }}
  errors:
    description: The number of errors, including checks that were blocked.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings.
    value: ${{ steps.check.outputs.warnings }}
  size:
    description: The number of source lines that count towards the size limit, if they were measured.
    value: ${{ steps.check.outputs.size }}
  size-label:
    description: XS, S, M, L or XL.
    value: ${{ steps.check.outputs.size-label }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      env:
        JOB: ${{ github.job }} ${{ inputs.name }} ${{ inputs.only }} ${{ inputs.shard }} ${{ inputs.when }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_CACHE: ${{ inputs.cache }}
        INPUT_JUDGE: ${{ inputs.judge }}
      run: '"$GITHUB_ACTION_PATH/action/plan"'

    - id: programs
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.plan.outputs.programs }}
        key: ${{ steps.plan.outputs.programs-key }}

    - shell: bash
      env:
        PREFIX: ${{ steps.plan.outputs.programs }}
        REPOSITORY: ${{ steps.plan.outputs.repository }}
      run: '"$GITHUB_ACTION_PATH/action/install"'

    # The programs are saved before any gate runs, because a gate could replace them.
    - if: steps.programs.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.programs }}
        key: ${{ steps.plan.outputs.programs-key }}

    - if: steps.plan.outputs.cache != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.plan.outputs.entries }}
        key: ${{ steps.plan.outputs.cache-key }}
        restore-keys: ${{ steps.plan.outputs.cache-prefix }}

    - if: steps.plan.outputs.cache != ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.plan.outputs.tools }}
        key: ${{ steps.plan.outputs.tools-key }}
        restore-keys: ${{ steps.plan.outputs.tools-prefix }}

    - if: steps.plan.outputs.cache != ''
      shell: bash
      run: touch "$RUNNER_TEMP/gatehouse/restored"

    - id: check
      if: steps.plan.outputs.checks == 'true'
      shell: bash
      env:
        PROGRAMS: ${{ steps.plan.outputs.programs }}/bin
        CACHE: ${{ steps.plan.outputs.cache }}
        GH_TOKEN: ${{ inputs.token }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_SKIP: ${{ inputs.skip }}
        INPUT_WHEN: ${{ inputs.when }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_SIZE_LABEL: ${{ inputs.size-label }}
      run: '"$GITHUB_ACTION_PATH/action/check"'

    # The cache is saved even if the check fails, because its passes and compile results are still valid.
    - if: always() && steps.plan.outputs.cache != '' && steps.check.outputs.status != ''
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.entries }}
        key: ${{ steps.plan.outputs.cache-key }}

    # Tools are large and seldom change, so they are saved only by a run that has installed one.
    - id: installed
      if: always() && steps.plan.outputs.cache != '' && steps.check.outputs.status != ''
      shell: bash
      env:
        TOOLS: ${{ steps.plan.outputs.tools }}
      run: |
        newer=$(find "$TOOLS" -maxdepth 2 -name ready -newer "$RUNNER_TEMP/gatehouse/restored" -print -quit 2>/dev/null || true)
        echo "tool=$newer" >>"$GITHUB_OUTPUT"

    - if: always() && steps.installed.outputs.tool != ''
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.tools }}
        key: ${{ steps.plan.outputs.tools-key }}
