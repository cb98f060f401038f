"""The arguments of a launch as JSON, and what Triton's decorators make of them."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import triton
import triton.language as tl

Arguments = dict[str, Any]


class OutdatedLaunch(Exception):
    """The launch does not give what the kernel needs."""


@dataclass
class Tensor:
    """Takes the place of a tensor. Only heuristics need its shape and strides."""

    name: str
    aligned: bool = True
    sizes: list[int] | None = None
    strides: list[int] | None = None
    device = 0
    is_cuda = True

    @property
    def dtype(self) -> object:
        name = {"fp16": "float16", "bf16": "bfloat16", "fp32": "float32", "fp64": "float64"}.get(self.name, self.name)
        return getattr(sys.modules.get("torch"), name, name)

    @property
    def shape(self) -> tuple[int, ...]:
        if self.sizes is None:
            raise OutdatedLaunch("does not give the shape of a tensor, which the kernel's decorators need")
        return tuple(self.sizes)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def size(self, axis: int | None = None) -> object:
        return self.shape if axis is None else self.shape[axis]

    def stride(self, axis: int | None = None) -> object:
        strides = self.strides or [math.prod(self.shape[at + 1 :]) for at in range(self.ndim)]
        return tuple(strides) if axis is None else strides[axis]

    def dim(self) -> int:
        return self.ndim

    def is_contiguous(self) -> bool:
        return self.stride() == Tensor(self.name, sizes=self.sizes).stride()

    def numel(self) -> int:
        return math.prod(self.shape)

    def element_size(self) -> int:
        return max(1, int((re.findall(r"\d+", self.name) or [8])[0]) // 8)

    def data_ptr(self) -> int:
        return 0 if self.aligned else self.element_size()

    def zero_(self) -> None:
        """The hooks of autotune configs often clear an output."""


def encode(value: Any, name_of: Callable[[Any], str], with_shapes: bool = False) -> Any:
    """`name_of` gives "FILE:NAME" for a Triton function."""
    if isinstance(value, tl.constexpr):
        return {"constexpr": encode(value.value, name_of)}
    if hasattr(value, "data_ptr"):
        name = value.name if isinstance(value, Tensor) else str(value.dtype).rpartition(".")[2]
        more: Arguments = {} if value.data_ptr() % 16 == 0 else {"aligned": False}
        if with_shapes:
            more |= {"shape": list(value.shape), "strides": list(value.stride())}
        return {"tensor": name, **more} if more else "*" + name
    if type(value) in (tuple, list):
        return [encode(item, name_of, with_shapes) for item in value]
    if isinstance(value, tl.dtype):
        return {"dtype": str(value)}
    if isinstance(value, triton.JITFunction):
        return {"function": name_of(value)}
    if type(value).__module__ == "triton.tools.tensor_descriptor":
        layout = {key: list(getattr(value, key)) for key in ("shape", "strides", "block_shape")}
        return {"descriptor": encode(value.base, name_of), **layout}
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if isinstance(value, str) and value.startswith("*"):
        return {"text": value}
    if value is None or isinstance(value, (int, float, str)):
        return value
    raise TypeError(f"an argument of type {type(value).__name__} cannot be written down")


def decode(value: Any, load: Callable[[str], object]) -> Any:
    """`load` gives the function for "FILE:NAME"."""
    if isinstance(value, list):
        return tuple(decode(item, load) for item in value)
    if not isinstance(value, dict):
        return Tensor(value[1:]) if isinstance(value, str) and value.startswith("*") else value
    if "tensor" in value:
        return Tensor(value["tensor"], value.get("aligned", True), value.get("shape"), value.get("strides"))
    if "descriptor" in value:
        from triton.tools.tensor_descriptor import TensorDescriptor

        base = decode(value["descriptor"], load)
        return TensorDescriptor(base, value["shape"], value["strides"], value["block_shape"])
    readers: dict[str, Callable[[Any], object]] = {
        "constexpr": lambda item: tl.constexpr(decode(item, load)),
        "dtype": tl.dtype,
        "float": float,
        "function": load,
        "text": str,
    }
    for key, read in readers.items():
        if key in value:
            return read(value[key])
    raise OutdatedLaunch(f"has the value {value}, which is of no known form")


def layers_of(kernel: Any) -> list[Any]:
    """The decorators from the outside in, and at the end the JITFunction. Empty if it is no kernel."""
    if isinstance(kernel, triton.JITFunction):
        return [kernel]
    inner = layers_of(vars(kernel)["fn"]) if "fn" in getattr(kernel, "__dict__", ()) else []
    is_known = isinstance(kernel, (triton.runtime.Autotuner, triton.runtime.Heuristics))
    return [kernel, *inner] if inner and is_known else inner


def arguments_of(launch: Arguments, layers: list[Any], load: Callable[[str], object]) -> Arguments:
    """Raises OutdatedLaunch unless the launch fits the kernel's parameters."""
    given = launch["args"]
    tuned = {name for layer in layers for config in getattr(layer, "configs", ()) for name in config.kwargs}
    computed = {name for layer in layers for name in getattr(layer, "values", ())}
    for name in given:
        if name not in layers[-1].arg_names or name in tuned:
            raise OutdatedLaunch(f"gives {name}, which the kernel does not take from its caller")
    for layer in layers:
        # Older releases of Triton notice this only while they time the configs.
        for name in [*getattr(layer, "reset_to_zero", ()), *getattr(layer, "restore_value", ())]:
            if name not in layers[-1].arg_names and len(layer.configs) > 1:
                raise ValueError(f"the autotuner is to reset or restore {name}, which is not a parameter")
    for parameter in layers[-1].params:
        if not parameter.has_default and parameter.name not in {*given, *tuned, *computed}:
            raise OutdatedLaunch(f"lacks the parameter {parameter.name}")
    return {name: decode(value, load) for name, value in {**given, **launch.get("options", {})}.items()}


def variants(layers: list[Any], arguments: Arguments) -> Iterator[tuple[Arguments, list[Any]]]:
    """What the innermost layer is given under each autotune config, together with the configs."""
    layer, *inner = layers
    if not inner:
        yield arguments, []
    elif isinstance(layer, triton.runtime.Heuristics):
        arguments = dict(arguments)
        for name, compute in layer.values.items():
            arguments[name] = compute(arguments)
        yield from variants(inner, arguments)
    else:
        configs = layer.configs
        if layer.early_config_prune and len(configs) > 1:
            configs = layer.early_config_prune(configs, arguments, **arguments)
        for config in configs:
            for final, chosen in variants(inner, {**arguments, **config.all_kwargs()}):
                yield final, [config, *chosen]
