"""A pair's n-grams, search and tables, on the site and in the page that stands alone."""

import pytest

from tests import texts
from tests.scoring.comparison.pairs import plain
from tests.scoring.comparison.test_search import CASES

NAMES = ["primary (Alpha Laboratory of Translation)", "contrastive_unconstrained_ensemble_2"]
REFERENCE = [plain(text) for _, text in CASES]
REFERENCE += [f'𠀀 {n} "Boot{"e" * (n % 2)}" legt ab' for n in range(60)]

# This gives the text of each first output on the page, with the hits in brackets.
OUTPUTS = """() => [...document.querySelectorAll(".segment dd:nth-of-type(3)")].map((cell) =>
  [...cell.childNodes].map((node) =>
    node.className === "found" ? `[${node.textContent}]` : node.textContent).join(""))"""


@pytest.fixture
def readers(embedded, person):
    """A reader of the site's page and one of the page that stands alone."""
    files = {
        "src": [str(n) * (n % 5 + 1) for n in range(len(REFERENCE))],
        "ref": REFERENCE,
        NAMES[0]: [text.replace('"', "&quot;") for text in REFERENCE],
        NAMES[1]: [f"{n} legt ab" for n in range(len(REFERENCE))],
    }
    for name, lines in files.items():
        (embedded.folder / name).write_bytes(texts.encoded(lines))
    common = ["--lang", "de", "-m", "bleu", "--source", "src", "-r", "ref", *NAMES]
    embedded.run("import", "--task", "t", "--test-set", "en-de", *common)
    embedded.run("compare", *common, "-o", "report.html")
    embedded.shell("Phase.objects.update(releases_data=True)")
    embedded.serve()
    embedded.ranked("t", "en-de", 2)
    alone = (embedded.folder / "report.html").as_uri()
    return person(embedded).go("/tasks/t/en-de/pairs/1/2/"), person(embedded).go(alone)


def test_both_pages_find_and_mark_the_same_and_keep_every_column_in_view(readers):
    site, alone = readers

    def outputs_after(values):
        site.fill(values).click("Show")
        alone.fill(values)
        shown = site.page.evaluate(OUTPUTS)
        assert alone.page.evaluate(OUTPUTS) == shown
        return shown

    for reader in readers:
        reader.click('" Boot').sees("30 segments with the n-gram").inspect()
    of_ngram = [f"𠀀 {n} [&quot;Boot]&quot; legt ab" for n in range(0, 60, 2)]
    assert outputs_after({"Order": "As in the source"}) == of_ngram[:20]
    for reader in readers:
        assert reader.click("Next").sees("Page 2 of 2").page.evaluate(OUTPUTS) == of_ngram[20:]
        reader.click("Show all segments").sees("Page 1 of 4")

    assert outputs_after({"Search": '" boot "'})[0] == "𠀀 0 [&quot;Boot&quot;] legt ab"
    for query, text in CASES:
        assert text in outputs_after({"Search": query})

    for reader in readers:
        reader.page.set_viewport_size({"width": 375, "height": 900})
        boxes = reader.page.locator(".scroll:has(.compared)")
        overflows = boxes.evaluate_all("all => all.map((box) => box.scrollWidth - box.clientWidth)")
        assert len(overflows) >= 2 and not any(overflows)
