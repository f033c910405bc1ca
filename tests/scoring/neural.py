"""The packages of the `neural` extra, for the tests that run a model."""

import pytest


def require_neural():
    torch = pytest.importorskip("torch", reason="needs the neural extra")
    torch.set_num_threads(1)  # on a busy machine, its threads mostly wait for each other
    return torch, pytest.importorskip("transformers", reason="needs the neural extra")
