"""From an empty site to a ranking: on SQLite, and on PostgreSQL and Redis with a worker apart."""

import pytest

from tests import texts


@pytest.mark.parametrize("kind", ["embedded", "deployed"])
def test_from_a_corpus_to_two_tied_systems_and_one_below(request, kind, person, first_organizer):
    site = request.getfixturevalue(kind)
    site.serve()
    if kind == "deployed":
        site.worker(DEADHEAT_DATA_DIR=str(site.data))  # for the corpus, as there is no bucket

    def look(someone):
        return someone.inspect() if kind == "embedded" else someone

    olga = first_organizer(site).click("New task")
    olga.fill({"Title": "First task", "Address": "first", "Description": "Translate **well**."})
    olga.click("Create the task", "Upload a corpus")
    olga.fill({"Source": texts.sources(399), "References": texts.reference(399)}).click("Upload")
    look(olga.sees("399 segments")).fill({"Size": "200"}).click("Draw and preview")
    look(olga.sees(texts.sources()[0]).sees("Beside the corpus"))
    olga.fill({"Title": "English to German", "Address": "en-de", "Target language": "de"})
    olga.fill({"ROUGE-L": True}).click("Create the test set").sees("200 scored segments")

    ada = person(site).go("/").click("English to German").sees("No system has been entered yet")
    with ada.page.expect_download() as download:
        ada.page.get_by_role("link", name="Source").click()
    rows = [
        int(line.split()[4].strip(".")) - 1
        for line in download.value.path().read_text().splitlines()
    ]
    assert len(rows) == 200 and rows[-1] > 395

    def output(errors, seed):
        whole = texts.output(errors, seed, 399)
        return [whole[row] for row in rows]

    look(ada.click("Submit an output", "sign up")).sign_up("ada")
    ada.fill({"Output": output(0.2, 1)[:-1], "System name": "Aurora"}).click("Submit").sees("199")
    assert look(ada).page.get_by_label("System name").input_value() == "Aurora"
    for name, errors, seed in (("Aurora", 0.2, 1), ("Borealis", 0.2, 3), ("Weak", 0.6, 5)):
        ada.fill({"Output": output(errors, seed), "System name": name})
        ada.click("Check only").sees("The file fits").click("Submit").sees("Ranked")
        ada.click("Submit another")
    ada.click("English to German")
    for metric in ("BLEU official", "ROUGE-L"):
        assert list(map(sorted, ada.click(metric).groups())) == [["Aurora", "Borealis"], ["Weak"]]


def test_a_submission_that_waits_says_why_and_is_ranked_without_a_reload(deployed, person):
    deployed.serve("--demo")
    ada = person(deployed).go("/tasks/demo/en-es/submit/").click("sign up").sign_up("ada")
    sample = deployed.http.get("/tasks/demo/en-es/sample").text.splitlines()
    ada.fill({"Output": sample, "System name": "Mine"}).click("Submit")
    ada.sees("Queued").sees("celery -A leaderboard worker").page.evaluate("window.stayed = true")
    deployed.worker()
    assert ada.sees("Ranked").page.evaluate("window.stayed")


def test_it_works_without_javascript(embedded, person):
    embedded.serve("--demo")
    ada = person(embedded, java_script_enabled=False).go("/accounts/signup/").sign_up("ada")
    sample = embedded.http.get("/tasks/demo/en-es/sample").text.splitlines()
    ada.go("/tasks/demo/en-es/submit/").fill({"Output": sample, "System name": "Mine"})
    ada.click("Check only").sees("The file fits").fill({"Output": sample}).click("Submit")
    embedded.ranked("demo", "en-es", 9)
    assert any("Mine" in group for group in ada.go("/tasks/demo/en-es/").groups())
