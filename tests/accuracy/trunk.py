#!/usr/bin/env python3
"""Runs `gatehouse ci` on each of a branch's last first-parent commits, as the push that brought it.

Usage: trunk.py POLICY COUNT, in a clone. It prints each error with its commit, for a person to read.
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile


def output_of(*command: str, **variables: str) -> str:
    environment = {**os.environ, **variables}
    return subprocess.run(command, capture_output=True, text=True, check=False, env=environment).stdout


def errors_of_push(before: str, after: str, policy: str) -> list[dict[str, str]]:
    event = {"ref": "refs/heads/main", "before": before, "after": after, "repository": {"default_branch": "main"}}
    with tempfile.NamedTemporaryFile("w") as file:
        json.dump(event, file)
        file.flush()
        command = ("gatehouse", "ci", "--policy", policy, "--format", "json")
        report = json.loads(output_of(*command, GITHUB_EVENT_NAME="push", GITHUB_EVENT_PATH=file.name))
    return [finding for result in report["results"] for finding in result["findings"] if finding["level"] == "error"]


def main() -> None:
    commits = output_of("git", "rev-list", "--first-parent", f"-{int(sys.argv[2]) + 1}", "HEAD").split()
    refused = 0
    for after, before in itertools.pairwise(commits):
        errors = errors_of_push(before, after, sys.argv[1])
        refused += bool(errors)
        for error in errors:
            commit = output_of("git", "log", "-1", "--format=%h %an, %cn: %s", error.get("commit") or after).strip()
            print(commit, error["code"], error["message"], error.get("detail") or "", sep=" | ")
    print(f"{refused} of {len(commits) - 1} pushes refused")


if __name__ == "__main__":
    main()
