"""Making tasks and test sets in the site's own pages."""

import io
import zipfile
from datetime import UTC, datetime

import pytest

from leaderboard.models import Corpus, Draw, Task, TestSet
from tests import texts
from tests.leaderboard.campaign import errors, said, upload, work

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
SETTINGS = {
    **{"title": "T", "visibility": "public", "time_zone": "UTC", "anonymity": "none"},
    **{"board": "whole", "public_percent": 30},
}


def here(response):
    return response.request["PATH_INFO"]


def test_the_operator_decides_who_may_create_tasks(campaign, settings):
    fields = {"title": "Mine", "slug": "mine", "visibility": "draft"}
    assert campaign.post("eve", "/new-task/", **fields).status_code == 403
    settings.TASK_CREATORS = "everyone"
    assert here(campaign.post("eve", "/new-task/", **fields)) == "/manage/mine/"
    assert "Another task has this address" in errors(campaign.post("olga", "/new-task/", **fields))


def test_a_deadline_anywhere_on_earth_includes_its_whole_minute(campaign):
    dates = {"time_zone": "Etc/GMT+12", "deadline": "2031-03-01T23:59"}
    campaign.post("olga", "/manage/mt/settings/", **SETTINGS | dates)
    assert Task.objects.get().deadline == datetime(2031, 3, 2, 11, 59, 59, 999_999, UTC)
    assert "1 Mar 2031, 23:59 (Anywhere on Earth)" in campaign.page("/tasks/mt/")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"opens_at": "2031-02-01T00:00", "deadline": "2031-01-01T00:00"}, "after the opening"),
        ({"deadline": "2031-02-01T00:00", "results_at": "2031-01-01T00:00"}, "results date must"),
        ({"time_zone": "Europe/Berlin", "deadline": "2031-03-30T02:30"}, "clocks change"),
        ({"deadline": "tomorrow"}, "such as"),
        ({"tracks": "open\nOpen"}, "same name"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(campaign, fields, cause):
    assert cause in errors(campaign.post("olga", "/manage/mt/settings/", **SETTINGS | fields))
    assert Task.objects.get().title == "A shared task"


def test_a_test_set_is_uploaded_looked_over_and_confirmed(campaign):
    references = [upload(texts.reference()), upload(["", *texts.reference(seed=1)[1:]])]
    files = {"source": upload(texts.sources()), "documents": upload(texts.documents())}
    preview = campaign.post("olga", "/manage/mt/uploads/new/", references=references, **files)
    assert "120 segments, 2 references, 40 documents" in preview.text
    assert "note warning" in preview.text, "the blank reference is named"
    assert "already has" in errors(
        campaign.post("olga", here(preview), **DETAILS | {"slug": "en-de"})
    )
    campaign.post("olga", here(preview), **DETAILS)
    assert [ranking["metric"] for ranking in campaign.rankings(test_set="new")] == [
        "rougeL",
        "bleu",
    ]


def test_sides_of_unequal_length_are_refused_with_both_counts(campaign):
    def files():
        return {"source": upload(texts.sources()), "references": upload(texts.reference()[:-1])}

    refusal = errors(campaign.post("olga", "/manage/mt/uploads/new/", **files()))
    page = campaign.post("olga", "/manage/mt/corpora/new/", **files())
    work()
    for text in (refusal, campaign.page(here(page), "olga")):
        assert "120" in text and "119" in text


def test_the_organizer_picks_a_tables_columns_and_participants_get_its_format(campaign):
    rows = ["note\tgerman\tenglish", *map("x\t{}\t{}".format, texts.reference(), texts.sources())]
    preview = campaign.post("olga", "/manage/mt/uploads/new/", source=upload(rows, "set.TSV"))
    assert "Choose the columns" in preview.text and "german" in preview.text
    keys = {label: key for key, label in preview.context["chooser"].preview.columns}
    draft = campaign.post(
        "olga", here(preview), source=keys["english"], references=[keys["german"]]
    )
    campaign.post("olga", here(draft), **DETAILS)
    table = campaign.page("/tasks/mt/new/source")
    assert "\t" + texts.sources()[0] in table and texts.SECRET not in table
    assert campaign.page("/tasks/mt/new/source", format="text").splitlines() == texts.sources()


def test_wmt_xml_is_handed_out_without_its_references(campaign, data):
    content = (data / "formats" / "wmttest2022.liv-en.all.xml").read_bytes()
    page = campaign.post("olga", "/manage/mt/uploads/new/", source=upload(content, "all.xml"))
    campaign.post("olga", here(page), **DETAILS)
    source = campaign.page("/tasks/mt/new/source")
    assert "<src" in source and "<ref" not in source and "<hyp" not in source
    assert "holds 5 systems" in errors(campaign.send("ada", content, test_set="new"))


@pytest.fixture
def corpus(campaign):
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
    assert Draw.objects.get().sample is None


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


def test_the_design_page_estimates_the_gap_that_can_be_detected(entered):
    path = "/manage/mt/test-sets/en-de/design/"
    assert "Estimating" in entered.page(path, "olga")
    work()
    gap = entered.test_set.power["estimate"]["gap"]
    page = entered.page(path, "olga", gap=gap / 2)
    assert f"{gap:.2f} BLEU" in page and "about 480 segments" in page
    assert entered.page(path, "olga", figure="power").startswith("<?xml")


def test_only_a_test_set_without_entries_can_be_deleted(entered):
    entered.add_test_set("spare")
    assert "has submissions" in said(
        entered.post("olga", "/manage/mt/test-sets/en-de/", action="delete")
    )
    entered.post("olga", "/manage/mt/test-sets/spare/", action="delete")
    assert [test_set.slug for test_set in TestSet.objects.all()] == ["en-de"]


def test_bertscore_is_offered_only_with_a_model_that_the_operator_allows(campaign, settings):
    path = "/manage/mt/test-sets/en-de/settings/"
    assert "bertscore" not in campaign.page(path, "olga")
    refused = campaign.api("olga", "patch", "/mt/test-sets/en-de", {"metrics": ["BERTScore"]})
    assert "allowed no model" in refused.json()["detail"]
    settings.BERTSCORE_MODEL = "distilbert/distilbert-base-uncased"
    assert "bertscore" in campaign.page(path, "olga")
