"""A round of human rating and its tie-break on WMT24 en-hi, from the form to the findings.

The test makes up every rating, from what it knows about whose text is whose. No person has judged
these outputs, so the rankings here say nothing about the systems.
"""

import csv
import zipfile
from itertools import cycle
from statistics import fmean

import pytest
from playwright.sync_api import expect

from scoring.rating.shown_text import as_shown
from tests.leaderboard.organizing.reproducing import assert_all_reproduce, frozen
from tests.shared import lines

NAME = "Made up"
INSTRUCTIONS = "All ratings of this round are made up by a test."
SEGMENTS = 40
# A text gets its system's score, and a few points that go by its length.
FIRST_ROUND = {"Claude-3.5": 80, "GPT-4": 80, "CycleL": 30}
TIE_BREAK = {"Claude-3.5": 60, "GPT-4": 85}
SPOILED_SCORE = 15
# The second rater takes this much off every score, which must harm no system.
HARSHNESS = (0, 12)

NEXT_PAGE = """last => {
    const main = document.querySelector("main"), path = location.pathname;
    if (path === last) return null;
    if (main?.matches(".narrow")) return {path, source: "", texts: []};
    if (!document.activeElement.matches(".score input")) return null;
    const cards = [...main.querySelectorAll(".rated")];
    const texts = cards.map(card => card.querySelector(".output")?.textContent ?? "");
    return {path, source: main.querySelector(".current .text").textContent, texts};
}"""


class MadeUpRater:
    """Someone with a link and a browser of their own, who rates by keyboard."""

    def __init__(self, person, link, harshness, texts_by_system):
        self.person, self.link, self.harshness = person, link, harshness
        self.texts_by_system = texts_by_system

    def start(self):
        self.person.go(self.link).sees(INSTRUCTIONS).click("Start rating")
        self.given = []
        self._wait_for_the_page_after(None)

    def rate_a_passage(self, scores):
        passage = self._passage
        while self.texts and self._passage == passage:
            markup = self.person.page.content()
            assert not any(name in markup for name in FIRST_ROUND)
            for text in self.texts:
                self._rate(text, scores)
            self._wait_for_the_page_after(self.path)

    @property
    def _passage(self):
        return self.path.split("/")[-3]

    def _rate(self, text, scores):
        keyboard = self.person.page.keyboard
        # A text that no system has for this source is a spoiled copy.
        names = [name for name in scores if (self.source, text) in self.texts_by_system[name]]
        usual = max((scores[name] for name in names), default=SPOILED_SCORE)
        score = usual + len(text) % 5 - self.harshness
        self.given += [(name, score) for name in names]
        if names == ["CycleL"] and self.path.endswith("/1/"):
            for key in ("ArrowRight", "m", "m"):  # This marks the first word as a major error.
                keyboard.press(key)
        keyboard.type(f"{score}\n")

    def _wait_for_the_page_after(self, path):
        shown = self.person.page.wait_for_function(NEXT_PAGE, arg=path, timeout=60_000).json_value()
        self.path, self.source, self.texts = (
            shown["path"],
            as_shown(shown["source"]),
            shown["texts"],
        )


def texts_by_system(folder):
    """Each system's outputs, with their sources."""

    def shown(path):
        return map(as_shown, lines(folder / path))

    return {
        name: set(zip(shown("source.txt"), shown(f"systems/{name}.txt"), strict=True))
        for name in FIRST_ROUND
    }


def test_a_tie_is_broken_and_published(embedded, data, person, first_organizer, tmp_path):
    folder = data / "wmt24" / "en-hi"
    embedded.run(
        *("import", "--task", "wmt24", "--test-set", "en-hi", "--lang", "hi", "-m", "bleu"),
        *("--source", folder / "source.txt", "--source-lang", "en", "-r", folder / "refA.txt"),
        *("--docs", folder / "documents.tsv"),
        *(folder / "systems" / f"{name}.txt" for name in FIRST_ROUND),
    )
    embedded.serve()
    olga = first_organizer(embedded)
    known = texts_by_system(folder)
    raters = [
        MadeUpRater(person(embedded), link, harshness, known)
        for link, harshness in zip(open_a_round(olga), HARSHNESS, strict=True)
    ]

    given = [rate_everything(raters, FIRST_ROUND)]
    olga.click("Go on to the round").sees("Rater 2").inspect()
    round_page = olga.page.url
    olga.click("Rater 1").sees("lower than the original").inspect().go(round_page)
    olga.click("Settings").inspect().go(round_page)
    olga.click("Close the round").sees("Closing is final").inspect().click("Close the round")
    olga.sees("Tied for first").inspect().click("Delete the round").inspect().go(round_page)
    olga.click(f"Ranking by {NAME}")
    assert [sorted(group) for group in olga.groups()] == [["Claude-3.5", "GPT-4"], ["CycleL"]]
    look_at_the_marked_errors(olga)

    olga.go(round_page).click("Open a tie-break").sees("Its raters keep their links")
    given.append(rate_everything(raters, TIE_BREAK))
    olga.click("Close the round").fill({f"Make it “{NAME} tie-break”": True})
    olga.click("Close the round").sees("“GPT-4” alone is unbeaten")
    olga.click("Human rating").sees(f"For the tie in {NAME}").inspect()

    olga.go("/manage/wmt24/").click("Preview the findings", "Publish the findings")
    olga.sees("reproduce.sh")
    with olga.page.expect_download() as download:
        olga.page.get_by_role("link", name="Download tables").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path / "findings")
    check_the_findings(tmp_path / "findings", given)
    reader = person(embedded).go("/findings/wmt24/1/").sees("blind human ratings")
    assert reader.groups() == [["GPT-4"], ["Claude-3.5"]]
    assert not any(rater.person.page.context.cookies() for rater in raters)


def open_a_round(olga):
    """Return the links of its two raters."""
    olga.go("/manage/wmt24/test-sets/en-hi/").click("Human rating").inspect()
    olga.click("Set up a round", "Criteria, error marks and instructions")
    olga.fill({"Name": NAME, "Segments": str(SEGMENTS), "Raters": "2"})
    olga.fill({"Raters mark errors": True, "Instructions": INSTRUCTIONS})
    olga.click("Estimate the work").sees("3 systems").inspect().click("Open the round").inspect()
    return olga.page.locator(".new-links code").all_inner_texts()


def rate_everything(raters, scores):
    """Return each score that should count, with its system.

    The raters take turns, so each gets the same passages in every run.
    """
    for rater in raters:
        rater.start()
    turns = cycle(raters)
    while any(rater.texts for rater in raters):
        next(turns).rate_a_passage(scores)
    for rater in raters:
        rater.person.go(rater.link).sees("nothing left for you to rate")
    return [rating for rater in raters for rating in rater.given]


def look_at_the_marked_errors(olga):
    olga.page.locator(".matrix td a").last.click()
    olga.sees("CycleL").sees("Errors that raters marked")
    expect(olga.page.locator(".segment .marked-error.major").first).to_be_visible()
    olga.inspect()


def means(given):
    names = {name for name, _ in given}
    return {name: fmean(score for whose, score in given if whose == name) for name in names}


def check_the_findings(download, given_by_round):
    """They hold just the scores that were typed, and their script gives their numbers."""
    assert assert_all_reproduce(download)["en-hi"] == ["made-up-tie-break", "bleu", "made-up"]
    folder = download / "test-sets" / "en-hi"
    tie_break, _, first = frozen(folder)
    documents = []
    for ranking, given in zip((first, tie_break), given_by_round, strict=True):
        rows = list(csv.reader(lines(folder / f"ratings.metric-{ranking['metric']}.csv")))
        published = {system["name"]: system["score"] for system in ranking["systems"]}
        assert published == pytest.approx(means(given))
        assert len(rows) == len(given) == pytest.approx(SEGMENTS * len(published), rel=0.1)
        raters = {row[0] for row in rows}
        assert len(raters) == 2 and raters.isdisjoint({"Rater 1", "Rater 2"})
        documents.append({row[7] for row in rows})
    assert set.isdisjoint(*documents)
