"""A crowded ranking as a reader sees it: on a phone, without scripts, and scrolled."""

from tests import texts

NAMES = [f"TranslatorLM{number}B" for number in range(14)]
PAGE = "/tasks/t/en-de/"
# This counts the lines that the text of each element takes.
LINES = """elements => elements.map(element => {
    const range = document.createRange();
    range.selectNodeContents(element);
    return new Set([...range.getClientRects()].map(box => Math.round(box.bottom))).size;
})"""


def test_a_crowded_ranking(embedded, person):
    files = {"src": texts.sources(), "ref": texts.reference()}
    files |= {name: texts.output(0.2 + seed / 80, seed) for seed, name in enumerate(NAMES)}
    for name, lines in files.items():
        (embedded.folder / name).write_bytes(texts.encoded(lines))
    embedded.run(
        *("import", "--task", "t", "--test-set", "en-de", "--lang", "de", "-m", "ter,chrf"),
        *("--source", "src", "-r", "ref", *NAMES),
    )
    # A server would start a process for each system's TER.
    embedded.shell("from tests.leaderboard.campaign import work; work()")
    embedded.serve()
    embedded.ranked("t", "en-de", len(NAMES))
    embedded.idle()

    plain = person(embedded, java_script_enabled=False).go(PAGE)
    plain.fill({"Compare with": NAMES[6]}).click("Show").sees(f"Against {NAMES[6]}")
    verdicts = plain.page.locator("td.against").all_inner_texts()
    assert {verdict.split()[-1] for verdict in verdicts} == {"better", "tied", "picked", "worse"}

    page = person(embedded).go(plain.page.url).inspect().page
    assert page.locator("td.other").first.is_visible()
    page.set_viewport_size({"width": 375, "height": 600})
    assert not page.locator("td.other").first.is_visible()
    for kind in ("td.ties svg", "td.interval svg", "td.bounds", "td.against .key"):
        box = page.locator(kind).first.bounding_box()
        assert box["width"] > 15 and box["x"] + box["width"] <= 375, kind
    for kind in ("td.rank:not(:has(span))", "th.system a"):
        assert set(page.locator(kind).evaluate_all(LINES)) == {1}, kind

    scroller = page.locator(".duels .scroll")
    scroller.evaluate("box => { box.scrollIntoView(); box.scrollTo(9999, 9999); }")
    assert min(scroller.evaluate("box => [box.scrollLeft, box.scrollTop]")) > 0
    frame = scroller.bounding_box()
    assert abs(page.locator(".matrix thead th").last.bounding_box()["y"] - frame["y"]) < 2
    assert abs(page.locator(".matrix tbody th").last.bounding_box()["x"] - frame["x"]) < 2
