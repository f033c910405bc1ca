"""Reading and checking all that a bundle has for one test set, before any transaction."""

from dataclasses import asdict, dataclass, field, replace

from django.conf import settings

from leaderboard.evaluation import new_versions, versions
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Submission, Task, TestSet
from leaderboard.organizing import imported_baselines, repeats, testsets
from leaderboard.organizing.bundles import listed_scores
from leaderboard.organizing.bundles.faults import Faults
from leaderboard.organizing.bundles.files import BundleFiles
from leaderboard.organizing.bundles.listed_scores import BaselineScores
from leaderboard.organizing.bundles.listed_test_sets import ListedBaseline, ListedTestSet
from leaderboard.organizing.bundles.texts import TextReader
from leaderboard.participating.new_entries import NewEntry
from leaderboard.rules import offered_metrics, slugs, unclear_columns
from scoring import formats, wording
from scoring.errors import InputError
from scoring.formats.common.messages import listed as some_of
from scoring.formats.common.messages import shown
from scoring.metrics import get_metric

_HOW_TO_CHOOSE = (
    'Write the baseline as { file = "...", columns = { output = "...", id = "..." } }, '
    'where id may be "none".'
)


@dataclass(frozen=True)
class PreparedTestSet:
    """A new test set with its first version, or else the stored one that the bundle repeats."""

    listed: ListedTestSet
    test_set: TestSet
    baselines: list[NewEntry]
    first_version: new_versions.PreparedVersion | None = None
    public_part: list[bool] | None = None
    outside_scores: list[BaselineScores] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # the settings that the bundle has otherwise


def prepare(
    listed: ListedTestSet, task: Task, files: BundleFiles, faults: Faults
) -> PreparedTestSet | None:
    """Return the test set ready to be stored, or None if a fault is in the way of that."""
    reader = TextReader(listed, files, faults)
    faults_before = len(faults)
    text = reader.text()
    is_text_whole = len(faults) == faults_before
    metrics = _metric_choice(listed, faults)
    stored = repeats.stored_at(task, listed.slug, text, metrics)
    if text is None:
        _look_for_baselines(listed, files, faults)
        return None
    handed_out = replace(text, references=[])
    baselines = _baselines(listed, handed_out, stored, files, faults)
    outside_scores = listed_scores.read_all(listed, handed_out, files, faults)
    public_part, sample = reader.public_part(text.size), reader.sample(handed_out)
    if not (is_text_whole and metrics and listed.slug and "target_lang" in listed.details):
        return None
    with faults.at(listed.place):
        if stored:
            _require_same(stored, text, metrics)
            return PreparedTestSet(listed, stored, baselines, kept=_kept(stored, listed, text))
        test_set = TestSet(
            **{"title": listed.slug, **listed.details},
            task=task,
            method_options=asdict(listed.scoring.method),
            example=sample,
        )
        first = testsets.prepare(test_set, text, metrics)
        return PreparedTestSet(listed, test_set, baselines, first, public_part, outside_scores)
    return None


def _metric_choice(listed: ListedTestSet, faults: Faults) -> MetricChoice | None:
    """Return the listed metrics, then the outside scores that are not among them.

    The signature of outside scores depends on their baselines' ids, so `storing` fills it in.
    """
    outside = {
        scores.name: Outside.prepare(listed_scores.metric_of(scores), {})[0]
        for scores in listed.outside_scores
    }
    name_of_label = {measure.label.casefold(): name for name, measure in outside.items()}
    names = [name_of_label.get(name.casefold(), name) for name in listed.scoring.metrics]
    usable = []
    for name in names:
        with faults.at(listed.scoring.place_of_metrics or listed.place):
            if name not in outside:
                offered_metrics.require_offered([name])
                get_metric(name, listed.metric_options)
            usable.append(name)
    if usable != names:
        return None
    return MetricChoice([*names, *outside], listed.metric_options, outside)


def _look_for_baselines(listed: ListedTestSet, files: BundleFiles, faults: Faults) -> None:
    for baseline in listed.baselines:
        if baseline.file:
            with faults.at(baseline.place):
                files.get(baseline.file)


def _baselines(
    listed: ListedTestSet,
    handed_out: formats.TestSetText,
    stored: TestSet | None,
    files: BundleFiles,
    faults: Faults,
) -> list[NewEntry]:
    """Return the baselines that the test set does not have yet."""
    prepared, lang = [], listed.details.get("target_lang", "")
    for baseline in filter(lambda one: one.file, listed.baselines):
        with faults.at(baseline.place):
            output = _output_of(baseline, files.get(baseline.file), handed_out, lang)
            entry = Submission(
                name=baseline.name, description=baseline.description, track=baseline.track
            )
            one = imported_baselines.prepare(entry, output, handed_out, lang)
            prepared += repeats.new_baselines(stored, [one]) if stored else [one]
    return prepared


def _output_of(
    baseline: ListedBaseline, file: formats.File, handed_out: formats.TestSetText, lang: str
) -> formats.SystemOutput:
    """Return the file's one output, or of several the one that has the baseline's name."""
    selection = replace(baseline.columns, lang=lang or None)
    with unclear_columns.advising(_HOW_TO_CHOOSE):
        outputs = formats.read_outputs(
            file, handed_out, selection=selection, limits=settings.LIMITS
        )
    for output in outputs:
        if len(outputs) == 1 or output.name == baseline.name:
            return output
    names = some_of([output.name for output in outputs])
    raise InputError(f"{shown(file.name)} holds {names}. Call the baseline as one of them.")


def _require_same(stored: TestSet, text: formats.TestSetText, metrics: MetricChoice) -> None:
    if differing := repeats.differences(stored, text, metrics):
        raise InputError(
            f"The task has this test set already, with other {wording.listed(differing)}. "
            "Give this one another slug, or correct that one on the site."
        )


def _kept(stored: TestSet, listed: ListedTestSet, text: formats.TestSetText) -> list[str]:
    """Return the name of each setting that the bundle has otherwise than the stored test set."""
    kept = [key for key, value in listed.details.items() if getattr(stored, key) != value]
    if listed.phase and not slugs.find([stored.phase], listed.phase):
        kept.append("phase")
    if listed.scoring.method != stored.method:
        kept.append("method")
    if text.scored != versions.whole(stored.version).scored:
        kept.append("dropped segments")
    if listed.outside_scores:
        kept.append("outside scores")
    return kept
