"""What the board, an entry's page and the findings say about a live metric."""

import io
import zipfile

import pytest

from leaderboard.models import Archive, LiveMetric
from leaderboard.organizing import phases
from leaderboard.organizing.findings import publishing
from scoring.errors import InputError
from tests import texts
from tests.leaderboard.campaign import work
from tests.leaderboard.scorers import PlayedScorer, let_scorers_vanish, press, scores_by_name

BOARD = "/tasks/mt/en-de/"


@pytest.fixture
def scorer(entered):
    """It has failed Aurora, scored Borealis, and holds the baseline."""
    scorer = PlayedScorer(entered)
    scorer.fail(scorer.claim(), f"Cannot read <{texts.SECRET}7>")
    scorer.post(scorer.claim())
    scorer.held = scorer.claim()
    work()
    return scorer


def status(c, entry, by="olga"):
    return c.api(by, "get", f"/mt/test-sets/en-de/submissions/{entry.pk}").json()


def publish(c):
    phases.reveal_now(c.users["olga"], c.phase)
    work()
    publishing.publish(c.users["olga"], c.phase)
    work()


def test_the_board_says_who_waits_and_when_a_scorer_was_last_seen(entered, scorer):
    page = entered.page(BOARD, "eve")
    assert "Waiting for a score by Judge: Weak. Judge could not score Aurora (Alpha Lab)." in page
    assert "A scorer is running, and was last seen less than a minute ago." in page
    assert "every 5s" in page and "gpu-one" not in page
    let_scorers_vanish()
    page = entered.page(BOARD, "eve")
    assert "No scorer is running. One was last seen 3 hours ago." in page and "every 5s" not in page


def test_a_board_with_all_its_scores_tells_of_the_scorer_only_under_that_metric(entered):
    PlayedScorer(entered).score_all()
    assert "last seen" not in entered.page(BOARD)
    assert "last seen" in entered.page(BOARD, metric="judge")


def test_many_live_metrics_do_not_push_the_board_down(entered):
    for label in "ABCDE":
        PlayedScorer(entered, label, label=label).claim()
    page = entered.page(BOARD, metric="e")
    assert page.count("Waiting for a score") == 3 and "also lack a score by C or D." in page


def test_the_board_keeps_names_and_hidden_choices_secret(entered, scorer):
    entered.set(anonymity="all")
    assert "could not score" in entered.page(BOARD) and "Aurora" not in entered.page(BOARD)
    assert "could not score Aurora" in entered.page(BOARD, "ada")
    entered.set(board="none")
    assert "by Judge: 1 entry. Judge could not score 1 entry." in entered.page(BOARD)


def test_only_organizers_read_a_scorers_error(entered, scorer):
    own_page, managed = (
        entered.first.get_absolute_url(),
        f"/manage/mt/scorers/{LiveMetric.objects.get().pk}/",
    )
    for text in (entered.page(own_page, "ada"), str(status(entered, entered.first, "ada"))):
        assert "Judge could not score this submission." in text and texts.SECRET not in text
    assert texts.SECRET not in entered.page(BOARD, "ada", metric="judge")
    for path in (own_page, managed):
        assert f"&lt;{texts.SECRET}7&gt;" in entered.page(path, "olga")
    assert "gpu-one" in entered.page(managed, "olga") and "being scored" in entered.page(
        managed, "olga"
    )
    assert "1 waiting, 1 failed" in entered.page("/manage/mt/scorers/", "olga")


def test_an_entry_is_waited_for_only_by_the_official_metric_while_a_scorer_runs(entered, scorer):
    def judged():
        reply = status(entered, entered.baseline)
        [state] = [one["state"] for one in reply["results"] if one["metric"] == "judge"]
        return state, reply["settled"]

    assert judged() == ("awaiting", True)
    assert "Judge is still to come" in status(entered, entered.baseline)["notes"][0]
    assert "Judge is still to come" in entered.page(entered.baseline.get_absolute_url(), "olga")
    let_scorers_vanish()
    press(entered, "official")
    assert judged() == ("awaiting", True)
    scorer.renew(scorer.held)
    assert judged() == ("scoring", False)
    scorer.post(scorer.held)
    assert judged() == ("scoring", False)
    work()
    assert judged() == ("ranked", True)
    assert status(entered, entered.first)["state"] == "failed"
    assert (
        "uses no quota."
        not in entered.page(entered.first.get_absolute_url(), "ada").split("This entry")[0]
    )


def test_publishing_waits_for_a_running_scorer_and_else_says_who_is_left_out(entered, scorer):
    with pytest.raises(InputError, match="Waiting for a score by Judge: “Weak”"):
        publish(entered)
    scorer.leave()
    preview = entered.page("/manage/mt/publish", "olga")
    assert "The ranking by Judge would leave entries out" in preview
    assert "Judge could not score “Aurora”" in preview
    publish(entered)
    assert Archive.objects.exists()


def test_findings_need_every_official_score_and_then_hold_them(entered, scorer):
    scorer.post(scorer.held)
    press(entered, "official")
    with pytest.raises(InputError, match=r"is not whole\. Judge could not score “Aurora”"):
        publish(entered)
    scorer.score_all(retry=True)
    publish(entered)
    with zipfile.ZipFile(io.BytesIO(Archive.objects.get().content)) as archive:
        [path] = [name for name in archive.namelist() if name.endswith("scores-judge.csv")]
        rows = [line.split(",") for line in archive.read(path).decode().splitlines()[1:]]
    published = sum(float(row[2]) for row in rows) / 120
    assert len(rows) == 360 and published == pytest.approx(sum(scores_by_name(entered).values()))
