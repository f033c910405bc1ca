"""Long lists are paged, and each list of a page turns by itself."""

from urllib.parse import urljoin

import pytest
from lxml import html

from leaderboard.models import Corpus, Event, OverlapCheck, Submission, System
from leaderboard.web.presenters.long_lists import ROWS_A_PAGE
from scoring.testsets import Plan

NAMES = [f"item-{number:03}" for number in range(2 * ROWS_A_PAGE + 1)]


def read_through(campaign, path, by, name):
    """Follow one list's "Next" to its end, and return all the pages."""
    pages = []
    while path:
        pages.append(campaign.client(by).get(path).text)
        links = html.fromstring(pages[-1]).xpath(
            f'//nav[@aria-label="Pages of {name}"]/a[@rel="next"]/@href'
        )
        path = links and urljoin(path, links[0])
    return pages


def assert_is_paged(campaign, path, by, name):
    pages = read_through(campaign, path, by, name)
    assert len(pages) > 1 and all(name in "".join(pages) for name in NAMES)


@pytest.mark.parametrize("path", ["/tasks/mt/en-de/", "/overall/mt/"])
def test_the_public_log(campaign, path):
    c = campaign
    Event.objects.bulk_create(Event(task=c.task, phase=c.phase, text=n, public=True) for n in NAMES)
    assert_is_paged(c, path, None, "changes")


def test_overlap_checks_corpora_and_draws(campaign):
    c, test_set = campaign, campaign.test_set
    OverlapCheck.objects.bulk_create(OverlapCheck(test_set=test_set, name=name) for name in NAMES)
    assert_is_paged(c, "/manage/mt/test-sets/en-de/design/", "olga", "checks")
    corpora = Corpus.objects.bulk_create(Corpus(task=c.task, name=n, selection={}) for n in NAMES)
    assert_is_paged(c, "/manage/mt/", "olga", "corpora")
    for _ in NAMES:
        corpora[0].draws.create(plan=Plan(size=10).as_dict())
    assert len(read_through(c, corpora[0].get_absolute_url(), "olga", "draws")) == 3


def test_a_teams_entries_and_systems(campaign):
    entry = campaign.submit("ada", "First")
    shared = {"test_set": entry.test_set, "team": entry.team, "upload": entry.upload}
    systems = [System.objects.create(team=entry.team, name=name) for name in NAMES]
    Submission.objects.bulk_create(Submission(name=s.name, system=s, **shared) for s in systems)
    submit = "/tasks/mt/en-de/submit/"
    assert_is_paged(campaign, submit, "ada", "entries")
    assert_is_paged(campaign, submit, "ada", "systems")
    assert_is_paged(campaign, "/team/mt/", "ada", "rows")
    assert_is_paged(campaign, "/tasks/mt/en-de/", None, "entries")
    page = campaign.page(submit, "ada", **{"systems-page": 2, "entries-page": "x"})
    assert "?systems-page=2&amp;entries-page=2" in page

    Submission.objects.update(system=entry.system)
    assert_is_paged(campaign, entry.system.get_absolute_url(), "ada", "entries")
