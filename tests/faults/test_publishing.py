"""Publishing while others change the task, on SQLite and on PostgreSQL with Redis."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg

from tests.processes import until
from tests.remote import SET, Remote

FINDINGS = "/api/v1/tasks/mt/findings"


def published_sizes(site):
    """For each of the findings, how many systems each of its rankings has."""
    code = "import json; print(json.dumps([one.results for one in Publication.objects.all()]))"
    return [
        [len(ranking["systems"]) for ranking in results["test_sets"][0]["rankings"]]
        for results in json.loads(site.shell(code))
    ]


def test_a_correction_just_after_publish_leaves_the_findings_whole(either):
    remote = Remote(either, "ada", "bob")
    for name in ("ada", "bob"):
        remote.submit(name, name)
    with ThreadPoolExecutor(1) as pool:
        for number, pause in enumerate((0, 0.01, 0.03, 0.1), 1):
            either.idle()
            publishing = pool.submit(remote.http.post, FINDINGS, headers=remote.tokens["olga"])
            time.sleep(pause)
            remote.call("olga", "PATCH", f"{SET}/segments", json={"numbers": str(number)})
            reply = publishing.result()
            assert reply.status_code == 202 or "still being scored" in reply.text
    either.idle()
    remote.call("olga", "POST", FINDINGS)
    either.idle()
    sizes = published_sizes(either)
    assert sizes and sizes == [[2, 2]] * len(sizes)
    assert "deadlock" not in either.logs


def test_publishing_waits_for_a_change_that_is_under_way(deployed):
    deployed.start_all()
    remote = Remote(deployed, "ada", "bob")
    numbers = [remote.submit(name, name) for name in ("ada", "bob", "olga")]
    deployed.idle()
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with psycopg.connect(deployed.environment["DATABASE_URL"]) as other:
        for table, number in zip(("testset", "team"), numbers, strict=False):
            other.execute(f"SELECT id FROM leaderboard_{table} FOR NO KEY UPDATE")
            with ThreadPoolExecutor(1) as pool:
                publishing = pool.submit(remote.call, "olga", "POST", FINDINGS)
                until(lambda: publishing.done() or other.execute(waiting).fetchone()[0])  # noqa: B023
                other.execute(
                    "UPDATE leaderboard_submission SET withdrawn = true WHERE id = %s", [number]
                )
                other.commit()
                publishing.result()
    deployed.idle()
    assert published_sizes(deployed) == [[1, 1], [2, 2]]
