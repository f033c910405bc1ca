"""The part of a saved site that has phases, systems, answers and an upload yet to be confirmed."""

import io
import zipfile

from tests import texts

TASK = "/api/v1/tasks/phased"
VIEWS = [
    f"{TASK}/ranking?phase=test",
    f"{TASK}/ranking?phase=test&track=open&contrastive=1",
    f"{TASK}/test-sets/en-cs/ranking",
]
# These are there for the organizer otto.
PAGES = ["/findings/phased/1/", "/manage/phased/bulk-uploads/1/"]

SETTINGS = """
tracks = ["constrained", "open"]
metrics = ["bleu"]
questions = [{ key = "size", text = "Parameters", kind = "number" }]
phases = [{ slug = "dev", official = false }, { slug = "test", stays_open = true }]
"""
TEST_SET = """
[[test_sets]]
slug = "{slug}"
phase = "{phase}"
target_lang = "{lang}"
source = "source.txt"
references = ["reference.txt"]
"""


def archive(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for name, lines in files.items():
            zipped.writestr(name, texts.encoded(lines))
    return {"file": ("files.zip", content.getvalue())}


def play(remote, otto):
    test_sets = [
        TEST_SET.format(slug=slug, phase=phase, lang=slug[-2:])
        for slug, phase in (("dev-en-is", "dev"), ("en-de", "test"), ("en-cs", "test"))
    ]
    bundle = {"source.txt": texts.sources(), "reference.txt": texts.reference()}
    bundle["task.toml"] = [SETTINGS, *test_sets]
    remote.call("olga", "POST", "/api/v1/import", data={"slug": "phased"}, files=archive(bundle))
    remote.call("olga", "POST", f"{TASK}/organizers", json={"account": "otto"})

    def submit(by, name, track, errors, slugs=("en-de", "en-cs")):
        files = archive({f"{slug}.txt": texts.output(errors, n) for n, slug in enumerate(slugs)})
        remote.call(
            by, "POST", f"{TASK}/submissions", data={"name": name, "track": track}, files=files
        )

    submit("ada", "Chosen", "open", 0.3)
    submit("ada", "Latest", "open", 0.2)
    submit("ada", "Small", "constrained", 0.4)
    submit("bob", "Partial", "open", 0.1, ["en-de"])
    chosen = remote.call("ada", "GET", f"{TASK}/systems")["items"][0]["id"]
    choice = {"primary": True, "phase": "test", "answers": {"size": 7}}
    remote.call("ada", "PATCH", f"{TASK}/systems/{chosen}", json=choice)
    remote.site.idle()
    remote.call("olga", "POST", f"{TASK}/reveal?phase=test")
    remote.call("olga", "POST", f"{TASK}/findings?phase=test")
    submit("bob", "Afterwards", "open", 0.05)
    pair = {"en-fr/source.txt": texts.sources(), "en-fr/refA.txt": texts.reference()}
    otto.post("/manage/phased/bulk-uploads/new/", {"uploads": archive(pair)["file"]})
    remote.site.idle()
