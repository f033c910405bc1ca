"""A closed round as a metric: how it is tested and described, and how it lives with the rest."""

import io
import zipfile
from dataclasses import asdict

import pytest
from django.core import mail

from leaderboard.accounts import deletion
from leaderboard.evaluation import power, rankings
from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.pair_analyses.asked import AskedPair
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Item, Passage, Rater, Round, Submission, TestSet
from leaderboard.operations.backups import tables
from leaderboard.organizing import rated_entries
from leaderboard.organizing.corrections.applying import apply
from leaderboard.organizing.corrections.metrics import GoingBack
from leaderboard.organizing.corrections.segments import DocumentsUpload
from leaderboard.organizing.removal import deleting, losses
from leaderboard.participating import result_emails
from leaderboard.participating.teams import merging
from leaderboard.rating import counting
from leaderboard.results import status
from scoring.errors import InputError
from scoring.inference import Method
from tests.leaderboard import corrections, rounds
from tests.leaderboard.campaign import file, hours, upload, work
from tests.leaderboard.closed_rounds import (
    USUAL_SCORES,
    call,
    change_test_set,
    closed_round,
    labels,
    ranking_by,
    rated_round,
    words,
)
from tests.leaderboard.organizing.bundles.samples import load_zip
from tests.leaderboard.organizing.bundles.test_export import export
from tests.leaderboard.scorers import PlayedScorer

BOARD = "/tasks/mt/en-de/"
TWO = {"Aurora": 50, "Borealis": 80}


def method_of_round(c):
    version = c.test_set.version
    return kind_of(version.measures[2]).method_in(version, c.test_set.method)


def used_method(ranking):
    return Method(**{name: ranking["method"][name] for name in asdict(Method())})


def closed_tie_break(c, of, **settings):
    tie_break = rated_round(c, "Tie-break", TWO, **settings)
    Round.objects.filter(pk=tie_break.pk).update(breaks_tie_of=of)
    rounds.close(c, tie_break)


def add_second_test_set(c, **options):
    c.add_test_set("other", **options)
    for seed, (by, name) in enumerate(zip(["ada", "bob", "olga"], USUAL_SCORES, strict=True)):
        c.submit(by, name, 0.2, seed, test_set="other")
    work()


def said_of(c, entry, by):
    entry = Submission.objects.get(pk=entry.pk)
    return status.standing(c.role(by), entry).outcomes[-1].label


def test_the_rounds_own_method_holds_wherever_it_is_tested(entered, monkeypatch):
    c = entered
    change_test_set(c, unit="segment", test="koehn", resamples=200)
    closed_round(c, segments=18)
    own = method_of_round(c)
    assert (own.unit, own.resamples) == ("document", 200)
    change_test_set(c, autorank=["bleu", "human"])

    bleu, _, human, autorank = c.rankings()
    assert used_method(bleu) == c.test_set.method != own
    assert used_method(human) == used_method(autorank) == own
    assert human["method"]["units"] == 6
    assert human["warnings"] == ["The round has only 6 documents, so its intervals are rough."]
    version = c.test_set.version
    ids = [c.first.pk, c.second.pk]
    pair = AskedPair(
        ScoredPart.of(version, "all"), version.measures[2], c.first, c.second, ids, False
    )
    assert pair.load().method == own
    for page in (f"pairs/{ids[0]}/{ids[1]}/", f"systems/{ids[0]}/"):
        assert "upload" not in words(c, BOARD + page, "olga", metric="human").lower()

    change_test_set(c, metrics=["human", "bleu"], autorank=[])
    asked = []
    monkeypatch.setattr(
        "leaderboard.evaluation.kinds.outside.estimate_rating_power",
        lambda *_, method, **__: asked.append(method),
    )
    power.estimate(c.test_set.pk, print)
    assert asked == [own]


def test_a_round_can_be_averaged_by_domain(entered):
    change_test_set(entered, average="domains")
    closed_round(entered, segments=15)
    ranking = ranking_by(entered)
    assert (ranking["method"]["average"], ranking["method"]["unit"]) == ("domains", "document")
    assert [system["name"] for system in ranking["systems"]] == ["Borealis", "Aurora", "Weak"]


def test_rounds_of_one_name_have_an_overall_table_and_tie_breaks_have_none(entered):
    c = entered
    add_second_test_set(c, documents=False, sources=[f"Other {n}." for n in range(120)])
    first, second = (closed_round(c, slug=slug) for slug in ("en-de", "other"))
    for round_ in (first, second):
        closed_tie_break(c, round_, slug=round_.test_set.slug)

    def overall():
        return {one["metric"]: one for one in c.api(None, "get", "/mt/ranking").json()["rankings"]}

    assert list(overall()) == ["bleu", "chrf", "human"]
    mean = overall()["human"]
    assert mean["method"]["test"] == method_of_round(c).test
    assert "2 documents and 6 segments" in mean["description"][0]
    without_ids = ranking_by(c, test_set="other")
    assert without_ids["about_round"].endswith("on 6 segments, from a round with 2 raters")
    assert not any("document" in warning for warning in without_ids["warnings"])
    call(c, "delete", second.tie_breaks.get())
    call(c, "delete", second)
    assert list(overall()) == ["bleu", "chrf"]


def test_the_pages_say_what_a_round_and_its_tie_break_are(entered):
    c = entered
    c.set(anonymity="all", results_at=hours(1))
    closed_tie_break(c, closed_round(c))

    beside_bleu = words(c, BOARD)
    assert (
        "The scores in “Human” are blind human ratings from 0 to 100 on 6 segments of 2 documents, "
        "from a round with 2 raters." in beside_bleu
    )
    assert "from a tie-break with 2 raters among only the systems that were tied" in beside_bleu
    own_page = words(c, BOARD, metric="tie-break")
    assert "1 entry is not rated in this round, and so not ranked." in own_page
    download = c.page(BOARD + "ranking.md", metric="tie-break")
    assert "Not rated in this round, and so not ranked: Weak" in download
    assert "from a tie-break" in download
    pair = words(c, f"{BOARD}pairs/{c.first.pk}/{c.baseline.pk}/", metric="tie-break")
    assert "Weak is not rated in this round, so the two cannot be compared" in pair
    agreement = words(c, BOARD + "metrics/")
    assert "as people do (Human)" in agreement and "judged by Tie-break" not in agreement
    for text in (beside_bleu, own_page, download, agreement):
        assert [one for one in ("not scored", "upload", "Aurora", "Alpha") if one in text] == []


def test_an_entry_outside_the_round_is_not_rated_and_waits_for_nothing(entered, mail_server):
    c = entered
    closed_round(c, scores=TWO, official=True)
    late = c.submit("ada", "Late", 0.3, 5, mail_result="on")
    work()
    result_emails.send_due()
    work()

    assert "Human: not rated in this round" in mail.outbox[-1].body
    assert "Not rated in this round" in words(c, late.get_absolute_url(), "ada")
    corrections.set_scored(c.users["olga"], c.test_set, "120", False)  # It is not ready yet.
    for entry in (late, c.baseline):
        outcome = status.standing(c.role("olga"), entry).outcomes[0]
        assert (outcome.state, outcome.label) == ("unrated", "Not rated in this round")


def test_hidden_results_do_not_tell_who_was_in_the_round(entered):
    c = entered
    c.set(board="part", results_at=hours(1))
    round_ = rated_round(c, scores={"Aurora": 50, "Weak": 20})
    closing_page = words(c, f"{round_.get_absolute_url()}close/", "olga")
    assert "no rated segment is in the public part" in closing_page
    rounds.close(c, round_)

    assert ranking_by(c)["systems"] == []
    assert len(ranking_by(c, by="olga", part="hidden")["systems"]) == 2
    assert words(c, BOARD, metric="human").count("not scored on these segments") == 3
    assert said_of(c, c.first, "ada") == said_of(c, c.second, "bob")
    c.set(board="none")
    assert said_of(c, c.first, "ada") == said_of(c, c.second, "bob") == "Not shown yet"


def test_an_entrys_state_does_not_tell_it_while_a_ranking_is_due(entered):
    c = entered
    c.set(board="part", results_at=hours(1))
    closed_round(c, scores={"Aurora": 50, "Weak": 20})
    c.submit("bob", "Probe", 0.3, 5)
    rankings.request(c.test_set)
    assert said_of(c, c.first, "ada") == said_of(c, c.second, "bob")
    work()
    for entry, by in ((c.first, "ada"), (c.second, "bob")):
        c.post(by, f"{entry.get_absolute_url()}withdraw")
    work()
    assert said_of(c, c.first, "ada") == said_of(c, c.second, "bob")


def test_the_public_part_does_not_tell_who_was_tied_for_first(entered):
    c = entered
    c.set(board="part", final_on_whole=True, results_at=hours(1))
    closed_tie_break(c, closed_round(c, segments=45), segments=45)

    assert len(ranking_by(c)["systems"]) == 3
    assert ranking_by(c, "tie-break")["systems"] == []
    assert said_of(c, c.first, "ada") == said_of(c, c.baseline, "ada")
    c.set(results_at=hours(-1))
    assert len(ranking_by(c, "tie-break")["systems"]) == 2


def test_a_stored_analysis_of_a_pair_still_knows_its_measure(entered):
    """Its fingerprint holds the measure's repr, which ended so before there were rounds."""
    assert repr(entered.test_set.version.measures[0]).endswith("parts_rank_rated=False)")


def test_a_round_follows_corrections_and_withdrawals(entered):
    c, olga = entered, entered.users["olga"]
    round_ = closed_round(c, segments=9)
    at_first = ranking_by(c)
    corrections.set_scored(olga, c.test_set, str(round_.passages.first().positions[0] + 1), False)
    assert "on 8 segments of 3 documents" in ranking_by(c)["about_round"]
    apply(olga, c.test_set, DocumentsUpload(file([f"doc{n}" for n in range(120)])))
    assert ranking_by(c)["method"]["units"] == 8
    apply(olga, c.test_set, GoingBack(1))
    assert ranking_by(c) == at_first

    c.post("bob", f"{c.second.get_absolute_url()}withdraw")
    assert [system["name"] for system in ranking_by(c)["systems"]] == ["Aurora", "Weak"]


def test_results_stay_through_hiding_moving_and_the_deletion_of_accounts(entered):
    c = entered
    c.add_test_set("other")
    for name, errors in (("Aurora", 0.2), ("Weak", 0.5)):
        c.submit("olga", name, errors, test_set="other")
    round_ = closed_round(c, slug="other")
    before = ranking_by(c, test_set="other")["systems"]
    c.add_phase("final")
    c.post("olga", "/manage/mt/test-sets/other/remove/", action="hide")
    assert c.client().get("/tasks/mt/other/", {"metric": "human"}).status_code == 404
    assert call(c, "patch", round_, body={"instructions": "Be fair."}).status_code == 200
    c.post("olga", "/manage/mt/test-sets/other/remove/", action="show")
    change_test_set(c, "other", phase="final")
    c.task.organizers.add(c.users["eve"])
    deletion.delete(c.users["olga"])
    assert ranking_by(c, test_set="other")["systems"] == before != []


def test_a_merge_of_teams_after_the_close_changes_no_rating_that_counts(entered):
    c = entered
    round_ = rated_round(c)
    Rater.objects.filter(pk=round_.raters.first().rater_id).update(team=c.alpha)
    rounds.close(c, round_)
    before = list(counting.counted_items(round_).values_list("pk", "counted_ids"))
    sizes = {one["name"]: one["segments"] for one in ranking_by(c)["systems"]}
    assert sizes == {"Borealis": 6, "Aurora": 3, "Weak": 6}

    merging.merge(c.users["olga"], c.beta, c.alpha, confirmed=True)

    assert list(counting.counted_items(round_).values_list("pk", "counted_ids")) == before
    assert {one["name"]: one["segments"] for one in ranking_by(c)["systems"]} == sizes


def test_no_other_scores_can_take_a_rounds_metric(entered):
    closed_round(entered)
    before = ranking_by(entered)
    scores = upload([f"Aurora\t{n}\t1" for n in range(1, 121)])
    path = "/mt/test-sets/en-de/outside-scores"
    refused = entered.api("olga", "post", path, file=scores, label="Human", higher_is_better=True)
    assert "another metric" in refused.json()["detail"]
    assert "already has a metric called Human" in PlayedScorer(entered).refusal(label="Human")
    assert ranking_by(entered) == before
    assert labels(entered) == ["BLEU", "chrF", "Human"]


def test_a_round_keeps_its_baselines_and_their_text(entered):
    c, olga = entered, entered.users["olga"]
    text = rated_entries.reference_text(c.test_set, 1)
    reference = rated_entries.add(olga, c.test_set, "Reference", text)
    closed_round(c, scores={"Reference": 90, "Weak": 20})

    refused = c.api("olga", "delete", f"/mt/test-sets/en-de/submissions/{c.baseline.pk}")
    assert "It is rated in the round “Human”." in refused.json()["detail"]
    with pytest.raises(InputError, match="rated in the round “Human”"):
        rated_entries.set_output(olga, reference, None)
    assert "upload" not in words(c, BOARD, metric="human").lower()
    assert "Upload scores" not in words(c, reference.get_absolute_url(), "olga")


def test_a_bundle_has_the_scores_without_the_raters_and_says_how_to_test_them(entered):
    c = entered
    round_ = closed_round(c, segments=18)
    Rater.objects.update(name="Rosalind")
    data = export(c)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    secrets = ["Rosalind", *round_.tokens, *Rater.objects.values_list("digest", flat=True)]
    assert not any(secret in text for secret in secrets for text in files.values())
    own = method_of_round(c)
    assert f'test = "{own.test}" and unit = "{own.unit}".' in files["task.toml"]

    load_zip(data, user=c.users["olga"])
    path = "/new/test-sets/en-de"
    c.api("olga", "patch", path, {"test": own.test, "unit": own.unit})
    work()

    def numbers(ranking):
        lines = [(one["score"], one["ci"], one["rank"]) for one in ranking["systems"]]
        return lines, [pair["p"] for pair in ranking["pairs"]]

    imported = c.api("olga", "get", f"{path}/ranking").json()["rankings"][-1]
    assert numbers(imported) == numbers(ranking_by(c))


def test_a_backup_holds_few_passages_at_once_and_gives_them_back(entered):
    rounds.open_round(entered, segments=6)
    before, lines = list(Passage.objects.values()), list(tables.dump(Passage, "default"))
    Passage.objects.all().delete()
    tables.load(Passage, "default", lines)
    assert list(Passage.objects.values()) == before
    assert tables._batch_size(Passage) < tables._batch_size(Item)


def test_deleting_a_test_set_or_a_task_names_its_rounds_and_takes_them_along(entered):
    c, olga = entered, entered.users["olga"]
    add_second_test_set(c)
    closed_round(c)
    rounds.open_round(c, test_set=TestSet.objects.get(slug="other"), segments=3, raters=1)
    ratings = Item.objects.count()
    items = losses.of_test_set(c.test_set).items
    assert f"1 round of human rating with {ratings} ratings" in items
    assert not any("outside" in item for item in items)
    assert f"2 rounds of human rating with {ratings} ratings" in losses.of_task(c.task).items

    deleting.delete_test_set(olga, c.test_set, "en-de")
    assert (Round.objects.count(), Rater.objects.count(), Item.objects.count()) == (1, 1, 0)
    deleting.delete_task(olga, c.task, "mt")
    assert not Rater.objects.exists() and not Passage.objects.exists()
