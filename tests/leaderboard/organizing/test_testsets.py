"""Making and deleting test sets."""

import pytest

from leaderboard.models import TestSet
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


def here(response):
    return response.request["PATH_INFO"]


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


def test_the_manage_page_deletes_only_a_test_set_without_entries(entered):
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


@pytest.mark.parametrize("field", ["source_lang", "target_lang", "slug"])
def test_the_api_refuses_a_bad_code_or_address_by_its_field(campaign, field):
    fields = {"slug": "new", "target_lang": "de", field: "not one!"}
    refused = campaign.api("olga", "post", "/mt/test-sets", source=upload(["Hello"]), **fields)
    assert refused.status_code == 422 and refused.json()["detail"].startswith(f"{field}: ")
    assert TestSet.objects.count() == 1


def test_values_that_an_earlier_release_let_in_do_not_block_other_changes(campaign):
    TestSet.objects.update(target_lang="not a language!", method_options={"seed": 10**20})
    changed = campaign.api("olga", "patch", "/mt/test-sets/en-de", {"title": "New", "alpha": 0.1})
    assert changed.status_code == 200
    assert (campaign.test_set.title, campaign.test_set.method.seed) == ("New", 10**20)
