"""The part of a saved site that is about speech: links to audio, resegmentation and WER."""

from tests import texts

TASK = "/api/v1/tasks/spoken"
SET = f"{TASK}/test-sets/talks"
VIEWS = [f"{SET}/ranking"]
PAGE = "/tasks/spoken/talks/"

SEGMENTS, SEGMENTS_A_TALK = 12, 3
TALKS = [f"talk{at // SEGMENTS_A_TALK}" for at in range(SEGMENTS)]
AUDIO = [f"https://example.org/{talk}.wav#t={at},{at + 1}" for at, talk in enumerate(TALKS)]
REFERENCE = texts.reference(SEGMENTS)
# Its errors are all substitutions, so its cut gives these segments back.
OUTPUT = texts.output(0.2, count=SEGMENTS)
BY_DOCUMENT = [
    " ".join(OUTPUT[start : start + SEGMENTS_A_TALK])
    for start in range(0, SEGMENTS, SEGMENTS_A_TALK)
]


def play(remote):
    remote.call("olga", "POST", "/api/v1/tasks", json={"slug": "spoken", "title": "Spoken"})
    remote.call("olga", "POST", f"{TASK}/organizers", json={"account": "otto"})
    fields = {"slug": "talks", "target_lang": "de", "metrics": "wer", "resegment": True}
    files = {"source": AUDIO, "references": REFERENCE, "documents": TALKS}
    encoded = {field: texts.encoded(lines) for field, lines in files.items()}
    remote.call("olga", "POST", f"{TASK}/test-sets", data=fields, files=encoded)
    in_segments = texts.output(0.5, count=SEGMENTS)
    for by, name, lines in (("ada", "By talk", BY_DOCUMENT), ("bob", "In segments", in_segments)):
        file = {"file": texts.encoded(lines)}
        remote.call(by, "POST", f"{SET}/submissions", data={"name": name}, files=file)
    remote.site.idle()


def assert_is_whole(site, otto):
    """Check the texts, which the rankings do not show, and that the cut is still secret."""

    def text_of(path):
        return otto.http.get(PAGE + path).raise_for_status().text

    [ranking] = site.ranking("spoken", "talks")
    assert ranking["metric"] == "wer" and "|resegment:word" in ranking["signature"]
    ids = {system["name"]: system["id"] for system in ranking["systems"]}
    entry = f"submissions/{ids['By talk']}/"
    assert text_of("source?format=text").splitlines() == AUDIO
    assert text_of("document-ids").splitlines() == list(dict.fromkeys(TALKS))
    assert text_of(f"{entry}output").splitlines() == BY_DOCUMENT
    assert text_of(f"{entry}cut").splitlines() == OUTPUT
    assert site.http.get(f"{PAGE}{entry}cut").status_code == 403
    assert OUTPUT[0] in text_of(entry)
    assert AUDIO[0] in text_of(f"pairs/{ids['By talk']}/{ids['In segments']}/")
