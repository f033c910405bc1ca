"""WER, CER and the metrics' options on a site, also beside what earlier releases stored."""

import json
from dataclasses import fields

import jiwer
import pytest
from lxml import html

from leaderboard.models import Job, Submission, TestSet, Version
from leaderboard.organizing.findings import planning
from leaderboard.web.api.scoring import MetricSettings
from leaderboard.web.forms.scoring import ScoringForm
from scoring import MetricOptions
from tests import texts
from tests.leaderboard.campaign import hours, upload, work
from tests.leaderboard.organizing.bundles.test_export import import_again
from tests.leaderboard.organizing.bundles.test_round_trip import numbers, send_scores, settle
from tests.leaderboard.organizing.reproducing import assert_all_reproduce, publish
from tests.leaderboard.scorers import PlayedScorer
from tests.leaderboard.web.open_forms import OpenForm
from tests.scoring.metrics.installing import install_package
from tests.scoring.metrics.test_error_rates import PLUGIN

SETTINGS, API = "/manage/mt/test-sets/en-de/settings/", "/mt/test-sets/en-de"
OPTIONS = {field.name for field in fields(MetricOptions)} - {"lang"}
NEW = sorted(name for name in OPTIONS if name.startswith(("ter_", "wer_", "split_")))


def opened(c, path=SETTINGS):
    return OpenForm(c.client("olga"), path)


def test_the_form_and_the_api_have_every_option(campaign):
    assert set(MetricSettings.model_fields) == OPTIONS <= set(ScoringForm.base_fields)
    page = html.fromstring(campaign.page(SETTINGS, "olga"))
    [fold] = page.xpath("//details[summary='Metric options'][not(@open)]")
    assert sorted(fold.xpath(".//*[@name]/@name")) == sorted(OPTIONS)
    assert fold.xpath("details[@open]/summary/text()") == ["BLEU"]


def test_options_reach_the_rankings_an_export_and_the_findings(entered, tmp_path, monkeypatch):
    c, names = entered, ["wer", "cer", "rougeLsum"]
    monkeypatch.setattr(planning, "FEWEST_RESAMPLES", 1)
    c.add_test_set("other", ["wer"])
    for by, name in (("ada", "Aurora"), ("bob", "Borealis")):
        c.submit(by, name, 0.3, seed=len(name), test_set="other")
    opened(c).send(official="wer", metrics=names, resamples=50, **dict.fromkeys(NEW, "on"))
    settle(c, autorank=["wer", "cer"])
    settle(c, "/mt/test-sets/other", resamples=50, metric_options={"wer_no_punct": True})
    stored = c.api("olga", "get", API).json()["metric_options"]
    assert [name for name in sorted(stored) if stored[name] is True] == NEW

    by_wer = c.rankings("olga")[0]
    assert by_wer["signature"] == "wer|nrefs:1|case:lc|punct:no|jiwer:4.0.0"
    assert by_wer["systems"][-1]["name"] == "Weak"
    expected = 100 * jiwer.wer(texts.reference(), texts.output(0.6))
    assert by_wer["systems"][-1]["score"] == pytest.approx(expected)
    pair = f"/tasks/mt/en-de/pairs/{c.first.pk}/{c.baseline.pk}/"
    assert "WER&#x27;s own" in c.page(pair, "olga")

    copy = import_again(c).test_sets.get(slug="en-de")
    assert copy.version.options == c.test_set.version.options
    c.set(results_at=hours(-1))
    reproduced = assert_all_reproduce(publish(c, tmp_path))
    assert reproduced["en-de"] == [*names, "autorank"] and reproduced["overall"] == ["wer"]


def test_a_version_stored_without_the_new_options_is_not_seen_as_changed(entered):
    c = entered
    settle(c, metrics=["bleu", "rougeLsum"])
    earlier = {k: v for k, v in c.test_set.version.metric_options.items() if k not in NEW}
    Version.objects.update(metric_options=earlier)
    before = Version.objects.count(), c.task.events.count()
    assert opened(c).send().redirect_chain
    options = c.api("olga", "get", API).json()["metric_options"]
    assert c.api("olga", "patch", API, {"metric_options": options}).status_code == 200
    assert (Version.objects.count(), c.task.events.count()) == before
    assert not Job.objects.filter(state=Job.State.WAITING).exists()


def test_a_program_that_posts_the_form_keeps_options_that_it_does_not_know(campaign):
    settle(campaign, metrics=["wer"], metric_options={"wer_lowercase": True})
    opened(campaign).send(opened_with=None, wer_lowercase=None, wer_no_punct="on")
    assert "case:lc|punct:no" in campaign.test_set.version.measures[0].signature
    opened(campaign).send(wer_lowercase=None)
    assert "case:mixed|punct:no" in campaign.test_set.version.measures[0].signature


def test_a_long_reference_sends_cer_to_the_slow_queue(campaign):
    reference = ["geheim " * 400, *texts.reference()[1:]]
    campaign.add_test_set("long", ["wer", "cer"], references=[reference])
    entry = campaign.submit("ada", "Aurora", test_set="long")
    jobs = Job.objects.filter(target=entry.pk, kind__in=Job.SCORING_KINDS)
    assert set(jobs.values_list("kind", "metric")) == {("score", ""), ("score-slow", "cer")}
    assert [len(one["systems"]) for one in campaign.rankings(test_set="long")] == [1, 1]


def test_organizers_are_warned_until_sentences_are_split(campaign):
    c, path = campaign, "/manage/mt/test-sets/lay/"
    c.add_test_set(
        "lay", ["rougeLsum"], references=[[f"{x}. So it is." for x in texts.reference()]]
    )
    assert "the reference has several sentences on one line" in c.page(path, "olga")
    assert c.api("ada", "get", "/mt/test-sets/lay").json()["warnings"] == []
    opened(c, f"{path}settings/").send(split_sentences="on")
    assert "several sentences" not in c.page(path, "olga")


def test_a_test_set_from_before_sentences_could_be_split_gets_the_warning_too(campaign):
    c = campaign
    c.add_test_set("lay", ["rougeLsum"], references=[[f"{x}. So." for x in texts.reference()]])
    c.add_test_set("short", ["rougeLsum"])
    Version.objects.update(metric_options={"lang": "de"}, warnings=[])
    assert "several sentences on one line" in c.page("/manage/mt/test-sets/lay/", "olga")
    assert "several sentences" not in c.page("/manage/mt/test-sets/short/", "olga")


def test_an_entry_loses_its_warning_when_sentences_are_split(campaign):
    c, path = campaign, "/mt/test-sets/lay"
    c.add_test_set("lay", ["rougeLsum"])
    output = ["", *(f"{line}. So it is." for line in texts.output(0.2)[1:])]
    c.api("ada", "post", f"{path}/submissions", file=upload(output), name="A")
    work()
    *others, about_lines = Submission.objects.latest("pk").warnings
    assert others and "ROUGE-Lsum" in about_lines
    settle(c, path, metric_options={"split_sentences": True})
    assert Submission.objects.latest("pk").warnings == others


def test_a_participants_warning_does_not_depend_on_the_references(campaign):
    c, output = campaign, [f"{line}. So it is." for line in texts.output(0.2)]
    c.add_test_set("one-line", ["rougeLsum"], references=[output])
    c.add_test_set("one-sentence", ["rougeLsum"])
    c.add_test_set("split", ["rougeLsum"])
    settle(c, "/mt/test-sets/split", metric_options={"split_sentences": True})

    def warnings(slug, content):
        path = f"/mt/test-sets/{slug}/submissions"
        assert c.api("ada", "post", path, file=content, name="A").status_code == 201
        return [one for one in Submission.objects.latest("pk").warnings if "Lsum" in one]

    [warning] = warnings("one-line", upload(output))
    assert warnings("one-sentence", upload(output)) == [warning]
    assert warnings("split", upload(output)) == warnings("en-de", upload(output)) == []
    as_lines = [json.dumps({"output": line.replace(". ", ".\n")}) for line in output]
    assert warnings("one-line", upload(as_lines, "output.jsonl")) == []


def test_scores_from_outside_can_be_called_wer_and_cer(entered):
    c = entered
    send_scores(c, {"Aurora": 2, "Borealis": 3}, label="WER", higher_is_better=False)
    PlayedScorer(c, label="CER").score_all()
    work()
    before = numbers(c, API)
    assert opened(c).send(title="Speech").redirect_chain
    settle(c, metrics=["bleu", "chrf", "WER", "CER"])
    kinds = [(one.name, one.kind) for one in c.test_set.version.measures[2:]]
    assert kinds == [("wer", "outside"), ("cer", "live")] and numbers(c, API) == before

    c.add_test_set("other", ["bleu", "wer"])
    c.submit("ada", "Aurora", test_set="other")
    work()
    tables = c.api("olga", "get", "/mt/ranking").json()["rankings"]
    assert [table["metric"] for table in tables] == ["bleu"], "the two kinds of WER have no mean"
    import_again(c)
    assert numbers(c, "/next/test-sets/en-de") == before


def test_a_plugin_called_wer_keeps_its_numbers_even_once_it_is_gone(entered, tmp_path, monkeypatch):
    c = entered
    with monkeypatch.context() as installed:
        install_package(tmp_path, installed, "old-wer", "1.0", {"wer": PLUGIN})
        settle(c, metrics=["bleu", "wer"])
        assert opened(c).send(title="Speech").redirect_chain
        before = numbers(c, API)[1]
    assert before[:2] == ("Exact match", True)
    c.submit("bob", "Later", 0.4)
    work()
    assert numbers(c, API)[1] == before
    assert "is no longer installed" in opened(c).send(title="Again").text
    settle(c, metrics=["bleu"])
    settle(c, metrics=["bleu", "wer"])
    assert numbers(c, API)[1][:2] == ("WER", False)
    assert TestSet.objects.get().version.measures[1].signature.endswith("jiwer:4.0.0")
