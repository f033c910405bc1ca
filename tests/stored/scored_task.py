"""The part of a saved site that is scored from outside, by uploads and by a scorer."""

import json
import re

from tests import texts

TASK = "/api/v1/tasks/scored"
SET = f"{TASK}/test-sets/en-de"
VIEWS = [f"{SET}/ranking", f"{SET}/ranking?primary=1"]
# These are there for the organizer otto.
PAGES = ["/manage/scored/scorers/", "/manage/scored/scorers/1/", "/manage/scored/outside-scores/"]
# This file of the saved folder has the scorer's token, which works for no other site.
TOKEN_FILE = "scorer-token.txt"

MAKE_TOKEN = """
from leaderboard.organizing.live import scorer_tokens
print(scorer_tokens.make(User.objects.get(username="otto"), Task.objects.get(slug="scored"), "GPU"))
"""
# This runs once the server has stopped. Only the job can then bring the entry back into TER.
LEAVE_A_SLOW_JOB = """
from leaderboard.jobs import queue
entry = Submission.objects.get(test_set__task__slug="scored", name="Careful")
[ter] = [one for one in entry.test_set.version.measures if one.name == "ter"]
assert entry.statistics.filter(signature=ter.signature).delete()[0]
TestSetRanking.objects.filter(version__test_set=entry.test_set, metric="ter").delete()
queue.request(Job.Kind.SCORE_SLOW, entry.pk, metric="ter")
"""


def ratings(steps, segments):
    """A file with a score for each segment, which stands for one to three paragraphs."""
    rows = [
        f"{system}\t{n}\t{n * step % 9}\t{1 + n % 3}\tr1"
        for system, step in steps.items()
        for n in segments
    ]
    header = "system\tsegment\tscore\tparagraphs\trater"
    return {"file": ("ratings.tsv", texts.encoded([header, *rows]))}


def score_what_waits(site, token):
    """Play a scorer, and return how many entries it got."""

    def send(method, path, **options):
        headers = {"Authorization": f"Bearer {token}"}
        reply = site.http.request(method, f"{TASK}/scorers/one{path}", headers=headers, **options)
        return reply.raise_for_status().json()

    count = 0
    while entry := send("POST", "/claims", json={"label": "Judge", "machine": "gpu"})["entry"]:
        scores = [1 - line.count("falsch") / len(line.split()) for line in entry["output"]]
        file = {"file": json.dumps(scores).encode()}
        assert send("POST", f"/claims/{entry['claim']}/scores", files=file)["held"]
        count += 1
    send("DELETE", "")
    site.idle()
    return count


def play(remote, otto):
    """Return the scorer's token."""

    def olga(method, path, **options):
        return remote.call("olga", method, path, **options)

    def submit(by, name, errors):
        files = {"file": texts.encoded(texts.output(errors))}
        remote.call(by, "POST", f"{SET}/submissions", data={"name": name}, files=files)

    olga("POST", "/api/v1/tasks", json={"slug": "scored", "title": "Scored"})
    olga("POST", f"{TASK}/organizers", json={"account": "otto"})
    files = {
        "source": texts.sources(),
        "references": texts.reference(),
        "documents": texts.documents(),
    }
    fields = {"slug": "en-de", "target_lang": "de", "metrics": "bleu,ter"}
    encoded = {field: texts.encoded(lines) for field, lines in files.items()}
    olga("POST", f"{TASK}/test-sets", data=fields, files=encoded)
    for by, name, errors in (("ada", "Careful", 0.2), ("bob", "Bold", 0.3), ("olga", "Weak", 0.6)):
        submit(by, name, errors)
    olga("POST", f"{SET}/rated-entries", data={"name": "refA", "reference": 1})
    fields = {"label": "People", "higher_is_better": True, "unknown": "add"}
    for steps, segments, replace in (
        ({"Careful": 3, "refA": 6}, range(1, 121), False),
        ({"Careful": 2, "Bold": 4, "Weak": 5, "refA": 7, "refB": 8}, range(3, 121), True),
        ({"Bold": 7}, range(30, 60), False),
    ):
        data = fields | {"replace": replace}
        olga("POST", f"{TASK}/outside-scores", data=data, files=ratings(steps, segments))
    token = remote.site.shell(MAKE_TOKEN).strip()
    assert score_what_waits(remote.site, token) == 3
    parts = ["bleu", "judge", "people"]
    changes = {"metrics": ["autorank", *parts, "ter"], "autorank": parts, "average": "domains"}
    olga("PATCH", SET, json=changes)
    remote.site.idle()
    submit("bob", "Waiting", 0.1)
    otto.post(PAGES[-1], {"scores": ratings({"Waiting": 2}, range(1, 121))["file"]})
    remote.site.idle()
    return token


def assert_goes_on(site, otto, saved):
    """Check what the rankings do not show. This changes them, so it comes last."""

    def ranked_by(metric):
        [ranking] = site.ranking("scored", "en-de", metric=metric)
        return {system["name"]: system for system in ranking["systems"]}

    for path in PAGES:
        assert otto.http.get(path).status_code == 200, path
    assert "Waiting" in otto.http.get(f"{PAGES[-1]}1/").raise_for_status().text
    assert ranked_by("people").keys() == {"Careful", "Bold", "Weak", "refA", "refB"}
    text = otto.http.get(
        f"/tasks/scored/en-de/submissions/{ranked_by('people')['refA']['id']}/file"
    )
    assert text.content == texts.encoded(texts.reference())
    assert "Waiting" not in ranked_by("judge")
    assert score_what_waits(site, (saved / TOKEN_FILE).read_text().strip()) == 1
    assert "Waiting" in ranked_by("judge")
    # The upload that replaced all scores goes, so that the layer below it shows.
    [_, replacing, _] = re.findall(r'name="upload"\s+value="(\d+)"', otto.http.get(PAGES[-1]).text)
    otto.post(PAGES[-1], action="undo", upload=replacing)
    site.idle()
    assert ranked_by("people").keys() == {"Careful", "Bold", "refA"}
