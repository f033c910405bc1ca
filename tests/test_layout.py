"""Rules about the source that import-linter's contracts cannot state."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest

from tests.shared import ROOT

# Django looks for classes by these names.
NAMED_BY_DJANGO = {"Meta", "Migration"}


@pytest.fixture(scope="module")
def modules():
    """The syntax tree of each module of the two packages, by its dotted name."""
    trees = {}
    for package in ("leaderboard", "scoring"):
        for path in (ROOT / package).rglob("*.py"):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            trees[name.removesuffix(".__init__")] = ast.parse(path.read_bytes())
    return trees


def imported_by(tree, modules):
    """Yield the modules that a tree imports, also inside functions and under TYPE_CHECKING."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in modules else node.module


def test_no_two_classes_share_a_name(modules):
    homes = defaultdict(list)
    for module, tree in modules.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ClassDef) and node.name not in NAMED_BY_DJANGO:
                homes[node.name.lstrip("_")].append(module)
    assert homes["Task"] == ["leaderboard.models.tasks"]
    assert {name: found for name, found in homes.items() if len(found) > 1} == {}


def test_there_is_no_import_circle_even_through_a_packages_own_module(modules):
    imports = {module: set(imported_by(tree, modules)) for module, tree in modules.items()}
    order = list(TopologicalSorter(imports).static_order())  # A circle raises, and is named.
    assert order.index("leaderboard.celery") < order.index("leaderboard.worker.sweeper")


def test_the_sites_top_folder_holds_only_its_entry_points():
    loose = {path.stem for path in (ROOT / "leaderboard").glob("*.py")}
    assert loose == {"__init__", "admin", "celery", "settings", "tasks", "urls", "wsgi"}
