"""The cut gives the references away, so only those see it who may see them."""

import pytest
from django.core import mail
from django.test import Client
from django.urls import reverse

from leaderboard.models import Cut, Submission
from leaderboard.participating import result_emails
from leaderboard.web import text_files
from tests import texts
from tests.leaderboard.campaign import hours, upload, work
from tests.leaderboard.resegmenting.talks import TEST_SET, by_document, correct, enter, send
from tests.leaderboard.rules.test_access import text_of
from tests.leaderboard.web.test_pair_in_worker import make_large

MARK = "schnittstelle"


@pytest.fixture
def marked(talks, mail_server):
    """Two scored entries whose cuts hold a word that is nowhere else."""
    talks.set(releases_data=True, deadline=hours(1), results_at=hours(2))
    talks.own, talks.rival = enter(talks), enter(talks, texts.output(0.3), "Rival", "bob")
    Submission.objects.update(mail_result=True)
    work()
    Cut.objects.update(segments=[f"{MARK} {number}" for number in range(120)])
    return talks


def places_with_the_cut(c, visitor):
    """The names of the routes about the entry that show the mark to this visitor."""
    test_set, own = ["mt", "en-de"], ["mt", "en-de", c.own.pk]
    pages = {
        **dict.fromkeys(["task", "team", "export"], test_set[:1]),
        **dict.fromkeys(["ranking", "submit", "versions", "agreement"], test_set),
        **dict.fromkeys(["submission", "submission-file", "submission-output"], own),
        **dict.fromkeys(["submission-cut", "system", "edit-submission"], own),
        "pair": [*own, c.rival.pk],
    }
    c.client(visitor).get(reverse("pair", args=pages["pair"]))
    work()
    replies = {name: c.client(visitor).get(reverse(name, args=at)) for name, at in pages.items()}
    for path in ("", f"/{c.own.pk}", f"/{c.own.pk}/cut"):
        address = f"/api/v1/tasks{TEST_SET}/submissions{path}"
        replies[f"api {path.rpartition('/')[2]}"] = Client().get(address, headers=c.token(visitor))
    return {name for name, reply in replies.items() if MARK in text_of(reply)}


@pytest.mark.parametrize("is_large", [False, True])
def test_not_even_its_team_sees_the_cut_until_the_references_are_released(
    marked, monkeypatch, is_large
):
    if is_large:
        make_large(monkeypatch)
    for_readers = {"submission-cut", "pair", "api cut"}
    assert places_with_the_cut(marked, "olga") == for_readers | {"submission", "export"}
    assert places_with_the_cut(marked, "ada") == places_with_the_cut(marked, None) == set()
    as_read = marked.page(f"{marked.own.get_absolute_url()}output", "ada")
    assert as_read.splitlines() == by_document(texts.reference())

    marked.set(deadline=hours(-2), results_at=hours(-1), releases_data=False)
    assert places_with_the_cut(marked, "ada") == set()
    result_emails.send_due()
    work()
    assert mail.outbox and not any(MARK in message.body for message in mail.outbox)

    marked.set(releases_data=True)
    assert places_with_the_cut(marked, "ada") == for_readers | {"submission"}
    assert places_with_the_cut(marked, None) == for_readers


def test_a_long_cut_is_sent_from_a_temporary_file(marked, monkeypatch):
    monkeypatch.setattr(text_files, "MOST_BYTES_IN_MEMORY", 50)
    page = marked.client("olga").get(f"{marked.own.get_absolute_url()}cut")
    api = marked.api("olga", "get", f"{TEST_SET}/submissions/{marked.own.pk}/cut")
    for reply in (page, api):
        assert reply.streaming and reply.getvalue() == texts.encoded(Cut.objects.first().segments)
        assert f"mt-en-de-cut-{marked.own.pk}.txt" in reply["Content-Disposition"]


def test_what_a_team_is_told_of_its_file_does_not_change_with_the_references(talks):
    lines = by_document(texts.output(0.3))
    files = [lines, lines[::-1], ["", *lines[1:]], lines[:7], ["Ein Wort ."] * 120]

    def replies():
        return [send(talks, one, route="check").json() for one in files]

    before = replies()
    other = [f"Это другой текст номер {number} ." for number in range(120)]
    correct(talks, "post", "/references", file=upload(other), replaces=1)
    assert replies() == before


def test_the_documents_come_out_with_the_source(talks):
    talks.set(opens_at=hours(1))
    assert talks.client("ada").get("/tasks/mt/en-de/document-ids").status_code == 403
    assert talks.api("ada", "get", f"{TEST_SET}/document-ids").status_code == 403
    assert "doc0" not in text_of(talks.send("ada", ["x"]))
