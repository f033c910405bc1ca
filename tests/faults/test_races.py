"""Things that happen at the same time."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import texts
from tests.processes import free_port
from tests.remote import SET, TASK, Remote


def test_uploads_at_once_beat_no_quota_and_a_double_click_counts_once(either):
    urls = [either.url]
    if "REDIS_URL" in either.environment:
        either.serve(port=(port := free_port()))
        urls.append(f"http://127.0.0.1:{port}")
    remote = Remote(either, "ada", "bob", quota_total=3)

    def send(number):
        by, name = ("ada", f"Try {number}") if number < 16 else ("bob", "Same click")
        return remote.send(by, name, texts.output(0.2), urls[number % len(urls)]).status_code

    with ThreadPoolExecutor(24) as pool:
        codes = list(pool.map(send, range(24)))
    assert sorted(codes[:16]) == [201] * 3 + [422] * 13 and codes[16:] == [201] * 8
    assert len(set(remote.accepted)) == 4
    remote.assert_each_is_ranked_once()


def test_a_reference_is_corrected_while_a_job_runs(either, gate):
    remote = Remote(either, "ada", metrics="moody,bleu")
    remote.submit("ada", "Running", gate.output)
    gate.reached()
    file = {"file": texts.encoded(gate.output)}
    remote.call("olga", "POST", f"{SET}/references", data={"replaces": 1}, files=file)
    gate.open()
    remote.assert_each_is_ranked_once()
    scores = [ranking["systems"][0]["score"] for ranking in either.ranking("mt", "en-de")]
    assert scores == pytest.approx([100, 100])


def test_a_submission_is_withdrawn_while_its_job_runs(either, gate):
    remote = Remote(either, "ada", metrics="moody,bleu")
    number = remote.submit("ada", "Running", gate.output)
    gate.reached()
    remote.call("ada", "POST", f"{SET}/submissions/{number}/withdraw")
    remote.submit("ada", "Stays")
    gate.open()
    remote.assert_each_is_ranked_once(but=[number])


def test_organizers_and_teams_change_things_at_once_without_a_deadlock(deployed):
    deployed.start_all()
    remote = Remote(deployed, "ada")
    numbers = [remote.submit("ada", name) for name in ("One", "Two")]
    changes = [
        lambda n: remote.call("olga", "PATCH", "/api/v1/tasks/mt", json={"title": f"Title {n}"}),
        lambda n: remote.call("olga", "PATCH", SET, json={"seed": n}),
        lambda n: remote.call("olga", "PATCH", f"{SET}/segments", json={"numbers": f"{n + 1}"}),
        lambda n: remote.call("ada", "POST", f"{SET}/submissions/{numbers[n % 2]}/primary"),
        lambda n: remote.submit("ada", f"Run {n}"),
    ]
    with ThreadPoolExecutor(len(changes)) as pool:
        list(pool.map(lambda change: [change(n) for n in range(8)], changes))
    remote.assert_each_is_ranked_once()
    assert "deadlock" not in deployed.logs


def test_corrections_at_once_all_take_effect(deployed):
    deployed.serve()
    remote = Remote(deployed)

    def drop(number):
        remote.call("olga", "PATCH", f"{SET}/segments", json={"numbers": f"{number}"})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(drop, range(1, 17)))
    counts = "print(*(len(version.scored_numbers()) for version in Version.objects.all()))"
    assert list(map(int, deployed.shell(counts).split())) == list(range(120, 103, -1))
    assert "Traceback" not in deployed.logs


def with_more_test_sets(remote, count):
    """Return the slugs of new test sets. They have no references yet, as is usual in a campaign."""
    slugs = [f"set{number}" for number in range(count)]
    for slug in slugs:
        source = {"source": texts.encoded(texts.sources(12))}
        fields = {"slug": slug, "target_lang": "de"}
        remote.call("olga", "POST", f"{TASK}/test-sets", data=fields, files=source)
    return slugs


def send_to_all(remote, by, slugs, **fields):
    files = [("file", (f"{slug}.txt", texts.encoded(texts.output(0.3, 0, 12)))) for slug in slugs]
    headers = remote.tokens[by]
    return remote.http.post(f"{TASK}/submissions", headers=headers, data=fields, files=files)


def test_uploads_for_several_test_sets_at_once_beat_no_quota_and_count_whole(deployed):
    deployed.serve()
    remote = Remote(deployed, "ada", quota_total=2)
    slugs = with_more_test_sets(remote, 3)
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda n: send_to_all(remote, "ada", slugs, name=f"Try {n}"), range(8))
    assert sorted(reply.status_code for reply in replies) == [201] * 2 + [422] * 6
    systems = remote.call("ada", "GET", f"{TASK}/systems")["items"]
    assert [sorted(system["submissions"]) for system in systems] == [slugs] * 2


def test_teams_upload_and_edit_across_test_sets_at_once_without_a_deadlock(deployed):
    deployed.serve()
    teams = ["ada", "bob", "eve", "joe"]
    remote = Remote(deployed, *teams)
    slugs = with_more_test_sets(remote, 4)
    remote.call("olga", "POST", f"{TASK}/questions", json={"text": "Size"})

    def play(by, own_slugs):
        for turn in range(4):
            reply = send_to_all(remote, by, own_slugs, name=f"Run {turn}", primary=True)
            assert reply.status_code == 201, reply.text
            path = f"{TASK}/systems/{reply.json()['submissions'][0]['system']}"
            edit = {"name": f"Renamed {turn}", "answers": {"size": "7"}, "primary": True}
            remote.call(by, "PATCH", path, json=edit)

    with ThreadPoolExecutor(len(teams)) as pool:
        list(pool.map(play, teams, [slugs, slugs[::-1], slugs[:2], slugs[2:]]))
    assert "deadlock" not in deployed.logs
