"""An organizer chooses a table's columns, or says that it has none of a kind."""

import pytest
from lxml import html

from leaderboard.evaluation import versions
from leaderboard.models import Corpus, Draft, Submission
from leaderboard.organizing import drafts
from tests import texts
from tests.leaderboard.campaign import errors, upload, work
from tests.leaderboard.organizing.corpus_steps import MANAGE, here
from tests.leaderboard.participating.test_columns import rows, tsv
from tests.leaderboard.participating.uploading import archive
from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.web.reading import main_text

SOURCE, REFERENCE, OUTPUT = texts.sources(4), texts.reference(4), texts.output(0.3, 0, 4)
LABELS = {"id": list("abcd"), "doc_id": list("xxyy"), "domain": list("nnnn")}
TABLE = tsv(**LABELS, source=SOURCE, reference=REFERENCE)
LISTS = [[REFERENCE[0]], [REFERENCE[1], OUTPUT[1]], [REFERENCE[2]], [REFERENCE[3], OUTPUT[3]]]
TWO_LANGUAGES = [
    '<dataset id="t"><doc id="d" origlang="en">',
    '<src lang="en"><p><seg id="1">Good day</seg></p></src>',
    '<ref lang="de" translator="A"><p><seg id="1">Guten Tag</seg></p></ref>',
    '<ref lang="cs" translator="B"><p><seg id="1">Dobrý den</seg></p></ref>',
    "</doc></dataset>",
]
UNCLEAR_DOCUMENTS = ["a1\tb1\tnews", "a1\tb2\tnews", "a2\tb2\tnews", "a2\tb2\tnews"]


def arrive(campaign, kind, file):
    """Upload one file, and return the page for choosing its columns."""
    if kind != "bulk-uploads":
        return campaign.post("olga", f"{MANAGE}{kind}/new/", source=file)
    page = campaign.post("olga", f"{MANAGE}{kind}/new/", uploads=file)
    return campaign.client("olga").get(f"{here(page)}{page.context['page'].rows[0].key}/")


def form_on(campaign, page, button="Go on"):
    return OpenForm(campaign.client("olga"), here(page), button, page=page.text)


def chooser(campaign, **files):
    return form_on(campaign, campaign.post("olga", MANAGE + "uploads/new/", **files))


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


@pytest.mark.parametrize("kind", ["uploads", "corpora", "bulk-uploads"])
def test_a_doubt_is_shown_on_arrival_and_must_be_answered(campaign, kind):
    page = arrive(campaign, kind, upload(rows(article=SOURCE, summary=LISTS), "en-de.jsonl"))
    assert "holds lists" in main_text(page.text) and "--reference-column" not in page.text
    form = form_on(campaign, page)
    assert "references" not in form.values and "holds lists" in str(
        form.send().context["chooser"].form.errors
    )
    path = here(form.send(references="summary.*"))
    work("survey")
    assert "references: column “summary.1” and column “summary.2”" in campaign.page(path, "olga")
    assert OpenForm(form.client, form.path, "Go on").values["references"] == ["summary.*"]


def test_a_caution_is_shown_with_the_suggestion(campaign):
    page = arrive(campaign, "uploads", upload(tsv(en=SOURCE, de=REFERENCE), "set.tsv"))
    assert "“en” is taken as the source" in main_text(page.text)


def test_the_references_in_doubt_are_offered_beside_a_source_that_is_a_table(campaign):
    source, references = rows(article=SOURCE), rows(summary=LISTS)
    files = {"source": upload(source, "s.jsonl"), "references": upload(references, "r.jsonl")}
    chooser(campaign, **files).send(references="summary")
    assert drafts.read(Draft.objects.get()).references == [["\n".join(one) for one in LISTS]]


def test_each_fault_points_to_its_control_and_a_new_preview_keeps_the_choices(campaign):
    quoting = ['"' + REFERENCE[0], REFERENCE[1] + '"', *REFERENCE[2:]]
    table = tsv(id=list("aabb"), source=SOURCE, reference=quoting, other=OUTPUT)
    page = arrive(campaign, "uploads", upload(table, "set.tsv"))
    assert "choose No for separate rows" in main_text(page.text)
    assert html.fromstring(page.text).xpath("//details[@open]//select[@name='quoted']")
    page = form_on(campaign, page, "Preview again").send(quoted="False", references=["3", "4"])
    assert "None to keep" in main_text(page.text) and Draft.objects.get().selection is None
    page = form_on(campaign, page, "Preview again").send(id="(none)")
    assert not page.context["chooser"].fault
    form_on(campaign, page).send()
    text = drafts.read(Draft.objects.get())
    assert (text.ids, text.references) == (None, [quoting, OUTPUT])


@pytest.mark.parametrize("kind", ["uploads", "corpora"])
def test_the_form_for_the_files_chooses_among_the_languages_of_wmt_xml(campaign, kind):
    def send(**fields):
        file = upload(TWO_LANGUAGES, "two.xml")
        return campaign.post("olga", f"{MANAGE}{kind}/new/", source=file, **fields)

    refusal = errors(send())
    assert "de and cs" in refusal and "Choose one language" in refusal
    paths = {lang: here(send(lang=lang)) for lang in ("de", "cs")}
    work("survey")
    assert all(f"in {lang}" in campaign.page(path, "olga") for lang, path in paths.items())


@pytest.mark.parametrize("kind", ["uploads", "corpora"])
@pytest.mark.parametrize(("lines", "name"), [(SOURCE, "src.txt"), (TABLE, "set.tsv")])
def test_an_unclear_documents_file_is_refused_on_the_form(campaign, kind, lines, name):
    files = {"source": upload(lines, name), "documents": upload(UNCLEAR_DOCUMENTS, "docs.tsv")}
    refusal = errors(campaign.post("olga", f"{MANAGE}{kind}/new/", **files))
    assert "add a header" in refusal and "--document-column" not in refusal
    assert not Draft.objects.exists() and not Corpus.objects.exists()


def test_a_row_of_many_offers_no_choice_of_columns_where_it_has_none(campaign):
    file = upload(TWO_LANGUAGES, "en-de.xml")
    page = campaign.post("olga", MANAGE + "bulk-uploads/new/", uploads=file)
    assert "in de" in page.text and "Choose the columns" not in page.text


def test_a_draft_says_only_of_its_source_how_that_is_read(campaign):
    files = {"source": upload(SOURCE), "references": upload(tsv(reference=REFERENCE), "r.tsv")}
    page = campaign.post("olga", MANAGE + "uploads/new/", **files)
    assert "the source read as plain text" in page.text


def test_a_correction_advises_names_with_which_its_references_are_read(campaign):
    def add(lines, name):
        fields = {"action": "upload", "upload-file": upload(lines, name), "upload-preview": "on"}
        return main_text(
            campaign.post("olga", MANAGE + "test-sets/en-de/corrections/", **fields).text
        )

    first, second = texts.output(0.2), texts.output(0.3, 1)
    lists = list(zip(first, second, strict=True))
    assert "“references”" in add(rows(summary=lists), "r.jsonl")
    assert "Added 2 references" in add(rows(references=lists), "r.jsonl")
    unnamed = add(list(map("\t".join, lists)), "r.tsv")
    assert "“reference1”" in unnamed and "--reference-column" not in unnamed
    assert "Added 2 references" in add(tsv(reference1=first, reference2=second), "r.tsv")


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
