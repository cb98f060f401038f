"""Writes the compile commands of a PyTorch extension, without compiling it.

Usage: python -c THIS_TEXT FOLDER BUILD_FOLDER NVCC_VERSION
"""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

commands: list[object] = []


def do_nothing(*_args: object, **_options: object) -> None:
    pass


def record_commands(build_directory: str, *_args: object, **_options: object) -> None:
    database = subprocess.check_output(["ninja", "-t", "compdb"], cwd=build_directory)
    commands.extend(json.loads(database))


class PopenWithoutSubmodules(subprocess.Popen):  # type: ignore[type-arg]
    """The submodules are checked out already, and fetching them would need the network."""

    def __init__(self, args: Any, *rest: Any, **options: Any) -> None:
        words = args.split() if isinstance(args, str) else args
        if isinstance(words, list | tuple) and list(words[:2]) == ["git", "submodule"]:
            args = ["true"]
        super().__init__(args, *rest, **options)


def prepare_torch(nvcc_version: str) -> Any:
    """Makes torch act as on a machine with a GPU, and returns its build_ext command."""
    import torch
    from torch.utils import cpp_extension

    if not hasattr(cpp_extension, "_run_ninja_build"):
        sys.exit(f"torch {torch.__version__} is not supported yet")
    major, minor = os.environ["TORCH_CUDA_ARCH_LIST"].split(";")[0].split(".")
    torch.cuda.is_available = lambda: True
    torch.cuda.device_count = lambda: 1
    torch.cuda.get_device_capability = lambda device=None: (int(major), int(minor[0]))
    torch.version.cuda = torch.version.cuda or nvcc_version.rpartition(".")[0]
    cpp_extension.CUDA_HOME = os.environ["CUDA_HOME"]
    cpp_extension._check_cuda_version = do_nothing
    cpp_extension._run_ninja_build = record_commands
    build_extensions = cpp_extension.BuildExtension.build_extensions

    def build_without_linking(command: Any) -> None:
        command.use_ninja = True
        command.compiler.link_shared_object = do_nothing
        build_extensions(command)

    cpp_extension.BuildExtension.build_extensions = build_without_linking
    return cpp_extension.BuildExtension


def refuse_other_builds(torch_command: Any) -> None:
    """Any other build_ext would really compile, which can take an hour."""
    import setuptools

    run_command = setuptools.Distribution.run_command

    def run_if_supported(distribution: Any, name: str) -> None:
        if name == "build_ext" and distribution.ext_modules:
            if not issubclass(distribution.get_command_class(name), torch_command):
                sys.exit("it does not build with torch's BuildExtension")
            distribution.get_option_dict(name)["inplace"] = ("gatehouse", "0")
        run_command(distribution, name)

    setuptools.Distribution.run_command = run_if_supported


def main(folder: str, build: str, nvcc_version: str) -> None:
    if shutil.which("ninja") is None:
        raise ModuleNotFoundError("No module named 'ninja'")
    # A folder of the project must not shadow torch.
    sys.path = [entry for entry in sys.path if entry]
    refuse_other_builds(prepare_torch(nvcc_version))
    subprocess.Popen = PopenWithoutSubmodules  # type: ignore[misc]
    os.chdir(folder)
    sys.path.insert(0, os.getcwd())
    sys.argv = ["setup.py", "build_ext", "--force", "--build-temp", build, "--build-lib", build]
    try:
        runpy.run_path("setup.py", run_name="__main__")
    except SystemExit as ending:
        if ending.code:
            raise
    Path(build).mkdir(parents=True, exist_ok=True)
    Path(build, "compile_commands.json").write_text(json.dumps(commands))


if __name__ == "__main__":
    main(*sys.argv[1:])
