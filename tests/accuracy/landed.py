#!/usr/bin/env python3
"""Asks stack-check, from git alone, whether each of a GitHub project's last pull requests has landed.

Usage: landed.py COUNT, in a clone after `git fetch origin '+refs/pull/*/head:refs/pull/*/head'`.
The truth is whether a subject on origin's trunk ends in "(#N)", so the project must merge by squash.
"""

import collections
import json
import re
import subprocess
import sys


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def main() -> None:
    subjects = output_of("git", "log", "--first-parent", "--format=%s", "origin/HEAD")
    merged = {int(number) for number in re.findall(r"\(#(\d+)\)$", subjects, re.MULTILINE)}
    refs = output_of("git", "for-each-ref", "--format=%(refname)", "refs/pull/*/head")
    numbers = sorted(int(ref.split("/")[2]) for ref in refs.split())
    outcomes: dict[tuple[str, str], list[int]] = collections.defaultdict(list)
    for number in numbers[-int(sys.argv[1]) :]:
        report = output_of("stack-check", "--trunk", "origin/HEAD", f"refs/pull/{number}/head", "--format", "json")
        slices = json.loads(report)["results"][0]["data"].get("slices")
        outcomes["merged" if number in merged else "not merged", slices[0]["state"] if slices else "blocked"].append(number)
    for (truth, state), group in sorted(outcomes.items()):
        print(f"{truth}, read as {state}: {len(group)}", group if len(group) < 30 else "")


if __name__ == "__main__":
    main()
