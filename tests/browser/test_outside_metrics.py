"""An organizer adds human ratings and a scorer's metric, and ranks by AutoRank."""

import re

from playwright.sync_api import expect

from tests import texts

SYSTEMS = {"TranssionTranslate": 0.2, "Llama-4-Maverick": 0.4, "Gemini-2.5-Pro": 0.6}
METRICS = ["CometKiwi-XL", "GEMBA-ESA-CMDA", "GEMBA-ESA-GPT4.1", "MetricX-24-Hybrid-XL", "Human"]
SCROLLS_SIDEWAYS = "box => box.scrollWidth > box.clientWidth"


def write_scores(path):
    rows = [
        f"{metric},{name},{segment},{80 - 20 * place + segment * (place + column) % 9}"
        for column, metric in enumerate(METRICS)
        for place, name in enumerate(["refA", *SYSTEMS])
        for segment in range(1, 121)
    ]
    path.write_bytes(texts.encoded(["metric,system,segment,score", *rows]))
    return path


def test_from_a_reference_on_top_to_autorank_and_a_scorer(embedded, first_organizer):
    files = {"src": texts.sources(), "refA": texts.reference()}
    files |= {f"{name}.txt": texts.output(errors) for name, errors in SYSTEMS.items()}
    for name, lines in files.items():
        (embedded.folder / name).write_bytes(texts.encoded(lines))
    options = ["--lang", "de", "--source", "src", "-r", "refA", "-m", "chrf"]
    embedded.run("import", "--task", "mt", "--test-set", "en-de", *options, *list(files)[1:])
    embedded.serve()
    olga = first_organizer(embedded).go("/tasks/mt/en-de/").sees("“refA” is flagged")
    page = olga.click("See the entry", "Mark as only rated", "Upload scores").page

    olga.fill({"Score files": write_scores(embedded.folder / "scores.csv")})
    olga.click("Upload and preview").inspect()
    for higher in page.get_by_label("Higher is better").all():
        higher.check()
    olga.fill({"Human: human ratings": True}).click("Add the scores").sees("refA wins")
    olga.click("Which metric to trust").sees("as people do").inspect()

    olga.click("Manage the test set", "Outside scores").inspect().click("combine them in AutoRank")
    for metric in METRICS:
        page.get_by_role("group", name="Metrics to combine").get_by_label(metric).check()
    olga.fill({"Official metric": "AutoRank"}).click("Save", "Ranking").sees("AutoRank starts at 1")
    olga.inspect().page.set_viewport_size({"width": 1000, "height": 900})
    assert not page.get_by_role("region", name="Ranking", exact=True).evaluate(SCROLLS_SIDEWAYS)

    olga.click("Manage the task", "Outside scores", "run a scorer")
    tabs = page.get_by_role("navigation", name="Manage").get_by_role("link").all()
    assert len({tab.bounding_box()["y"] for tab in tabs}) == 1
    olga.fill({"Name of a new token": "gpu"}).click("Make a token").inspect()
    expect(page.locator("#token")).to_have_text(re.compile("^dhs_"))
