name: Gatehouse
description: Judges a pull request, merge group or push by the Gatehouse policy of its base.

inputs:
  token:
    description: For the comment, the size label and stacks. Without write access, only those are left out.
    default: ${{ github.token }}
  only:
    description: Run just these rules or gates, with commas between them.
    default: ''
  skip:
    description: Leave these rules or gates to another job.
    default: ''
  when:
    description: With `release`, run the release gates on the checked-out commit.
    default: ''
  shard:
    description: Build part I of N of the kernels, as in 2/4.
    default: ''
  name:
    description: Tells this job's comment and cache from those of others. The default is made of `only` and `shard`.
    default: ''
  from:
    description: Reports of other linters, one [NAME=]FILE to a line.
    default: ''
  sarif:
    description: A file to write the findings to, as SARIF.
    default: ''
  comment:
    description: Whether to keep one comment on the pull request.
    default: 'true'
  size-label:
    description: Whether to label the pull request with its size.
    default: 'true'
  cache:
    description: Whether to carry passes and compiles from run to run. A runner that keeps its disk needs none.
    default: 'true'
  judge:
    description: With `false`, only put the programs on PATH, as for `gatehouse review`.
    default: 'true'

outputs:
  status:
    description: pass, warn, fail, blocked or skipped.
    value: ${{ steps.judge.outputs.status }}
  base:
    description: The commit that the change was compared with.
    value: ${{ steps.judge.outputs.base }}
  head:
    description: The commit that was judged.
    value: ${{ steps.judge.outputs.head }}
  errors:
    description: How many findings refuse or block.
    value: ${{ steps.judge.outputs.errors }}
  warnings:
    description: How many findings warn.
    value: ${{ steps.judge.outputs.warnings }}
  size:
    description: The lines of source that count, if they were measured.
    value: ${{ steps.judge.outputs.size }}
  size-label:
    description: XS, S, M, L or XL.
    value: ${{ steps.judge.outputs.size-label }}

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      env:
        JOB: ${{ github.job }} ${{ inputs.name }} ${{ inputs.only }} ${{ inputs.shard }} ${{ inputs.when }}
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
        PROGRAMS: ${{ steps.plan.outputs.programs }}
      run: '"$GITHUB_ACTION_PATH/action/install"'

    # Before any gate has run, and could have replaced them.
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

    - id: judge
      if: steps.plan.outputs.judges == 'true'
      shell: bash
      env:
        PROGRAMS: ${{ steps.plan.outputs.programs }}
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
      run: '"$GITHUB_ACTION_PATH/action/judge"'

    # A run that refuses has still built and passed much.
    - if: always() && steps.plan.outputs.cache != '' && steps.judge.outputs.status != ''
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.plan.outputs.entries }}
        key: ${{ steps.plan.outputs.cache-key }}
