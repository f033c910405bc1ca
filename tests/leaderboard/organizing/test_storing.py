"""Text is prepared outside the transaction that stores it, and is stored only once."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.evaluation import arrays, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Draw, DrawBlock, Job, TestSet, TestSetBlock
from leaderboard.organizing import drafts, testsets
from leaderboard.organizing.corpora import drawing, files, samples
from leaderboard.organizing.removal import deleting
from scoring import formats
from scoring.errors import InputError
from scoring.testsets import Plan
from tests import texts
from tests.leaderboard import corrections
from tests.leaderboard.campaign import file, upload, work
from tests.leaderboard.operations.test_importing import load

SIZE = 1200
BLEU = MetricChoice(["bleu"])
CORPUS = {"source": texts.sources(SIZE + 120)[120:], "reference": texts.reference(SIZE, seed=1)}


@pytest.fixture
def olga(campaign):
    return campaign.users["olga"]


@pytest.fixture
def large(campaign, olga):
    text = formats.TestSetText(texts.sources(SIZE), [texts.reference(SIZE)])
    return testsets.create(olga, unsaved(campaign), text, BLEU)


@pytest.fixture
def draw(campaign, olga):
    """A draw from text that the campaign's test set does not have."""
    sides = [(role, upload(lines)) for role, lines in CORPUS.items()]
    corpus = files.save(olga, campaign.task, sides, False)
    started = drawing.start_draw(corpus, Plan(size=SIZE // 2))
    work("draw")
    return Draw.objects.get(pk=started.pk)


@pytest.fixture
def meanwhile(monkeypatch):
    """Give a function that has something happen once, while the next version is being checked."""
    waiting, check = [], formats.check_references

    def interrupted(*arguments, **options):
        if waiting:
            waiting.pop()()
        return check(*arguments, **options)

    monkeypatch.setattr(formats, "check_references", interrupted)
    return waiting.append


def unsaved(campaign, slug="new"):
    return TestSet(task=campaign.task, slug=slug, title=slug, target_lang="de")


def pair(count=120):
    return [("source", upload(texts.sources(count))), ("reference", upload(texts.reference(count)))]


def test_no_change_reads_or_checks_text_in_a_transaction(campaign, olga, draw, monkeypatch):
    campaign.submit("ada", "Aurora")
    outer_blocks, calls = len(connection.atomic_blocks), []

    def watch(module, name):
        function = getattr(module, name)

        def watched(*arguments, **options):
            calls.append((name, len(connection.atomic_blocks) > outer_blocks))
            return function(*arguments, **options)

        monkeypatch.setattr(module, name, watched)

    for name in ("read_test_set", "check_references", "check_output", "write_segments"):
        watch(formats, name)
    watch(versions, "whole")
    watch(versions, "references")
    watch(arrays, "pack")

    def api(method, path, body=None, **form):
        assert campaign.api("olga", method, f"/mt/test-sets{path}", body, **form).status_code < 300

    def scores():
        return upload(["system\tsegment\tscore", "Aurora\t1\t5"], "scores.tsv")

    def confirm_upload():
        draft = drafts.save(campaign.task, pair(), False)
        drafts.confirm(olga, draft, unsaved(campaign, "uploaded"), BLEU)

    changes = {
        "draw": lambda: drawing.confirm(olga, draw, unsaved(campaign, "drawn"), BLEU),
        "drop": lambda: api("patch", "/en-de/segments", {"numbers": "3"}),
        "edit": lambda: corrections.edit_reference(olga, campaign.test_set, 1, 2, "New"),
        "reference": lambda: api("post", "/en-de/references", file=upload(texts.output(0.5))),
        "metrics": lambda: api("patch", "/en-de", {"metrics": ["chrf"], "title": "Other"}),
        "scores": lambda: api(
            "post", "/en-de/outside-scores", file=scores(), label="Human", higher_is_better=True
        ),
        "API": lambda: api("post", "", slug="a", target_lang="de", source=upload(texts.sources())),
        "upload": confirm_upload,
        "import": lambda: load(systems=["One"]),
        "second import": lambda: load(systems=["One", "Two"]),
    }
    in_a_transaction = {}
    for what, change in changes.items():
        calls.clear()
        change()
        assert calls, what
        in_a_transaction[what] = {name for name, inside in calls if inside}
    assert in_a_transaction == {what: set() for what in changes}


def test_a_version_stores_only_the_blocks_that_it_changes(campaign, olga, large):
    def change_metrics():
        campaign.api("olga", "patch", "/mt/test-sets/new", {"metrics": ["chrf"]})

    other = file(texts.output(0.5, count=SIZE))
    texts_so_far = [versions.whole(large.version)]
    for change, new_blocks in [
        (lambda: corrections.set_scored(olga, large, "501", False), 1),
        (lambda: corrections.edit_reference(olga, large, 1, 500, "Neu"), 1),
        (change_metrics, 0),
        (lambda: corrections.upload_reference(olga, large, other, None), 3),
        (lambda: corrections.set_scored(olga, large, "501", True), 1),
    ]:
        before = TestSetBlock.objects.count()
        change()
        assert TestSetBlock.objects.count() - before == new_blocks
        large.reload_history()
        texts_so_far.append(versions.whole(large.version))
    assert [versions.whole(version) for version in large.history] == texts_so_far
    expected = texts.reference(SIZE)
    expected[499] = "Neu"
    assert texts_so_far[-1].references == [expected, texts.output(0.5, count=SIZE)]
    assert [text.scored is None for text in texts_so_far] == [True, *[False] * 4, True]


def test_a_correction_asks_for_all_scores_in_a_few_statements(entered, olga):
    def statements(number):
        with CaptureQueriesContext(connection) as queries:
            corrections.set_scored(olga, entered.test_set, number, False)
        return len(queries)

    with_three_entries = statements("1")
    entered.submit("ada", "Fourth")
    work("score")
    Job.objects.filter(kind="score", target=entered.second.pk).update(state="running")
    assert statements("2") == with_three_entries
    Job.objects.filter(kind="score", target=entered.first.pk).delete()
    statements("3")
    jobs = Job.objects.filter(kind="score").order_by("target").values_list("state", "again")
    assert list(jobs) == [("waiting", False), ("running", True), *[("waiting", False)] * 2]


def test_a_correction_builds_on_one_that_came_meanwhile(campaign, olga, meanwhile):
    meanwhile(lambda: corrections.set_scored(olga, campaign.test_set, "3", False))
    version = corrections.edit_reference(olga, campaign.test_set, 1, 2, "Neu")
    text = versions.whole(version)
    assert (version.number, text.references[0][1], text.scored[2]) == (3, "Neu", False)


def test_settings_keep_what_another_organizer_changed_meanwhile(campaign, meanwhile):
    def patch(**settings):
        return campaign.api("olga", "patch", "/mt/test-sets/en-de", settings)

    meanwhile(lambda: patch(seed=7, metrics=["rouge1"]))
    patch(metrics=["chrf"], alpha=0.01)
    test_set = campaign.test_set
    assert (test_set.method.seed, test_set.method.alpha) == (7, 0.01)
    assert test_set.version.note.startswith("Added chrF. Removed ROUGE-1.")


def test_a_test_set_that_is_deleted_meanwhile_is_not_corrected(campaign, olga, meanwhile):
    meanwhile(lambda: deleting.delete_test_set(olga, campaign.test_set))
    with pytest.raises(InputError, match="deleted meanwhile"):
        corrections.set_scored(olga, campaign.test_set, "3", False)


def test_an_upload_that_is_confirmed_twice_at_once_makes_one_test_set(campaign, olga, meanwhile):
    draft = drafts.save(campaign.task, pair(), False)
    meanwhile(lambda: drafts.confirm(olga, draft, unsaved(campaign, "first"), BLEU))
    with pytest.raises(InputError, match="meanwhile"):
        drafts.confirm(olga, draft, unsaved(campaign), BLEU)
    assert [test_set.slug for test_set in TestSet.objects.all()] == ["en-de", "first"]


@pytest.mark.parametrize(
    ("action", "message"),
    [("redo", "Draw again"), ("discard", "discarded"), ("confirm", "a test set already")],
)
def test_a_draw_that_changes_meanwhile_is_not_confirmed(
    campaign, olga, draw, meanwhile, action, message
):
    same = Draw.objects.get(pk=draw.pk)
    actions = {
        "redo": lambda: drawing.redo(same),
        "discard": same.delete,
        "confirm": lambda: drawing.confirm(olga, same, unsaved(campaign, "first"), BLEU),
    }
    meanwhile(actions[action])
    with pytest.raises(InputError, match=message):
        drawing.confirm(olga, draw, unsaved(campaign), BLEU)
    assert not TestSet.objects.filter(slug="new").exists()


def test_two_imports_at_once_share_their_test_set_and_systems(db, meanwhile):
    meanwhile(lambda: load(systems=["One"]))
    test_set, entered = load(systems=["One", "Two"])
    assert [entry.name for entry in entered] == ["Two"]
    assert TestSet.objects.get() == test_set and test_set.submissions.count() == 2


def test_long_segments_make_short_blocks():
    column = ["ж" * 300_000] * 4 + ["short"] * 600
    spans = [(block.start, block.stop) for block in DrawBlock.cut({"side 0": column})]
    assert spans == [(0, 2), (2, 4), (4, 500), (500, 604)]


def test_a_page_of_a_draw_loads_only_its_own_blocks(campaign, draw):
    assert samples.read(draw.pk).sides == [side[::2] for side in CORPUS.values()]
    assert texts.SECRET not in str(Draw.objects.values().get())
    assert draw.blocks.filter(start=0).update(content=b"unreadable") == 3
    page = campaign.page(draw.get_absolute_url(), "olga", page=51)
    shown = [n for n, source in enumerate(CORPUS["source"], 1) if source in page]
    assert shown == list(range(1001, 1021, 2))


def test_segments_are_read_across_blocks_and_from_no_others(campaign, olga, large):
    version = corrections.set_scored(olga, large, "1001", False)
    assert version.blocks.filter(start=500).update(content=b"unreadable") == 3
    sources, reference = texts.sources(SIZE), texts.reference(SIZE)
    assert versions.segments(version, [1001, 500]) == [
        versions.Segment(500, sources[499], [reference[499]], scored=True),
        versions.Segment(1001, sources[1000], [reference[1000]], scored=False),
    ]
    assert versions.segments(version, []) == []
    page = campaign.page("/manage/mt/test-sets/new/corrections/", "olga", page=51)
    assert [n for n, source in enumerate(sources, 1) if source in page] == list(range(1001, 1021))
    assert reference[1000] in page and page.count(">not scored<") == 1
