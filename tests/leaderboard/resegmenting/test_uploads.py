"""Sending an output in its own segments, in each of the ways that there are."""

import json

import pytest

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Output, Submission, TestSet
from leaderboard.organizing import testsets
from scoring import formats
from tests import texts
from tests.leaderboard.campaign import errors, upload, work
from tests.leaderboard.participating.uploading import archive
from tests.leaderboard.resegmenting.talks import (
    IDS,
    TEST_SET,
    by_document,
    correct,
    enter,
    in_own_segments,
    scored_text,
    scores,
    send,
    settle,
)
from tests.leaderboard.web.open_forms import OpenForm

REFERENCE = texts.reference()


def add_talks(campaign, slug, ids):
    documents = [document for document in ids for _ in range(3)] if ids else None
    text = formats.TestSetText(texts.sources(), [REFERENCE], documents)
    test_set = TestSet(task=campaign.task, slug=slug, title=slug, target_lang="de")
    testsets.create(campaign.users["olga"], test_set, text, MetricChoice(["bleu"], resegment=True))


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("own.jsonl", in_own_segments(REFERENCE)),
        ("documents.txt", by_document(REFERENCE)),
        ("segments.txt", REFERENCE),
    ],
)
def test_each_form_is_read_in_the_request_and_cut_in_a_worker(talks, cuts_made, name, lines):
    response = talks.send("ada", lines, file=upload(lines, name), ask_first="1")
    entry = Submission.objects.get()
    assert response.url == entry.get_absolute_url() and not cuts_made and not entry.warnings
    assert "Queued" in talks.page(response.url, "ada")
    assert scores(talks) == {"system": 100} and scored_text(talks, entry) == REFERENCE
    assert len(cuts_made) == 1
    assert talks.page(response.url + "file", "ada").encode() == texts.encoded(lines)


def test_the_same_file_sent_twice_is_one_entry(talks):
    assert enter(talks) == enter(talks)


def test_the_page_says_what_to_send_and_offers_the_documents(campaign):
    assert "own segments" not in campaign.page("/tasks/mt/en-de/submit/", "ada")
    assert campaign.client("ada").get("/tasks/mt/en-de/document-ids").status_code == 404
    settle(campaign, resegment=True)
    page = campaign.page("/tasks/mt/en-de/submit/", "ada")
    assert "own segments" in page and "40 documents" in page and "/document-ids" in page
    assert campaign.page("/tasks/mt/en-de/document-ids").split() == IDS
    assert campaign.api(None, "get", f"{TEST_SET}/document-ids").content.decode().split() == IDS


def test_a_check_counts_documents_and_a_wrong_file_is_told_why(talks):
    checked = send(talks, by_document(REFERENCE), route="check").json()
    assert (checked["documents"], checked["segments"]) == (40, 120)
    assert "40 documents" in errors(talks.send("ada", REFERENCE[:50]))
    rows = [row for row in in_own_segments(REFERENCE) if '"doc7"' not in row]
    assert "doc7" in send(talks, rows, file_name="a.jsonl").json()["detail"]
    assert not Submission.objects.exists()


def test_a_table_with_two_outputs_is_held_until_its_column_is_chosen(talks):
    both = zip(IDS, by_document(texts.output(0.9)), by_document(REFERENCE), strict=True)
    table = upload(["doc_id\tfirst\tsecond", *map("\t".join, both)], "runs.tsv")
    asked = talks.post("ada", "/tasks/mt/en-de/submit/", file=table, name="A", ask_first="1")
    assert not Submission.objects.exists()
    page = OpenForm(talks.client("ada"), asked.request["PATH_INFO"], "Go on")
    chosen = page.send(output="3")
    talks.post(
        "ada",
        chosen.request["PATH_INFO"],
        action="submit",
        shown_choice=chosen.context["page"].shown_choice,
    )
    assert scores(talks) == {"A": 100}


def test_warnings_name_documents_and_stay_as_they_were_given(talks):
    lines = by_document(REFERENCE)
    lines[4] = ""
    lines[5:20] = ["Это совсем другой текст на русском языке"] * 15
    given = send(talks, lines).json()["warnings"]
    assert any("1 of 40 documents is empty" in warning for warning in given)
    assert any(warning.startswith("Wrong script") for warning in given)
    work()
    assert Submission.objects.get().warnings == given


def test_a_long_document_is_refused_however_it_comes(talks):
    long = "a " * 100_001
    for lines in ([long, *by_document(REFERENCE)[1:]], [long, *REFERENCE[1:]]):
        detail = send(talks, lines).json()["detail"]
        assert "more than 100,000 words" in detail and "doc0" in detail
    assert not Submission.objects.exists()


def test_a_test_set_without_documents_is_one_document(campaign):
    add_talks(campaign, "whole", None)
    assert "one document" in campaign.page("/tasks/mt/whole/submit/", "ada")
    campaign.send("ada", [" ".join(REFERENCE[:50]), " ".join(REFERENCE[50:])], test_set="whole")
    assert scores(campaign, test_set="whole") == {"system": 100}


def test_an_archive_may_mix_test_sets_with_and_without_it(campaign):
    add_talks(campaign, "talks", IDS)
    files = {"en-de.txt": REFERENCE, "talks.jsonl": in_own_segments(REFERENCE)}
    checked = campaign.api("ada", "post", "/mt/check", file=archive(files)).json()["files"]
    assert [one["documents"] for one in checked] == [None, 40]
    campaign.api("ada", "post", "/mt/submissions", file=archive(files), name="Both")
    assert scores(campaign) == scores(campaign, test_set="talks") == {"Both": 100}


def test_one_file_of_records_is_shared_out_by_its_documents(talks):
    others = [f"talk{number}" for number in range(40)]
    add_talks(talks, "more", others)
    rows = in_own_segments(REFERENCE) + in_own_segments(REFERENCE, others)
    response = talks.api("ada", "post", "/mt/submissions", file=upload(rows, "all.jsonl"), name="A")
    assert response.status_code == 201, response.content
    assert scores(talks) == scores(talks, test_set="more") == {"A": 100}


def test_outputs_may_follow_the_corrected_documents_or_the_source(talks):
    renamed = [f"talk{number}" for number in range(40)]
    correct(talks, "post", "/documents", file=upload([one for one in renamed for _ in range(3)]))
    assert talks.page("/tasks/mt/en-de/document-ids").split() == renamed
    for name, ids in (("New", renamed), ("Old", IDS)):
        send(talks, in_own_segments(REFERENCE, ids), name, file_name="a.jsonl")
    assert scores(talks) == {"New": 100, "Old": 100}
    wrong = [json.dumps({"doc_id": "other", "text": "x"})]
    assert "talk0" in send(talks, wrong, file_name="a.jsonl").json()["detail"]


def test_organizers_enter_baselines_and_a_consensus_is_made_of_the_cuts(talks):
    for seed, name in enumerate("ABC"):
        enter(talks, texts.output(0.1, seed), name, by="olga")
    manage = "/manage/mt/test-sets/en-de/"
    assert b"yet to be resegmented" in talks.post("olga", manage, action="consensus").content
    work()
    talks.post("olga", manage, action="consensus")
    talks.post("olga", manage, action="copy")
    ranked = scores(talks, derived="1")
    assert ranked["Consensus"] > 70 > ranked["Source copied"]
    assert len(Output.objects.get(submission__derived=True).segments) == 120
