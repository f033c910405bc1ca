"""A participant chooses the columns of a table, and is told what was read."""

import json
from datetime import timedelta

import pytest
from lxml import html

from leaderboard.models import HeldUpload, Submission
from leaderboard.web.middleware import RECEIVED_AT
from tests import texts
from tests.leaderboard.campaign import hours, said, upload
from tests.leaderboard.organizing.bundles.test_export import export, files_of, rows_of
from tests.leaderboard.participating.uploading import SIZE, archive, output, stored
from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.web.reading import main_text

SUBMIT, API = "/tasks/mt/en-de/submit/", "/mt/test-sets/en-de"
FIRST, SECOND = output(1), output(2)
BEAMS = {"greedy": FIRST, "beam": SECOND}


def rows(**columns):
    cells = zip(*columns.values(), strict=True)
    return [json.dumps(dict(zip(columns, row, strict=True))) for row in cells]


def table(**columns):
    return upload(rows(**columns), "run.jsonl")


def tsv(**columns):
    return ["\t".join(columns), *map("\t".join, zip(*columns.values(), strict=True))]


def ids(slug):
    return [f"{slug}:{number}" for number in range(SIZE)]


def send(campaign, file, at=None, **fields):
    data = {"file": file, "name": "Aurora", "ask_first": "1", **fields}
    extra = {RECEIVED_AT: at} if at else {}
    return campaign.client("ada").post(SUBMIT, data, follow=True, **extra)


def form_on(campaign, page, button):
    return OpenForm(campaign.client("ada"), page.request["PATH_INFO"], button, page=page.text)


def test_an_unclear_table_waits_for_a_choice_and_keeps_its_time_and_what_was_typed(pairs):
    pairs.set(deadline=hours(-0.05), quota_total=1)
    sent_at = hours(0) - timedelta(minutes=10)
    page = send(pairs, table(**BEAMS), sent_at, description="Big")
    assert FIRST[0] in main_text(page.text) and "--output-column" not in page.text
    chooser = form_on(pairs, page, "Go on")
    assert "required" in main_text(chooser.send().text)  # No guess is chosen beforehand.
    assert "no longer waits" in said(pairs.post("abe", chooser.path, output="beam"))
    page = chooser.send(output="beam")
    assert "“beam”" in page.text and not Submission.objects.exists()
    page = form_on(pairs, page, "Submit").send()
    entry = Submission.objects.get()
    assert (entry.received_at, entry.description) == (sent_at, "Big")
    assert entry.output.segments == SECOND
    assert "“beam”" in entry.reading and entry.reading in main_text(page.text)


def test_it_is_too_late_to_choose_when_it_is_too_late_to_confirm(pairs):
    pairs.set(deadline=hours(-0.05))
    send(pairs, table(**BEAMS), hours(-0.4))
    assert "cannot be now" in pairs.post("ada", HeldUpload.objects.get().columns_url()).text


def test_a_clear_table_is_submitted_at_once_unless_its_sender_asks_to_choose(pairs):
    columns = {"id": ids("en-de")[::-1], "hypothesis": FIRST, "source": SECOND}
    send(pairs, table(**columns))
    assert stored() == {"en-de": FIRST[::-1]}
    chooser = form_on(pairs, send(pairs, table(**columns), choose="on"), "Go on")
    assert chooser.values["output"] == ["hypothesis"]
    form_on(pairs, chooser.send(id="(none)"), "Submit").send()
    assert stored() == {"en-de": FIRST}


def test_a_choice_that_cannot_be_read_is_refused_on_the_page_of_the_choice(pairs):
    chooser = form_on(pairs, send(pairs, table(**BEAMS, junk=["x"] * SIZE)), "Go on")
    page = chooser.send(output="beam", id="junk")
    assert page.request["PATH_INFO"] == chooser.path and page.context["chooser"].form.errors
    assert "--id-column" not in page.text


def test_a_check_offers_the_columns_in_the_form_and_holds_nothing(pairs):
    def check(file, **fields):
        data = {"file": file, "action": "check", **fields}
        return pairs.client("ada").post(SUBMIT, data, headers={"HX-Request": "true"}).text

    unclear = check(table(**BEAMS))
    options = html.fromstring(unclear).xpath("//details[@open]//select[@name='output']/*/@value")
    assert options == ["", "greedy", "beam"] and "--output-column" not in unclear
    chosen = check(table(**BEAMS), output="beam")
    assert "The file fits" in chosen and "“beam”" in chosen
    assert 'name="output"' in check(table(**BEAMS), output="gone")
    assert "<select" not in check(upload(FIRST)) and not HeldUpload.objects.exists()
    send(pairs, table(**BEAMS), output="beam", choose="on")
    assert stored() == {"en-de": SECOND}


def checked_choice(campaign, file, **choice):
    """Return the form as a browser without JavaScript holds it after a check and a choice."""
    page = campaign.client("ada").post(SUBMIT, {"file": file, "action": "check"})
    assert "Pick the same file again" in main_text(page.text)
    form = form_on(campaign, page, "Submit")
    form.values |= {"name": "Aurora", **choice}
    return form


def test_the_choice_of_a_check_is_not_used_for_another_file(pairs):
    form = checked_choice(pairs, table(**BEAMS), output="beam")
    assert "choose the columns" in form.send(file=table(greedy=SECOND, beam=FIRST)).text
    # A file that needs no choice is shown first, as its sender had expected another column.
    page = form.send(file=table(hypothesis=SECOND, source=FIRST))
    assert "“hypothesis”" in page.text and not Submission.objects.exists()
    form.send(file=table(**BEAMS))
    assert stored() == {"en-de": SECOND}


def test_the_choice_of_a_check_outlasts_a_form_without_its_file(pairs):
    page = checked_choice(pairs, table(**BEAMS), output="beam").send()
    assert "required" in page.text and "still holds" in main_text(page.text)
    form = form_on(pairs, page, "Submit")
    form.send(file=table(greedy=SECOND, beam=FIRST))
    assert not stored()
    form.send(file=table(**BEAMS))
    assert stored() == {"en-de": SECOND}


@pytest.mark.parametrize("is_for_several", [False, True])
def test_a_page_does_not_submit_a_column_that_was_chosen_after_it_was_shown(pairs, is_for_several):
    file = upload(rows(**BEAMS), "en-de.jsonl")
    pairs.post("ada", "/submit/mt/" if is_for_several else SUBMIT, file=file, name="A", ask_first=1)
    chooser = OpenForm(pairs.client("ada"), HeldUpload.objects.get().columns_url(), "Go on")
    earlier = form_on(pairs, chooser.send(output="beam"), "Submit")
    chooser.send(output="greedy")
    page = earlier.send()
    assert "other columns were chosen" in said(page) and "“greedy”" in page.text and not stored()
    form_on(pairs, page, "Submit").send()
    assert stored() == {"en-de": FIRST}


def test_a_doubt_about_ids_leaves_the_output_chosen_and_its_text_is_shown_next(pairs):
    page = send(pairs, table(id=["x"] * SIZE, hypothesis=FIRST))
    assert "None to keep" in main_text(page.text)
    page = form_on(pairs, page, "Go on").send(id="(none)")
    assert (
        html.fromstring(page.text).xpath("//ol[@class='first-segments']//bdi/text()") == FIRST[:3]
    )


def test_a_choice_for_other_files_leaves_those_alone_that_have_their_own(pairs):
    files = {f"{slug}.jsonl": rows(**BEAMS) for slug in ("cs-pl", "en-de", "en-fr")}
    pairs.post("ada", "/submit/mt/", file=archive(files), name="Aurora")
    first, second = (HeldUpload.objects.get().columns_url(number) for number in (1, 2))
    pairs.post("ada", first, output="greedy")
    form_on(pairs, pairs.post("ada", second, output="beam", for_others="on"), "Submit").send()
    assert stored() == {"cs-pl": FIRST, "en-de": SECOND, "en-fr": SECOND}


@pytest.mark.parametrize("name", ["<script>", "a\ud800b", "a\0b"])
def test_a_strange_name_of_a_column_breaks_no_page(pairs, name):
    page = send(pairs, table(**{name: FIRST, "beam": SECOND}))
    assert page.status_code == 200 and "<script>" not in page.text


@pytest.mark.parametrize("for_others", ["on", None])
def test_one_choice_can_serve_several_files_and_the_review_keeps_its_changes(pairs, for_others):
    files = {
        "en-de.tsv": tsv(id=ids("en-de"), **BEAMS),
        "en-fr.tsv": tsv(id=ids("en-fr"), beam=FIRST, greedy=SECOND),
        "polish.txt": output(3),
    }
    page = pairs.post("ada", "/submit/mt/", file=archive(files), name="Aurora")
    assert [row.columns_of for row in page.context["page"].rows] == [1, 2, None]
    assert "--output-column" not in page.text
    review = form_on(pairs, page, "Choose the columns")
    [unplaced] = [name for name, value in review.values.items() if value == ["(none)"]]
    page = review.send(name="Renamed", **{unplaced: "cs-pl"})
    page = form_on(pairs, page, "Go on").send(output="3", for_others=for_others)
    assert "“beam”" in page.text
    form_on(pairs, page, "Submit").send()
    expected = {"en-de": SECOND, "en-fr": FIRST, "cs-pl": output(3)}
    assert stored() == (expected if for_others else {})
    assert not Submission.objects.exclude(name="Renamed").exists()


def test_a_table_for_several_test_sets_is_shared_out_once_its_column_is_chosen(pairs):
    file = table(id=ids("en-de") + ids("en-fr"), greedy=FIRST * 2, beam=SECOND + FIRST)
    page = pairs.post("ada", "/submit/mt/", file=file, name="Aurora")
    page = form_on(pairs, page, "Choose the columns").send()
    page = form_on(pairs, page, "Go on").send(output="beam")
    form_on(pairs, page, "Submit").send()
    assert stored() == {"en-de": SECOND, "en-fr": FIRST}


@pytest.mark.parametrize("path", [API, "/mt"])
def test_the_api_names_its_parameters_and_another_column_is_no_repeat(pairs, path):
    def post(operation, **fields):
        file = upload(rows(id=ids("en-de")[::-1], **BEAMS), "en-de.jsonl")
        return pairs.api("ada", "post", f"{path}/{operation}", file=file, name="A", **fields)

    for operation in ("check", "submissions"):
        detail = post(operation).json()["detail"]
        assert all(word in detail for word in ("output_column", "id_column", "greedy", "beam"))
        assert "“beam”" in str(post(operation, output_column="beam").json())
    assert stored() == {"en-de": SECOND[::-1]}
    for _ in range(2):
        post("submissions", output_column="greedy", id_column="none")
    assert stored() == {"en-de": FIRST} and Submission.objects.count() == 2


def test_the_api_lists_the_columns_of_each_file_once(pairs):
    def refusal(path, file, **fields):
        return pairs.api("ada", "post", f"{path}/check", file=file, **fields).json()["detail"]

    assert refusal(API, table(**BEAMS), output_column="gone").count("greedy") == 1
    files = {"en-de.jsonl": rows(**BEAMS), "en-fr.jsonl": rows(big=FIRST, small=SECOND)}
    detail = refusal("/mt", archive(files))
    assert "en-de.jsonl are greedy and beam." in detail
    assert "en-fr.jsonl are big and small." in detail


def test_an_export_says_what_was_read(campaign):
    send(campaign, table(beam=texts.output(0.2), x=texts.output(0.3)), output="beam")
    [row] = rows_of(files_of(export(campaign))["entries.csv"])
    assert "“beam”" in row["reading"]


def test_only_those_who_see_an_entrys_warnings_see_what_was_read(campaign):
    send(campaign, table(secret_beam=texts.output(0.2), x=texts.output(0.3)), output="secret_beam")
    campaign.rankings()
    path = f"/tasks/mt/en-de/systems/{Submission.objects.get().pk}/"
    assert "secret_beam" in campaign.page(path, "abe")
    assert "secret_beam" not in campaign.page(path, "bob")
