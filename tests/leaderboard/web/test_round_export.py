"""The download of a round's ratings. All of them are made up."""

import csv
import re

import pytest

from leaderboard.models import Item, TestSet
from leaderboard.organizing import outside_scores
from leaderboard.rating import handing_out, items
from scoring.formats import File
from tests import texts
from tests.leaderboard import rounds
from tests.leaderboard.campaign import work
from tests.leaderboard.cli.offline.running import run_json
from tests.leaderboard.random_ratings import (
    answer_at_random,
    drop_segments,
    leave_out,
    rate_at_random,
)


def path_of(round_):
    return f"/manage/mt/test-sets/{round_.test_set.slug}/rounds/{round_.pk}/ratings.csv"


def rows_of(c, round_, **query):
    return list(csv.reader(c.page(path_of(round_), "olga", **query).splitlines()))


def scores_of(ranking):
    return {system["id"]: (system["score"], system["ci"]) for system in ranking["systems"]}


@pytest.fixture(autouse=True)
def few_resamples(entered):
    TestSet.objects.update(method_options={"resamples": 40})


def test_the_command_and_an_upload_give_the_sites_scores(entered, tmp_path):
    c = entered
    for seed, name in enumerate(["Aurora", "=cmd", "tutorial1", "Total"]):
        c.submit("olga", name, 0.3, seed + 5)
    c.send("olga", texts.output(0.3, 8), "Twin of Total")
    work()
    round_ = rounds.open_round(c, segments=18, raters=3, marks_errors=True, spoiled_percent=30)
    first, second, third = round_.raters.all()
    abandoned = handing_out.next_assignment(first)
    answer_at_random(abandoned, screens=1)
    taken_over = second.assignments.create(passage=abandoned.passage)
    items.make(taken_over, [entry.pk for entry in round_.submissions.all()])
    answer_at_random(taken_over)
    rate_at_random(round_)
    spoiled = Item.objects.filter(assignment=taken_over).first()
    spoiled.pk, spoiled.screen, spoiled.is_spoiled = None, 99, True
    spoiled.save()
    rounds.close(c, round_)
    leave_out(third)
    last = Item.objects.filter(assignment__round_rater=first).order_by("position").last()
    drop_segments(c, str(last.position + 1))
    c.post("olga", f"{c.baseline.get_absolute_url()}withdraw")
    on_site = c.rankings()[-1]

    download = c.client("olga").get(path_of(round_))

    assert 'filename="mt-en-de-ratings.metric-human.csv"' in download["Content-Disposition"]
    rows = list(csv.reader(download.content.decode().splitlines()))
    kinds = {(row[3], row[7].partition("#")[2]) for row in rows}
    assert kinds == {("TGT", ""), ("TGT", "dup"), ("TGT", "incomplete"), ("BAD", "bad")}
    assert len({row[0] for row in rows}) == 2, "a rater who is left out has no row"
    assert {f"Aurora (no. {c.first.pk})", "Borealis", "Total"} < {row[1] for row in rows}
    assert all(1e9 < float(row[10]) <= float(row[11]) for row in rows)

    (tmp_path / "ratings.csv").write_bytes(download.content)
    method = {"test": on_site["method"]["test"], "unit": "document"}
    options = ["--test", method["test"], "--unit", "document", "--resamples", 40]
    [again] = run_json("rank", "--segment-scores", tmp_path / "ratings.csv", *options)["rankings"]
    assert sorted(scores_of(again).values()) == sorted(scores_of(on_site).values())

    c.api("olga", "patch", "/mt/test-sets/en-de", method)
    file = File.from_bytes("ratings.csv", download.content)
    outside_scores.upload(c.users["olga"], c.test_set, file, label="Again", higher_is_better=True)
    assert scores_of(c.rankings()[-1]) == scores_of(on_site)
    assert len(on_site["systems"]) == 7


def test_each_criterion_has_a_file_with_the_same_pseudonyms(entered):
    c, criteria = entered, [{"name": "Fluency"}, {"name": "Coverage"}]
    round_ = rounds.open_round(c, segments=6, criteria_fields=criteria)
    other = rounds.open_round(c, "Other", segments=6, raters=1)
    for one in round_.raters.all():
        other.raters.create(rater=one.rater)
    for one in (round_, other):
        rate_at_random(one)
        rounds.close(c, one)

    fluency, coverage = rows_of(c, round_), rows_of(c, round_, criterion=2)

    assert [row[:6] for row in fluency] == [row[:6] for row in coverage]
    assert [row[6] for row in fluency] != [row[6] for row in coverage]
    pseudonyms = {row[0] for row in fluency}
    assert len(pseudonyms) == 2 and all(re.fullmatch(r"rater-\w{10}", one) for one in pseudonyms)
    assert pseudonyms.isdisjoint(row[0] for row in rows_of(c, other))
    by_api = c.api("olga", "get", f"/mt/test-sets/en-de/rounds/{round_.pk}/ratings", criterion=2)
    assert list(csv.reader(by_api.content.decode().splitlines())) == coverage
    for criterion in ("0", "3", "x"):
        assert c.client("olga").get(path_of(round_), {"criterion": criterion}).status_code == 404


def test_only_organizers_get_the_ratings_and_only_once_the_round_is_closed(entered):
    c = entered
    round_ = rounds.open_round(c, segments=3)
    rate_at_random(round_)

    def statuses(by):
        by_api = c.api(by, "get", f"/mt/test-sets/en-de/rounds/{round_.pk}/ratings")
        return c.client(by).get(path_of(round_)).status_code, by_api.status_code

    assert statuses("olga") == (403, 403)
    rounds.close(c, round_)
    c.set(releases_data=True)
    assert list(map(statuses, ["olga", "ada", None])) == [(200, 200), (403, 403), (302, 401)]
    c.add_test_set("other")
    assert c.client("olga").get(path_of(round_).replace("en-de", "other")).status_code == 404
