# What one multiprocessor of each architecture holds at a time: warps, blocks, and KiB of shared memory.
# All have 65,536 registers, in four partitions unless `partitions` says otherwise.
sm_50: {warps: 64, blocks: 32, shared: 64}
sm_52: {warps: 64, blocks: 32, shared: 96}
sm_60: {warps: 64, blocks: 32, shared: 64, partitions: 2}
sm_61: {warps: 64, blocks: 32, shared: 96}
sm_70: {warps: 64, blocks: 32, shared: 96}
sm_72: {warps: 64, blocks: 32, shared: 96}
sm_75: {warps: 32, blocks: 16, shared: 64}
sm_80: {warps: 64, blocks: 32, shared: 164}
sm_86: {warps: 48, blocks: 16, shared: 100}
sm_87: {warps: 48, blocks: 16, shared: 164}
sm_88: {warps: 48, blocks: 16, shared: 100}
sm_89: {warps: 48, blocks: 24, shared: 100}
sm_90: {warps: 64, blocks: 32, shared: 228}
sm_100: {warps: 64, blocks: 32, shared: 228}
sm_101: {warps: 48, blocks: 24, shared: 228}
sm_103: {warps: 64, blocks: 32, shared: 228}
sm_110: {warps: 48, blocks: 24, shared: 228}
sm_120: {warps: 48, blocks: 24, shared: 100}
sm_121: {warps: 48, blocks: 24, shared: 100}
