"""Finding the compiled twin of a kernel."""

import shutil
from pathlib import Path

import pytest

from scoring import kernels
from scoring.kernels import ter

FOLDER = Path(kernels.__file__).parent


def test_a_compiled_function_is_a_twin_and_leaves_the_plain_one_in_place(compiled_kernels):
    twin = kernels.fastest(ter.count_edits)
    assert twin.__module__.endswith(kernels.compiled_name(FOLDER / "ter.py"))
    assert ter.count_edits.__code__.co_filename == str(FOLDER / "ter.py")


@pytest.mark.parametrize("edited", ["ter.py", "ter.pxd"])
def test_a_kernel_that_was_compiled_before_an_edit_is_not_used(tmp_path, monkeypatch, edited):
    for name in ("ter.py", "ter.pxd"):
        shutil.copy(FOLDER / name, tmp_path)
    with (tmp_path / edited).open("a") as file:
        file.write("# A change.\n")
    monkeypatch.setattr(kernels, "__file__", str(tmp_path / "__init__.py"))
    assert kernels._compiled_module.__wrapped__(ter.__name__) is None
