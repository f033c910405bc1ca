from random import Random

import pytest

from leaderboard.rating import items


@pytest.fixture
def seeded_items(monkeypatch):
    """Shuffle and spoil alike in every run."""
    monkeypatch.setattr(items, "_random", Random(0))
