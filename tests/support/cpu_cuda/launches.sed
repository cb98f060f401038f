# Turns kernel<<<grid, block>>>(...) into a call that cuda_runtime.h beside this file defines.
s/\([a-z_]*\)<<<\(.*\)>>>(/cpu_cuda::launch(\1, \2, /
