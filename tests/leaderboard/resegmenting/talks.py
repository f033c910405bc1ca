"""What the tests of resegmentation share. The test set has 40 documents of three segments."""

import json

from leaderboard.evaluation import versions
from leaderboard.models import Submission
from tests import texts
from tests.leaderboard.campaign import upload, work

TEST_SET = "/mt/test-sets/en-de"
IDS = [f"doc{number}" for number in range(40)]


def by_document(segments):
    return [" ".join(segments[start : start + 3]) for start in range(0, len(segments), 3)]


def in_own_segments(segments, ids=IDS):
    """Records of seven words each, whatever the reference's segments are."""
    rows = []
    for document, text in zip(ids, by_document(segments), strict=True):
        words = text.split()
        pieces = (" ".join(words[start : start + 7]) for start in range(0, len(words), 7))
        rows += [json.dumps({"doc_id": document, "text": piece}) for piece in pieces]
    return rows


def settle(campaign, path=TEST_SET, **settings):
    response = campaign.api("olga", "patch", path, settings)
    assert response.status_code == 200, response.content
    work()
    return response.json()


def correct(campaign, method, path, body=None, **form):
    response = campaign.api("olga", method, TEST_SET + path, body, **form)
    assert response.status_code == 200, response.content
    work()
    return response.json()


def send(campaign, lines, name="Own", by="ada", file_name="output.txt", route="submissions"):
    file = upload(lines, file_name)
    return campaign.api(by, "post", f"{TEST_SET}/{route}", file=file, name=name)


def enter(campaign, segments=None, name="Own", by="ada", ids=IDS):
    """An entry in its own segments, which is not yet cut. By default it is the reference."""
    rows = in_own_segments(segments or texts.reference(), ids)
    response = send(campaign, rows, name, by, "output.jsonl")
    assert response.status_code == 201, response.content
    return Submission.objects.get(pk=response.json()["id"])


def scored_text(campaign, entry):
    return versions.output(campaign.test_set.version, entry.pk)


def scores(campaign, **query):
    ranking = campaign.rankings("olga", **query)[0]
    return {system["name"]: round(system["score"], 6) for system in ranking["systems"]}
