import time
from functools import lru_cache
from itertools import count

import pytest

from leaderboard.config.lru import SizedCache
from leaderboard.config.reuse import results


def seed_splits(monkeypatch):
    numbers = count(1)
    monkeypatch.setattr(
        "leaderboard.rules.splits.new_secret", lambda: f"seeded-split-{next(numbers)}"
    )


def enter_three_systems(campaign):
    from tests.leaderboard.campaign import work

    campaign.first = campaign.submit("ada", "Aurora", 0.2, seed=1)
    campaign.second = campaign.submit("bob", "Borealis", 0.2, seed=3)
    campaign.baseline = campaign.submit("olga", "Weak", 0.6)
    work()


@lru_cache(maxsize=1)
def take_snapshots(minute):
    from django.db import transaction

    from tests.leaderboard.campaign import Campaign
    from tests.leaderboard.snapshots import Snapshot

    with transaction.atomic(), pytest.MonkeyPatch.context() as patch:
        seed_splits(patch)
        campaign = Campaign()
        taken = {"campaign": Snapshot(campaign)}
        enter_three_systems(campaign)
        taken["entered"] = Snapshot(campaign)
        transaction.set_rollback(True)
    return taken


@pytest.fixture(autouse=True)
def own_kept_pages(monkeypatch):
    """Tests start from the same rows, so one would get the pages that another had rendered."""
    monkeypatch.setattr(results, "_results", SizedCache(results.MOST_BYTES))


@pytest.fixture
def fresh_pages(own_kept_pages, monkeypatch):
    """Keep no page, for a test that counts the queries of a rendering."""
    monkeypatch.setattr(results, "_results", SizedCache(0))


@pytest.fixture
def seeded_splits(monkeypatch):
    """Draw the same secrets in every run, so that scores on a part do not vary."""
    seed_splits(monkeypatch)


@pytest.fixture(scope="module")
def snapshots(django_db_setup, django_db_blocker):
    """`campaign` and `entered`, played anew each minute, so that their times stay recent."""
    with django_db_blocker.unblock():
        return take_snapshots(minute=time.monotonic() // 60)


@pytest.fixture
def campaign(request, db, seeded_splits, snapshots):
    """A copy of a new `Campaign`. A test that changes settings or made accounts plays its own."""
    from leaderboard.models import Split, User
    from leaderboard.rules import splits
    from tests.leaderboard.campaign import Campaign

    if "settings" in request.fixturenames or User.objects.exists():
        return Campaign()
    for _ in snapshots["campaign"].rows[Split._meta.db_table]:
        splits.new_secret()  # The next test set must not get a secret that is in use.
    return snapshots["campaign"].restore(into=Campaign.__new__(Campaign))


@pytest.fixture
def entered(campaign, snapshots):
    """Two systems that tie, and one below them."""
    if snapshots["campaign"].is_unchanged_in(campaign):
        snapshots["entered"].restore(into=campaign)
    else:
        enter_three_systems(campaign)
    return campaign


@pytest.fixture
def mail_server(settings):
    settings.HAS_MAIL_SERVER, settings.SITE_URL = True, "http://testserver"
