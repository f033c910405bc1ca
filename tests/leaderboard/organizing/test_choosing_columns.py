"""An organizer chooses a table's columns, or says that it has none of a kind."""

import pytest

from leaderboard.evaluation import versions
from leaderboard.models import Draft, Submission
from leaderboard.organizing import drafts
from tests import texts
from tests.leaderboard.campaign import upload
from tests.leaderboard.participating.test_columns import rows, tsv
from tests.leaderboard.participating.uploading import archive
from tests.leaderboard.web.open_forms import OpenForm

SOURCE, REFERENCE, OUTPUT = texts.sources(4), texts.reference(4), texts.output(0.3, 0, 4)
LABELS = {"id": list("abcd"), "doc_id": list("xxyy"), "domain": list("nnnn")}
TABLE = tsv(**LABELS, source=SOURCE, reference=REFERENCE)


def chooser(campaign, **files):
    page = campaign.post("olga", "/manage/mt/uploads/new/", **files)
    return OpenForm(campaign.client("olga"), page.request["PATH_INFO"], "Go on")


@pytest.mark.parametrize("field", ["id", "document", "domain"])
def test_none_means_none_and_stays_chosen(campaign, field):
    form = chooser(campaign, source=upload(TABLE, "set.tsv"))
    form.send(**{field: "(none)"})
    text = drafts.read(Draft.objects.get())
    found = {"id": text.ids, "document": text.documents, "domain": text.domains}
    assert [name for name, labels in found.items() if labels is None] == [field]
    assert OpenForm(form.client, form.path, "Go on").values[field] == ["(none)"]


def test_the_columns_of_references_can_be_chosen_beside_a_plain_source(campaign):
    references = upload(rows(first=SOURCE, second=OUTPUT, third=REFERENCE), "refs.jsonl")
    form = chooser(campaign, source=upload(SOURCE), references=references)
    assert "--reference-column" not in form.send().text
    form.send(references=["third"])
    text = drafts.read(Draft.objects.get())
    assert (text.sources, text.references) == (SOURCE, [REFERENCE])


def test_a_bundle_names_the_ids_and_a_baselines_column(campaign):
    def load(baseline):
        keys = ['slug = "new"', 'target_lang = "de"', 'source = "set.tsv"']
        keys += ['columns = { id = "none" }', f"baselines = {{ Beam = {baseline} }}"]
        files = {"set.tsv": TABLE, "run.jsonl": rows(greedy=texts.output(0.5, 1, 4), beam=OUTPUT)}
        bundle = archive(files | {"task.toml": ["[[test_sets]]", *keys]})
        return campaign.api("olga", "post", "/mt/import", file=bundle)

    refusal = load('"run.jsonl"').json()["detail"]
    assert "columns = {" in refusal and "--output-column" not in refusal
    load('{ file = "run.jsonl", columns = { output = "beam" } }')
    baseline = Submission.objects.get()
    assert baseline.output.segments == OUTPUT and "“beam”" in baseline.reading
    assert versions.handed_out(baseline.test_set).ids is None
