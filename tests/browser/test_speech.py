"""A test set of talks, from links to their audio to an entry that is cut and scored."""

from tests import texts
from tests.leaderboard.resegmenting.talks import IDS, by_document

RESEGMENT = "Take outputs in their own segments, and cut them to the reference's"


def test_an_output_by_talk_is_cut_and_scored(embedded, first_organizer):
    embedded.serve()
    olga = first_organizer(embedded).go("/new-task/").fill({"Title": "Talks", "Address": "talks"})
    links = [f"https://example.org/{talk}.wav" for talk in IDS for _ in range(3)]
    olga.click("Create the task", "Upload a test set")
    olga.fill({"Source": links, "References": texts.reference()})
    olga.click("Upload and preview", "Resegmentation").sees("share 40 recordings")
    olga.fill({"Title": "German", "Address": "de", "Target language": "de", RESEGMENT: True})
    olga.click("Create the test set")
    with olga.page.expect_download() as download:
        olga.click("Audio list (TSV)")
    assert links[-1] in download.value.path().read_text()

    talks = zip(IDS, by_document(texts.reference()), strict=True)
    lines = [f"{talk}\t{text}" for talk, text in talks]
    olga.click("Upload a baseline").fill({"Output": lines[1:], "System name": "Cascade"})
    olga.click("Check only").sees("lacks 1 document: doc0")
    olga.fill({"Output": lines}).click("Submit").sees("100.00")
    olga.click("Its first segments, beside the reference").sees(texts.reference()[1]).inspect()
