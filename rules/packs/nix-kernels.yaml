# For the flake of a Hugging Face kernel, whose default output is every variant. This output is one of them.
version: 1
extends: [nix-flake]
gates:
  nix-eval: {env: {FLAKE_OUTPUT: backendCi.cuda}}
  nix-build: {env: {FLAKE_OUTPUT: backendCi.cuda}}
