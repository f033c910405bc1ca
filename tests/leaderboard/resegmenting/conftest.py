import pytest

from scoring.resegmentation import Resegmenter
from tests.leaderboard.resegmenting.talks import settle


@pytest.fixture
def talks(campaign):
    """The campaign, with resegmentation."""
    settle(campaign, resegment=True)
    return campaign


@pytest.fixture
def cuts_made(monkeypatch):
    """A list that gains an item each time that an output is cut."""
    made, original = [], Resegmenter.cut

    def cut(self, texts):
        made.append(texts)
        return original(self, texts)

    monkeypatch.setattr(Resegmenter, "cut", cut)
    return made
