from importlib import import_module

from django.apps import apps

from leaderboard.models import Corpus, Job
from tests.leaderboard.campaign import work
from tests.leaderboard.organizing.corpus_steps import new_corpus

survey_again = import_module("leaderboard.migrations.0024_survey_again").survey_again


def test_only_a_corpus_with_columns_is_counted_again_after_an_upgrade(campaign):
    new_corpus(campaign)
    survey = Corpus.objects.get().survey
    survey_again(apps, None)
    assert Job.objects.get(kind="survey").state == "done"

    Corpus.objects.update(selection={"source": "1"}, survey=survey | {"segments": 201})
    survey_again(apps, None)
    work("survey")
    assert Corpus.objects.get().survey == survey
