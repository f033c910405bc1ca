"""An import meets the same checks as a test set that is made on the site."""

import pytest

from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Task, TestSet
from leaderboard.models.validators import MAX_SEED
from leaderboard.operations import importing
from leaderboard.organizing import imported_baselines
from scoring import formats
from scoring.errors import InputError
from tests import texts
from tests.leaderboard.campaign import file


def load(metrics=("bleu",), systems=(), **fields):
    text = formats.read_test_set(file(texts.sources()), [file(texts.reference())])
    test_set = TestSet(**{"slug": "s", "title": "S", "target_lang": "de", **fields})
    outputs = [formats.SystemOutput(name, texts.output(0.2), []) for name in systems]
    return importing.load(
        Task(slug="new", title="New"),
        test_set,
        text,
        MetricChoice(list(metrics)),
        [importing.ImportedSystem(output) for output in outputs],
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target_lang": "not a language!"}, "test set's target language: Use a code such as de"),
        ({"source_lang": "e"}, "test set's source language: Use a code such as de"),
        ({"slug": "a b"}, "test set's slug"),
        ({"method_options": {"seed": MAX_SEED + 1}}, "test set's seed: Use a whole number from 0"),
        ({"metrics": ["bleu", "BERTScore"]}, "operator has allowed no model for BERTScore"),
    ],
)
def test_what_the_settings_page_would_refuse_is_not_imported(db, arguments, message):
    with pytest.raises(InputError, match=message):
        load(**arguments)
    assert not Task.objects.exists()


def test_the_settings_page_takes_the_values_at_the_edge_of_what_is_imported(campaign):
    test_set, _ = load(target_lang="z" * 35, method_options={"seed": MAX_SEED})
    test_set.task.organizers.add(campaign.users["olga"])
    path = "/manage/new/test-sets/s/settings/"
    shown = campaign.client("olga").get(path).context["form"].initial
    unchanged = {name: value for name, value in shown.items() if value}
    assert campaign.client("olga").post(path, unchanged).status_code == 302
    assert TestSet.objects.get(slug="s").method.seed == MAX_SEED


@pytest.mark.parametrize("room", [0, 10**6])
def test_each_system_is_entered_once_however_many_fit_into_a_statement(db, monkeypatch, room):
    monkeypatch.setattr(imported_baselines, "_BYTES_A_STATEMENT", room)
    test_set, _ = load(systems=["A", "B", "A", "C"])
    stored = test_set.submissions.order_by("pk")
    assert [(one.name, one.system.name) for one in stored] == [("A", "A"), ("B", "B"), ("C", "C")]


def test_a_test_set_that_an_earlier_release_let_in_still_takes_new_systems(db):
    load()
    TestSet.objects.update(target_lang="not a language!")
    _, entered = load(target_lang="not a language!", systems=["Late"])
    assert [submission.name for submission in entered] == ["Late"]
