"""Corpora as a release stored them before unclear columns were refused."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection

from leaderboard.models import Corpus
from leaderboard.organizing.corpora import files
from scoring.errors import InputError
from tests.leaderboard.organizing.corpus_steps import new_corpus
from tests.scoring.formats.samples import SOURCES, TARGETS, jsonl, text

settle_corpora = import_module("leaderboard.migrations.0024_settle_corpora").settle_corpora
INFERRED = dict.fromkeys(["table", "header", "source", "document", "domain", "quoted"])


def upgraded(campaign, **by_role):
    """Return a surveyed corpus with these files and no choice of columns, after the upgrade."""
    new_corpus(campaign)
    corpus = Corpus.objects.get()
    corpus.files.all().delete()
    for role, data in by_role.items():
        corpus.files.create(role=role, name=role, file=ContentFile(data.encode(), role))
    Corpus.objects.update(selection=INFERRED | {"references": []})
    settle_corpora(apps, connection.schema_editor())
    return Corpus.objects.get()


def test_a_corpus_keeps_the_columns_and_documents_that_would_now_be_in_doubt(campaign):
    records = [
        {"source": source, "translation": target, "human_de": target.upper()}
        for source, target in zip(SOURCES, TARGETS, strict=True)
    ]
    documents = text(["doc\t1", "d1\t2", "d1\t3"])
    corpus = upgraded(campaign, source=jsonl(records), documents=documents)
    opened = files.reader(corpus)
    [batch] = opened.batches()
    assert (batch.sides, batch.documents) == ([SOURCES, TARGETS], ["1", "2", "3"])
    assert "could be in “translation” or “human_de”" in opened.warnings[0]


def test_a_corpus_whose_second_side_was_a_label_says_so(campaign):
    corpus = upgraded(campaign, source=jsonl({"text": one, "topic": "news"} for one in SOURCES))
    with pytest.raises(InputError, match="has only one side"):
        files.reader(corpus)
