"""Reading and checking all that a bundle has for one test set, before any transaction."""

from dataclasses import asdict, dataclass, field, replace

from leaderboard.evaluation import new_versions, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Submission, Task, TestSet
from leaderboard.organizing import imported_baselines, repeats, testsets
from leaderboard.organizing.bundles import baseline_scores, listed_metrics
from leaderboard.organizing.bundles.baseline_scores import ScoresOfTestSet
from leaderboard.organizing.bundles.faults import Faults
from leaderboard.organizing.bundles.files import BundleFiles
from leaderboard.organizing.bundles.listed_test_sets import ListedBaseline, ListedTestSet
from leaderboard.organizing.bundles.score_files import ScoreLibrary
from leaderboard.organizing.bundles.texts import TextReader
from leaderboard.participating.new_entries import NewEntry
from leaderboard.participating.wanted_output import WantedOutput
from leaderboard.rules import slugs, unclear_columns
from scoring import formats, wording
from scoring.errors import InputError
from scoring.formats.common.messages import listed as some_of
from scoring.formats.common.messages import shown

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
    without_text: list[Submission] = field(default_factory=list)  # new entries that are only rated
    outside_scores: ScoresOfTestSet = field(default_factory=ScoresOfTestSet)
    kept: list[str] = field(default_factory=list)  # the settings that the bundle has otherwise

    @property
    def new_entries(self) -> list[Submission]:
        return [*(one.submission for one in self.baselines), *self.without_text]

    @property
    def brings_references(self) -> bool:
        """Return whether it adds references, or a text that is only rated and so may be one."""
        is_first_with_some = self.first_version and self.first_version.version.reference_count
        return bool(is_first_with_some or any(one.submission.rated_only for one in self.baselines))


def prepare(
    listed: ListedTestSet, task: Task, files: BundleFiles, library: ScoreLibrary, faults: Faults
) -> PreparedTestSet | None:
    """Return the test set ready to be stored, or None if a fault is in the way of that."""
    reader = TextReader(listed, files, faults)
    faults_before = len(faults)
    text = reader.text()
    is_text_whole = len(faults) == faults_before
    choice = library.choose(listed, faults)
    metrics = listed_metrics.choose(listed, choice, faults)
    stored = repeats.stored_at(task, listed.slug, text, metrics)
    if text is None:
        _look_for_baselines(listed, files, faults)
        return None
    handed_out = replace(text, references=[])
    baselines = _baselines(listed, text, stored, files, faults)
    without_text = [_entry(one) for one in listed.baselines if one.rated_only and not one.file]
    scores = baseline_scores.place_all(choice.chosen, listed, handed_out, faults)
    public_part, sample = reader.public_part(text.size), reader.sample(handed_out)
    if not (is_text_whole and metrics and listed.slug and "target_lang" in listed.details):
        return None
    with faults.at(listed.place):
        if stored:
            _require_same(stored, text, metrics)
            return PreparedTestSet(
                listed,
                stored,
                baselines,
                without_text=repeats.with_new_names(stored, without_text),
                kept=_kept(stored, listed, text, metrics, scores),
            )
        test_set = TestSet(
            **{"title": listed.slug, **listed.details},
            task=task,
            method_options=asdict(listed.scoring.method),
            example=sample,
        )
        first = testsets.prepare(test_set, text, metrics)
        without_text += [Submission(name=name, rated_only=True) for name in scores.added]
        return PreparedTestSet(
            listed, test_set, baselines, first, public_part, without_text, scores
        )
    return None


def _entry(baseline: ListedBaseline) -> Submission:
    return Submission(
        name=baseline.name,
        description=baseline.description,
        track=baseline.track,
        rated_only=baseline.rated_only,
    )


def _look_for_baselines(listed: ListedTestSet, files: BundleFiles, faults: Faults) -> None:
    for baseline in listed.baselines:
        if baseline.file:
            with faults.at(baseline.place):
                files.get(baseline.file)


def _baselines(
    listed: ListedTestSet,
    text: formats.TestSetText,
    stored: TestSet | None,
    files: BundleFiles,
    faults: Faults,
) -> list[NewEntry]:
    """Return the baselines that the test set does not have yet."""
    prepared, lang = [], listed.details.get("target_lang", "")
    wanted = WantedOutput.of_new(text, lang, resegment=listed.scoring.resegment)
    for baseline in filter(lambda one: one.file, listed.baselines):
        with faults.at(baseline.place):
            output = _output_of(baseline, files.get(baseline.file), wanted)
            one = imported_baselines.prepare(_entry(baseline), output, wanted)
            prepared += repeats.new_baselines(stored, [one]) if stored else [one]
    return prepared


def _output_of(
    baseline: ListedBaseline, file: formats.File, wanted: WantedOutput
) -> formats.SystemOutput:
    """Return the file's one output, or of several the one that has the baseline's name."""
    with unclear_columns.advising(_HOW_TO_CHOOSE):
        outputs = wanted.read(file, baseline.columns)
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


def _kept(
    stored: TestSet,
    listed: ListedTestSet,
    text: formats.TestSetText,
    metrics: MetricChoice,
    scores: ScoresOfTestSet,
) -> list[str]:
    """Return the name of each setting that the bundle has otherwise than the stored test set."""
    kept = [key for key, value in listed.details.items() if getattr(stored, key) != value]
    if listed.phase and not slugs.find([stored.phase], listed.phase):
        kept.append("phase")
    if listed.scoring.method != stored.method:
        kept.append("method")
    if text.scored != versions.whole(stored.version).scored:
        kept.append("dropped segments")
    measures = metrics.measures(versions.references(stored.version))
    parts = next((measure.parts for measure in measures if measure.parts), ())
    if parts and parts != MetricChoice.of(stored.version).autorank_parts:
        kept.append("AutoRank")
    if not scores.are_stored_in(stored):
        kept.append("outside scores")
    return kept
