"""A rater's start page and screens, without a browser. All ratings here are made up."""

import logging
import re
from html import unescape

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from leaderboard.config.logs import RedactingFormatter
from leaderboard.models import Assignment, Item, Passage, Rater, Round, TestSet
from leaderboard.rating import answering, links
from leaderboard.web.presenters.rating_screen import DirectedText
from tests import texts
from tests.leaderboard import rounds
from tests.leaderboard.campaign import hours


class Visitor:
    """A rater without cookies, whose forms carry no CSRF token."""

    def __init__(self, round_, index=0):
        self.round = round_
        self.link = links.path_of(round_.tokens[index])
        self.client = Client(enforce_csrf_checks=True)

    def page(self, path=None, status=200):
        response = self.client.get(path or self.link)
        assert response.status_code == status
        assert not response.cookies
        return response.content.decode()

    def go_on(self):
        return self.client.post(f"{self.link}rounds/{self.round.pk}/next").url

    def fill(self, url, score="50", **fields):
        names = re.findall(r'name="(score-[\d-]+)"', self.page(url))
        return self.client.post(url, dict.fromkeys(names, score) | fields)

    def send(self, url, **answer):
        answer = {"place": 1, "scores": [50], "revision": 1} | answer
        return self.client.post(f"{url}answer", answer, content_type="application/json")


@pytest.fixture
def round_(entered):
    return rounds.open_round(entered, "Aurora v Borealis", segments=6, marks_errors=True)


@pytest.fixture
def rater(round_):
    return Visitor(round_)


@pytest.fixture
def stopped_clock(monkeypatch):
    monkeypatch.setattr(answering, "revision_now", lambda: 1)


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def first_item():
    return Item.objects.first()


def test_the_start_page_has_guidance_or_the_organizers_own_and_hands_out_nothing(rater):
    TestSet.objects.update(source_lang="en")
    for expected in ("English to German", "Give each translation", "Flawless", "Start rating"):
        assert expected in rater.page()
    assert rater.client.get(f"{rater.link}rounds/{rater.round.pk}/next").url == rater.link
    assert not Assignment.objects.exists()

    criteria = [{"name": "<i>Style", "description": "Does it flow?"}]
    Round.objects.update(instructions="Be **fair**. <script>", criteria_fields=criteria)
    for page in (rater.page(), rater.page(rater.go_on())):
        assert "<strong>fair</strong>. &lt;script&gt;" in page
        assert "&lt;i&gt;Style</strong>" in page
        assert "Does it flow?" in page
        assert "Excellent" in page
        assert "Give each translation" not in page


def test_plain_forms_lead_through_all_the_work_and_back_to_it(rater):
    visited = [rater.go_on()]
    assert rater.go_on() == visited[0]
    assert f"0 finished by you, {Passage.objects.count() - 1} waiting" in words(
        rater.page(visited[0])
    )
    while (url := rater.fill(visited[-1]).url) != rater.link:
        visited.append(url)
    assert len(visited) == Item.objects.values("assignment", "screen").distinct().count()
    assert Assignment.objects.exclude(finished_at=None).count() == Passage.objects.count() > 1
    assert f"You have scored {Item.objects.count()} texts" in rater.page()
    assert "nothing left for you to rate" in rater.page()
    assert f'href="{visited[0]}"' in rater.page()

    backwards = [rater.fill(url, "60", go="back").url for url in visited]
    assert backwards == [rater.link, *visited[:-1]]
    assert {item.scores[0] for item in Item.objects.all()} == {60}


@pytest.mark.parametrize("typed", ["101", "-1", "8.5", "good", '"><b>', ""])
def test_a_mistake_keeps_what_was_typed_and_saves_the_rest(rater, typed):
    page = rater.fill(rater.go_on(), " ८५ ", **{"score-1-1": typed}).content.decode()
    assert "Text A, score : " in words(page)
    assert unescape(re.search(r'name="score-1-1"\s+value="([^"]*)"', page)[1]) == typed
    assert [item.scores for item in Item.objects.all()[:2]] == [[], [85]]


def test_the_start_page_says_why_there_is_no_work(entered):
    round_ = rounds.open_round(entered, segments=3)
    first, second = Visitor(round_), Visitor(round_, 1)
    url = first.go_on()
    assert second.go_on() == second.link
    assert "Other raters are at work" in second.page()

    Assignment.objects.update(active_at=hours(-5))
    assert second.go_on() != second.link
    assert "has gone to another rater" in first.page(url)

    TestSet.objects.update(hidden=True)
    assert "paused" in first.page()
    assert "source sentence" not in first.page() + first.page(url, 409)
    assert first.send(url).json()["saved"]

    TestSet.objects.update(hidden=False)
    Round.objects.update(closed_at=hours(0))
    assert "closed the rating" in first.page()
    assert "This round is closed" in first.page(url, 409)
    assert first.client.post(url, {"score-1-1": 5}).status_code == 409
    assert first.send(url).json()["saved"]  # It was stored in time, and only the reply was lost.
    assert first.send(url, revision=2).json()["refused"] == "closed"


def test_several_rounds_are_told_apart_without_their_names(entered, rater):
    other = rounds.open_round(entered, "Aurora again", segments=3)
    other.raters.create(rater=rater.round.raters.first().rater)
    page = rater.page()
    assert re.findall("<h2>(.*)</h2>", page) == ["German, round 1", "German, round 2"]
    assert f"rounds/{other.pk}/next" in page
    assert "Aurora" not in page


def test_a_late_repeat_overwrites_neither_the_script_nor_the_form(rater):
    url = rater.go_on()
    marked = {"scores": [70], "errors": [[0, 3, "major"], [None, None, "minor"]], "revision": 9}
    for _ in range(2):
        assert rater.send(url, **marked).json() == {"saved": True, "overtaken": False}
    assert all(rater.send(url, revision=number).json()["overtaken"] for number in (8, 9))
    assert (first_item().scores, first_item().errors) == ([70], marked["errors"])

    a_minute_ago = int(hours(-1 / 60).timestamp() * 1000)
    rater.fill(url, "80")
    assert rater.send(url, revision=a_minute_ago).json()["overtaken"]
    assert (first_item().scores, first_item().errors) == ([80], marked["errors"])


def test_a_form_from_before_another_devices_answer_does_not_clear_it(rater):
    url = rater.go_on()
    rater.send(url, scores=[70])
    rater.fill(url, "", go="back", **{"score-2-1": "20"})
    assert [item.scores for item in Item.objects.all()[:3]] == [[70], [20], []]


def test_a_bad_answer_is_refused_for_good(rater):
    url = rater.go_on()
    faults = [
        {"scores": [101]},
        {"scores": [True]},
        {"scores": [1, 2]},
        {"scores": "5"},
        {"place": 10**30},
        {"revision": None},
        {"revision": 2**63},
        {"errors": [[0, 9999, "minor"]]},
        {"errors": [[0, 1]]},
        {"errors": [[0.5, 1, "minor"]]},
        {"revision": -1},
        {"submission": 1},
    ]
    replies = [rater.send(url, **fault) for fault in faults]
    for body in (b"", b"\xff", b"[]", b"[" * 5000):
        replies.append(rater.client.generic("POST", f"{url}answer", body, "application/json"))
    replies.append(rater.client.post(f"{url}answer", {"score-1-1": 50}))
    assert {reply.status_code for reply in replies} == {400}
    assert {reply.json()["refused"] for reply in replies[: len(faults)]} == {"answer"}
    assert replies[0].json()["detail"].startswith("Text A: A score is")
    assert first_item().revision == 0


def test_only_its_own_working_link_opens_a_passage(entered, round_, rater):
    url = rater.go_on()
    other = Visitor(round_, 1)
    through_other = url.replace(rater.link, other.link)
    assert other.page(through_other, 404) == other.page(f"{other.link}passages/999/1/", 404)
    assert other.send(through_other).json()["refused"] == "work"
    assert other.client.post(through_other, {"score-1-1": 5}).status_code == 404
    elsewhere = rounds.open_round(entered, segments=3)
    assert other.client.post(f"{other.link}rounds/{elsewhere.pk}/next").status_code == 404

    Rater.objects.update(digest="")
    assert rater.page(status=404) == rater.page(url, 404) == rater.page("/rate/unknown./", 404)
    assert "This link does not work" in rater.page(status=404)
    assert rater.send(url).json()["refused"] == "link"
    assert first_item().revision == 0


@pytest.mark.usefixtures("stopped_clock")
def test_nothing_but_its_text_tells_of_an_item(rater):
    """The page stays the same, byte for byte, whatever lies behind its items."""
    url = rater.go_on()
    Item.objects.update(text="wording")  # The made-up outputs have words of the reference.
    before = rater.send(url).content, rater.page(url)
    for item in Item.objects.all():
        changes = {"submission_ids": [4711, 4712], "is_spoiled": not item.is_spoiled}
        Item.objects.filter(pk=item.pk).update(id=900_000 - item.pk, **changes)
    Passage.objects.update(document="leaking-document")
    assert (rater.send(url).content, rater.page(url)) == before

    replies = [rater.client.get(url), rater.client.get(rater.link), rater.send(url)]
    everything = "".join(reply.serialize().decode() for reply in replies).replace(rater.link, "")
    for secret in ("Aurora", "Borealis", "Alpha Lab", "Beta Works", "leaking", texts.SECRET):
        assert secret not in everything
    assert "wording" in everything


@pytest.mark.usefixtures("stopped_clock")
def test_a_page_is_the_same_with_an_account_and_keeps_its_link_to_itself(entered, rater):
    for path in (rater.link, rater.go_on(), "/rate/unknown/"):
        response = entered.client("olga").get(path)
        assert response.content == rater.client.get(path).content
        assert response["Referrer-Policy"] == "no-referrer"
        assert "noindex" in response["X-Robots-Tag"]
        assert "no-store" in response["Cache-Control"]
        addresses = re.findall(r'(?:href|action|src)="([^"]*)"', response.content.decode())
        assert all(address.startswith((rater.link, "/static/")) for address in addresses)

    record = logging.makeLogRecord({"msg": f"Internal Server Error: {rater.go_on()}"})
    assert "Error: /rate/…/passages/" in RedactingFormatter().format(record)


def test_the_source_is_text_in_its_document_or_audio_or_absent(rater):
    url = rater.go_on()
    Item.objects.filter(screen=1, place=1).update(text="<b>a\nb")
    Item.objects.filter(screen=1, place=2).update(text="")

    def shown(sources=("", "", ""), audio="", before=(), after=()):
        Passage.objects.update(
            sources=sources, audio=[audio] * 3, sources_before=before, sources_after=after
        )
        return rater.page(url)

    page = shown(["<now>", "next", "last"], before=["earlier"], after=["later"])
    assert "earlier The segment to judge by: <now> The document goes on: next" in words(page)
    assert "next last later" in words(page)
    assert 'lang="de" dir="ltr">&lt;b&gt;a\nb</div>' in page
    assert "This text is empty." in page
    assert 'href="https://example.org/a.wav"' in shown(audio="https://example.org/a.wav")
    assert "<bdi>javascript:&lt;b&gt;.wav</bdi>" in shown(audio="javascript:<b>.wav")
    assert "There is no source to show." in shown()


@pytest.mark.parametrize(
    ("text", "direction"),
    [("Google أعلنت عن هاتف", "rtl"), ("שלום is how they greet each other", "ltr"), ("42", "ltr")],
)
def test_a_text_runs_the_way_of_its_letters(text, direction):
    assert DirectedText(text).direction == direction


def test_a_screen_takes_few_queries_however_far_the_rater_has_come(rater):
    url = rater.go_on()
    while url != rater.link:
        with CaptureQueriesContext(connection) as queries:
            rater.page(url)
        assert len(queries) <= 15
        url = rater.fill(url).url
