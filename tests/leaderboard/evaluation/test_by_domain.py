"""Averaging by domain on the site: the setting, the boards, and the findings."""

import io
import json
import tomllib
import zipfile

import pytest

import scoring
from leaderboard.models import TestSet
from leaderboard.organizing import outside_scores
from leaderboard.organizing.findings import planning
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import errors, file, hours, upload, work
from tests.leaderboard.organizing.reproducing import publish, reproduced
from tests.leaderboard.web.reading import main_text

SETTINGS = "/manage/mt/test-sets/{}/settings/"
DOMAINS = [line.split("\t")[0] for line in texts.documents()]


def change(campaign, slug="en-de", **settings):
    return campaign.api("olga", "patch", f"/mt/test-sets/{slug}", settings)


def remove(campaign, slug="en-de", **what):
    response = campaign.api("olga", "post", f"/mt/test-sets/{slug}/documents/remove", what)
    assert response.status_code == 200, response.content


def send_settings(campaign, slug, **changes):
    """Send the form as it was opened, less the fields that are changed to None."""
    form = campaign.client("olga").get(SETTINGS.format(slug)).context["form"]
    values = {name: form[name].value() for name in form.fields} | changes
    given = {name: value for name, value in values.items() if value not in (None, False)}
    return campaign.post("olga", SETTINGS.format(slug), **given)


def library_score(errors, average):
    outputs, method = {"": texts.output(errors)}, scoring.Method(average=average, resamples=1)
    ranking = scoring.rank(outputs, [texts.reference()], domains=DOMAINS, method=method, jobs=1)
    return ranking.systems[0].score


def test_the_board_and_the_pages_follow_the_setting_there_and_back(campaign):
    entry, rival = campaign.submit("ada", "Aurora", 0.2), campaign.submit("bob", "Borealis", 0.4)
    [before, _] = campaign.rankings()
    send_settings(campaign, "en-de", average="domains")
    [ranking, _] = campaign.rankings()
    score = library_score(0.2, "domains")
    assert ranking["method"]["average"] == "domains"
    assert ranking["systems"][0]["score"] == score != before["systems"][0]["score"]
    board = "/tasks/mt/en-de/"
    for path in (board, f"{board}systems/{entry.pk}/", entry.get_absolute_url()):
        assert f"{score:.2f}" in main_text(campaign.page(path, "ada"))
    pair_page = main_text(campaign.page(f"{board}pairs/{entry.pk}/{rival.pk}/"))
    assert f"by {score - library_score(0.4, 'domains'):.2f} BLEU" in pair_page
    assert campaign.task.events.filter(text__contains="average from segments to domains").exists()

    send_settings(campaign, "en-de", average=None, alpha=0.1)
    assert (campaign.test_set.method.average, campaign.test_set.method.alpha) == ("domains", 0.1)
    change(campaign, average="segments", alpha=0.05)
    assert campaign.rankings()[0] == before


def test_a_test_set_without_domains_refuses_the_setting(campaign):
    campaign.add_test_set("bare", documents=False)
    assert "has no domains" in errors(send_settings(campaign, "bare", average="domains"))
    assert "has no domains" in change(campaign, "bare", average="domains").text
    to_all = send_settings(campaign, "en-de", average="domains", apply_to="task")
    assert "because of “bare”" in errors(to_all)
    assert {one.method.average for one in TestSet.objects.all()} == {"segments"}
    assert "max-T" in change(campaign, test="wilcoxon", correction="max-t").text


def test_the_ranking_goes_on_when_a_correction_removes_the_domains(campaign):
    campaign.submit("ada", "Aurora", 0.2)
    change(campaign, average="domains")
    remove(campaign, documents=False)
    [ranking, _] = campaign.rankings()
    assert ranking["systems"][0]["score"] == library_score(0.2, "segments")
    assert ranking["method"]["average"] == "segments"
    assert "over all segments at once instead" in " ".join(ranking["warnings"])
    assert change(campaign, average="domains", alpha=0.1).status_code == 200
    bundle = b"".join(campaign.api("olga", "get", "/mt/export").streaming_content)
    with zipfile.ZipFile(io.BytesIO(bundle)) as archive:
        [name] = [name for name in archive.namelist() if name.endswith("task.toml")]
        [listed] = tomllib.loads(archive.read(name).decode())["test_sets"]
    assert listed["method"]["average"] == "segments", "an import would refuse the other"


@pytest.fixture
def varied(campaign):
    """Test sets with odd domains, with domains alone, without any labels, and a plain one."""
    c, olga = campaign, campaign.users["olga"]
    slugs = ["en-de", "no-documents", "no-domains", "plain"]
    for slug in slugs[1:]:
        c.add_test_set(slug, ["bleu"])
    domains = ["canary", *["a b"] * 38, *["a  b"] * 30, *[""] * 21, *['"news"'] * 30]
    rows = [json.dumps({"domain": name, "doc_id": f"d{n // 3}"}) for n, name in enumerate(domains)]
    sent = c.api("olga", "post", "/mt/test-sets/en-de/documents", file=upload(rows, "docs.jsonl"))
    assert sent.status_code == 200, sent.content
    for seed, slug in enumerate(slugs):
        change(c, slug, resamples=50, average="segments" if slug == "plain" else "domains")
        c.submit("ada", "Aurora", 0.2, seed, test_set=slug)
        c.submit("bob", "Borealis", 0.22, seed + 10, test_set=slug)
        rated = [n for n in range(1, 121) if n % (seed + 4)]
        rows = [f"{s}\t{n}\t{n * len(s) % 11 / 3}" for s in ("Aurora", "Borealis") for n in rated]
        test_set = TestSet.objects.get(slug=slug)
        outside_scores.upload(olga, test_set, file(rows), label="MQM", higher_is_better=False)
    remove(c, "no-documents", domains=False)
    remove(c, "no-domains")
    corrections.set_scored(olga, c.test_set, "5-9", False)
    work()
    c.set(board="part", results_at=hours(-1))
    return c


def numbers(ranking):
    rows = [
        [row.get(key) for key in ("score", "ci", "rank", "scores")] for row in ranking["systems"]
    ]
    pairs = [[pair[key] for key in ("delta", "wins", "p")] for pair in ranking["pairs"]]
    return ranking["metric"], ranking["signature"], ranking["method"], rows, pairs


def test_findings_and_overall_tables_are_reproduced_offline(varied, tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    publish(varied, tmp_path)
    for folder in [*(tmp_path / "test-sets").iterdir(), tmp_path / "overall"]:
        again = reproduced(folder)
        frozen = json.loads((folder / "ranking.json").read_text())["rankings"]
        assert list(map(numbers, again)) == list(map(numbers, frozen)), folder.name

    live = varied.api(None, "get", "/mt/ranking").json()["rankings"]
    assert [numbers(table)[2:] for table in live] == [numbers(table)[2:] for table in frozen]
    assert [table["metric"] for table in live] == ["bleu", "mqm"]
    for table in live:
        assert "In 2 of the test sets, scores are averaged by domain" in str(table["description"])
        for row in table["systems"]:
            assert row["score"] == pytest.approx(sum(row["scores"].values()) / 4)
