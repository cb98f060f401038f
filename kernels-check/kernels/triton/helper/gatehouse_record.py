"""Writes down the launches of Triton kernels, in each Python process of `kernels-check --record`.

The folder of this file has request.json. Each process adds a file of JSON lines to its subfolder `out`.
"""

import ast
import functools
import importlib
import importlib.machinery
import importlib.util
import json
import os
import sys
import threading
import traceback
from pathlib import Path
from types import FrameType, SimpleNamespace
from typing import Any

from gatehouse_gpu import FakeGpu, after_import, keep_tensors_on_cpu, version_problem

FOLDER = Path(__file__).parent
request = json.loads((FOLDER / "request.json").read_text(encoding="utf-8"))
gpu = FakeGpu(request["architecture"], request["shared_bytes"])
seen: set[str] = set()
state = threading.local()


@functools.cache
def torch_sees_gpu() -> bool:
    """It is first asked before torch is patched. Unlike is_available(), it does not break a later fork."""
    return bool(sys.modules["torch"].cuda.device_count() > 0)


@functools.cache
def has_gpu() -> bool:
    return bool(importlib.util.find_spec("torch") and importlib.import_module("torch")) and torch_sees_gpu()


@functools.cache
def project_path(file: str) -> str:
    """Empty for a file that is not the project's."""
    path = Path(file).resolve()
    is_own = path.is_relative_to(request["root"]) and path.is_file() and "site-packages" not in path.parts
    return str(path.relative_to(request["root"])) if is_own else ""


def project_frames() -> list[tuple[FrameType, int]]:
    return [
        (frame, line) for frame, line in traceback.walk_stack(sys._getframe()) if project_path(frame.f_code.co_filename)
    ]


def is_new(key: str) -> bool:
    count = len(seen)
    seen.add(key)
    return len(seen) > count


def write(entry: dict[str, object]) -> None:
    with open(FOLDER / "out" / str(os.getpid()), "a", encoding="utf-8") as file:
        file.write(json.dumps(entry) + "\n")


class Recorder:
    def __init__(self) -> None:
        # It imports Triton, which most processes never need.
        self.launch = importlib.import_module("gatehouse_launch")
        self.functions: dict[str, object] = {}

    def name_of(self, kernel: Any) -> str:
        """Gives "FILE:NAME", or an empty string if the kernel's module has no name for it."""
        function = self.launch.layers_of(kernel)[-1].fn
        owner, _, own_name = function.__qualname__.rpartition(".")
        names = {function.__qualname__: getattr(function.__globals__.get(owner), own_name, None)}
        # A decorator may also have been applied in the module that launches the kernel.
        callers = [frame.f_globals for frame, _ in project_frames()]
        for scope in (names | function.__globals__, *callers):
            for name in sorted(scope, key=lambda name: name != function.__qualname__):
                if self.launch.layers_of(scope[name])[:1] == [kernel]:
                    full_name = f"{project_path(scope.get('__file__', ''))}:{name}"
                    self.functions[full_name] = kernel
                    return full_name
        return ""

    def specialization(self, value: Any, is_constant: bool) -> object:
        """The part of an argument that Triton compiles for."""
        if type(value) is tuple:
            return [self.specialization(item, is_constant) for item in value]
        if isinstance(value, (bool, float)) and not is_constant:
            return type(value).__name__
        if isinstance(value, int) and not is_constant:
            return [value == 1, value % 16 == 0, -(2**31) <= value < 2**31]
        encoded = self.launch.encode(value, self.name_of)
        is_descriptor = isinstance(encoded, dict) and "descriptor" in encoded
        return [encoded["descriptor"], encoded["block_shape"]] if is_descriptor else encoded

    def key_of(self, layers: list[Any], arguments: dict[str, Any]) -> str:
        parameters = {parameter.name: parameter for parameter in layers[-1].params}
        variants = [
            {
                name: self.specialization(value, name not in parameters or parameters[name].is_constexpr)
                for name, value in variant.items()
                if not (name in parameters and parameters[name].do_not_specialize and type(value) is int)
            }
            for variant, _ in self.launch.variants(layers, arguments)
        ]
        return json.dumps(variants, sort_keys=True)

    def replayed_key(self, layers: list[Any], launch: dict[str, Any]) -> str:
        """Empty if the launch does not fit the kernel."""
        try:
            return self.key_of(layers, self.launch.arguments_of(launch, layers, self.load))
        except Exception:
            return ""

    def load(self, full_name: str) -> object:
        """An earlier launch may name a function that this process has not seen. Its name will do."""
        return self.functions.get(full_name, full_name)

    def record(self, layers: list[Any], arguments: dict[str, Any]) -> None:
        full_name = self.name_of(layers[0])
        if not full_name:
            # A decorator that is applied at run time cannot be found again, but what it passes on can.
            for inner, _ in self.launch.variants(layers[:2], arguments) if len(layers) > 1 else ():
                self.record(layers[1:], inner)
            return
        file, _, name = full_name.rpartition(":")
        if is_new(full_name):
            for old in request["launches"]:
                known = json.loads(old)
                if (known["file"], known["kernel"]) == (file, name) and (key := self.replayed_key(layers, known)):
                    write({"key": key, "launch": old, "is_old": True})
        key = self.key_of(layers, arguments)
        stack = [{"file": project_path(frame.f_code.co_filename), "line": line} for frame, line in project_frames()]
        if not is_new(f"{full_name} {stack} {key}"):
            return
        names = layers[-1].arg_names
        for with_shapes in (False, True):
            values = {name: self.launch.encode(value, self.name_of, with_shapes) for name, value in arguments.items()}
            launch: dict[str, Any] = {"file": file, "kernel": name}
            launch["args"] = {name: values.pop(name) for name in names if name in values}
            launch["options"] = values
            if self.replayed_key(layers, launch) == key:
                write({"key": key, "launch": json.dumps(launch), "stack": stack})
                return
        raise TypeError("its heuristics read more of a tensor than its type, shape and strides")

    def watch(self, kind: Any) -> None:
        real_run = kind.run

        def run(kernel: Any, *args: object, **options: Any) -> Any:
            layers = self.launch.layers_of(kernel)
            is_inner = getattr(state, "is_launching", False)
            if not is_inner and layers and project_path(layers[-1].fn.__code__.co_filename):
                arguments = dict(zip(layers[-1].arg_names, args, strict=False)) | options
                arguments = {name: value for name, value in arguments.items() if name not in ("grid", "warmup")}
                try:
                    self.record(layers, arguments)
                except Exception as error:
                    write({"problem": f"a launch of {layers[-1].__name__} was not recorded: {error}"})
            if not has_gpu():
                # Some callers read which config has won.
                for layer in filter(lambda layer: hasattr(layer, "configs"), layers):
                    layer.best_config = layer.configs[0]
                return None
            state.is_launching = True
            try:
                return real_run(kernel, *args, **options)
            finally:
                state.is_launching = is_inner

        kind.run = run


class UnbuiltExtensions:
    """The last finder of sys.meta_path. Many packages import their CUDA extension before any Triton kernel."""

    def find_spec(self, name: str, *_rest: object) -> Any:
        if name not in request["extensions"] or has_gpu():
            return None
        loader: Any = SimpleNamespace(create_module=lambda _: None, exec_module=lambda _: None)
        return importlib.machinery.ModuleSpec(name, loader)


def prepare_torch() -> None:
    if not torch_sees_gpu():
        gpu.patch_torch()
        keep_tensors_on_cpu()
        sys.modules["torch"].testing.assert_close = lambda *_, **__: None


def prepare_pytest() -> None:
    """No kernel has written its output, and a test that ended at its first `assert` would skip its backward pass."""
    if not has_gpu():
        rewrite: Any = sys.modules["_pytest.assertion.rewrite"]
        rewrite.AssertionRewriter.visit_Assert = lambda _, node: [ast.copy_location(ast.Expr(node.test), node)]
        # A test that was rewritten in this way must never be cached for a real run.
        rewrite._read_pyc = rewrite._write_pyc = lambda *_, **__: None


def prepare_triton() -> None:
    import triton

    if problem := version_problem():
        write({"problem": problem})
        return
    if not has_gpu():
        gpu.patch_triton()
    write({"has_gpu": has_gpu()})
    recorder = Recorder()
    for kind in (triton.JITFunction, triton.runtime.Autotuner, triton.runtime.Heuristics):
        recorder.watch(kind)


def start() -> None:
    sys.meta_path.append(UnbuiltExtensions())
    after_import("torch", prepare_torch)
    after_import("triton", prepare_triton)
    after_import("_pytest.assertion.rewrite", prepare_pytest)
    # This module has taken the place of the environment's own sitecustomize, which must still run.
    others = [folder for folder in sys.path if folder != str(FOLDER)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))
