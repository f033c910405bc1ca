import os
import re
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect, sync_playwright

from tests import texts
from tests.forms import PASSWORD

# The headless shell comes first. It draws no window of its own, which saves much processor time.
CHROMIUM_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")
# Each of axe's rules has one impact, so the rules for lesser faults need not run.
SERIOUS_FAULTS = """async () => {
    const lesser = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(lesser.map(rule => [rule.id, {enabled: false}]));
    const {violations} = await axe.run({rules, resultTypes: ["violations"]});
    const serious = violations.filter(one => ["serious", "critical"].includes(one.impact));
    return serious.map(one => [one.id, one.nodes[0].html]);
}"""

expect.set_options(timeout=60_000)


@pytest.fixture
def browser():
    """One for each test, as Django refuses to use a database while Playwright's loop runs."""
    path = next(filter(None, map(shutil.which, CHROMIUM_PROGRAMS)), None)
    if not path:
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Person:
    """Someone at a browser, who finds things by the words on the page."""

    def __init__(self, browser, site, faults, **options):
        self.url = site.url
        self.actions = 0  # Each click, each field filled in and each choice of files is one.
        self.page = browser.new_context(base_url=site.url, **options).new_page()
        self.page.on("dialog", lambda dialog: dialog.accept())
        self.page.on("pageerror", lambda error: faults.append(str(error)))
        self.page.on("console", lambda m: "Security Policy" in m.text and faults.append(m.text))
        self.page.on(
            "request", lambda r: r.url.startswith(("file:", site.url)) or faults.append(r.url)
        )
        self.page.on("response", lambda r: r.status >= 500 and faults.append(r.url))

    def go(self, path):
        self.page.goto(path)
        return self

    def click(self, *names):
        for name in names:
            link, button = (
                self.page.get_by_role(r, name=name, exact=True) for r in ("link", "button")
            )
            main = self.page.locator("main")
            fold = main.locator("summary").get_by_text(name, exact=True)
            link.or_(button).or_(fold).last.click()
            self.actions += 1
            self.page.wait_for_load_state()
        return self

    def fill(self, values):
        for label, value in values.items():
            name = re.compile(rf"^\s*{re.escape(label)}:?(\s+optional)?\s*$")
            field = self.page.get_by_label(name).locator("visible=true")
            self.actions += 1
            if isinstance(value, bool):
                field.set_checked(value)
            elif isinstance(value, list):
                file = {
                    "name": "lines.txt",
                    "mimeType": "text/plain",
                    "buffer": texts.encoded(value),
                }
                field.set_input_files(file)
            elif isinstance(value, Path):
                field.set_input_files(value)
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(value)
        return self

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)
        return self

    def sign_up(self, name):
        fields = {"Username": name, "Email": f"{name}@example.org", "Password": PASSWORD}
        self.fill(fields | {"Password (again)": PASSWORD})
        return self.click("Sign Up")

    def groups(self):
        return [
            group.locator("th.system > :first-child").all_inner_texts()
            for group in self.page.locator("table.ranking").first.locator("tbody").all()
        ]

    def inspect(self):
        """Wide and light, then narrow and dark: no serious fault by axe, no sideways scrolling."""
        self.page.evaluate(AXE_SCRIPT)
        for width, scheme in ((375, "dark"), (1280, "light")):
            self.page.set_viewport_size({"width": width, "height": 900})
            self.page.emulate_media(color_scheme=scheme)
            assert self.page.evaluate(SERIOUS_FAULTS) == [], self.page.url
            assert self.page.evaluate("document.documentElement.scrollWidth") <= width, (
                self.page.url
            )
            if folder := os.environ.get("SCREENSHOTS"):
                name = re.sub(r"\W+", "-", self.page.url.removeprefix(self.url)).strip("-")
                self.page.screenshot(path=Path(folder, f"{name[-80:]}-{width}.png"), full_page=True)
        return self


@pytest.fixture
def person(browser):
    faults = []
    yield lambda site, **options: Person(browser, site, faults, **options)
    assert faults == []


@pytest.fixture
def first_organizer(person):
    def become(site):
        link = re.search(r"http://\S+/setup/\S+", site.server.output)[0]
        return person(site).go(link).sign_up("olga").click("Become the first organizer")

    return become
