"""The ranking, system and pair pages on real text in several scripts."""

import pytest
from playwright.sync_api import expect

from tests import texts

RELEASE = "Phase.objects.update(releases_data=True)"


@pytest.mark.parametrize(
    ("pair", "word"), [("en-de", "Galerie"), ("en-zh", "画廊"), ("en-hi", "गैलरी")]
)
def test_the_pages_on_wmt24(embedded, data, person, pair, word):
    folder = data / "wmt24" / pair
    systems = sorted((folder / "systems").iterdir())
    embedded.run(
        *("import", "--task", "wmt24", "--test-set", pair, "--lang", pair[3:], "-m", "bleu,rougeL"),
        *("--source", folder / "source.txt", "--source-lang", "en", "-r", folder / "refA.txt"),
        *("--docs", folder / "documents.tsv", *systems),
    )
    embedded.shell(RELEASE)
    embedded.serve()
    embedded.ranked("wmt24", pair, len(systems))
    reader = person(embedded).go(f"/tasks/wmt24/{pair}/").inspect()
    reader.page.locator(".matrix td a").nth(2).click()
    reader.sees("By domain").sees("Right more often in").inspect()
    reader.fill({"Search": word}).click("Show")
    segments = reader.page.locator(".segment")
    expect(segments.first).to_contain_text(word)
    assert segments.count() < 20 and segments.locator(f"dd[lang={pair[3:]}] mark").count() > 0
    reader.go(f"/tasks/wmt24/{pair}/").click("GPT-4").sees("brevity penalty").sees(
        "recall"
    ).inspect()
    reader.click(pair, "Side by side").sees("Rank by ROUGE-L").inspect()


def test_right_to_left_text_and_the_page_that_stands_alone(embedded, person):
    def arabic(lines):
        return [line.replace("geheim", "كلمة").replace("falsch", "خطأ") for line in lines]

    files = {"src": texts.sources(), "ref": texts.reference()}
    files |= {"نظام": texts.output(0.2), "other": texts.output(0.4)}
    for name, lines in files.items():
        (embedded.folder / name).write_bytes(texts.encoded(arabic(lines)))
    common = ["--lang", "ar", "--source", "src", "-r", "ref", "نظام", "other"]
    embedded.run("import", "--task", "t", "--test-set", "en-ar", *common)
    embedded.run("compare", *common, "-o", "report.html")
    embedded.shell(RELEASE)
    embedded.serve()
    embedded.ranked("t", "en-ar", 2)
    for address in ("/tasks/t/en-ar/pairs/1/2/", (embedded.folder / "report.html").as_uri()):
        reader = person(embedded).go(address).sees("significantly better").sees("Page 1 of 6")
        cells = reader.inspect().page.locator(".segment").first.locator("dd").all()
        directions = [cell.evaluate("cell => getComputedStyle(cell).direction") for cell in cells]
        assert directions == ["ltr", "rtl", "rtl", "rtl"]
    reader.click("Next").sees("Page 2 of 6").fill({"Search": "sentence 77."}).sees("Segments: 1.")
