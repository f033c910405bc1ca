"""Resegmentation where the test set has no source text, as at IWSLT."""

import pytest

from leaderboard.models import TestSet
from tests import texts
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.organizing import reproducing
from tests.leaderboard.organizing.bundles.test_export import import_again, numbers
from tests.leaderboard.resegmenting.talks import IDS, TEST_SET, enter, scores, send

AUDIO = [
    f"https://example.org/{talk}.wav#t={start},{start + 5}" for talk in IDS for start in (0, 5, 10)
]


@pytest.mark.parametrize(("role", "lines"), [("source", AUDIO), ("documents", texts.documents())])
def test_from_the_upload_to_the_findings_and_an_export(campaign, tmp_path, role, lines):
    campaign.api("olga", "delete", TEST_SET)
    files = {role: upload(lines), "references": upload(texts.reference())}
    fields = {"slug": "en-de", "target_lang": "de", "metrics": "bleu", "resegment": True}
    assert campaign.api("olga", "post", "/mt/test-sets", **files, **fields).status_code == 201
    ids = campaign.page("/tasks/mt/en-de/document-ids").split()
    assert len(ids) == 40 and not TestSet.objects.get().version.has_source_text
    enter(campaign, ids=ids)
    assert send(campaign, texts.output(0.3), "In segments", "bob").status_code == 201
    assert scores(campaign)["Own"] == 100
    assert reproducing.assert_all_reproduce(reproducing.publish(campaign, tmp_path))
    import_again(campaign)
    work()
    assert numbers(campaign, "next", "all") == numbers(campaign, "mt", "all")
