# A kernel is ported in five stages, with its files in .porting/<name>/.
version: 1
extends: [recommended]
rules:
  workflows:
    require-complete: true
    define:
      kernel-port:
        folder: .porting
        shapes: scaffold.md
        templates:
          scaffold.md: |
            # Scaffold

            ## Reference

            <!-- Name the implementation that the port must match. -->

            ## Shapes

            <!-- List every shape that the benchmark must measure, one to a line, as in "- M=4096 N=4096". -->

            ## Tolerances

            <!-- Say how far the results may differ from those of the reference. -->
          sketch.md: |
            # Sketch

            <!-- Describe the tiles, the use of memory and the division of the work. This file is frozen once approved. -->
          test.sh: |
            # shellcheck shell=bash
            # Compare the port with the reference. Use pytest, GoogleTest or CTest, or print "PASS NAME" for each test.
            echo "SKIP no test has been written yet"
          bench.sh: |
            # shellcheck shell=bash
            # Measure every shape of scaffold.md. Write the reference's times to $1 and the port's to $2.
            echo "M,N,time_us" >"$1"
            echo "M,N,time_us" >"$2"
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
    require-tests: true
    test-budget: 'off'
  port-bench:
    run: bash -eo pipefail "${GATEHOUSE_WORK:?set it to .porting/NAME}/bench.sh" "$PWD/reference.out" "$PWD/candidate.out"
    needs: [port-tests]
    when: []
    exclude: [ledger.jsonl]
    benchmark: {reference: reference.out, candidate: candidate.out}
