"""A page that was opened earlier saves only what was edited on it, and shows a conflict."""

import pytest

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Question
from leaderboard.organizing import outside_scores, overall_rules, phases, questions
from leaderboard.participating import answers
from leaderboard.rules import schedule
from scoring.metrics import MetricOptions
from tests.leaderboard.campaign import errors, file, hours
from tests.leaderboard.web.open_forms import OpenForm

SETTINGS = "/manage/mt/settings/"
TEST_SET = "/manage/mt/test-sets/en-de/settings/"


def opened(campaign, path, by="olga"):
    return OpenForm(campaign.client(by), path)


def is_saved(response):
    return bool(response.redirect_chain)


def metric_names(campaign):
    return [measure.name for measure in campaign.test_set.version.measures]


def add_human_scores(campaign):
    campaign.submit("ada", "Aurora")
    ratings = file([f"Aurora\t{number}\t{number % 7}" for number in range(1, 121)])
    olga, options = campaign.users["olga"], {"higher_is_better": True, "official": True}
    outside_scores.upload(olga, campaign.test_set, ratings, label="Human", **options)


@pytest.mark.parametrize("path", [SETTINGS, "/manage/mt/phases/main/", TEST_SET])
def test_a_page_that_is_saved_as_it_came_changes_nothing(campaign, path):
    campaign.set(description="One\n\nTwo " + "long " * 99 + "end", tracks=["a", "b"])
    campaign.set(deadline=hours(5), time_zone="Asia/Tokyo")
    logged = campaign.task.events.count()
    assert is_saved(opened(campaign, path).send())
    assert campaign.task.events.count() == logged


def test_saving_a_description_does_not_undo_a_reveal(campaign):
    campaign.set(deadline=hours(5), results_at=hours(9), board="part")
    page = opened(campaign, SETTINGS)
    phases.reveal_now(campaign.users["olga"], campaign.phase)
    assert is_saved(page.send(description="New words"))
    assert campaign.role("olga").task.description == "New words"
    assert schedule.stage(campaign.phase) == "results"
    assert campaign.phase.deadline < hours(0)


def test_saving_a_title_keeps_official_scores_that_came_since(campaign):
    page = opened(campaign, TEST_SET)
    add_human_scores(campaign)
    assert is_saved(page.send(title="German"))
    assert (campaign.test_set.title, campaign.test_set.version.number) == ("German", 2)
    assert metric_names(campaign) == ["human", "bleu", "chrf"]


def test_boxes_that_two_people_tick_are_put_together(campaign):
    page = opened(campaign, TEST_SET)
    add_human_scores(campaign)
    assert is_saved(page.send(metrics=["bleu", "rouge1"]))
    assert metric_names(campaign) == ["human", "bleu", "rouge1"]


def test_a_change_of_metrics_builds_on_a_version_that_came_while_it_was_saved():
    before = MetricChoice(["bleu", "chrf"])
    after = MetricChoice(["bleu", "ter"], MetricOptions(lowercase=True))
    latest = MetricChoice(["human", "bleu", "chrf"], MetricOptions(stem=True))
    assert latest.with_changes(before, after) == MetricChoice(
        ["human", "bleu", "ter"], MetricOptions(lowercase=True, stem=True)
    )


def test_a_conflict_is_shown_with_the_other_value_and_a_second_save_decides_it(campaign):
    page = opened(campaign, SETTINGS)
    campaign.set(title="Theirs", quota_total=3, board="none")
    refused = page.send(title="Mine", board="part", description="Typed")
    assert "someone changed this to “Theirs”" in errors(refused)
    assert "someone changed this to “No scores”" in errors(refused)
    task = campaign.role("olga").task
    assert (task.title, task.description) == ("Theirs", "")

    assert is_saved(page.as_it_came_back(refused).send())
    task, phase = campaign.role("olga").task, campaign.phase
    assert (task.title, task.description) == ("Mine", "Typed")
    assert (phase.board, phase.quota_total) == ("part", 3)


def test_the_same_change_by_two_people_is_no_conflict(campaign):
    page = opened(campaign, SETTINGS)
    campaign.set(title="Ours")
    assert is_saved(page.send(title="Ours"))


def test_a_long_text_is_compared_too(campaign):
    campaign.set(terms="old " * 200 + "terms")
    page = opened(campaign, SETTINGS)
    campaign.set(terms="their " * 200 + "terms")
    assert "someone changed this text" in errors(page.send(terms="my terms"))


def test_a_date_is_not_read_in_a_zone_that_its_writer_did_not_see(campaign):
    page = opened(campaign, "/manage/mt/phases/main/")
    campaign.set(time_zone="Asia/Tokyo")
    assert "the time zone to Asia/Tokyo" in errors(page.send(deadline="2099-01-01T12:00"))
    assert campaign.phase.deadline is None


def test_an_edit_to_a_field_that_has_moved_is_not_dropped_without_a_word(campaign):
    page = opened(campaign, SETTINGS)
    campaign.add_phase("test")
    assert "has moved elsewhere" in errors(page.send(deadline="2099-01-01T12:00"))
    assert is_saved(page.send(title="Only the title"))


def test_a_field_that_the_page_did_not_have_keeps_its_value(campaign):
    page = opened(campaign, SETTINGS)
    campaign.set(tracks=["a", "b"], primary_in_each_track=True)
    assert is_saved(page.send(title="New"))
    assert campaign.phase.primary_in_each_track
    assert campaign.role("olga").task.tracks == ["a", "b"]


def test_a_record_that_is_not_the_sites_saves_nothing(campaign):
    form = opened(campaign, SETTINGS)
    refused = form.send(title="New", opened_with="nonsense")
    assert "Open it again" in errors(refused)
    assert not is_saved(form.as_it_came_back(refused).send())


def test_the_overall_choices_keep_anothers_change(campaign):
    campaign.add_test_set("other")
    page = opened(campaign, "/manage/mt/overall/")
    overall_rules.choose_test_sets(None, campaign.phase, {"en-de": False})
    assert is_saved(page.send(missing_counts_as_worst="on"))
    assert campaign.phase.missing_counts_as_worst
    assert not campaign.test_set.counts_overall


def test_a_question_that_was_made_private_is_not_made_public_again(campaign):
    question = questions.add(None, Question(task=campaign.task, text="Model"))
    page = opened(campaign, f"/manage/mt/questions/{question.pk}/")
    questions.change(None, question, {"public": False})
    assert is_saved(page.send(text="Base model"))
    question.refresh_from_db()
    assert (question.text, question.public) == ("Base model", False)


def test_two_members_edit_one_system(campaign):
    questions.add(None, Question(task=campaign.task, text="Model"))
    system = campaign.submit("ada", "Aurora").system
    adas, abes = (opened(campaign, system.get_absolute_url(), by) for by in ("ada", "abe"))
    assert is_saved(adas.send(**{"name": "Dawn", "answers.model": "Llama"}))
    assert is_saved(abes.send(description="Beam 5"))
    system.refresh_from_db()
    assert (system.name, system.description) == ("Dawn", "Beam 5")
    assert answers.of(system) == {"model": "Llama"}


def test_a_new_zone_does_not_move_a_date_that_the_page_never_showed(campaign):
    page = opened(campaign, SETTINGS)
    campaign.set(deadline=(deadline := hours(5)))
    assert "new time zone would move it" in errors(page.send(time_zone="Etc/GMT+12"))
    assert campaign.phase.deadline == deadline
