"""A rater's screens in a browser. All ratings here are made up."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests import texts
from tests.processes import until

# The outputs of two systems for one document. The first has letters of several code points.
MIXED = "👩‍👩‍👧 क्षत्रिय नहीं 𠀀 你好世界 end"
ARABIC = "Google أعلنت يوم الثلاثاء عن هاتف جديد"
FILES = {
    "src": [f"Sentence {n}, {'and more of it, ' * 12}ends." for n in range(8)],
    "docs": ["talk"] * 8,
    "one": [MIXED, ARABIC, *(f"first {n}" for n in range(6))],
    "two": [MIXED, "", *(f"second {n}" for n in range(6))],
}
OPEN_ROUND = """
from types import SimpleNamespace
from tests.leaderboard.rounds import open_round
cast = SimpleNamespace(users={"olga": User.objects.create(username="olga")})
settings = dict(test_set=TestSet.objects.get(), segments=8, raters=1, spoiled_percent=0)
print(*open_round(cast, marks_errors=True, **settings).tokens)
"""
BOX_OF_WORDS = """(output, words) => {
    const range = new Range(), start = output.textContent.indexOf(words);
    range.setStart(output.firstChild, start);
    range.setEnd(output.firstChild, start + words.length);
    return range.getBoundingClientRect().toJSON();
}"""


@pytest.fixture
def site(embedded):
    for name, lines in FILES.items():
        (embedded.folder / name).write_bytes(texts.encoded(lines))
    test_set = ["--task", "t", "--test-set", "s", "--source-lang", "en", "--lang", "hi"]
    embedded.run(
        "import", *test_set, "--source", "src", "--docs", "docs", "-r", "src", "one", "two"
    )
    embedded.link = f"/rate/{embedded.shell(OPEN_ROUND).strip()}/"
    embedded.serve()
    return embedded


def sql(site, statement, *values):
    with closing(sqlite3.connect(site.data / "deadheat.sqlite3")) as database, database:
        return database.execute(statement, values).fetchall()


def is_stored(site, text, scores, marked=()):
    """Wait for these scores and errors. Python cuts the words out, and counts code points."""

    def stored():
        [row] = sql(site, "SELECT scores, errors FROM leaderboard_item WHERE text = ?", text)
        given, errors = map(json.loads, row)
        return given, [(end and text[start:end], severity) for start, end, severity in errors]

    until(lambda: stored() == (scores, list(marked)), 30, f"{text}: {scores} {marked}")


def press(rater, keys):
    for key in keys.split():
        rater.page.keyboard.press(key)


def scroll_from(page, element):
    """Swipe up and a little sideways, as a thumb does."""
    box, browser = element.bounding_box(), page.context.new_cdp_session(page)
    for step in range(10):
        touch = {"x": box["x"] + 40 + 2 * step, "y": box["y"] + 15 - 3 * step}
        kind = "touchMove" if step else "touchStart"
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [touch]})
    browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def on_screen(rater, number):
    expect(rater.page.locator("h1")).to_contain_text(f"screen {number} of 8")
    return rater.page.locator(".output").all_inner_texts()


def test_a_passage_is_rated_in_every_way_and_no_answer_is_lost(site, person):
    """One test has all the steps, as a site and a browser take seconds to start."""
    rater = person(site).go(site.link).inspect().click("Start rating")
    by_keyboard(site, rater)
    by_mouse(site, rater)
    by_touch(site, person(site, has_touch=True, is_mobile=True), rater.page.url)
    with_wrong_clocks(site, person, rater.page.url)
    through_a_lost_connection(site, rater)
    without_javascript(site, person(site, java_script_enabled=False))
    after_the_close(site, rater)


def by_keyboard(site, rater):
    assert on_screen(rater, 1) == [MIXED]
    expect(rater.page.get_by_label("Text A, score")).to_be_focused()
    press(rater, "Enter")
    rater.sees("This needs a score")
    expect(rater.page.get_by_role("status")).to_contain_text("This needs a score")
    press(rater, "s")
    expect(rater.page.locator(".current")).to_be_focused()
    press(rater, "? Escape")
    press(rater, "ArrowRight m ArrowRight Shift+ArrowRight m m ArrowRight m m m")
    press(rater, "ArrowRight c ArrowRight m o o 7 0 ArrowUp")
    marked = [("👩‍👩‍👧", "minor"), ("क्षत्रिय नहीं", "major"), ("好", "minor"), (None, "major")]
    is_stored(site, MIXED, [75], marked)
    rater.page.reload()
    expect(rater.page.locator(".output mark")).to_have_text([words for words, _ in marked[:3]])
    rater.inspect()
    press(rater, "ArrowRight Delete Enter")
    is_stored(site, MIXED, [75], marked[1:])


def by_mouse(site, rater):
    assert on_screen(rater, 2) == [ARABIC]
    rater.sees("This text is empty.")
    card, empty = (rater.page.locator(".rated", has_text=text) for text in (ARABIC, "is empty"))
    words = "يوم الثلاثاء"
    box = card.locator(".output").evaluate(BOX_OF_WORDS, words)
    rater.page.mouse.move(box["right"] - 1, box["top"] + 5)
    rater.page.mouse.down()
    rater.page.mouse.move(box["left"] + 1, box["top"] + 5)
    rater.page.mouse.up()
    rater.click("Major")
    card.get_by_text("66 Mostly right").click(position={"x": 5, "y": 5})
    expect(card.get_by_label("score")).to_have_value("66")
    card.get_by_label("score").click()
    press(rater, "9")
    expect(card.get_by_label("score")).to_have_value("9")
    card.locator(".scale").click()
    card.get_by_role("button", name="Make it minor").click()
    is_stored(site, ARABIC, [50], [(words, "minor")])
    card.get_by_role("button", name="Remove the mark").click()
    empty.get_by_role("button", name="Something is missing").click()
    empty.get_by_label("score").fill("٠")
    is_stored(site, "", [0], [(None, "minor")])


def by_touch(site, rater, url):
    rater.page.set_viewport_size({"width": 320, "height": 600})
    card = rater.go(url).page.locator(".rated", has_text=ARABIC)
    width = card.locator(".output").bounding_box()["width"]
    card.locator(".output").tap(position={"x": width - 10, "y": 15})
    card.get_by_role("button", name="Major").tap()
    card.locator(".scale").tap(position={"x": 2, "y": 10})
    is_stored(site, ARABIC, [0], [("Google", "major")])
    scroll_from(rater.page, card.locator(".track"))
    expect(card.get_by_label("score")).to_have_value("0")
    expect(rater.page.locator(".current")).to_be_in_viewport(ratio=0.5)
    assert rater.page.evaluate("document.documentElement.scrollWidth") == 320


def with_wrong_clocks(site, person, url):
    """The later answer stays, though its page has not seen the earlier one."""
    devices = {}
    for year in (2099, 2001):
        devices[year] = person(site)
        devices[year].page.clock.set_system_time(f"{year}-01-01")
        on_screen(devices[year].go(url), 2)
    for year, device in devices.items():
        device.page.locator(".rated", has_text="is empty").get_by_label("score").fill(
            str(year % 100)
        )
        is_stored(site, "", [year % 100], [(None, "minor")])


def through_a_lost_connection(site, rater):
    page, alert = rater.page, rater.page.get_by_role("alert")
    rater.click("Next")
    shown = on_screen(rater, 3)
    page.route("**/answer", lambda route: route.fulfill(body="Sign in to the hotel network"))
    page.keyboard.type("31\n3")
    page.reload()
    expect(page.get_by_label("Text A, score")).to_have_value("31")
    expect(alert).to_contain_text("kept in this browser")
    page.wait_for_load_state("networkidle")

    # The next five screens have been fetched, so only the next passage has to wait.
    page.context.set_offline(True)
    page.unroute("**/answer")
    page.keyboard.type("31\n32\n")
    for number in range(4, 9):
        shown += on_screen(rater, number)
        page.keyboard.type(f"{number}1\n{number}2\n")
    expect(alert).to_contain_text("will move on")
    page.set_viewport_size({"width": 320, "height": 600})
    expect(page.locator(".current")).to_be_in_viewport(ratio=0.5)
    page.context.set_offline(False)
    rater.sees("nothing left for you to rate")
    for index, text in enumerate(shown):
        is_stored(site, text, [31 + 10 * (index // 2) + index % 2])
    assert page.evaluate("localStorage.length") == 0


def without_javascript(site, rater):
    rater.go(site.link).click("Change earlier answers", "Passage 1", "Next", "Next")
    first, second = on_screen(rater, 3)
    expect(rater.page.locator(".current")).to_be_in_viewport(ratio=1)
    rater.page.get_by_label("Text A, score").fill("९५")
    rater.page.get_by_label("Text B, score").fill("101")
    press(rater, "Enter")
    rater.sees("Type a whole number")
    rater.page.get_by_label("Text B, score").fill("10")
    press(rater, "Enter")
    on_screen(rater, 4)
    is_stored(site, first, [95])
    is_stored(site, second, [10])


def after_the_close(site, rater):
    rater.click("Change earlier answers", "Passage 1")
    expect(rater.page.get_by_label("Text A, score")).to_be_focused()
    sql(site, "UPDATE leaderboard_round SET closed_at = opened_at")
    press(rater, "9")
    expect(rater.page.get_by_role("alert")).to_contain_text("not saved. The organizers have closed")
    rater.click("Next").sees("This round is closed")
