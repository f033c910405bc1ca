"""The step of the package's build that compiles the kernels. Only Hatchling runs this file.

Where there is no C compiler, the build goes on without them.
"""

import runpy
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from Cython.Build import cythonize
from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension

_PACKAGE = "scoring/kernels"
_DIRECTIVES = {
    "language_level": 3,
    # The annotations are for mypy. The C types come from the .pxd file, and by inference.
    "annotation_typing": False,
    "infer_types": True,
    # A kernel must keep its own indexes in range, and use no negative ones.
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "auto_pickle": False,
}


# Versions of Hatchling differ in how many type arguments the class takes.
class KernelBuildHook(BuildHookInterface):  # type: ignore[type-arg]
    """Put the compiled kernels into the wheel, or beside their sources for `pip install -e`."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory()
        sources = Path(self.root, _PACKAGE)
        compiled = compile_kernels(sources, Path(self._scratch.name))
        if version == "editable":
            replace_kernels(sources, compiled)
        elif compiled:
            build_data.update(pure_python=False, infer_tag=True)
            for file in compiled:
                build_data["force_include"][str(file)] = f"{_PACKAGE}/{file.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def compile_kernels(sources: Path, scratch: Path) -> list[Path]:
    """Compile each kernel in the scratch folder, and return the files of those that could be."""
    # The package cannot be imported while it is being built.
    compiled_name = runpy.run_path(str(sources / "__init__.py"))["compiled_name"]
    extensions = []
    for types in sorted(sources.glob("*.pxd")):
        source = types.with_suffix(".py")
        name = compiled_name(source)
        shutil.copy(types, scratch / f"{name}.pxd")
        copy = shutil.copy(source, scratch / f"{name}.py")
        extensions.append(Extension(name, [str(copy)]))
    modules = cythonize(extensions, compiler_directives=_DIRECTIVES, quiet=True)
    for module in modules:
        module.optional = True  # A failure of the compiler is then only a warning.

    command = Distribution({"ext_modules": modules}).get_command_obj("build_ext")
    command.build_lib = str(scratch / "compiled")
    command.build_temp = str(scratch / "objects")
    command.parallel = True
    command.ensure_finalized()
    command.run()
    return sorted(scratch.glob("compiled/*"))


def replace_kernels(sources: Path, compiled: list[Path]) -> None:
    """Put the compiled files beside their sources, in place of older ones for this Python."""
    for file in compiled:
        name, _, suffix = file.name.partition(".")
        kernel, _, checksum = name.rpartition("_")
        # A running process may have an old file mapped, so it is removed and not overwritten.
        for old in sources.glob(f"{kernel}_{'?' * len(checksum)}.{suffix}"):
            old.unlink()
        shutil.copy(file, sources)
