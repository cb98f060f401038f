version: 1
rules:
  kernels:
    cmake: .
    push-arch: [sm_80]
    budgets: [{kernel: sum_kernel, registers: 32}]
    tests: [unit]
gates:
  # The tests skip themselves without a GPU, and the gate then says that they did not run.
  unit:
    run: cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build && ctest --test-dir build --output-on-failure
    requires: [nvcc, cmake]
    if-missing: skip
