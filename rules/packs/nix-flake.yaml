# For a Nix flake. A mistake in it shows within seconds, before anything is built.
version: 1
gates:
  nix-eval:
    run: nix --extra-experimental-features 'nix-command flakes' eval --no-update-lock-file --raw ".#$FLAKE_OUTPUT.drvPath"
    requires: [nix]
    env: {FLAKE_OUTPUT: default}
  nix-build:
    run: nix --extra-experimental-features 'nix-command flakes' build --no-update-lock-file --no-link -L ".#$FLAKE_OUTPUT"
    needs: [nix-eval]
    timeout: 2h
    env: {FLAKE_OUTPUT: default}
