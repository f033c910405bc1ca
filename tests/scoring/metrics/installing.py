"""Installing plug-ins for one test, by the metadata that pip would write."""

import os
import tomllib
from pathlib import Path

EXAMPLE = Path(__file__).with_name("example_plugin")


def install_package(folder, monkeypatch, name, version, metrics):
    """Have Python's own discovery find these entry points, here and in any new process."""
    metadata = folder / f"{name.replace('-', '_')}-{version}.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    lines = [f"{key} = {value}\n" for key, value in metrics.items()]
    (metadata / "entry_points.txt").write_text("".join(["[deadheat.metrics]\n", *lines]))
    _put_on_path(folder, monkeypatch)


def install_example(folder, monkeypatch):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    metrics = project["entry-points"]["deadheat.metrics"]
    _put_on_path(EXAMPLE, monkeypatch)
    install_package(folder, monkeypatch, project["name"], project["version"], metrics)


def _put_on_path(folder, monkeypatch):
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
