"""The part of a saved site that is rated in rounds. All of its ratings are made up.

One round is closed, and published. Its tie-break is open, with a passage that is half rated.
"""

import csv
import io
import json
import zipfile
from collections import Counter
from urllib.parse import urlsplit

from lxml import html

from tests import texts

TASK = "/api/v1/tasks/rated"
SET = f"{TASK}/test-sets/en-de"
VIEWS = [f"{SET}/ranking"]
ROUNDS = "/manage/rated/test-sets/en-de/rounds/"
# This file of the saved folder has the path of a rater's link, which works for no other site.
LINK_FILE = "rater-link.txt"

SYSTEMS = {"Careful": ("ada", 0.2), "Bold": ("bob", 0.3), "Weak": ("olga", 0.6)}
CRITERIA = [{"name": "Fluency"}, {"name": "Meaning", "description": "Nothing is lost."}]
INSTRUCTIONS = "These ratings are made up."
# The answers for the one screen of the tie-break that is saved, and for those that follow.
SAVED_SCORES, LATER_SCORES = [90, 80], [40, 20]
ERROR = [0, 6, "major"]


def page_at(site, path, method="GET"):
    reply = site.http.request(method, path, follow_redirects=True).raise_for_status()
    return html.fromstring(reply.text, base_url=reply.url.path)


def take_work(site, link):
    """Press the button of the start page, and return the screen that it leads to."""
    [form] = page_at(site, link).forms
    return page_at(site, form.action, "POST")


def answer(site, screen, scores_of):
    """Send what the screen's script would, and return the passage's next screen if it has one."""
    for card in screen.find_class("rated"):
        [text] = card.find_class("output")
        sent = {"place": int(card.get("data-place")), "scores": scores_of(text.text)}
        sent |= {"errors": [ERROR], "revision": 1}
        reply = site.http.post(f"{screen.base_url}answer", json=sent).raise_for_status()
        assert reply.json() == {"saved": True, "overtaken": False}
    following = screen.find(".//main").get("data-next")
    return page_at(site, following) if following else None


def finish(site, screen, scores_of):
    while screen is not None:
        screen = answer(site, screen, scores_of)


def by_wrong_words(text):
    return [max(0, 100 - points * text.count("falsch")) for points in (5, 9)]


def play(remote):
    """Return the path of the link of the rater who is at work."""
    site = remote.site

    def olga(method, path, **options):
        return remote.call("olga", method, path, **options)

    olga("POST", "/api/v1/tasks", json={"slug": "rated", "title": "Rated"})
    olga("POST", f"{TASK}/organizers", json={"account": "otto"})
    files = {
        "source": texts.sources(),
        "references": texts.reference(),
        "documents": texts.documents(),
    }
    encoded = {field: texts.encoded(lines) for field, lines in files.items()}
    fields = {"slug": "en-de", "target_lang": "de", "metrics": "bleu"}
    olga("POST", f"{TASK}/test-sets", data=fields, files=encoded)
    for name, (by, errors) in SYSTEMS.items():
        file = {"file": texts.encoded(texts.output(errors))}
        remote.call(by, "POST", f"{SET}/submissions", data={"name": name}, files=file)
    site.idle()

    settings = {"criteria": CRITERIA, "instructions": INSTRUCTIONS, "marks_errors": True}
    settings |= {"segments": 15, "raters": 3, "reference": 1}
    opened = olga("POST", f"{SET}/rounds", json=settings)
    path = f"{SET}/rounds/{opened['id']}"
    links = [urlsplit(link).path for link in opened["links"]]
    _, kept, careless = (one["id"] for one in olga("GET", path)["rater_details"])
    team = remote.call("bob", "GET", f"{TASK}/teams")["items"][0]["id"]
    olga("PATCH", f"{path}/raters/{kept}", json={"team": team})
    for link in (*links, *links[:2]):
        finish(site, take_work(site, link), by_wrong_words)
    olga("POST", f"{path}/close", json={"official": True})
    olga("PATCH", f"{path}/raters/{careless}", json={"left_out": True})
    site.idle()
    olga("POST", f"{TASK}/findings")
    site.idle()

    olga("POST", f"{path}/tie-break")
    answer(site, take_work(site, links[0]), lambda text: SAVED_SCORES)
    return links[0]


def assert_goes_on(site, otto, saved):
    """Check what the rankings do not show. This changes them, so it comes last."""
    assert_the_closed_round_is_whole(site, otto)
    link = (saved / LINK_FILE).read_text().strip()
    screen = take_work(site, link)
    assert screen.base_url.endswith("/2/") and INSTRUCTIONS in screen.text_content()
    first = page_at(site, screen.find(".//main").get("data-previous"))
    for card in first.find_class("rated"):
        assert [int(field.value) for field in card.iter("input")] == SAVED_SCORES
        assert json.loads(card.get("data-errors")) == [ERROR]
    finish(site, screen, lambda text: LATER_SCORES)
    assert take_work(site, link).find_class("rated"), "a new passage is handed out"

    otto.post(f"{ROUNDS}2/close/").raise_for_status()
    site.idle()
    [ranking] = site.ranking("rated", "en-de", metric="human-tie-break-fluency")
    # The passage has three segments. A spoiled copy may have pushed systems off the first screen.
    sums = {round(system["score"] * 3) for system in ranking["systems"]}
    assert sums - {3 * LATER_SCORES[0]} == {SAVED_SCORES[0] + 2 * LATER_SCORES[0]}


def assert_the_closed_round_is_whole(site, otto):
    def text_of(path):
        return otto.http.get(path).raise_for_status().text

    assert "Human tie-break" in text_of(ROUNDS) and "left out" in text_of(f"{ROUNDS}1/")
    [ranking] = site.ranking("rated", "en-de", metric="human-fluency")
    a, b = (system["id"] for system in ranking["systems"][:2])
    assert "marked-error major" in text_of(f"/tasks/rated/en-de/pairs/{a}/{b}/")
    download = otto.http.get("/findings/rated/1/download").raise_for_status()
    with zipfile.ZipFile(io.BytesIO(download.content)) as archive:
        published = archive.read("test-sets/en-de/ratings.metric-human-fluency.csv").decode()
    exported = text_of(f"{ROUNDS}1/ratings.csv")
    assert published and _scores_in(published) <= _scores_in(exported)


def _scores_in(ratings):
    """Pseudonyms cannot be compared, as they go by a site's secret key, and that is not saved."""
    return Counter((row[1], row[6]) for row in csv.reader(ratings.splitlines()))
