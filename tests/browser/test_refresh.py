"""Pages that refresh themselves. Django renders them first, and each test serves them in turn."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import AnonymousUser
from django.contrib.staticfiles import finders
from django.template import engines
from playwright.sync_api import expect

from leaderboard.web.middleware import CONTENT_SECURITY_POLICY
from tests import texts
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.conftest import campaign, entered, seeded_splits, snapshots  # noqa: F401

RANKING, SUBMIT = "/tasks/mt/en-de/", "/tasks/mt/en-de/submit/"
OUT_OF_DATE = "no longer being updated and may be out of date"

# This page has everything in it that a reader can change.
BOARD = """{% extends "base.html" %}{% block content %}<div {% refreshing busy %}>
  {% if line %}<p class="working">{{ line }}</p>{% endif %}
  <form>{% csrf_token %}
    <time datetime="2027-01-01T12:00Z" data-offset="0">noon</time>
    <input name="words" aria-label="Words">
    <select name="against">{% for name in names %}
      <option value="{{ name }}" {% if forloop.first %}selected{% endif %}>{{ name }}</option>
    {% endfor %}</select>
    {% for name in "abc" %}
      <input type="radio" name="show" value="{{ name }}"
        {% if name == names.0 %}checked{% endif %}>
    {% endfor %}
  </form>
  <details id="shut"><summary>Shut</summary>{{ line }}</details>
  <details id="open" open><summary>Open</summary>{{ line }}</details>
  <table>{% for group in groups %}<tbody>{% for name in group %}
    <tr id="system-{{ name }}"><td><a href="/{{ name }}">System {{ name }}</a></td></tr>
  {% endfor %}</tbody>{% endfor %}</table>
  {% for name in names %}<section id="about-{{ name }}"><div class="scroll" tabindex="0">
    <p>About {{ name }}</p><svg width="3000" height="900"></svg>
  </div></section>{% endfor %}
</div>{% endblock %}"""


@pytest.fixture
def board(rf):
    def render(*groups, line="Scoring 3 submissions", busy=True):
        request = rf.get("/board/")
        request.user = AnonymousUser()
        context = {"groups": groups, "names": "".join(groups), "line": line, "busy": busy}
        return engines["django"].from_string(BOARD).render(context, request)

    return render


class Tab:
    """A browser's tab, whose requests get `reply`: a page, an error's status, or None for none."""

    def __init__(self, browser, path, reply, **options):
        self.reply = reply
        self.page = browser.new_page(timezone_id="Asia/Tokyo", **options)
        self.page.route("**/*", self._answer)
        self.page.clock.install()
        self.page.goto(f"http://localhost{path}")

    def _answer(self, route):
        path = urlsplit(route.request.url).path
        if path.startswith("/static/"):
            file = Path(finders.find(path.removeprefix("/static/")))
            if file.name == "base.css":
                style = file.read_text() + ".scroll { max-height: 300px }"
                return route.fulfill(body=style, content_type="text/css")
            return route.fulfill(path=file)
        if self.reply is None:
            return route.abort()
        if isinstance(self.reply, int):
            return route.fulfill(status=self.reply, body="An error")
        headers = {"Content-Security-Policy": CONTENT_SECURITY_POLICY}
        return route.fulfill(body=self.reply, content_type="text/html", headers=headers)

    def refresh(self, reply):
        """Go on in time until the page has been given this reply, and has dealt with it."""
        self.reply = reply
        self.page.evaluate(
            """() => {
                window.answered = new Promise((resolve) => {
                    const wait = (event) => event.detail.xhr.addEventListener("loadend", resolve);
                    document.addEventListener("htmx:beforeSend", wait, { once: true });
                });
            }"""
        )
        self.page.clock.fast_forward(11_000)
        self.page.evaluate("window.answered.then(() => null)")

    def record_changes(self):
        self.page.evaluate(
            """() => {
                window.changes = [];
                const note = (records) => changes.push(...records.map((one) => one.target));
                const all = { subtree: true, childList: true, attributes: true };
                const part = document.querySelector("#live");
                new MutationObserver(note).observe(part, { ...all, characterData: true });
                window.part = part;
            }"""
        )

    def changes(self):
        assert self.page.evaluate("part.isConnected")
        return self.page.evaluate("changes.map((node) => node.textContent)")


def test_only_what_has_changed_is_touched(board, browser):
    tab = Tab(browser, "/board/", board("abc"))
    expect(tab.page.locator("time")).to_contain_text("21:00 GMT+9 your time")
    tab.page.get_by_text("Shut").click()
    tab.record_changes()
    tab.refresh(board("abc"))
    assert tab.changes() == []
    tab.refresh(board("abc").replace("Scoring 3", "Scoring 2", 1))
    assert tab.changes() == ["Scoring 2 submissions"]


def test_a_reader_keeps_their_place_while_everything_moves(board, browser):
    tab = Tab(browser, "/board/", board("abc"))
    page = tab.page
    page.get_by_label("Words").fill("half a wo")
    page.locator("select").select_option("b")
    page.locator("[type=radio][value=b]").check()
    page.get_by_text("Shut", exact=True).click()
    page.get_by_text("Open", exact=True).click()
    page.get_by_role("link", name="System c").focus()
    page.get_by_text("About c").evaluate("p => getSelection().selectAllChildren(p)")
    box = page.locator("#about-c .scroll")
    box.evaluate("box => box.scrollTo(700, 200)")

    tab.refresh(board("c", "dab", line=""))
    assert page.locator("tbody").count() == 2
    assert page.locator("tr").all_inner_texts() == [f"System {name}" for name in "cdab"]
    assert page.locator("option").all_inner_texts() == list("cdab")
    assert page.get_by_label("Words").input_value() == "half a wo"
    assert page.locator("select").input_value() == "b"
    assert page.locator("[type=radio]:checked").input_value() == "b"
    assert page.locator("details[open] summary").all_inner_texts() == ["Shut"]
    assert page.evaluate("document.activeElement.textContent") == "System c"
    assert page.evaluate("getSelection().toString().trim()") == "About c"
    assert box.evaluate("box => [box.scrollLeft, box.scrollTop]") == [700, 200]


def test_the_page_does_not_follow_a_row_that_drops(board, browser):
    tab = Tab(browser, "/board/", board("abcdefghijklmnop"), viewport={"width": 900, "height": 200})
    tab.page.locator("#system-c").evaluate("row => row.scrollIntoView()")
    place = tab.page.locator("table").bounding_box()["y"]
    tab.refresh(board("adefghijklmnopbc", line=""))
    assert tab.page.locator("table").bounding_box()["y"] == pytest.approx(place, abs=1)


def test_fields_that_the_reader_left_alone_follow_the_server_and_a_list_stays_open(board, browser):
    tab = Tab(browser, "/board/", board("abc"))
    tab.refresh(board("cab"))
    assert tab.page.locator("select").input_value() == "c"
    assert tab.page.locator("[type=radio]:checked").input_value() == "c"
    tab.page.locator("select").click()
    tab.refresh(board("cabd", line=""))
    assert tab.page.locator("select").evaluate("select => select.matches(':open')")


def test_a_page_that_cannot_be_fetched_says_so_until_it_can(board, browser):
    tab = Tab(browser, "/board/", board("abc"))
    notice = tab.page.get_by_role("status").get_by_text(OUT_OF_DATE)
    for reply, reason in (
        (None, "cannot be reached"),
        (500, "an error"),
        (403, "sign in again"),
        (502, "an error"),
        (404, "removed"),
        ("<h1>Sign in</h1>", "sign in again"),
    ):
        tab.refresh(reply)
        assert reason in notice.inner_text(timeout=5000)
        expect(notice).to_be_in_viewport()
        assert tab.page.locator("tr").count() == 3
    tab.refresh(board("abcd"))
    assert notice.count() == 0 and tab.page.locator("tr").count() == 4


def test_the_fetching_ends_with_the_work(board, browser):
    tab = Tab(browser, "/board/", board("abc"))
    tab.refresh(board("abc", line="", busy=False))
    tab.page.evaluate("document.addEventListener('htmx:beforeSend', () => window.asked = true)")
    tab.page.clock.run_for(20_000)
    assert not tab.page.evaluate("window.asked")


@pytest.fixture
def rankings(entered):  # noqa: F811
    """The ranking page while a fourth system is being scored, and once that is done."""
    entered.submit("ada", "Newcomer", 0.1, seed=7)
    during = entered.page(RANKING, "ada")
    work()
    return during, entered.page(RANKING, "ada")


def test_a_ranking_gains_a_system_and_stays_as_the_reader_set_it(rankings, browser):
    during, after = rankings
    tab = Tab(browser, RANKING, during, viewport={"width": 375, "height": 300})
    choice = tab.page.get_by_label("Win share")
    choice.check()
    choice.evaluate("choice => choice.scrollIntoView()")
    place = choice.bounding_box()["y"]
    tab.refresh(after)
    assert choice.is_checked() and choice.evaluate("choice => choice === document.activeElement")
    assert choice.bounding_box()["y"] == pytest.approx(place, abs=1)
    shown = tab.page.locator("#live").evaluate("part => part.outerHTML.length")
    text = tab.page.locator("#live").text_content()
    tab.page.reload()
    assert "Newcomer" in text and text == tab.page.locator("#live").text_content()
    assert shown == tab.page.locator("#live").evaluate("part => part.outerHTML.length")


def test_without_javascript_only_a_page_that_waits_reloads_itself(entered):  # noqa: F811
    waiting = entered.submit("ada", "Newcomer", 0.1, seed=7).get_absolute_url()
    reloads, offer = 'http-equiv="refresh"', "Reload the page"
    assert reloads in entered.page(waiting, "ada")
    for path, reader in ((RANKING, None), (waiting, "olga")):
        page = entered.page(path, reader)
        assert offer in page and reloads not in page
    work()
    for path in (RANKING, waiting):
        page = entered.page(path, "ada")
        assert offer not in page and reloads not in page


@pytest.fixture
def refusals(campaign):  # noqa: F811
    """The submit page after a short file and after an empty one, and the check of a good file."""
    check = {"action": "check", "file": upload(texts.output(0.2))}
    passed = campaign.client("ada").post(SUBMIT, check, headers={"HX-Request": "true"})
    return [campaign.send("ada", lines).text for lines in (["too short"], b"")], passed.text


@pytest.fixture
def other_forms(campaign):  # noqa: F811
    """The page for a bundle, and that of a system."""
    system = campaign.submit("ada", "Aurora").system.get_absolute_url()
    return campaign.page("/new-task/bundle/", "olga"), campaign.page(system, "ada")


def test_a_check_takes_the_place_of_an_earlier_files_error(refusals, other_forms, browser):
    refused_pages, passed = refusals
    for refused in refused_pages:
        tab = Tab(browser, SUBMIT, refused)
        errors = tab.page.locator("form").get_by_role("alert")
        assert errors.count() == 1
        tab.reply = passed
        tab.page.get_by_role("button", name="Check only").click()
        expect(tab.page.locator("#check")).to_contain_text("The file fits")
        assert errors.count() == 0 and tab.page.locator("[aria-invalid]").count() == 0
    another = {"name": "other.txt", "mimeType": "text/plain", "buffer": b"unchecked"}
    tab.page.get_by_label("Output").set_input_files(another)
    assert tab.page.locator("#check").inner_text() == ""

    bundle_page, system_page = other_forms
    tab = Tab(browser, "/new-task/bundle/", bundle_page)
    tab.page.get_by_label("Address").fill("first")
    tab.page.get_by_label("Bundle").set_input_files(another)
    tab.reply = passed
    tab.page.get_by_role("button", name="Check only").click()
    expect(tab.page.locator("#outcome")).to_contain_text("The file fits")
    tab.page.get_by_label("Bundle").set_input_files(another | {"name": "third.txt"})
    assert tab.page.locator("#outcome").inner_text() == ""

    # The same browser shows that typed answers are not dropped without a question.
    tab, asked = Tab(browser, "/system/", system_page), []
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    for button in ("Save", "Make it primary"):
        tab.page.get_by_label("Description").fill("Big")
        with tab.page.expect_navigation():
            tab.page.get_by_role("button", name=button).click()
    assert asked == ["beforeunload"]


def requests_in(tab, milliseconds):
    """Go on in time, and return how many requests the page sends."""
    tab.page.evaluate(
        """() => {
            window.requests = 0;
            window.count ??= () => { window.requests += 1; };
            document.addEventListener("htmx:beforeSend", window.count);
        }"""
    )
    tab.page.clock.run_for(milliseconds)
    return tab.page.evaluate("requests")


@pytest.mark.parametrize("times_out", [False, True])
def test_a_slow_request_is_followed_by_a_pause(board, browser, times_out):
    tab = Tab(browser, "/board/", board("abc"))
    if times_out:
        tab.page.route("**/board/", lambda _route: None)
    tab.page.evaluate(
        """(timesOut) => {
            const now = performance.now.bind(performance);
            const takeThreeSeconds = (event) => {
                performance.now = () => now() + 3000;
                if (timesOut) event.detail.xhr.timeout = 1;
            };
            document.addEventListener("htmx:beforeSend", takeThreeSeconds, { once: true });
        }""",
        times_out,
    )
    tab.refresh(board("abc"))
    assert requests_in(tab, 4_000) == 0
    assert requests_in(tab, 7_500) > 0


@pytest.mark.parametrize("fails", [False, True])
def test_the_fetching_goes_on_when_the_clock_is_set_back(board, browser, fails):
    tab = Tab(browser, "/board/", board("abc"))
    tab.refresh(500 if fails else board("abc"))
    tab.page.evaluate("() => { const now = Date.now; Date.now = () => now() - 3_600_000; }")
    assert requests_in(tab, 11_000) > 0
