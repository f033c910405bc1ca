import os
from pathlib import Path

import pytest

from tests import texts
from tests.processes import until

PATHS = [str(Path(__file__).parent / "plugin"), os.environ["PYTHONPATH"]]
PLUGIN = {"PYTHONPATH": os.pathsep.join(PATHS), "DEADHEAT_LEASE_SECONDS": "4"}


@pytest.fixture
def embedded(embedded):
    embedded.environment |= PLUGIN
    return embedded


@pytest.fixture
def deployed(deployed):
    deployed.environment |= PLUGIN
    return deployed


class Gate:
    """An output whose job stops halfway, until the gate is opened."""

    def __init__(self, path):
        self.path = path
        self.output = [f"wait {path}", *texts.output(0)[1:]]

    def reached(self):
        until(self.path.with_suffix(".reached").exists, what="the job to start")

    def open(self):
        self.path.touch()


@pytest.fixture
def gate(tmp_path):
    return Gate(tmp_path / "gate")
