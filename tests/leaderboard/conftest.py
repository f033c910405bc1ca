from itertools import count

import pytest


@pytest.fixture
def seeded_splits(monkeypatch):
    """Draw the same secrets in every run, so that scores on a part do not vary."""
    numbers = count(1)
    monkeypatch.setattr(
        "leaderboard.rules.splits.new_secret", lambda: f"seeded-split-{next(numbers)}"
    )


@pytest.fixture
def campaign(db, seeded_splits):
    from tests.leaderboard.campaign import Campaign

    return Campaign()


@pytest.fixture
def entered(campaign):
    """Two systems that tie, and one below them."""
    from tests.leaderboard.campaign import work

    campaign.first = campaign.submit("ada", "Aurora", 0.2, seed=1)
    campaign.second = campaign.submit("bob", "Borealis", 0.2, seed=3)
    campaign.baseline = campaign.submit("olga", "Weak", 0.6)
    work()
    return campaign


@pytest.fixture
def mail_server(settings):
    settings.HAS_MAIL_SERVER, settings.SITE_URL = True, "http://testserver"
