"""Which rows, columns and cells the stored overall tables have."""

import json

import pytest

from leaderboard.evaluation import overall
from leaderboard.evaluation.overall import Contender, job
from leaderboard.models import OverallRanking, Submission, Task, TestSet
from leaderboard.organizing import disqualifying
from leaderboard.rules.entries import Filter
from tests.leaderboard.campaign import work

BOTH = ("en-de", "other")
OFFICIAL, WITH_CONTRASTIVE = Filter(primary=True), Filter()


@pytest.fixture
def two(campaign):
    campaign.add_test_set("other")
    return campaign


def enter(campaign, by, name, errors=0.2, slugs=BOTH, **fields):
    return [campaign.submit(by, name, errors, test_set=slug, **fields) for slug in slugs]


def stored(campaign, among=OFFICIAL):
    work()
    return overall.read(campaign.phase, "all", among)[0]


def ids(campaign, among=OFFICIAL):
    return [system.id for system in stored(campaign, among).table.ranking.systems]


@pytest.mark.parametrize(
    "contender",
    [
        Contender(team_id=7),
        Contender(team_id=7, track="a: b-c"),
        Contender(baseline="team-3:x"),
        Contender(system_id=12),
    ],
)
def test_an_id_tells_what_it_stands_for(contender):
    assert Contender.of_id(contender.id) == contender


def test_a_cell_has_the_score_and_the_mark_of_the_test_sets_own_ranking(two):
    for slug, adas, bobs in (("en-de", 0.1, 0.7), ("other", 0.5, 0.3)):
        enter(two, "ada", "A", adas, [slug])
        enter(two, "bob", "B", bobs, [slug])
    table = stored(two).table
    assert [column.slug for column in table.columns] == list(BOTH)
    cells = table.cells[f"team-{two.beta.pk}"]
    assert [cell.unbeaten for cell in cells] == [False, True]
    for slug, cell in zip(BOTH, cells, strict=True):
        systems = two.rankings(test_set=slug)[0]["systems"]
        assert [one["score"] for one in systems if one["name"] == "B"] == [cell.score]


def test_one_who_lacks_a_test_set_is_left_out_or_gets_the_worst_score(two):
    enter(two, "ada", "Everywhere")
    enter(two, "bob", "Secret", slugs=["other"])
    bob, table = f"team-{two.beta.pk}", stored(two).table
    assert [one.id for one in table.left_out] == [bob]
    assert [column.slug for column in table.lacks(bob)] == ["en-de"]
    rows = json.dumps(list(OverallRanking.objects.values_list("summary")))
    assert not any(name in rows for name in ("Secret", "Beta", "Alpha", "Everywhere"))

    two.set_phase("main", missing_counts_as_worst=True)
    worst = stored(two).table
    assert [column.worst_score for column in worst.columns] == [0, None]
    assert worst.ranking.systems[1].score == table.cells[bob][1].score / 2


def test_a_table_in_which_nobody_has_a_mean_still_lists_their_scores(two):
    enter(two, "ada", "A", slugs=["en-de"])
    enter(two, "bob", "B", slugs=["other"])
    table = stored(two).table
    assert (table.ranking.systems, len(table.left_out)) == ([], 2)
    assert table.ranking.description == [], "as nothing was resampled"


def test_test_sets_that_cannot_count_are_listed_and_empty_nothing(two):
    two.add_test_set("empty", metrics=["chrf"])
    two.add_test_set("blind", references=[])
    two.add_test_set("aside")
    TestSet.objects.filter(slug="aside").update(counts_overall=False)
    enter(two, "ada", "A", slugs=[*BOTH, "blind", "aside"])
    table = stored(two).table
    assert (table.ranking.metric, len(table.ranking.systems)) == ("bleu", 1)
    assert [column.slug for column in table.columns] == list(BOTH)
    assert {one.slug: one.reason for one in table.not_counted} == {
        "empty": "no entries",
        "blind": "no references",
    }


def test_a_team_has_a_row_for_each_track_in_which_it_has_a_primary(two):
    two.set(tracks=["open", "closed"])
    enter(two, "ada", "Large", 0.1, track="open")
    enter(two, "ada", "Small", 0.3, track="closed")
    enter(two, "olga", "Base", 0.6)
    team = f"team-{two.alpha.pk}"
    assert ids(two) == [f"{team}:open", f"{team}:closed", "baseline-Base"]
    assert ids(two, Filter(True, "open")) == [f"{team}:open", "baseline-Base"]

    two.set_phase("main", primary_in_each_track=False)
    assert ids(two) == [team, "baseline-Base"]
    assert ids(two, Filter(True, "open")) == ["baseline-Base"]


def test_a_baseline_for_every_track_makes_no_test_set_count_for_one(two):
    two.add_test_set("third")
    two.set(tracks=["open", "closed"])
    enter(two, "ada", "Open", track="open")
    enter(two, "olga", "Base", 0.6, [*BOTH, "third"])
    of_open = stored(two, Filter(True, "open")).table
    assert [one.slug for one in of_open.not_counted] == ["third"]
    assert (len(of_open.ranking.systems), of_open.left_out) == (2, [])
    assert len(stored(two, Filter(True, "closed")).table.columns) == 3


def test_a_test_set_that_cannot_count_does_not_choose_the_official_metric(two):
    two.add_test_set("third", metrics=["chrf", "bleu"])
    two.add_test_set("fourth", metrics=["chrf", "bleu"])
    enter(two, "ada", "A", slugs=["third", "fourth"])
    assert stored(two).table.ranking.metric == "chrf"


def test_a_change_that_is_made_and_undone_while_the_job_runs_leaves_no_trace(two, monkeypatch):
    enter(two, "ada", "A")
    [entry, _] = enter(two, "bob", "B")
    work("score", "rank")
    own_rankings = job._own_rankings

    def disqualify(reason):
        disqualifying.disqualify(two.users["olga"], entry, reason)
        work("rank")

    def read_while_disqualified(wanted):
        disqualify("By mistake")
        found = own_rankings(wanted)
        disqualify("")
        return found

    with monkeypatch.context() as patch:
        patch.setattr(job, "_own_rankings", read_while_disqualified)
        overall.rebuild(two.task.pk, lambda share: None)()
    assert len(ids(two)) == 2


def test_each_other_system_is_a_row_with_its_latest_entries(two):
    enter(two, "ada", "Old", 0.6)
    [again] = enter(two, "ada", "Old", 0.5, slugs=["other"])
    enter(two, "ada", "New", 0.2)
    late = enter(two, "bob", "Late", 0.05)
    Submission.objects.filter(name="Late").update(after_results=True)
    team, old, later = (
        f"team-{two.alpha.pk}",
        f"system-{again.system_id}",
        f"system-{late[0].system_id}",
    )
    assert ids(two) == [team]
    assert ids(two, WITH_CONTRASTIVE) == [later, team, old]
    with_all = stored(two, WITH_CONTRASTIVE)
    assert with_all.entry_ids[old]["other"] == again.pk
    assert with_all.after_results == [later]
    assert with_all.table.ranking.is_primary == {later: False, team: True, old: False}


def test_a_hidden_name_does_not_order_equal_scores(two):
    two.beta.name = "Aardvark"
    two.beta.save()
    enter(two, "ada", "Same")
    enter(two, "bob", "Same")
    by_id = [f"team-{two.alpha.pk}", f"team-{two.beta.pk}"]
    assert ids(two) == by_id[::-1]
    two.set(anonymity=Task.Anonymity.ALL)
    assert ids(two) == sorted(by_id)


def test_a_column_follows_its_test_sets_title(two):
    enter(two, "ada", "A")
    work()
    two.api("olga", "patch", "/mt/test-sets/other", {"title": "Renamed"})
    assert stored(two).table.columns[1].title == "Renamed"
