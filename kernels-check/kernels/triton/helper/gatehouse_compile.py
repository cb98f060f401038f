"""Compiles Triton kernels for given launches, without a GPU.

The folder of this file has request.json. For each job and each of its autotune configs, the subfolder `out` gets a
report, and with it the PTX, the cubin and the output of ptxas. Each compile has a process of its own, so that two
versions of one module never meet and a crash ends only that compile.
"""

import ast
import contextlib
import importlib
import importlib.machinery
import json
import os
import re
import signal
import subprocess
import sys
import time
import traceback
from collections import deque
from pathlib import Path
from typing import Any

from gatehouse_gpu import FakeGpu, after_import, version_problem

FOLDER = Path(__file__).parent
# The name under which the root of the repository is imported.
PROJECT = "gatehouse_project"


class Compile:
    """One autotune config of one job."""

    def __init__(self, job: dict[str, Any], number: int, config: int) -> None:
        self.job = job
        self.number = number
        self.config = config
        self.sources = FOLDER / job["sources"]
        self.stem = f"{FOLDER}/out/{number}-{config}"
        self.reached: set[tuple[str, int]] = set()
        self.packages: dict[str, Path] = {}
        self.failed_at: tuple[str, int] | None = None
        self.report: dict[str, Any] = {"configs": 1}

    def find_spec(self, name: str, *_rest: object) -> Any:
        """For sys.meta_path. It keeps an installed copy of the project from being imported."""
        if name in self.packages:
            spec = importlib.machinery.ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(self.packages[name])]
            return spec
        root = None if name in sys.stdlib_module_names else self.job["roots"].get(name)
        return None if root is None else importlib.machinery.PathFinder.find_spec(name, [str(self.sources / root)])

    def load(self, full_name: str) -> Any:
        file, _, name = full_name.rpartition(":")
        # The name of a package cannot have a dot, so the import starts below the last folder that has one.
        root = next((folder for folder in Path(file).parents if "." in folder.name), Path())
        package = PROJECT + "_".join(root.parts).replace(".", "_")
        self.packages[package] = self.sources / root
        found = importlib.import_module(".".join([package, *Path(file).relative_to(root).with_suffix("").parts]))
        for part in name.split("."):
            found = getattr(found, part)
        return found

    def place(self, file: str, line: int) -> tuple[str, int] | None:
        return (str(Path(file).relative_to(self.sources)), line) if Path(file).is_relative_to(self.sources) else None

    def watch_code_generator(self) -> None:
        """Notes which statements are compiled, and where an error arises."""
        from triton.compiler.code_generator import CodeGenerator

        real_visit = CodeGenerator.visit

        def visit(generator: Any, node: Any) -> Any:
            line = generator.begin_line + getattr(node, "lineno", 1)
            self.failed_at = None
            if isinstance(node, ast.stmt) and (place := self.place(generator.file_name, line)):
                self.reached.add(place)
            try:
                return real_visit(generator, node)
            except Exception:
                self.failed_at = self.failed_at or self.place(generator.file_name, line)
                raise

        CodeGenerator.visit = visit

    def watch_ptxas(self) -> None:
        """Triton has ptxas write its report to a file, which it then deletes."""
        real_run = subprocess.run

        def run(command: Any, **options: Any) -> Any:
            result = real_run(command, **options)
            if "-v" in command and hasattr(options.get("stderr"), "name"):
                Path(self.stem + ".ptxas").write_bytes(Path(options["stderr"].name).read_bytes())
            return result

        subprocess.run = run  # type: ignore[assignment]

    def compile(self) -> None:
        from gatehouse_launch import OutdatedLaunch, arguments_of, layers_of, variants

        launch = json.loads(self.job["launch"])
        layers = layers_of(self.load(self.job["kernel"]))
        if not layers:
            raise OutdatedLaunch("names something that is not a Triton kernel")
        if self.job["may_have_more"]:
            launch["args"] = {name: value for name, value in launch["args"].items() if name in layers[-1].arg_names}
        choices = list(variants(layers, arguments_of(launch, layers, self.load)))
        if not choices:
            raise ValueError("every autotune config is pruned")
        arguments, configs = choices[self.config]
        kernel = layers[-1]
        constants = [parameter.name for parameter in kernel.params if parameter.is_constexpr]
        shown = {name: arguments[name] for name in constants if type(arguments.get(name)) is int}
        for config in configs:
            shown |= {name: value for name, value in config.all_kwargs().items() if (name, value) != ("num_ctas", 1)}
            if config.pre_hook:
                config.pre_hook(arguments)
        label = ", ".join(f"{name}={value}" for name, value in shown.items())
        self.report |= {"configs": len(choices), "label": label}
        compiled = kernel.run(**arguments, grid=(1,), warmup=True)
        Path(self.stem + ".ptx").write_text(compiled.asm["ptx"], encoding="utf-8")
        Path(self.stem + ".cubin").write_bytes(compiled.asm["cubin"])
        self.report |= {
            "threads": compiled.metadata.num_warps * 32,
            "shared": compiled.metadata.shared,
            "tensor_memory": getattr(compiled.metadata, "tmem_size", None) or 0,
            "reached": [{"file": file, "line": line} for file, line in self.reached],
        }

    def describe(self, error: BaseException) -> dict[str, Any]:
        kinds = {
            "OutdatedLaunch": "outdated",
            "ModuleNotFoundError": "missing-module",
            "MemoryError": "machine",
            "OSError": "machine",
            # The autotuner passes over a config that raises one of these.
            "CompileTimeAssertionFailure": "rejected",
            "OutOfResources": "rejected",
            "PTXASError": "rejected",
        }
        kind = kinds.get(type(error).__name__, "code")
        frames = [(frame.filename, frame.lineno or 0) for frame in traceback.extract_tb(error.__traceback__)]
        if isinstance(error, SyntaxError):
            frames.append((error.filename or "", error.lineno or 0))
        while error.__cause__ is not None and not getattr(error, "error_message", None):
            error = error.__cause__
        message = getattr(error, "error_message", None) or getattr(error, "msg", None) or str(error) or repr(error)
        # The later passes print their errors.
        output = Path(self.stem + ".log").read_text(encoding="utf-8", errors="replace")
        if printed := re.search(r"(?m)^(.+?):(\d+):\d+: error: (.*)", output):
            frames.append((printed[1], int(printed[2])))
            message = printed[3]
        file, line = self.failed_at or next(filter(None, (self.place(*at) for at in reversed(frames))), ("", 0))
        return {
            "kind": kind,
            "message": message.replace(f"{self.sources}/", "").replace(PROJECT + ".", ""),
            "file": file,
            "line": line,
        }

    def run(self, request: dict[str, Any]) -> None:
        """This is the whole life of a child process."""
        log = os.open(self.stem + ".log", os.O_WRONLY | os.O_CREAT)
        os.dup2(log, 1)
        os.dup2(log, 2)
        signal.alarm(request["timeout"])
        os.environ["TRITON_CACHE_DIR"] = self.stem + ".cache"
        gpu = FakeGpu(self.job["architecture"], self.job["shared_bytes"])
        gpu.patch_triton()
        after_import("torch", gpu.patch_torch)
        sys.meta_path.insert(0, self)
        self.watch_code_generator()
        self.watch_ptxas()
        try:
            self.compile()
        except (Exception, SystemExit) as error:
            self.report["error"] = self.describe(error)
        files = (str(getattr(module, "__dict__", {}).get("__file__")) for module in list(sys.modules.values()))
        inside = (file for file in files if file.startswith(request["root"] + "/"))
        self.report["working_files"] = [file for file in inside if "/site-packages/" not in file][:100]
        Path(self.stem + ".json").write_text(json.dumps(self.report), encoding="utf-8")

    def finish(self, status: int) -> int:
        """Returns the number of configs that the job has."""
        path = Path(self.stem + ".json")
        if not path.exists():
            code = -os.waitstatus_to_exitcode(status)
            kinds: dict[int, str] = {signal.SIGALRM: "timeout", signal.SIGABRT: "code", signal.SIGSEGV: "code"}
            last_line = Path(self.stem + ".log").read_text(errors="replace").strip().rpartition("\n")[2]
            error = {"kind": kinds.get(code, "machine"), "message": f"Triton was ended or has crashed: {last_line}"}
            path.write_text(json.dumps({"configs": 1, "error": error}))
        return int(json.loads(path.read_text(encoding="utf-8"))["configs"])


def run_all(request: dict[str, Any]) -> None:
    """A job starts with its first config, which tells how many others there are."""
    deadline = time.monotonic() + request.get("seconds", float("inf"))
    waiting = deque(Compile(job, number, 0) for number, job in enumerate(request["jobs"]))
    running: dict[int, Compile] = {}
    started = 0
    while True:
        may_start = waiting and (waiting[0].config > 0 or time.monotonic() < deadline)
        if may_start and len(running) < request["processes"]:
            task = waiting.popleft()
            if (child := os.fork()) == 0:
                try:
                    task.run(request)
                except Exception:
                    traceback.print_exc()
                finally:
                    os._exit(0)
            running[child] = task
            started = max(started, task.number + 1)
        elif running:
            child, status = os.wait()
            task = running.pop(child)
            count = task.finish(status)
            if task.config == 0:
                waiting.extendleft(Compile(task.job, task.number, config) for config in range(1, count))
            print(f"[{started}/{len(request['jobs'])}] {task.job['kernel']}", flush=True)
        else:
            return


def main() -> None:
    request = json.loads((FOLDER / "request.json").read_text(encoding="utf-8"))
    if problem := version_problem():
        sys.exit(problem)
    # What is imported here is imported once for all compiles.
    if request["imports_torch"]:
        with contextlib.suppress(ImportError):
            importlib.import_module("torch")
    importlib.import_module("gatehouse_launch")
    importlib.import_module("triton.compiler.code_generator")
    # For its cache, Triton would hash all of its own files, which takes longer than most compiles.
    for name in ("triton.compiler.compiler", "triton.runtime.cache"):
        vars(importlib.import_module(name))["triton_key"] = str
    run_all(request)


if __name__ == "__main__":
    main()
