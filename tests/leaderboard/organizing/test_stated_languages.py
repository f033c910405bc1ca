from importlib import import_module

from django.apps import apps
from django.db import connection

from leaderboard.models import Version
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.organizing.corpus_steps import MANAGE, here, new_draw
from tests.scoring.formats.samples import tmx


def test_a_draft_proposes_the_languages_that_its_file_states(campaign):
    data = tmx([{"en-GB": "one", "zh-CN": "一"}, {"en-US": "two", "zh-CN": "二"}]).encode()
    page = campaign.post("olga", MANAGE + "uploads/new/", source=upload(data, "a.tmx"))
    form = campaign.post("olga", here(page), source="en-*", references="zh-cn").context["form"]
    assert (form["source_lang"].value(), form["target_lang"].value()) == ("en", "zh-cn")


def test_a_draw_proposes_the_languages_that_its_columns_are_named_after(campaign):
    table = upload(["de\ten", "eins zwei\tone two", "drei vier\tthree four"], "c.tsv")
    page = campaign.post("olga", MANAGE + "corpora/new/", source=table)
    corpus = here(campaign.post("olga", here(page), source="2", references="1"))
    work("survey")
    form = campaign.client("olga").get(new_draw(campaign, corpus, size=1)).context["form"]
    assert (form["source_lang"].value(), form["target_lang"].value()) == ("en", "de")


def test_a_test_set_that_was_stored_with_a_pair_keeps_its_tokenizer(campaign):
    untouched = campaign.add_test_set("other").version
    stored = campaign.test_set.version
    options = stored.metric_options | {"lang": "en-zh"}
    Version.objects.filter(pk=stored.pk).update(metric_options=options)

    migration = import_module("leaderboard.migrations.0023_keep_tokenizers")
    migration.keep_tokenizers(apps, connection.schema_editor())

    assert campaign.test_set.version.options.tokenize == "13a"
    assert Version.objects.get(pk=untouched.pk).options.tokenize is None
    entry = campaign.submit("ada", "Aurora")
    work()
    assert entry.statistics.filter(signature=stored.measures[0].signature).exists()
