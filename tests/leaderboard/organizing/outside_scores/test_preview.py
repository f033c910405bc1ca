"""The preview of an upload of scores, and the same upload through the API."""

import json

import pytest

from leaderboard.evaluation import arrays
from leaderboard.models import HeldScores, HeldScoresFile, OutsideScores, ScoresUpload, TestSet
from leaderboard.organizing.outside_scores import holding, placing
from leaderboard.organizing.removal import erasing
from tests import texts
from tests.leaderboard.campaign import errors, hours, said, upload
from tests.leaderboard.organizing.outside_scores.pages import (
    OF_TASK,
    OF_TEST_SET,
    Preview,
    means,
    table,
)

HIGHER = {"Direction of": "Higher"}


@pytest.fixture
def c(entered):
    TestSet.objects.update(method_options={"resamples": 50}, source_lang="en")
    return entered


def with_pairs(*pairs, system="Aurora"):
    rows = [f"{pair}\t{system}\t{n}\t{len(pair)}" for pair in pairs for n in range(1, 121)]
    return upload(["lang_pair\tsystem\tsegment\tHuman", *rows], "pairs.tsv")


def send(c, *files, **fields):
    return c.api("olga", "post", "/mt/outside-scores", file=list(files), **fields)


def test_a_plain_table_asks_only_for_a_name_and_a_direction(c):
    preview = Preview(c, table({"Weak": 1, "Alpha Lab": 2.5}, "score"), path=OF_TEST_SET)
    assert preview.asked[:2] == ["Name of the metric", "Direction of the metric"]
    assert preview.rows == [
        "Aurora Alpha Lab, “Alpha Lab” in the files 2.50 120 new",
        "Weak Organizers 1.00 120 new",
    ]
    assert "Without scores: Borealis." in preview.text
    assert "do not name the metric" in said(preview.confirm(HIGHER).response)
    assert not OutsideScores.objects.exists()
    assert "are saved" in said(preview.confirm({"Name of": "Human"}).response)
    assert means(c) == {"Aurora": 2.5, "Weak": 1} and not HeldScores.objects.exists()
    assert "scores.tsv" in c.page(OF_TASK, "olga")

    again = Preview(c, table({"Weak": 1}))
    assert again.asked == [] and "would change nothing" in again.text


def test_a_direction_that_the_name_speaks_against_gets_a_warning(c):
    preview = Preview(c, table({"Weak": 3}, "score")).confirm(HIGHER | {"Name of": "MetricX-24"})
    assert "MetricX-24 usually counts errors" in said(preview.response)


def test_a_name_that_turns_out_to_have_scores_is_previewed_again(c):
    send(c, table({"Weak": 1}), higher_is_better=True)
    preview = Preview(c, table({"Weak": 3}, "score")).confirm({"Name of": "human"})
    assert "with your answers" in said(preview.response) and "120 replaced" in preview.rows[0]
    assert means(c) == {"Weak": 1}
    preview.confirm()
    assert means(c) == {"Weak": 3}


def test_names_that_are_no_entry_or_several_are_chosen_left_out_or_added(c):
    twin = c.submit("bob", "Weak")
    scores = {"Weak": 1, "aurora": 2, "B": 3, "refA": 4, "junk": 5, "refB": 6}
    preview = Preview(c, table(scores))
    assert "Add the scores" not in preview.text
    assert preview.asked[-2:] == [
        "The board lacks 4 systems of the files",
        "“Weak” could be several entries",
    ]
    answers = {"The board lacks": "Add them", "“Weak”": "Weak (Beta", "“junk”": "Leave it out"}
    assert "are the same entry" in preview.update(answers | HIGHER | {"“B”": "Aurora"}).text
    preview.update({"“B”": "Borealis"}).confirm()
    assert means(c) == {"Weak": 1, "Aurora": 2, "Borealis": 3, "refA": 4, "refB": 6}
    assert twin.outside_scores.exists() and c.test_set.submissions.get(name="refA").rated_only

    first = ScoresUpload.objects.get()
    send(c, table({"refB": 1}, "Other"), higher_is_better=True)
    assert c.api("olga", "delete", f"/mt/outside-scores/{first.pk}").status_code == 204
    assert [entry.name for entry in c.test_set.submissions.filter(rated_only=True)] == ["refB"]
    assert c.api("olga", "delete", f"/mt/outside-scores/{first.pk}").status_code == 404


@pytest.mark.parametrize("name", ["chrf", "AutoRank"])
def test_a_column_with_a_name_that_is_taken_is_renamed_or_left_out(c, name):
    rows = [f"Weak\t{n}\t1\t2" for n in range(1, 121)]
    preview = Preview(c, upload([f"system\tsegment\t{name}\tCOMET", *rows], "wide.tsv"))
    assert f"“{name}” cannot name outside scores" in preview.text
    preview.update({f"Direction of {name}": "Higher", "Direction of COMET": "Lower"})
    assert "two sets of scores named" in preview.update({f"Name of {name}": "Comet"}).text
    preview.update({f"Name of {name}": "Theirs", "Official metric": "COMET"}).confirm()
    assert (means(c, "theirs"), means(c, "comet")) == ({"Weak": 1}, {"Weak": 2})
    assert [one.name for one in c.test_set.version.measures] == ["comet", "bleu", "chrf", "theirs"]


def test_a_pair_that_two_phases_have_is_asked_for_and_one_that_fits_none_is_left_out(c):
    c.add_phase("test")
    c.add_test_set("final", ["bleu"], phase="test")
    c.submit("olga", "Aurora", test_set="final")
    preview = Preview(c, with_pairs("en-de", "en-fr"))
    assert "no test set has these languages: en-fr" in preview.text and not preview.rows
    preview.update({"Test set of the scores for en-de": "final"}).confirm(HIGHER)
    assert set(OutsideScores.objects.values_list("submission__test_set__slug")) == {("final",)}
    assert Preview(c, with_pairs("en-de"), path=OF_TEST_SET).asked[0] == "Direction of Human"
    assert "fit no test set" in send(c, with_pairs("en-fr")).json()["detail"]


def test_a_second_spelling_of_a_baseline_is_not_added_beside_it(c):
    options = {"higher_is_better": True, "unknown": "add"}
    send(c, table({"refA": 1}), **options)
    for scores in ({"refA": 2, "REFA": 3}, {"refB": 2, "REFB": 3}):
        assert "are the same entry" in send(c, table(scores), **options).json()["detail"]


def test_a_numbering_that_the_documents_cannot_tell_is_asked_for(c):
    rows = [f"Weak\t{texts.documents()[1].split()[-1]}\t1\t5"]
    preview = Preview(c, upload(["system\tdoc\tsegment\tHuman", *rows], "one.tsv"))
    assert "The document ids fit both" in preview.text and not preview.rows
    preview.update({"Numbering of": "From 0"}).confirm(HIGHER)
    assert arrays.unpack(OutsideScores.objects.get().npy)[:3, 0].tolist() == [0, 5, 0]


def test_files_whose_direction_is_not_that_of_earlier_scores_are_not_mixed_with_them(c):
    send(c, table({"Aurora": -1}, "MQM"), higher_is_better=True)
    header = "system\tseg_id\trater\tcategory\tseverity"
    preview = Preview(c, upload([header, "Weak\t120\tr\tAccuracy\tMajor"], "errors.tsv"))
    assert "In these files lower is better" in preview.text
    assert "Lower is now better in MQM" in preview.update({"Remove all earlier": True}).text
    preview.confirm()
    assert means(c, "mqm") == {"Weak": 5}


def test_a_small_file_cannot_ask_for_more_rows_than_the_limit(c, monkeypatch):
    monkeypatch.setattr(placing, "MOST_FULL_SYSTEMS", 0)
    assert "in one upload" in send(c, table({"Weak": 1}), higher_is_better=True).json()["detail"]


def test_an_upload_for_two_test_sets_stores_both_or_neither(c):
    TestSet.objects.filter(pk=c.add_test_set("en-cs").pk).update(target_lang="cs")
    long_name = upload(
        ["lang_pair\tsystem\tsegment\tHuman", f"en-cs\t{'x' * 201}\t120\t1"], "x.tsv"
    )
    refused = send(c, with_pairs("en-de"), long_name, higher_is_better=True, unknown="add")
    assert "cannot name an entry" in refused.json()["detail"]
    assert not ScoresUpload.objects.exists() and len(c.test_set.version.measures) == 2


@pytest.mark.parametrize("change", ["scores", "withdrawal", "twin"])
def test_confirming_notices_what_has_changed_since_the_preview(c, change):
    preview = Preview(c, table({"Alpha Lab": 2, "Weak": 1})).update(HIGHER)
    if change == "scores":
        send(c, table({"Weak": 9}), higher_is_better=True)
    elif change == "withdrawal":
        c.post("olga", c.baseline.get_absolute_url() + "withdraw")
    else:
        c.submit("ada", "A later primary")
    assert "Nothing was added" in said(preview.confirm().response)
    assert not c.first.outside_scores.exists() and HeldScores.objects.exists()


def test_held_files_are_their_senders_alone_and_do_not_pile_up(c):
    first = Preview(c, table({"Weak": 1}))
    second = Preview(c, table({"Weak": 2}))
    assert HeldScoresFile.objects.count() == 1
    assert "no longer wait" in said(first.confirm(HIGHER | {"Name of": "X"}).response)
    c.api("olga", "post", "/mt/organizers", {"account": "eve"})
    assert "no longer wait" in said(c.client("eve").get(second.path, follow=True))
    holding.discard_abandoned()
    assert second.path in c.page(OF_TEST_SET, "olga")
    HeldScores.objects.update(held_at=hours(-25))
    holding.discard_abandoned()
    assert not HeldScoresFile.objects.exists()
    Preview(c, table({"Weak": 1})).confirm(HIGHER)
    Preview(c, table({"Weak": 2}))
    erasing.erase_task(c.task)
    assert not HeldScoresFile.objects.exists() and not ScoresUpload.objects.exists()


def test_a_file_that_cannot_be_read_or_is_past_a_limit_is_not_held(c):
    assert "line 2" in errors(c.post("olga", OF_TASK, scores=table({"Weak": "good"}, "score")))
    rows = [f"m{n}\tWeak\t1\t1" for n in range(51)]
    many = upload(["metric\tsystem\tsegment\tscore", *rows], "many.tsv")
    assert "50 metrics" in errors(c.post("olga", OF_TASK, scores=many))
    assert not HeldScores.objects.exists()


def test_the_api_previews_refuses_and_adds(c):
    def files():
        return table({"Aurora": 2, "B": 3}), table({"Weak": 1}, "chrf", name="chrf.tsv")

    previewed = send(c, *files(), preview=True).json()
    assert previewed["id"] is None and len(previewed["refusals"]) == 3
    assert previewed["metrics"][0]["systems"] == [
        {"name": "Aurora", "entry": c.first.pk, "mean": 2, "new": 120, "replaced": 0}
    ]
    assert send(c, *files()).json()["detail"] == previewed["refusals"][0]
    assert "choices.metric:" in send(c, *files(), choices='{"metric": {}}').json()["detail"]
    assert not OutsideScores.objects.exists()

    choices = {"metrics": {"chrf": {"skip": True}}, "entries": {"en-de": {"B": c.second.pk}}}
    fields = {"higher_is_better": False, "official": "human", "choices": json.dumps(choices)}
    assert send(c, *files(), **fields).json()["id"] == ScoresUpload.objects.get().pk
    assert c.names() == ["Aurora", "Borealis"]
    repeated = send(c, *files(), **fields).json()
    assert repeated["id"] is None and "would change nothing" in repeated["warnings"][0]
