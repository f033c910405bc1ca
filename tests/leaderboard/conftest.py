import pytest


@pytest.fixture
def campaign(db):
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
