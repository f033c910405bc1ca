"""Removing references and outside scores, going back, document ids, and a version's reason."""

import io
import zipfile
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from django.apps import apps
from django.db import connection

from leaderboard import migrations
from leaderboard.evaluation import screening, shared_draws, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import TestSet, Version
from leaderboard.organizing import public_parts, testsets
from leaderboard.participating import result_emails
from leaderboard.rules import splits
from scoring import formats
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import errors, file, said, upload, work
from tests.leaderboard.organizing.test_correction_previews import PATH, SET, click, preview

VERSIONS = "/tasks/mt/en-de/versions/"
OUTSIDE = "/manage/mt/test-sets/en-de/outside-scores/"
TENS = [f"part{n // 10}" for n in range(120)]


def add(campaign, lines, reason=""):
    olga = campaign.users["olga"]
    return corrections.upload_reference(olga, campaign.test_set, file(lines), None, reason)


def scores(campaign):
    return {one["name"]: one["score"] for one in campaign.rankings()[0]["systems"]}


def rate(campaign, shift=0, **fields):
    rows = [f"{name}\t{n}\t{n % 5 + shift}" for name in ("Aurora", "Weak") for n in range(1, 121)]
    fields |= {"label": "Human", "higher_is_better": "True"}
    return campaign.post("olga", OUTSIDE, file=upload(rows), **fields)


def metrics(campaign):
    return [measure.name for measure in campaign.test_set.version.measures]


def test_removing_a_reference_brings_back_the_scores_and_takes_the_flag_off(entered):
    before = scores(entered)
    add(entered, texts.output(0.6))
    assert scores(entered)["Weak"] > 99 and screening.flags(entered.test_set)
    entered.post("olga", entered.baseline.get_absolute_url() + "withdraw")
    page = preview(entered, "remove", reference=2)
    assert "No entry needs to be scored again" in page.text
    click(entered, page, "apply")
    del before["Weak"]
    assert scores(entered) == before and screening.flags(entered.test_set) == {}


def test_a_removal_that_is_sent_twice_removes_one_reference(campaign):
    add(campaign, ["", *texts.reference(seed=4)[1:]])
    body = {"based_on": 2, "drop_blank_references": True}
    first, second = (campaign.api("olga", "post", f"{SET}/references/1/remove", body) for _ in "12")
    assert "It drops 1 segment from scoring." in first.json()["correction"]["changes"]
    assert second.status_code == 422 and "latest is version 3" in second.json()["detail"]
    assert versions.references(campaign.test_set.version) == [texts.reference(seed=4)[1:]]


def test_the_only_reference_can_be_removed_and_another_added(entered, mail_server, mailoutbox):
    page = preview(entered, "remove", reference=1)
    assert "has no reference then" in page.text
    click(entered, page, "apply")
    entered.submit("ada", "Later", mail_result=True)
    work()
    result_emails.send_due()
    work()
    assert mailoutbox == [] and "references are not in" in entered.page("/tasks/mt/en-de/")
    assert "Removed reference 1." in entered.page(VERSIONS)
    assert entered.client("olga").get("/tasks/mt/en-de/references/1").status_code == 404
    assert "not one of the available" in preview(entered, "remove", reference=1).text
    add(entered, texts.reference(seed=4))
    assert len(entered.names()) == 4


def test_going_back_undoes_text_and_metrics(entered):
    before = entered.rankings()[0]["systems"]
    add(entered, texts.output(0.6))
    entered.api("olga", "patch", SET, {"metrics": ["chrf"]})
    rate(entered, official="on")
    assert f"{PATH}?back=1#back" in entered.page(VERSIONS, "olga")
    assert "Go back to" not in entered.page(VERSIONS, "ada")
    assert '<option value="1" selected>Version 1' in entered.page(PATH, "olga", back=1)
    page = preview(entered, "back", version=1)
    assert "version 1. Added BLEU. Removed Human. Made BLEU the official metric." in page.text
    click(entered, page, "apply")
    assert entered.rankings()[0]["systems"] == before and metrics(entered) == ["bleu", "chrf"]
    assert entered.api("olga", "post", f"{SET}/versions/1/restore", {}).status_code == 422
    assert entered.api("olga", "post", f"{SET}/versions/9/restore", {}).status_code == 422
    assert entered.test_set.version.number == 5


def test_going_back_can_keep_the_metrics(entered):
    add(entered, texts.output(0.6))
    rate(entered)
    entered.api("olga", "post", f"{SET}/versions/1/restore", {"keep_metrics": True})
    assert entered.test_set.version.reference_count == 1 and "human" in metrics(entered)


def test_outside_scores_are_replaced_removed_and_brought_back(entered):
    rate(entered, official="on")
    assert "Human already has these scores" in said(rate(entered, official="on"))
    form = entered.page(OUTSIDE, "olga", replace="human")
    assert "Preview the replacement" in form
    rate(entered, shift=10)
    page = entered.post("olga", OUTSIDE, action="remove", metric="human")
    assert "Removed Human. Made BLEU the official metric." in page.text
    assert "human" in metrics(entered)
    click(entered, page, "apply")
    assert "has no outside" in said(entered.post("olga", OUTSIDE, action="remove", metric="human"))
    entered.api("olga", "post", f"{SET}/versions/2/restore", {})
    assert scores(entered) == {"Aurora": 12, "Weak": 12}
    statuses = [
        entered.api("olga", "post", f"{SET}/outside-scores/{name}/remove", {}).status_code
        for name in ("bleu", "human", "human")
    ]
    assert statuses == [422, 200, 422] and entered.test_set.version.number == 5


def test_document_ids_change_the_units_but_no_score_and_no_part(entered, monkeypatch):
    entered.set(board="part")
    entered.api("olga", "patch", SET, {"unit": "document"})
    before = entered.rankings()[0]["systems"]
    public = splits.public_segments(entered.test_set.split, 30).tolist()
    monkeypatch.setattr("leaderboard.evaluation.statistics._index", None)
    page = preview(entered, "documents", file=upload(TENS))
    assert "documents goes from 40 to 12" in page.text and "draw the public part again" in page.text
    click(entered, page, "apply")
    after = entered.rankings()[0]["systems"]
    assert [one["score"] for one in after] == [one["score"] for one in before] and after != before
    assert splits.public_segments(entered.test_set.split, 30).tolist() == public
    assert entered.test_set.version.note == "Replaced the document ids."
    public_parts.draw_again(entered.users["olga"], entered.test_set)
    assert entered.test_set.split.units == [n // 10 for n in range(120)]


def test_the_overall_table_resamples_each_version_by_its_own_documents(campaign):
    campaign.api("olga", "post", f"{SET}/documents", file=upload(TENS))
    campaign.api("olga", "post", f"{SET}/documents/remove", {"domains": False})
    found = [
        shared_draws.line_up([shared_draws.CountedSegments(one, versions.scored_positions(one))])[0]
        for one in campaign.test_set.history
    ]
    assert [len(set(draw.documents or [])) for draw in found] == [40, 12, 0]
    assert versions.whole(campaign.test_set.version).domains


def test_documents_are_removed_and_added_on_the_page(campaign):
    assert "Either choose a file" in preview(campaign, "documents").text
    assert "has 119 lines" in preview(campaign, "documents", file=upload(TENS[1:])).text
    click(campaign, preview(campaign, "documents", remove_ids="on", remove_domains="on"), "apply")
    assert versions.documents(campaign.test_set.version) is None
    click(campaign, preview(campaign, "documents", file=upload(texts.documents())), "apply")
    assert campaign.test_set.version.note == "Added document ids. Added domains."
    again = campaign.api("olga", "post", f"{SET}/documents", file=upload(texts.documents()))
    assert again.status_code == 422 and "change nothing" in again.json()["detail"]


def test_a_wmt_source_is_handed_out_as_before_and_exported_with_the_new_ids(campaign):
    segments = "".join(f'<seg id="{n}">{line}</seg>' for n, line in enumerate(texts.sources(4), 1))
    xml = f'<dataset id="t"><doc id="d"><src lang="en"><p>{segments}</p></src></doc></dataset>'
    text = formats.read_test_set(file([xml], "source.xml"), [file(texts.reference(4))])
    test_set = TestSet(task=campaign.task, slug="wmt", title="wmt", target_lang="de")
    testsets.create(campaign.users["olga"], test_set, text, MetricChoice(["bleu"]))
    before = campaign.page("/tasks/mt/wmt/source")
    campaign.api("olga", "post", "/mt/test-sets/wmt/documents", file=upload(list("aabb")))
    assert campaign.page("/tasks/mt/wmt/source") == before

    export = campaign.api("olga", "get", "/mt/export").getvalue()
    assert "sources/wmt.xml" in zipfile.ZipFile(io.BytesIO(export)).read("task.toml").decode()
    campaign.api("olga", "post", "", {"slug": "copy", "title": "Copy"})
    reply = campaign.api("olga", "post", "/copy/import", file=upload(export, "export.zip"))
    assert reply.status_code < 300, reply.json()
    copy = TestSet.objects.get(task__slug="copy", slug="wmt")
    assert (copy.format, versions.documents(copy.version)) == ("xml", list("aabb"))


def test_a_reason_that_quotes_a_reference_can_be_corrected(campaign):
    add(campaign, texts.reference(seed=4), "It said geheim7.")
    path = "/manage/mt/test-sets/en-de/versions/2/reason/"
    assert path in campaign.page(VERSIONS, "olga") and "geheim7" in campaign.page(VERSIONS)
    assert "at most 500" in errors(campaign.post("olga", path, reason="x" * 501))
    assert "is saved" in said(campaign.post("olga", path, reason="A second one."))
    assert "already has" in said(campaign.post("olga", path, reason="A second one."))
    assert "Added a reference. A second one." in campaign.page(VERSIONS)
    assert "geheim7" not in campaign.page(VERSIONS) + campaign.page("/tasks/mt/en-de/")
    assert campaign.task.events.filter(text__startswith="Changed the reason").count() == 1
    reply = campaign.api("olga", "patch", f"{SET}/versions/2", {"reason": ""})
    assert reply.json()["note"] == "Added a reference."
    assert campaign.api("olga", "patch", f"{SET}/versions/1", {"reason": "x"}).status_code == 422


def test_the_reasons_of_earlier_releases_are_found_in_their_notes(campaign):
    corrections.set_scored(campaign.users["olga"], campaign.test_set, "3", False, "Bad. Sorry.")
    campaign.api("olga", "patch", SET, {"metrics": ["chrf"]})
    Version.objects.update(reason="")
    (path,) = Path(migrations.__file__).parent.glob("*_held_corrections.py")
    migration = import_module(f"{migrations.__name__}.{path.stem}")
    migration.find_reasons(apps, SimpleNamespace(connection=connection))
    assert [version.reason for version in campaign.test_set.history] == ["", "Bad. Sorry.", ""]


def test_the_preview_says_that_a_released_reference_stays_in_earlier_versions(entered):
    add(entered, [f"verraten {line}" for line in texts.reference(seed=4)])
    work()
    sentence = "still show the old text"
    assert sentence not in preview(entered, "remove", reference=2).text
    entered.set(releases_data=True)
    assert sentence not in preview(entered, "drop", numbers="3").text
    page = preview(entered, "remove", reference=2)
    click(entered, page, "apply")
    work()
    pair = f"/tasks/mt/en-de/pairs/{entered.first.pk}/{entered.second.pk}/"
    assert "verraten" not in entered.page(pair, "ada")
    assert "verraten" in entered.page(pair, "ada", version=2)
    assert sentence in page.text


def test_the_preview_and_the_progress_count_the_same_entries(entered):
    add(entered, texts.output(0.6))
    entered.submit("ada", "Later", seed=7)
    work()
    page = preview(entered, "remove", reference=2)
    assert "1 entry is scored again. For the rest, earlier scores are used." in page.text
    assert "until all 4 entries have moved to the new version" in page.text
    click(entered, page, "apply")
    assert "Moving the entries to this version: 0 of 4" in entered.page(VERSIONS)
    work()
    assert "Places gained go by score alone" in entered.page(VERSIONS)
