import pytest

from leaderboard.models import Task
from tests import texts
from tests.leaderboard.campaign import upload, work

SET = "/mt/test-sets/en-de"


def test_a_whole_campaign_runs_by_the_api(campaign):
    api = campaign.api
    task = {"slug": "new", "title": "New", "needs_approval": True, "board": "none", "tracks": ["a"]}
    assert api("olga", "post", "", task).status_code == 201
    made = api(
        "olga", "post", "/new/test-sets", slug="x", target_lang="de", source=upload(texts.sources())
    )
    assert made.json()["segments"] == 120
    team = api("eve", "post", "/new/teams", {"name": "Gamma"}).json()
    assert api("eve", "get", "/new/test-sets/x/source").status_code == 403
    assert (
        api("olga", "patch", f"/new/teams/{team['id']}", {"approved": True}).json()["state"]
        == "approved"
    )
    assert api("eve", "get", "/new/test-sets/x/source").content == texts.encoded(texts.sources())
    checked = api("eve", "post", "/new/test-sets/x/check", file=upload(texts.sources())).json()
    assert checked["segments"] == 120 and checked["warnings"]
    sent = api(
        "eve",
        "post",
        "/new/test-sets/x/submissions",
        file=upload(texts.output(0)),
        name="S",
        track="a",
    )
    assert (sent.status_code, sent.json()["state"]) == (201, "received")
    api("olga", "post", "/new/test-sets/x/references", file=upload(texts.reference()))

    def poll():
        work()
        return api("eve", "get", f"/new/test-sets/x/submissions/{sent.json()['id']}").json()

    assert (poll()["state"], poll()["settled"], poll()["results"][0]["score"]) == (
        "scored",
        True,
        None,
    )
    assert api("olga", "post", "/new/reveal").json()["phase"] == "results"
    assert poll()["results"][0]["score"] == pytest.approx(100)
    assert api("olga", "post", "/new/findings").status_code == 202
    work()
    [findings] = api(None, "get", "/new/findings").json()["items"]
    assert findings["ready"] and "Gamma" in campaign.page(findings["path"])
    assert api("olga", "get", "/new/log").json()["items"][0]["text"] == "Published findings no. 1."


def test_lists_come_in_pages(entered):
    page = entered.api("olga", "get", f"{SET}/submissions", limit=2, offset=1).json()
    assert (page["count"], [item["name"] for item in page["items"]]) == (3, ["Borealis", "Aurora"])
    assert entered.api("olga", "get", f"{SET}/submissions", limit=0).status_code == 422


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"dead_line": None}, "dead_line"),
        ({"title": " "}, "title"),
        ({"title": "a\0b"}, "NUL"),
        ({"deadline": "2031-01-01T00:00"}, "timezone"),
        ({"time_zone": "Mars"}, "not a known time zone"),
        ({"opens_at": "2031-02-01T00:00Z", "deadline": "2031-01-01T00:00Z"}, "after the opening"),
    ],
)
def test_a_bad_change_is_refused_with_its_field(campaign, body, cause):
    response = campaign.api("olga", "patch", "/mt", body)
    assert response.status_code == 422 and cause in response.json()["detail"]
    assert Task.objects.get().title == "A shared task"


def test_a_session_reads_but_never_writes(campaign):
    campaign.set(visibility="draft")
    client = campaign.client("olga")
    assert client.get("/api/v1/tasks/mt").status_code == 200
    assert client.post("/api/v1/tasks/mt/reveal").status_code == 401


def test_a_bad_token_is_refused_even_for_what_is_public(campaign, client):
    assert client.get("/api/v1/tasks", headers={"Authorization": "Bearer no"}).status_code == 401


def test_changes_are_rate_limited_and_reading_is_not(campaign, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"api": (2, 60)}
    answers = [campaign.api("olga", "patch", "/mt", {}) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[-1]["Retry-After"]) <= 60
    assert campaign.api("olga", "get", f"{SET}/ranking").status_code == 200


def test_the_docs_page_lists_every_path_and_loads_nothing_from_elsewhere(db, client):
    page = client.get("/api/v1/docs")
    assert all(path in page.text for path in client.get("/api/v1/openapi.json").json()["paths"])
    assert "//" not in page.text and "default-src 'self'" in page["Content-Security-Policy"]
