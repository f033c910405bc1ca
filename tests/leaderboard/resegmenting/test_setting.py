"""Turning resegmentation on and off, and keeping it through findings, exports and imports."""

import tomllib

import pytest

from leaderboard.models import TestSet
from tests import texts
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.organizing import reproducing
from tests.leaderboard.organizing.bundles.test_export import export, files_of, import_again, numbers
from tests.leaderboard.resegmenting.talks import (
    TEST_SET,
    by_document,
    correct,
    enter,
    scores,
    send,
    settle,
)
from tests.leaderboard.web.open_forms import OpenForm

SETTINGS = "/manage/mt/test-sets/en-de/settings/"
REFERENCE = texts.reference()
# Each document's text is right, but all of it stands in its first segment.
LUMPED = [text for whole in by_document(REFERENCE) for text in (whole, "", "")]


def test_turning_it_on_and_off_loses_no_entry(campaign):
    send(campaign, LUMPED, "Before")
    plain, lumped = campaign.rankings()[0]["signature"], scores(campaign)["Before"]
    assert "Their own segments are kept" in campaign.page(SETTINGS, "olga")
    OpenForm(campaign.client("olga"), SETTINGS).send(resegment="on")
    send(campaign, LUMPED, "In segments")
    enter(campaign)
    assert scores(campaign) == {"Before": 100, "In segments": 100, "Own": 100}
    assert campaign.rankings()[0]["signature"] == f"{plain}|resegment:word"

    assert "The 1 entry that came by document will stay" in campaign.page(SETTINGS, "olga")
    OpenForm(campaign.client("olga"), SETTINGS).send(resegment=None)
    assert scores(campaign) == {"Before": lumped, "In segments": lumped, "Own": 100}
    assert campaign.rankings()[0]["signature"] == plain
    assert send(campaign, by_document(REFERENCE)).status_code == 422
    notes = [version.note for version in campaign.test_set.history[1:]]
    assert notes == ["Turned resegmentation on.", "Turned resegmentation off."]


def test_rankings_and_findings_tell_of_cuts_that_the_signature_does_not(talks, tmp_path):
    warning = "does not say that 1 entry came by document and was cut"
    enter(talks)
    send(talks, LUMPED, "In segments", "bob")
    work()
    assert warning not in talks.page("/tasks/mt/en-de/")
    settle(talks, resegment=False)
    assert warning in talks.page("/tasks/mt/en-de/")
    assert all(str(one["warnings"]).count(warning) == 1 for one in talks.rankings())
    folder = reproducing.publish(talks, tmp_path)
    assert reproducing.assert_all_reproduce(folder)
    assert warning in (folder / "test-sets/en-de/ranking.json").read_text()
    assert warning in talks.page("/findings/mt/1/", "olga")

    send(talks, REFERENCE, "Later")
    assert list(scores(talks, primary="1")) == ["Later", "In segments"]
    assert "by document" not in str(talks.rankings(primary="1"))


def test_other_changes_leave_it_as_it_is(talks):
    talks.add_test_set("text")
    assert settle(talks, metrics=["chrf"])["resegment"]
    assert settle(talks, resegment=True)["version"] == 3
    OpenForm(talks.client("olga"), SETTINGS).send(official="bleu", apply_to="task")
    assert [one.version.resegment for one in TestSet.objects.all()] == ["word", ""]
    assert [one["resegment"] for one in settle(talks, "/mt/test-sets", resegment=True)] == [
        True
    ] * 2


def test_a_new_test_set_can_have_it_and_is_cut_by_its_script(campaign):
    files = {"source": upload(["One.", "Two."]), "references": upload(["你好世界。", "再见了。"])}
    fields = {"slug": "zh", "target_lang": "zh", "resegment": True}
    made = campaign.api("olga", "post", "/mt/test-sets", **fields, **files).json()
    assert made["resegment"] and made["metrics"][0]["signature"].endswith("|resegment:char")
    campaign.send("ada", ["你好", "世界。再", "见了。"], test_set="zh")
    assert scores(campaign, test_set="zh") == {"system": 100}


def test_a_reference_that_is_too_long_is_refused(talks):
    body = {"segment": 1, "text": "a " * 100_001}
    response = talks.api("olga", "patch", f"{TEST_SET}/references/1", body)
    assert "more than 100,000 words" in response.json()["detail"]


def test_findings_on_a_hidden_part_with_dropped_segments_reproduce(talks, tmp_path):
    talks.add_test_set("text")
    talks.set(board="part")
    for seed, by in enumerate(["ada", "bob"]):
        enter(talks, texts.output(0.5, seed), f"Own {seed}", by)
        talks.send(by, texts.output(0.5, seed), f"Own {seed}", test_set="text")
    correct(talks, "patch", "/segments", {"numbers": "2, 5, 8, 11, 14"})
    talks.post("olga", "/manage/mt/reveal")
    folder = reproducing.publish(talks, tmp_path)
    assert set(reproducing.assert_all_reproduce(folder)) == {"en-de", "text", "overall"}
    assert "|resegment:word" in (folder / "test-sets/en-de/signatures.txt").read_text()


def test_without_its_documents_an_entry_is_cut_as_one_like_its_import(talks):
    lines = by_document(texts.output(0.3))
    lines[0] = lines[5] = lines[-1] = ""
    send(talks, lines)
    correct(talks, "post", "/documents/remove", {})
    import_again(talks)
    work()
    assert numbers(talks, "next", "all") == numbers(talks, "mt", "all")


@pytest.mark.parametrize("is_on", [True, False])
def test_an_export_is_imported_with_the_same_numbers(talks, is_on):
    output = texts.output(0.5)
    enter(talks, output)
    send(talks, LUMPED, "In segments", "bob")
    settle(talks, resegment=is_on)
    files = files_of(export(talks))
    [listed] = tomllib.loads(files["task.toml"])["test_sets"]
    assert listed.get("resegment", False) == is_on
    [own] = [text for path, text in files.items() if path.startswith("system-") and "Own" in path]
    assert own.split() == " ".join(output).split() and own.count("\n") == (40 if is_on else 120)
    import_again(talks)
    work()
    assert numbers(talks, "next", "all") == numbers(talks, "mt", "all")
