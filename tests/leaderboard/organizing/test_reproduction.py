"""The findings' scripts give the official ranking first, and the published signatures."""

import json

import pytest

from leaderboard.models import TestSet
from leaderboard.organizing import outside_scores
from leaderboard.organizing.findings import planning
from leaderboard.rules import splits
from tests import texts
from tests.leaderboard.campaign import file, hours
from tests.leaderboard.organizing.reproducing import publish, reproduced


@pytest.fixture
def rated(campaign, monkeypatch):
    """Human scores are official. They cover more systems and segments than the findings hold."""
    c, olga = campaign, campaign.users["olga"]
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    c.set(board="part")
    # The second reference has gaps, but none in the hidden part.
    second = texts.output(0.3, 9)
    public = splits.public_segments(c.test_set.split, c.phase.public_percent)
    second[public.argmax()] = ""
    c.add_test_set("two", ["bleu"], references=[texts.reference(), second])
    c.add_test_set("plain", ["bleu"], documents=False)
    TestSet.objects.update(method_options={"resamples": 50})
    for step, test_set in enumerate(TestSet.objects.all(), 4):
        names = {"Early": "ada", "Aurora": "ada", "Borealis": "bob"}
        for seed, (name, by) in enumerate(names.items()):
            c.submit(by, name, seed=seed, test_set=test_set.slug)
        rows = [
            f"{s}\t{n}\t{n * len(s) % 11 / 3}" for s in names for n in range(1, 121) if n % step
        ]
        outside_scores.upload(
            olga, test_set, file(rows), label="MQM", higher_is_better=False, official=True
        )
    c.set(results_at=hours(-1))
    return c


def test_each_script_prints_the_published_signatures_in_their_order(rated, tmp_path):
    stored = {test_set.version.measures[0].signature for test_set in TestSet.objects.all()}
    publish(rated, tmp_path)
    for name in ("test-sets/two", "test-sets/plain", "overall"):
        folder = tmp_path / name
        printed = reproduced(folder)
        frozen = json.loads((folder / "ranking.json").read_text())["rankings"]
        signatures = [ranking["signature"] for ranking in printed]
        assert [ranking["metric"] for ranking in printed] == ["mqm", "bleu"]
        assert signatures == [ranking["signature"] for ranking in frozen]
        assert signatures == (folder / "signatures.txt").read_text().splitlines()
    assert "nrefs:var" in rated.rankings(test_set="two")[1]["signature"]
    assert "nrefs:2" in (tmp_path / "test-sets/two/signatures.txt").read_text()
    assert {one.version.measures[0].signature for one in TestSet.objects.all()} == stored
