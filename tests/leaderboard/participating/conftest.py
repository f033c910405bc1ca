import pytest


@pytest.fixture
def pairs(campaign):
    """The campaign with three small test sets in place of its one."""
    from tests.leaderboard.participating.uploading import add_pairs

    campaign.test_set.delete()
    add_pairs(campaign, "en-de", "en-fr", "cs-pl")
    return campaign
