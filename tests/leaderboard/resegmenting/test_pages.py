"""What the pages of a test set for speech tell their readers."""

from lxml import html

from tests import texts
from tests.leaderboard.campaign import upload, work
from tests.leaderboard.resegmenting.talks import enter, in_own_segments, settle


def read(page):
    return " ".join(html.fromstring(page).text_content().split())


def test_the_preview_of_a_cut_keeps_both_ends_of_a_long_segment(campaign):
    reference = [f"Anfang {'mitte ' * 100}Ende", *texts.reference()[1:]]
    campaign.api("olga", "delete", "/mt/test-sets/en-de")
    campaign.add_test_set("en-de", ["bleu"], references=[reference])
    settle(campaign, resegment=True)
    entry = enter(campaign, reference)
    work()
    page = html.fromstring(campaign.page(entry.get_absolute_url(), "olga"))
    output, its_reference = page.xpath("//ol[@class='first-segments']/li[1]//bdi/text()")
    assert output == its_reference and len(output) < 400
    assert output.startswith("Anfang") and output.endswith("Ende")


def test_the_choice_of_columns_asks_for_document_ids_only_with_resegmentation(campaign):
    def check():
        form = {"file": upload(in_own_segments(texts.reference()), "own.jsonl"), "action": "check"}
        return read(campaign.client("ada").post("/tasks/mt/en-de/submit/", form).text)

    assert "the rows must be in the source's order" in check()
    settle(campaign, resegment=True)
    assert "choose the column of document ids" in check()


def test_a_pairs_page_says_when_its_outputs_are_cut(entered):
    path = f"/tasks/mt/en-de/pairs/{entered.first.pk}/{entered.baseline.pk}/"
    assert "as they were cut" not in entered.page(path, "olga")
    settle(entered, resegment=True)
    assert "as they were cut" in entered.page(path, "olga")


def test_an_entrys_pages_say_where_lower_is_better(entered):
    settle(entered, metrics=["bleu", "wer"])
    for route in ("submissions", "systems"):
        page = read(entered.page(f"/tasks/mt/en-de/{route}/{entered.first.pk}/", "olga"))
        assert "WER lower is better" in page and "BLEU lower is better" not in page
    words = sum(len(segment.split()) for segment in texts.reference())
    assert f"reference length {words:,} wer|" in page


def test_an_organizer_who_leaves_out_the_source_is_told_what_follows(campaign):
    def preview(**source):
        form = {"references": upload(texts.reference()), **source}
        return campaign.client("olga").post("/manage/mt/uploads/new/", form, follow=True).text

    assert "There is no source" in preview()
    assert "There is no source" not in preview(source=upload(texts.sources()))
