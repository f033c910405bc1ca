"""A team's table of systems against test sets."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.models import Job
from tests.leaderboard.campaign import hours, work


def table(c, by="ada", path="/team/mt/", **query):
    return c.client(by).get(path, query).context["table"]


def cells(found):
    """What each cell says, row by row."""

    def text(cell):
        parts = [[one.score, *(tag.text for tag in one.tags)] for one in cell.entries]
        return " | ".join(" ".join(filter(None, part)) for part in parts) or cell.submit_url

    return [[text(cell) for cell in row.cells] for row in found.rows]


def score(c, entry, **query):
    systems = c.rankings("olga", **query)[0]["systems"]
    return next(f"{one['score']:.2f}" for one in systems if one["id"] == str(entry.pk))


def test_it_follows_each_entry_and_the_quota(campaign):
    campaign.add_test_set("other", metrics=["chrf"])
    campaign.set(quota_total=2)
    first = campaign.submit("ada", "Aurora", chosen="on", description="Ours")
    campaign.submit("bob", "Borealis")
    again = f"/tasks/mt/other/submit/?system={first.system_id}"
    assert cells(table(campaign)) == [["Queued primary"], [again]]
    assert "data-refreshing" in campaign.page("/team/mt/", "ada")
    assert 'value="Aurora"' in campaign.page(
        "/tasks/mt/other/submit/", "ada", system=first.system_id
    )
    assert "Aurora" not in campaign.page("/submit/mt/", "bob", system=first.system_id)

    second = campaign.submit("abe", "Aurora", 0.4)
    expected = f"{score(campaign, second)} | {score(campaign, first)} primary"
    found = table(campaign)
    assert (cells(found)[0], found.live) == ([expected], False)
    assert [row.heading.notes[-1] for row in found.rows] == ["Left: 0 in total", "Left: 2 in total"]
    assert [bool(row.heading.action) for row in found.rows] == [False, True]
    of_organizers = table(campaign, "olga", f"/manage/mt/teams/{campaign.alpha.pk}/")
    assert cells(of_organizers) == [[expected], [""]]


def test_it_shows_only_the_scores_that_are_out(entered):
    entered.set(board="part")
    public, hidden = (score(entered, entered.first, part=part) for part in ("public", "hidden"))
    assert public != hidden
    assert cells(table(entered)) == [[f"{public} primary"]]
    entered.set(board="none")
    assert cells(table(entered)) == [["Scored primary"]]


def test_a_failed_entry_is_not_primary_and_uses_no_quota(campaign):
    campaign.set(quota_daily=3)
    good = campaign.submit("ada", "Aurora")
    work()
    bad = campaign.submit("ada", "Broken", 0.3)
    Job.objects.filter(kind__in=Job.SCORING_KINDS, target=bad.pk).update(state=Job.State.FAILED)
    found = table(campaign)
    assert cells(found) == [[f"{score(campaign, good)} primary"], ["Failed"]]
    assert (found.corner, found.columns[0].notes) == ("System", ["BLEU", "Left: 2 today"])


def test_each_phase_has_its_table(entered):
    entered.add_phase("test", opens_at=hours(1))
    entered.add_test_set("next", phase="test")
    later = table(entered, phase="test")
    assert [(row.heading.text, row.heading.action) for row in later.rows] == [("next", None)]
    assert [link.text for link in later.elsewhere] == ["Aurora"]


def test_more_test_sets_and_entries_take_no_more_queries(entered):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            entered.page("/team/mt/", "ada")
        return len(captured)

    entered.set(quota_total=5, deadline=hours(1))
    before = queries()
    for slug in ("a", "b"):
        entered.add_test_set(slug, metrics=["bleu"])
        for name in ("Aurora", "Dawn"):
            entered.submit("ada", name, test_set=slug)
    work()
    assert queries() == before
