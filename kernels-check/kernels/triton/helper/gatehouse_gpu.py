"""Makes Triton and torch answer as they would on a machine with a GPU."""

import contextlib
import importlib.util
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any


def version_problem() -> str:
    """These scripts use Triton's internals, which change between releases."""
    version = importlib.import_module("triton").__version__
    if (3, 3) <= tuple(int(number) for number in re.findall(r"\d+", version)[:2]) < (4, 0):
        return ""
    return f"Triton {version} is not supported, only the releases from 3.3 on and before 4"


@dataclass(eq=False)
class AfterImport:
    """A finder for sys.meta_path that calls `action` once the module has been imported."""

    module: str
    action: Callable[[], None]

    def find_spec(self, name: str, *_rest: object) -> Any:
        if name != self.module:
            return None
        sys.meta_path.remove(self)
        spec: Any = importlib.util.find_spec(name)
        # A program may only be asking whether the module exists, and import it later.
        sys.meta_path.insert(0, self)
        if spec is not None and spec.origin is not None:
            execute = spec.loader.exec_module

            def execute_and_act(module: object) -> None:
                execute(module)
                self.action()

            spec.loader.exec_module = execute_and_act
        return spec


def after_import(module: str, action: Callable[[], None]) -> None:
    if module in sys.modules:
        action()
    else:
        sys.meta_path.insert(0, AfterImport(module, action))


def outside_torch(fake: Callable[..., Any], real: Callable[..., Any]) -> Callable[..., Any]:
    """torch itself has to know that there is no GPU, or it would try to use one."""

    def choose(*args: object, **options: object) -> Any:
        package = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
        return (real if package == "torch" else fake)(*args, **options)

    return choose


@dataclass
class FakeGpu:
    architecture: int
    shared_bytes: int
    multiprocessors = 108

    def patch_triton(self) -> None:
        import triton
        from triton.backends.compiler import GPUTarget

        properties = {
            "max_num_regs": 65536,
            "max_shared_mem": self.shared_bytes,
            "multiprocessor_count": self.multiprocessors,
            "warpSize": 32,
        }
        driver = SimpleNamespace(
            get_active_torch_device=lambda: importlib.import_module("torch").device("cpu"),
            get_benchmarker=lambda: None,
            get_current_device=lambda: 0,
            get_current_stream=lambda _device=None: 0,
            get_current_target=lambda: GPUTarget("cuda", self.architecture, 32),
            utils=SimpleNamespace(get_device_properties=lambda _device: properties),
        )
        triton.runtime.driver.set_active(driver)

    def patch_torch(self) -> None:
        cuda = sys.modules["torch"].cuda
        major, minor = divmod(self.architecture, 10)
        properties = SimpleNamespace(
            name=f"NVIDIA sm_{self.architecture}",
            major=major,
            minor=minor,
            multi_processor_count=self.multiprocessors,
            shared_memory_per_block_optin=self.shared_bytes,
            total_memory=80 << 30,
            warp_size=32,
        )
        answers = {
            "current_device": 0,
            "device": contextlib.nullcontext(),
            "device_count": 1,
            "get_device_capability": (major, minor),
            "get_device_name": properties.name,
            "get_device_properties": properties,
            "is_available": True,
            "is_bf16_supported": major >= 8,
            "set_device": None,
            "synchronize": None,
        }
        for name, answer in answers.items():
            setattr(cuda, name, outside_torch(lambda *_, answer=answer, **__: answer, getattr(cuda, name)))


def keep_tensors_on_cpu() -> None:
    """Gives code that asks for a tensor on the GPU one on the CPU, which claims to be on the GPU."""
    torch = sys.modules["torch"]

    def on_cpu(value: object) -> object:
        return "cpu" if isinstance(value, (str, torch.device)) and str(value).startswith("cuda") else value

    class OnCpu(torch.overrides.TorchFunctionMode):  # type: ignore[misc,name-defined]
        def __torch_function__(self, function: Any, _types: object, args: Any = (), options: Any = None) -> Any:
            name = getattr(function, "__name__", "")
            if name == "cuda":
                return args[0]
            if name in ("to", "_parse_to"):
                args = [on_cpu(value) for value in args]
            if options and "device" in options:
                options = {**options, "device": on_cpu(options["device"])}
            return function(*args, **(options or {}))

    OnCpu().__enter__()
    torch.Tensor.is_cuda = property(outside_torch(lambda _: True, lambda _: False))
