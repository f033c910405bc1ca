"""Inner loops, written in plain Python and compiled by Cython when the package is installed.

A kernel is a module with a `.pxd` file beside it, which gives the C types. The module itself is
never replaced: `fastest` finds the compiled twin of one of its functions, if there is one.
"""

import zlib
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

HOW_TO_COMPILE = (
    "Install a C compiler and Python's headers (on Debian and Ubuntu: apt install gcc "
    "python3-dev). Then repeat the pip command that installed deadheat, with --force-reinstall "
    "--no-deps --no-cache-dir."
)


def fastest(function: Function) -> Function:
    """Return the compiled twin of a kernel's function, or the function itself if it has none."""
    module = _compiled_module(function.__module__)
    return getattr(module, function.__name__) if module else function


def is_compiled(function: Callable[..., Any]) -> bool:
    """Return whether a kernel's function has a compiled twin."""
    return fastest(function) is not function


def compiled_name(source: Path) -> str:
    """Return the name of the module that is compiled from a kernel's `.py` file.

    It has a checksum of the source, so a checkout never runs a kernel that was compiled before
    the last edit or `git pull`.
    """
    checksum = zlib.crc32(source.read_bytes() + source.with_suffix(".pxd").read_bytes())
    return f"_{source.stem}_{checksum:08x}"


@cache
def _compiled_module(kernel: str) -> ModuleType | None:
    source = Path(__file__).with_name(f"{kernel.rpartition('.')[2]}.py")
    name = f"{__name__}.{compiled_name(source)}"
    return import_module(name) if find_spec(name) else None
