"""Drawing test sets from a corpus, and what else is made from it."""

import io
import zipfile

import pytest

from leaderboard.models import Corpus, Draw
from tests import texts
from tests.leaderboard.campaign import upload, work

DETAILS = {
    **{
        "title": "New",
        "slug": "new",
        "target_lang": "de",
        "official": "rougeL",
        "metrics": ["bleu"],
    },
    **{"smooth": "exp", "rouge_tokenize": "unicode", "test": "bootstrap", "unit": "auto"},
    **{"correction": "none", "alpha": 0.05, "resamples": 1000, "seed": 1},
}


def here(response):
    return response.request["PATH_INFO"]


@pytest.fixture
def corpus(campaign):
    campaign.test_set.delete()  # It has the first of these sentences, which no draw would take.
    files = {
        "source": upload(texts.sources(1999), "c.en"),
        "references": upload(texts.reference(1999), "c.de"),
    }
    path = here(campaign.post("olga", "/manage/mt/corpora/new/", **files))
    assert "Reading the corpus" in campaign.page(path, "olga")
    work()
    return path


def draw(campaign, corpus, size):
    plan = {"action": "draw", "size": size, "method": "stride", "offset": 0, "seed": 1}
    path = here(campaign.post("olga", corpus, **plan))
    work()
    return path


def test_a_stride_spans_the_corpus_and_the_test_set_records_it(campaign, corpus):
    path = draw(campaign, corpus, 1000)
    page = campaign.page(path, "olga")
    assert texts.sources()[0] in page and "look the references up" in page and "<svg" in page
    assert campaign.page(path, "olga", figure="draw-1").startswith("<?xml")
    campaign.post("olga", path, **DETAILS)
    manage = "/manage/mt/test-sets/new/"
    lines = list(map(int, campaign.page(manage + "lines.txt", "olga").split()))
    assert len(set(lines)) == 1000 and lines[-1] >= 1997
    sources = texts.sources(1999)
    assert campaign.page("/tasks/mt/new/source").splitlines() == [sources[n - 1] for n in lines]
    campaign.post("olga", corpus, action="delete")
    assert not Corpus.objects.exists() and "How it was drawn" in campaign.page(
        manage + "design/", "olga"
    )


def test_too_large_a_draw_says_how_much_there_is(campaign, corpus):
    assert "1,999" in campaign.page(draw(campaign, corpus, 5000), "olga")
    assert Draw.objects.get().report is None


def test_two_draws_and_the_training_data_never_overlap(campaign, corpus):
    dev, test = draw(campaign, corpus, 100), draw(campaign, corpus, 100)
    campaign.post("olga", dev, **DETAILS | {"slug": "dev"})
    assert "may overlap" in campaign.post("olga", test, **DETAILS).text
    campaign.post("olga", test, action="redo")
    work()
    campaign.post("olga", test, **DETAILS)
    campaign.post("olga", corpus, action="training")
    work()
    packed = campaign.client("olga").get(corpus + "training.zip").getvalue()
    parts = [campaign.page(f"/tasks/mt/{slug}/source") for slug in ("dev", "new")]
    parts.append(zipfile.ZipFile(io.BytesIO(packed)).read("c.en").decode())
    assert sorted("".join(parts).splitlines()) == sorted(texts.sources(1999))


def test_an_overlap_check_names_the_segments_that_were_seen(campaign):
    training = upload(["unrelated", texts.sources()[4].upper()])
    page = campaign.post(
        "olga", "/manage/mt/test-sets/en-de/design/", action="overlap", file=training
    )
    work()
    result = campaign.page(here(page), "olga")
    assert "1 of 120 segments" in result and texts.sources()[4] in result
