"""The demo shows a whole campaign, and a newcomer can enter it."""

from leaderboard.models import Submission, TestSet
from leaderboard.operations import demo
from tests.leaderboard.campaign import upload, work

OPEN = ["en-es", "en-pt", "en-ca"]


def test_the_demo_is_a_campaign_that_its_sample_archive_enters(campaign):
    demo.build()
    demo.build()
    assert "Sample archive" in campaign.page("/tasks/demo/")
    archive = upload(campaign.client().get("/samples/demo.zip").content, "demo-samples.zip")
    assert (
        campaign.api("eve", "post", "/demo/submissions", file=archive, name="Mine").status_code
        == 201
    )
    work()

    overall = campaign.api(None, "get", "/demo/ranking").json()["rankings"][0]
    assert [list(system["scores"]) for system in overall["systems"]] == [OPEN] * 9
    leaders = {
        slug: max(overall["systems"], key=lambda one: one["scores"][slug])["name"] for slug in OPEN
    }
    assert leaders["en-es"].startswith("es_") and leaders["en-pt"] == "pt"

    first, second = Submission.objects.filter(test_set__slug="dev-en-es")[:2]
    released = campaign.page("/tasks/demo/dev-en-es/references/1").splitlines()
    assert "Segments" in campaign.page(f"/tasks/demo/dev-en-es/pairs/{first.pk}/{second.pk}/")
    assert len(released) == TestSet.objects.get(slug="dev-en-es").segment_count
    assert campaign.client().get("/tasks/demo/en-es/references/1").status_code == 403
    dev, test = (
        set(campaign.page(f"/tasks/demo/{slug}/source").splitlines())
        for slug in ("dev-en-es", "en-es")
    )
    assert dev.isdisjoint(test)
