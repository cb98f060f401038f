# A kernel is ported in five stages, with its files in .porting/<name>/.
version: 1
extends: [recommended]
rules:
  workflows:
    require-complete: true
    define:
      kernel-port:
        folder: .porting
        stages:
          scaffold: {artifacts: [scaffold.md]}
          sketch: {artifacts: [sketch.md]}
          sketch-review: {reviews: 1, returns-to: sketch, freeze: [sketch.md]}
          correctness: {artifacts: [test.sh], lasting: [port-tests], reviews: 1}
          performance: {artifacts: [bench.sh], gates: [port-bench], variants: true}
gates:
  port-tests:
    run: bash -eo pipefail "${GATEHOUSE_WORK:?set it to .porting/NAME}/test.sh"
    when: []
    exclude: [ledger.jsonl]
    test-budget: 'off'
  port-bench:
    run: bash -eo pipefail "${GATEHOUSE_WORK:?set it to .porting/NAME}/bench.sh" "$PWD/reference.out" "$PWD/candidate.out"
    needs: [port-tests]
    when: []
    exclude: [ledger.jsonl]
    benchmark: {reference: reference.out, candidate: candidate.out}
