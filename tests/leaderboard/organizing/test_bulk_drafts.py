"""Many files become test sets: the proposal, its corrections, and all or none."""

import io
import zipfile
from dataclasses import replace

import pytest

from leaderboard.models import BulkDraft, BulkDraftFile, Task, TestSet
from leaderboard.organizing import tasks
from leaderboard.organizing.bulk_drafts import checking, confirming, editing
from leaderboard.organizing.bulk_drafts.phase_offer import NEW_DEV, NEW_TEST, PhaseOffer
from leaderboard.organizing.bulk_drafts.table import key_of
from scoring.errors import InputError
from tests import texts
from tests.leaderboard.campaign import errors, hours, said, upload

SOURCE, REFERENCE = texts.sources()[:12], texts.reference()[:12]
OUTPUT = texts.output(0.3)[:12]
LATER = "2099-03-01T12:00"


def archive(files, name="all.zip"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as zipped:
        for path, lines in files.items():
            zipped.writestr(path, texts.encoded(lines))
    return upload(packed.getvalue(), name)


def pairs(*folders):
    sides = {"source.txt": SOURCE, "refA.txt": REFERENCE}
    return {f"{folder}/{name}": lines for folder in folders for name, lines in sides.items()}


class Review:
    """The review page. As a browser does, it sends every field as the page shows it."""

    def __init__(self, campaign, files):
        self.campaign = campaign
        self.page = campaign.post("olga", "/manage/new/bulk-uploads/new/", uploads=archive(files))
        self.path = self.page.request["PATH_INFO"]

    @property
    def rows(self):
        return {row.form["slug"].value(): row for row in self.page.context["page"].rows}

    @property
    def faults(self):
        return {slug: " ".join(row.faults) for slug, row in self.rows.items() if row.faults}

    @property
    def unused(self):
        groups = self.page.context["page"].unused
        return {file.path: group.why for group in groups for file in group.files}

    def paths(self, slug):
        return [file.path for file in self.rows[slug].files]

    def send(self, action="save", rows=None, **values):
        table = self.page.context["table_form"]
        forms = [self.page.context["form"], table, *table.rows.values()]
        data = {field.html_name: field.value() for form in forms for field in form} | values
        for slug, cells in (rows or {}).items():
            data |= {f"{self.rows[slug].key}-{name}": value for name, value in cells.items()}
        sent = {name: value for name, value in data.items() if value not in (None, False)}
        self.page = self.campaign.post("olga", self.path, action=action, **sent)
        return self

    def move(self, path, use, slug=None, **values):
        row = self.rows[slug].key if slug else ""
        return self.send("move", ticked=[key_of(path)], use=use, row=row, **values)


@pytest.fixture
def task(campaign):
    return tasks.create_from(
        campaign.users["olga"], {"slug": "new", "title": "N", "quota_daily": 5}
    )


@pytest.fixture
def drop(campaign, task):
    return lambda files: Review(campaign, files)


def made():
    return {one.slug: one for one in TestSet.objects.filter(task__slug="new")}


def test_dev_and_test_become_two_phases_and_the_test_sources_stay_hidden(campaign, task, drop):
    review = drop(pairs("dev/en-de", "test/en-de", "test/en-zh") | {"README.md": ["Hello"]})
    assert list(review.unused) == ["README.md"]
    review.send("create", official="chrf", resamples=200)
    assert "Say when" in errors(review.page) and not made() and task.phases.count() == 1
    review.send("create", opens_at=LATER)
    assert "1 test set in the phase “Dev” and 2 test sets in the phase “Test”" in said(review.page)
    found = [(one.slug, one.official, one.quota_daily) for one in task.phases.all()]
    assert found == [("dev", False, 5), ("test", True, 5)]
    chinese = made()["en-zh"]
    assert (chinese.title, chinese.method.resamples) == ("English to Chinese", 200)
    chrf, bleu = chinese.version.measures
    assert chrf.name == "chrf" and "tok:zh" in bleu.signature
    status = {
        slug: campaign.client().get(f"/tasks/new/{slug}/source").status_code for slug in made()
    }
    assert status == {"dev-en-de": 200, "en-de": 403, "en-zh": 403}
    assert not BulkDraft.objects.exists() and not BulkDraftFile.objects.exists()


def test_files_that_name_no_phase_are_asked_for_none(task, drop):
    review = drop(pairs("en-de", "en-fr"))
    assert "Phases" not in review.page.text and "the source comes out at once" in review.page.text
    review.send("create")
    assert list(made()) == ["en-de", "en-fr"] and task.phases.get().slug == "main"


def test_every_fault_is_named_at_its_row_and_mended_without_a_new_upload(drop):
    files = pairs("en-de", "en-es", "en-fr", "en-it") | {"en-fr/refA.txt": REFERENCE[:-1]}
    edits = {"en-de": {"title": "Mine"}, "en-es": {"slug": "no good"}, "en-it": {"target_lang": ""}}
    review = drop(files).send("create", edits, official="chrf")
    assert not made()
    assert list(review.faults) == ["no good", "en-fr", "en-it"]
    assert review.faults["no good"].startswith("Address: ")
    assert "en-fr/refA.txt has 11" in review.faults["en-fr"]
    edits = {"no good": {"slug": "en-de"}, "en-fr": {"added": upload(REFERENCE, "refA.txt")}}
    review.send("create", edits | {"en-it": {"left_out": True}})
    assert "Look again" in said(review.page) and not made()
    assert list(review.faults) == ["en-de"] and "Another row" in review.faults["en-de"]
    review.send("create", {"en-de": {"slug": "spanish"}})
    assert list(made()) == ["en-de", "spanish", "en-fr"]
    assert (made()["en-de"].title, made()["en-de"].version.measures[0].name) == ("Mine", "chrf")


def test_a_fault_that_the_settings_bring_out_creates_nothing(task, drop):
    files = pairs("dev/en-de", "test/en-de")
    del files["test/en-de/refA.txt"]
    files["test/en-de/refA.jsonl"] = ['{"reference": ""}'] * 12
    review = drop(files).send("create", opens_at=LATER, drop_blank=True)
    assert list(review.faults) == ["en-de"]
    assert not made() and task.phases.count() == 1


def test_a_clash_at_the_last_moment_undoes_the_phases_and_keeps_the_files(campaign, task, drop):
    page = drop(pairs("dev/en-de", "test/en-de")).page
    review = checking.review(page.context["draft"], with_baselines=False)
    drop(pairs("en-de")).send("create")
    form = page.context["form"]
    common = confirming.CommonSettings(form.metric_choice, form.method, test_opens_at=hours(1))
    with pytest.raises(InputError, match="already has a test set at “en-de”"):
        confirming.confirm(campaign.users["olga"], review, common)
    assert list(made()) == ["en-de"] and task.phases.count() == 1
    assert BulkDraftFile.objects.count() == 4


def test_files_are_moved_and_added_and_earlier_corrections_stay(drop):
    review = drop(pairs("en-de") | {"en-de/mine.txt": OUTPUT, "a.txt": SOURCE, "b.txt": REFERENCE})
    assert set(review.unused) == {"en-de/mine.txt", "a.txt", "b.txt"}
    review.move("en-de/mine.txt", "reference").move("a.txt", "source").move(
        "b.txt", "reference", "a"
    )
    review.send(rows={"a": {"target_lang": "gn"}}, added=archive(pairs("cs-uk"), "more.zip"))
    assert review.paths("a") == ["a.txt", "b.txt"] and review.rows["a"].title == "Guarani"
    review.move("en-de/refA.txt", "unused")
    assert review.paths("en-de") == ["en-de/source.txt", "en-de/mine.txt"]
    review.move("en-de/refA.txt", "source", "cs-uk")
    assert review.unused == {"cs-uk/source.txt": "en-de/refA.txt is used in its place."}
    review.move("en-de/refA.txt", "by-name").move("cs-uk/source.txt", "unused")
    assert not review.faults and "no source text" in review.rows["cs-uk"].summary
    review.send(rows={"cs-uk": {"added": upload(SOURCE, "fixed.cs")}}).send("create")
    counts = {slug: one.version.reference_count for slug, one in made().items()}
    assert counts == {"a": 1, "cs-uk": 1, "en-de": 2}


def test_what_was_typed_is_kept_when_an_added_file_is_refused(drop):
    review = drop(pairs("en-de"))
    broken = upload(archive(pairs("en-fr")).read()[:-30], "cut.zip")
    review.send("create", {"en-de": {"title": "Mine"}}, added=broken, seed=7, metrics=["chrf++"])
    assert "cut.zip" in said(review.page) and not made()
    form = review.page.context["form"]
    assert (form["seed"].value(), form["metrics"].value()) == ("7", ["chrf++"])
    assert review.rows["en-de"].title == "Mine"


def test_americasnlp_needs_a_direction_and_can_drop_its_blank_references(drop):
    files = {
        "data/guarani-spanish/dev.es": SOURCE,
        "data/guarani-spanish/dev.gn": ["", *REFERENCE[1:]],
        "data/guarani-spanish/test.es": SOURCE,
        "data/guarani-spanish/train.gn": REFERENCE,
        "data/raramuri-spanish/dev.es": SOURCE,
        "data/raramuri-spanish/dev.tar": REFERENCE,
    }
    review = drop(files)
    assert review.page.context["page"].needs_direction
    review.send(direction="From Spanish (es)").send("create", opens_at=LATER, drop_blank=True)
    found = {slug: (one.phase.slug, one.version.scored_count) for slug, one in made().items()}
    assert found == {"dev-es-gn": ("dev", 11), "dev-es-tar": ("dev", 12), "es-gn": ("test", 12)}


@pytest.mark.parametrize("wanted", [True, False])
def test_the_outputs_in_wmts_repository_are_baselines_only_if_asked(drop, wanted):
    files = {
        "txt/sources/en-de.txt": SOURCE,
        "txt/references/en-de.refA.txt": REFERENCE,
        "txt/system-outputs/en-de/GPT-4.txt": OUTPUT,
        "txt/system-outputs/en-de/Short.txt": OUTPUT[:5],
    }
    review = drop(files).send("create", baselines=wanted)
    if wanted:
        assert "Short.txt has 5" in review.faults["en-de"]
        review.move("txt/system-outputs/en-de/Short.txt", "unused").send("create")
    test_set = made()["en-de"]
    assert test_set.version.reference_count == 1
    entries = [(one.name, one.output.segments) for one in test_set.submissions.all()]
    assert entries == ([("GPT-4", OUTPUT)] if wanted else [])


def test_a_tables_columns_can_be_chosen(campaign, drop):
    review = drop({"en-de.tsv": ["a\tb", *map("{}\t{}".format, REFERENCE, SOURCE)]})
    chooser = review.send("", columns=review.rows["en-de"].key).page
    path = chooser.request["PATH_INFO"] + "?header=True"
    keys = [key for key, _ in campaign.client("olga").get(path).context["chooser"].preview.columns]
    review.page = campaign.post("olga", path, source=keys[1], references=[keys[0]])
    review.send("create")
    assert campaign.page("/tasks/new/en-de/source", format="text").splitlines() == SOURCE


def test_among_several_phases_the_organizer_chooses_for_all_rows_or_for_one(campaign, task, drop):
    campaign.task = task
    campaign.add_phase("final", opens_at=hours(5))
    review = drop(pairs("en-de", "en-fr")).send("create")
    assert all("Choose its phase" in review.faults[slug] for slug in ("en-de", "en-fr"))
    review.send("create", {"en-fr": {"phase": "main"}}, phase_="final")
    assert {slug: one.phase.slug for slug, one in made().items()} == {
        "en-de": "final",
        "en-fr": "main",
    }


def test_no_test_set_is_proposed_for_a_phase_that_would_give_it_out(campaign, task):
    def proposed(task, *kinds):
        return list(PhaseOffer(Task.objects.get(pk=task.pk), kinds).proposed.values())

    assert proposed(task, "test") == proposed(task, "dev") == ["main"]
    assert proposed(task, "dev", "") == [NEW_DEV, NEW_TEST]
    under_way = campaign.task
    assert proposed(under_way, "test") == [NEW_TEST]
    campaign.add_phase("dev")
    campaign.add_phase("test", opens_at=hours(1))
    assert proposed(under_way, "dev", "test") == ["dev", "test"]
    assert proposed(under_way, "") == [""]
    campaign.set_phase("test", opens_at=hours(-1))
    assert proposed(under_way, "dev", "test") == ["dev", ""]


def test_an_upload_is_listed_until_it_is_discarded(campaign, drop):
    review = drop(pairs("en-de"))
    assert review.path in campaign.page("/manage/new/", "olga")
    assert campaign.client("olga").get(review.path.replace("/new/", "/mt/")).status_code == 404
    assert "all.zip" not in review.send("discard").page.text
    assert not BulkDraftFile.objects.exists()


def test_the_limits_hold_for_all_files_together(drop, settings, monkeypatch):
    monkeypatch.setattr(editing, "MOST_TEST_SETS", 2)
    assert "make 3 test sets" in errors(drop(pairs("en-de", "en-es", "en-fr")).page)
    review = drop(pairs("en-de"))
    size = len(texts.encoded(SOURCE + REFERENCE))
    settings.LIMITS = replace(settings.LIMITS, unpacked_bytes=size + 100)
    review.send(added=archive(pairs("en-fr")))
    assert "The files together" in said(review.page) and list(review.rows) == ["en-de"]


def test_too_many_loose_files_are_told_to_come_as_an_archive(campaign):
    files = [upload(["Hello"], f"{number}.txt") for number in range(101)]
    refused = campaign.post("olga", "/manage/mt/bulk-uploads/new/", uploads=files)
    assert refused.status_code == 400 and "zip" in refused.text


TOML = ["[[test_sets]]", 'slug = "listed"', 'target_lang = "de"', 'source = "en-de/source.txt"']


def test_a_bundle_is_shown_and_then_imported_without_a_new_upload(campaign, drop):
    review = drop(pairs("mine/en-de") | {"mine/task.toml": TOML})
    assert "The bundle would add 1 test set" in review.page.text and not made()
    assert "Added 1 test set" in said(campaign.post("olga", review.path, action="import"))
    assert list(made()) == ["listed"] and not BulkDraftFile.objects.exists()


def test_the_files_of_a_bad_bundle_can_be_grouped_by_their_names(campaign, drop, monkeypatch):
    review = drop(pairs("en-fr") | {"task.toml": TOML})
    assert (
        "has no file “en-de/source.txt”" in campaign.post("olga", review.path, action="import").text
    )
    with monkeypatch.context() as patch:
        patch.setattr(editing, "MOST_FILES", 1)
        assert "These are 2 files" in said(campaign.post("olga", review.path, action="group"))
    assert BulkDraftFile.objects.count() == 3
    review.page = campaign.post("olga", review.path, action="group")
    review.send("create")
    assert list(made()) == ["en-fr"]


def test_an_inherited_autorank_outlasts_saving_the_page(campaign, drop):
    drop(pairs("en-de")).send("create")
    campaign.api("olga", "patch", "/new/test-sets/en-de", {"autorank": ["chrf", "bleu"]})
    drop(pairs("en-cs")).send().send("create")
    assert TestSet.objects.get(slug="en-cs").version.measures[-1].parts == ("chrf", "bleu")
