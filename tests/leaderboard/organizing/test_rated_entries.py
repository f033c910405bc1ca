"""Entries that are only rated: no metric scores them, and nothing fails for lack of their text."""

import io
import json
import zipfile

import pytest

from leaderboard.models import Event, Job, Output, Submission, TestSet, Upload
from leaderboard.organizing import baselines, rated_entries
from leaderboard.organizing.findings import planning
from scoring.errors import InputError
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import errors, hours, said, upload, work
from tests.leaderboard.organizing.reproducing import publish, reproduced
from tests.leaderboard.ratings import rate
from tests.leaderboard.web.reading import column, main_text

SET, PAGE = "/mt/test-sets/en-de", "/tasks/mt/en-de/"
NEW = f"/manage{SET}/rated-entries/new/"
MEANS = {"refA": 90, "Unsent": 80, "Aurora": 70, "Borealis": 60, "Weak": 50}


def add(c, name, test_set="en-de", **fields):
    response = c.api("olga", "post", f"/mt/test-sets/{test_set}/rated-entries", name=name, **fields)
    assert response.status_code == 201, response.content
    return Submission.objects.get(pk=response.json()["id"])


def names(c, metric, **query):
    return sorted(c.names(metric=metric, **query))


@pytest.fixture
def rated(entered):
    entered.reference, entered.unsent = add(entered, "refA", reference=1), add(entered, "Unsent")
    rate(entered, "ESA", MEANS)
    return entered


def test_only_uploaded_scores_rank_it_and_they_do_under_every_filter(rated):
    rated.set(tracks=["open"])
    assert names(rated, "chrf") == ["Aurora", "Borealis", "Weak"]
    assert not rated.reference.statistics.exists()
    for query in ({}, {"primary": 1}, {"track": "open"}):
        assert rated.names(metric="esa", **query)[:2] == ["refA", "Unsent"]
    systems = rated.rankings(metric="esa")[0]["systems"]
    assert [system["rated_only"] for system in systems] == [True, True, False, False, False]
    assert column(rated.page(PAGE, metric="esa"), "byline")[0] == "only rated"
    for page in (rated.page(PAGE), rated.page(f"{PAGE}ranking.md")):
        assert "refA" not in page and "not scored" not in page.lower()
    assert "Flagged" not in rated.page(f"/manage{SET}/", "olga")
    info = rated.api("olga", "get", f"{SET}/submissions/{rated.unsent.pk}").json()
    assert (info["settled"], info["rated_only"], info["has_text"]) == (True, True, False)


def test_every_page_works_without_a_text(rated):
    pk, other = rated.unsent.pk, rated.first.pk
    system = main_text(rated.page(f"{PAGE}systems/{pk}/", "olga"))
    assert "Beats 3" in system and "not scored" not in system and "Output" not in system
    pair = main_text(rated.page(f"{PAGE}pairs/{pk}/{other}/", "olga", metric="esa", q="a"))
    assert "only the ratings of Unsent" in pair and "Where they differ" in pair
    assert "only rated" in rated.page(f"{PAGE}metrics/")
    assert "Give it a text" in rated.page(rated.unsent.get_absolute_url(), "olga")
    for name in ("file", "output"):
        assert rated.client("olga").get(f"{PAGE}submissions/{pk}/{name}").status_code == 404
    export = rated.client("olga").get("/manage/mt/export.zip").getvalue()
    assert "Unsent" in zipfile.ZipFile(io.BytesIO(export)).read("entries.csv").decode()
    assert rated.api("olga", "delete", f"{SET}?confirm=en-de").status_code == 204
    assert not Upload.objects.exists()


def test_its_text_is_as_secret_as_the_references(rated):
    pk, word = rated.reference.pk, texts.reference()[0].split()[0]
    pair = f"{PAGE}pairs/{pk}/{rated.first.pk}/?metric=esa"
    output = f"{PAGE}submissions/{pk}/output"
    assert word in rated.client("olga").get(pair).content.decode()
    assert word not in rated.client("ada").get(pair).content.decode()
    assert rated.client("ada").get(output).status_code == 403
    rated.set(releases_data=True)
    assert rated.client("ada").get(output).content == texts.encoded(texts.reference())


def test_a_correction_neither_waits_for_it_nor_warns_of_it(rated):
    better = [*texts.reference()[:-1], "Ein anderer Satz ."]
    sent = {"file": upload(better), "number": 1, "preview": True}
    report = rated.api("olga", "post", f"{SET}/references", **sent).content.decode()
    assert "3 entries are scored again" in report and "refA" not in report
    corrections.set_scored(rated.users["olga"], rated.test_set, "4", False)
    work()
    assert rated.test_set.version.ready and not Job.objects.filter(state="failed").exists()
    assert names(rated, "esa") == sorted(MEANS)


def test_a_baseline_that_equals_the_reference_is_marked_and_comes_back(entered):
    olga = entered.users["olga"]
    entered.send("olga", texts.reference(), "refA")
    baselines.request_consensus(olga, entered.test_set)
    rate(entered, "ESA", {"refA": 90, "Aurora": 70})
    entry = Submission.objects.get(name="refA")
    path = f"{PAGE}submissions/{entry.pk}/rated-only"
    assert "mark it as only rated" in entered.page(entry.get_absolute_url(), "olga")
    assert "consensus" in said(entered.post("olga", path))
    assert "refA" not in entered.names() and "refA" in entered.names(metric="esa")
    assert not Submission.objects.filter(derived=True).exists()
    assert "equals a reference" not in entered.page(entry.get_absolute_url(), "olga")
    baselines.request_consensus(olga, entered.test_set)
    corrections.set_scored(olga, entered.test_set, "4", False)
    work()
    assert "from 3 primary" in Submission.objects.get(derived=True).description
    # Its old statistics would no longer be those of its text.
    assert "scored this text" in said(entered.post("olga", f"{PAGE}submissions/{entry.pk}/text/"))
    entered.post("olga", path, action="undo")
    assert entered.names()[0] == "refA"


def test_marking_lets_in_a_baseline_that_failed_or_came_after_the_results(entered):
    entered.set(deadline=hours(-2), results_at=hours(-1), stays_open=True)
    late = entered.submit("olga", "Late")
    Job.objects.filter(kind="score", target=late.pk).update(state="failed")
    path = f"{SET}/submissions/{late.pk}/rated-only"
    assert entered.api("olga", "post", path).json()["rated_only"]
    rate(entered, "ESA", {"Late": 90, "Aurora": 70})
    assert entered.names(metric="esa", primary=1) == ["Late", "Aurora"]
    assert entered.api("olga", "delete", path).json()["after_results"]
    assert "Late" in entered.names() and "Late" not in entered.names(primary=1)


def test_its_text_is_given_replaced_and_removed_and_its_ratings_stay(rated):
    entry, uploads = f"{SET}/submissions/{rated.unsent.pk}", Upload.objects.count()
    pair = f"{PAGE}pairs/{rated.unsent.pk}/{rated.first.pk}/"
    assert "no text" in rated.api("olga", "delete", f"{entry}/rated-only").json()["detail"]
    for word in ("Erstens", "Zweitens"):
        sent = upload([f"{word} {line}" for line in texts.output(0.3)])
        assert rated.api("olga", "post", f"{entry}/text", file=sent).json()["has_text"]
        assert word in rated.page(pair, "olga", metric="esa")
        assert Upload.objects.count() == uploads + 1
    rated.post("olga", f"{PAGE}submissions/{rated.unsent.pk}/text/", text="none")
    assert Upload.objects.count() == uploads
    assert not Output.objects.filter(submission=rated.unsent).exists()
    rated.api("olga", "patch", entry, {"name": "Renamed"})
    assert rated.names(metric="esa")[1] == "Renamed"
    assert rated.api("olga", "delete", entry).status_code == 204
    assert "Renamed" not in rated.names(metric="esa")


def test_mistakes_are_refused_and_a_repeat_adds_nothing(entered):
    def refusal(**sent):
        return errors(entered.post("olga", NEW, **{"name": "refB", "text": "file"} | sent))

    beams = [json.dumps({"a": one, "b": f"{one}!"}) for one in texts.output(0.3)]
    assert "Choose a file" in refusal()
    assert "A file came too" in refusal(text="1", file=upload(texts.reference()))
    assert "120" in refusal(file=upload(texts.reference()[:7]))
    assert "Name it below" in refusal(file=upload(beams, "de.jsonl"))
    assert "“Weak” already" in refusal(name="weak", text="none")
    path = f"{SET}/rated-entries"
    assert "no reference 2" in entered.api("olga", "post", path, name="B", reference=2).text
    entered.post("olga", NEW, name="refB", text="file", file=upload(beams, "de.jsonl"), column="b")
    assert Submission.objects.get(name="refB").output.segments[0].endswith("!")
    first, events = add(entered, "Unsent"), Event.objects.count()
    assert add(entered, "Unsent") == first and Event.objects.count() == events
    with pytest.raises(InputError, match="Only a baseline"):
        rated_entries.mark(entered.users["olga"], entered.first)


def test_overall_tables_and_findings_hold_it_only_where_it_is_rated(entered, monkeypatch, tmp_path):
    c = entered
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    c.add_test_set("other")
    c.add_test_set("unrated", ["ter"])
    TestSet.objects.update(method_options={"resamples": 50})
    add(c, "Unsent", "unrated")
    for by, name in (("ada", "Aurora"), ("bob", "Borealis"), ("olga", "Weak")):
        c.submit(by, name, test_set="other")
    work()
    overall = c.api(None, "get", "/mt/ranking").json()["rankings"]
    assert [table["metric"] for table in overall] == ["bleu", "chrf"]
    assert overall[0]["not_counted"][0]["reason"] == "no entries"
    c.api("olga", "patch", "/mt/test-sets/unrated", {"counts_overall": False})
    for slug in ("en-de", "other"):
        add(c, "Unsent", slug)
        c.send("olga", texts.reference(), "refA", slug)
        work()  # It keeps these statistics, which no table may use.
        marked = Submission.objects.get(name="refA", test_set__slug=slug)
        rated_entries.mark(c.users["olga"], marked)
        rate(c, "ESA", MEANS, slug)
    bleu, _, esa = c.api(None, "get", "/mt/ranking").json()["rankings"]
    assert (len(bleu["systems"]), bleu["left_out"]) == (3, [])
    assert (esa["systems"][0]["name"], esa["systems"][0]["rated_only"]) == ("refA", True)

    c.add_test_set("no-texts")
    c.api("olga", "patch", "/mt/test-sets/no-texts", {"counts_overall": False})
    add(c, "Unsent", "no-texts")
    rate(c, "ESA", {"Unsent": 80}, "no-texts")
    assert "leaves out those" not in c.page("/manage/mt/publish", "olga")
    publish(c, tmp_path)
    outputs = sorted(path.stem for path in (tmp_path / "test-sets/en-de/systems").iterdir())
    assert outputs == ["Aurora", "Borealis", "Weak"]
    assert not (tmp_path / "test-sets/unrated").exists()
    for name in ("test-sets/en-de", "test-sets/no-texts", "overall"):
        frozen = json.loads((tmp_path / name / "ranking.json").read_text())["rankings"]
        ranked = [numbers(one) for one in frozen if one["systems"]]
        assert list(map(numbers, reproduced(tmp_path / name))) == ranked
    findings = c.page("/findings/mt/1/")
    assert "only rated" in findings and "Not scored" not in findings


def numbers(ranking):
    return [(one["name"], one["score"], one["ci"], one["rank"]) for one in ranking["systems"]]
