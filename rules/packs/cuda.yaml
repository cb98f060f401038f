# Kernels compile without new spills, and what compilers, profilers and training write stays out of git.
version: 1
extends: [recommended]
rules:
  kernels: {}
  large-files: {max-kib: 5120}
  never-commit:
    paths: ['*.ncu-rep', '*.nsys-rep', '*.qdrep', '*.nvvp', '*.cudafe1.*', '*.fatbin.c', '*.module_id', 'core.[0-9]*.nvcudmp']
