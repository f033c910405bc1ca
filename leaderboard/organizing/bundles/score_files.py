"""Which scores of a bundle's files a test set takes, and what their metrics are called."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.conf import settings

from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import Measure
from leaderboard.organizing.bundles.faults import Faults
from leaderboard.organizing.bundles.files import BundleFiles
from leaderboard.organizing.bundles.listed_scores import ListedScores, metric_name
from leaderboard.organizing.bundles.listed_test_sets import ListedTestSet
from leaderboard.organizing.outside_scores.naming import slug_of
from leaderboard.organizing.outside_scores.reading import MOST_METRICS
from scoring.errors import InputError
from scoring.formats.common.messages import listed as some_of
from scoring.formats.common.messages import shown
from scoring.formats.scores import ScoreSet, read_scores
from scoring.metrics.mean import Mean


@dataclass(frozen=True)
class ChosenScores:
    """One metric's scores for one test set, as its files name the systems and the segments."""

    listed: ListedScores
    score_set: ScoreSet
    metric: Mean
    by_people: bool

    @property
    def measure(self) -> Measure:
        """Return the measure. Its signature depends on the entries' ids, so `storing` renews it."""
        return replace(Outside.prepare(self.metric, {})[0], by_people=self.by_people)


@dataclass
class ScoreChoice:
    chosen: list[ChosenScores] = field(default_factory=list)
    is_whole: bool = True  # If not, a fault hides some metrics.


class ScoreLibrary:
    """Reads a bundle's score files. Those that test sets in a row name are read only once."""

    def __init__(self, files: BundleFiles) -> None:
        self._files = files
        self._read: dict[str, list[ScoreSet] | str] = {}  # by path: its sets, or its fault

    def choose(self, test_set: ListedTestSet, faults: Faults) -> ScoreChoice:
        """Return the metrics that the test set's `outside_scores` name."""
        named = {scores.file for scores in test_set.outside_scores}
        self._read = {path: read for path, read in self._read.items() if path in named}
        choice = ScoreChoice()
        for scores in test_set.outside_scores:
            found = []
            if scores.is_sound:
                with faults.at(scores.place):
                    sets = _of_languages(self._sets_at(scores.file), scores, test_set)
                    found = [_described(one, scores) for one in _of_metric(sets, scores)]
            choice.is_whole &= bool(found)
            choice.chosen += found
        return choice

    def _sets_at(self, path: str) -> list[ScoreSet]:
        if path not in self._read:
            files = self._files.get_all(path)
            try:
                self._read[path] = read_scores(files, limits=settings.LIMITS).sets
            except InputError as error:
                self._read[path] = str(error)
        read = self._read[path]
        if isinstance(read, str):
            raise InputError(read)
        return read


def _of_languages(
    sets: Sequence[ScoreSet], scores: ListedScores, test_set: ListedTestSet
) -> list[ScoreSet]:
    """Return the sets for the pair that the key `lang_pair` names, or else for the test set's."""
    pairs = list(dict.fromkeys(one.lang_pair for one in sets if one.lang_pair))
    has = f"{shown(scores.file)} has scores for {some_of(pairs) if pairs else 'no language pair'}"
    if scores.lang_pair:
        if fitting := [one for one in sets if one.lang_pair.lower() == scores.lang_pair.lower()]:
            return fitting
        raise InputError(f"{has}, and none for “{shown(scores.lang_pair)}”.")
    languages = [test_set.details.get(key, "") for key in ("source_lang", "target_lang")]
    fitting = [one for one in sets if one.is_for(*languages)]
    if not fitting and len(sets) == 1 and sets[0].is_general_table:
        return list(sets)  # Its pair may only be a word of its path, such as a test set's slug.
    if not fitting:
        raise InputError(
            f"{has}, and the test set has other languages. Correct those, or choose with lang_pair."
        )
    if len({one.metric for one in fitting}) < len(fitting):
        raise InputError(f"{has}, of which several fit this test set. Choose with lang_pair.")
    return fitting


def _of_metric(sets: Sequence[ScoreSet], scores: ListedScores) -> Sequence[ScoreSet]:
    """Return the one set that `metric` or `label` names, or all of them if neither is given."""
    wanted = scores.metric or scores.label
    if not wanted:
        if len(sets) > MOST_METRICS:
            raise InputError(f"{shown(scores.file)} has more than {MOST_METRICS} metrics.")
        return sets
    meant = [one for one in sets if one.metric == wanted]
    meant = meant or [one for one in sets if slug_of(one.metric) == slug_of(wanted)]
    if not meant and not scores.metric:
        meant = [one for one in sets if not one.metric] or list(sets)
    if len(meant) != 1:
        names = [one.metric for one in sets if one.metric]
        has = f"scores by {some_of(names)}" if names else "no name for its metric"
        raise InputError(
            f"{shown(scores.file)} has {has}, and “{shown(wanted)}” picks out none. Give the key "
            "metric one of the file's names, or leave out both metric and label to take them all."
        )
    return meant


def _described(score_set: ScoreSet, scores: ListedScores) -> ChosenScores:
    """Return the set with its metric. What the keys leave open, the files must say."""
    label = scores.label or " ".join(score_set.metric.split())
    if not label:
        raise InputError(f"{score_set.label} does not name its metric. Give it a label.")
    try:
        name = metric_name(label)
    except InputError as error:
        raise InputError(f'{error} Write metric = "{shown(label)}" and another label.') from None
    higher_is_better = scores.higher_is_better
    if higher_is_better is None:
        higher_is_better = score_set.higher_is_better
    if higher_is_better is None:
        raise InputError(
            f"{score_set.label} does not say whether higher is better in {label}. "
            "Write higher_is_better = true or false."
        )
    by_people = score_set.by_people if scores.by_people is None else scores.by_people
    return ChosenScores(scores, score_set, Mean(name, label, higher_is_better), by_people)
