"""An organizer's steps with a corpus, of which the campaign's test set has the first 120 rows."""

import io
import zipfile

from tests import texts
from tests.leaderboard.campaign import upload, work

SOURCES, REFERENCES = texts.sources(200), texts.reference(200)
DETAILS = {
    **{"title": "New", "slug": "new", "target_lang": "de", "official": "bleu"},
    **{"smooth": "exp", "rouge_tokenize": "unicode", "test": "bootstrap", "unit": "auto"},
    **{"correction": "none", "alpha": 0.05, "resamples": 1000, "seed": 1},
}
MANAGE = "/manage/mt/"


def here(response):
    return response.request["PATH_INFO"]


def words(page):
    return " ".join(page.split())


def new_corpus(campaign, references=REFERENCES):
    files = {"source": upload(SOURCES, "c.en"), "references": upload(references, "c.de")}
    path = here(campaign.post("olga", MANAGE + "corpora/new/", **files))
    work("survey")
    return path


def new_draw(campaign, corpus, size=20, **more):
    plan = {"action": "draw", "size": size, "method": "stride", "offset": 0, "seed": 1}
    path = here(campaign.post("olga", corpus, **plan, **more))
    work("draw")
    return path


def confirm(campaign, draw, slug, **more):
    """Make the test set, and return its sources."""
    campaign.post("olga", draw, **DETAILS | {"slug": slug, "title": slug} | more)
    return campaign.page(f"/tasks/mt/{slug}/source", "olga").splitlines()


def training_zip(campaign, corpus):
    campaign.post("olga", corpus, action="training")
    work("training")
    return campaign.client("olga").get(corpus + "training.zip").getvalue()


def training_sources(campaign, corpus):
    packed = zipfile.ZipFile(io.BytesIO(training_zip(campaign, corpus)))
    return packed.read("c.en").decode().splitlines()
