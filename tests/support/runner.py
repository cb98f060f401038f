"""Runs the steps of a composite action as the runner of GitHub Actions would.

runner.py FOLDER [INPUT=VALUE...]

actions/cache keeps its entries in $SANDBOX/actions-cache. The action's outputs go to $SANDBOX/action-outputs.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

SANDBOX = Path(os.environ["SANDBOX"])
STORE = SANDBOX / "actions-cache"
FOLDER = Path(sys.argv[1])
ACTION = yaml.safe_load((FOLDER / "action.yml").read_text())
values = {"github.token": "workflow", "github.job": "check"}


def expand(text):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: values.get(match[1], ""), text)


def is_due(condition, has_failed):
    terms = condition.split(" && ") if condition else []
    comparisons = [re.fullmatch(r"(\S+) (==|!=) '(.*)'", term).groups() for term in terms if term != "always()"]
    return (not has_failed or "always()" in terms) and all(
        (values.get(name, "") == value) == (operator == "==") for name, operator, value in comparisons
    )


def use_cache(action, given):
    if action.startswith("actions/cache/save@"):
        if os.path.exists(given["path"]):
            shutil.copytree(given["path"], STORE / given["key"], symlinks=True)
        return {}
    for prefix in filter(None, [given["key"], given.get("restore-keys")]):
        for entry in sorted(STORE.glob(prefix + "*"), reverse=True):
            shutil.copytree(entry, given["path"], symlinks=True)
            return {"cache-hit": str(entry.name == given["key"]).lower()}
    return {}


def run(step):
    with tempfile.NamedTemporaryFile("r") as outputs:
        variables = {name: expand(value) for name, value in step.get("env", {}).items()}
        variables.update(GITHUB_OUTPUT=outputs.name, GITHUB_ACTION_PATH=str(FOLDER))
        command = [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step["run"])]
        code = subprocess.run(command, env={**os.environ, **variables}).returncode
        return code, dict(line.split("=", 1) for line in outputs.read().splitlines())


given_inputs = dict(argument.split("=", 1) for argument in sys.argv[2:])
assert set(given_inputs) <= set(ACTION["inputs"])
for name, definition in ACTION["inputs"].items():
    values[f"inputs.{name}"] = given_inputs.get(name, expand(definition["default"]))
shutil.rmtree(os.environ["RUNNER_TEMP"], ignore_errors=True)
os.mkdir(os.environ["RUNNER_TEMP"])
failure = 0
for step in ACTION["runs"]["steps"]:
    if is_due(step.get("if"), failure):
        with_values = {name: expand(value) for name, value in step.get("with", {}).items()}
        code, outputs = (0, use_cache(step["uses"], with_values)) if "uses" in step else run(step)
        failure = failure or code
        values.update({f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()})
lines = [f"{name}={expand(output['value'])}\n" for name, output in ACTION["outputs"].items()]
(SANDBOX / "action-outputs").write_text("".join(lines))
sys.exit(failure)
