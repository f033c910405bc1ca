"""What an upload of scores would do, and what must still be answered. Nothing here is stored."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property

from leaderboard.evaluation.board_ranking import fingerprint
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.models import TestSet, Version
from leaderboard.organizing.outside_scores import routing
from leaderboard.organizing.outside_scores.answers import MetricAnswer, ScoreAnswers
from leaderboard.organizing.outside_scores.describing import MetricDescription
from leaderboard.organizing.outside_scores.effects import MetricEffect, SystemEffect, TestSetEffect
from leaderboard.organizing.outside_scores.matching import LONGEST_NAME, BoardNames, NamedSystem
from leaderboard.organizing.outside_scores.placing import Placer, layout_of
from leaderboard.organizing.outside_scores.reading import SentScores
from scoring.formats.scores import PlacedScores, ScoreSet
from scoring.metrics.mean import has_score
from scoring.wording import listed

# An upload adds no more entries than this to one test set.
MOST_NEW_ENTRIES = 500


class ScoresPlan:
    """The files under the answers so far, on the test sets as they are now."""

    def __init__(
        self, files: SentScores, test_sets: Sequence[TestSet], answers: ScoreAnswers
    ) -> None:
        self.files, self.test_sets, self.answers = files, test_sets, answers
        wanted = [one for one in files.content.sets if not self.answer_for(one.metric).skip]
        self.routes = routing.route(wanted, test_sets, answers)
        self.placer = Placer(answers.first_segments)
        # These go by a metric's name in the files, with one for each of its test sets.
        self.descriptions: dict[str, list[MetricDescription]] = {}
        # These say what cannot be as the answers have it.
        self._conflicts: list[str] = []
        self.effects: list[TestSetEffect] = []
        for test_set in test_sets:
            own = [one for route in self.routes if route.test_set == test_set for one in route.sets]
            if own:
                self.effects.append(self._effect_on(test_set, own))

    def answer_for(self, metric: str) -> MetricAnswer:
        return self.answers.metrics.get(metric, MetricAnswer())

    @cached_property
    def questions(self) -> list[str]:
        """Return a sentence for each answer that is missing."""
        described = [one for of_metric in self.descriptions.values() for one in of_metric]
        sentences = [
            *(route.refusal for route in self.routes),
            *(f"{doubt} Say which is meant." for doubt in self.placer.doubts.values()),
            *(one.name_refusal or one.direction_refusal for one in described),
            *(system.refusal for effect in self.effects for system in effect.systems.values()),
        ]
        return list(dict.fromkeys(filter(None, sentences)))

    @cached_property
    def faults(self) -> list[str]:
        """Return each reason besides the `questions` why the plan cannot be stored."""
        faults = list(dict.fromkeys([*self.placer.faults, *self._conflicts]))
        if faults or self.questions or any(effect.metrics for effect in self.effects):
            return faults
        if self.effects:
            return [f"{self.files.names} names no system that is on the board."]
        if pairs := [route.lang_pair for route in self.routes if not route.is_answered]:
            return [f"{self.files.names} has scores for {listed(pairs)}, which fit no test set."]
        return ["All scores are left out."]

    @property
    def refusals(self) -> list[str]:
        return [*self.faults, *self.questions]

    @property
    def changes_anything(self) -> bool:
        return any(effect.changes_anything for effect in self.effects)

    @property
    def labels(self) -> list[str]:
        """Return the label of each metric that gets scores."""
        found = (metric.measure.label for effect in self.effects for metric in effect.metrics)
        return list(dict.fromkeys(found))

    @property
    def why_unchanged(self) -> str:
        has = "has" if len(self.labels) == 1 else "have"
        return f"{listed(self.labels)} already {has} these scores, so that would change nothing."

    @cached_property
    def digest(self) -> str:
        """Return a value that changes whenever other scores would be stored, or lie below them.

        It leaves out what is said about a new metric, as no number of a preview depends on that.
        """
        return fingerprint(
            [
                (effect.version.pk, [list(_what_it_rests_on(one)) for one in effect.metrics])
                for effect in self.effects
            ]
        )

    def _effect_on(self, test_set: TestSet, sets: Sequence[ScoreSet]) -> TestSetEffect:
        test_set.reload_history()  # The version is read before the scores, so it is never newer.
        version, board = test_set.version, BoardNames(test_set)
        places: dict[str, str] = {}
        for score_set in sets:
            places = dict(score_set.systems) | places
        chosen = self.answers.entries.get(test_set.slug, {})
        systems = board.match(places, chosen, self.answers.unknown)
        if sum(system.is_added for system in systems.values()) > MOST_NEW_ENTRIES:
            self._conflicts.append(f"An upload can add {MOST_NEW_ENTRIES} entries at most.")
        metrics, layout = [], layout_of(version)
        for score_set in sets:
            answer = self.answer_for(score_set.metric)
            described = MetricDescription.of(score_set, answer, version, self.answers.replace)
            self.descriptions.setdefault(score_set.metric, []).append(described)
            if placed := self.placer.place(score_set, layout):
                rated = self._rated(placed, systems)
                metrics.append(self._metric_effect(score_set, placed, described, rated, version))
        self._note_namesakes(test_set, metrics)
        return TestSetEffect(version, board, systems, metrics)

    def _rated(self, placed: PlacedScores, systems: dict[str, NamedSystem]) -> list[NamedSystem]:
        """Return the systems that get these scores, one for each entry."""
        by_target: dict[int | str, NamedSystem] = {}
        for name, table in placed.tables.items():
            system = systems[name]
            if system.gets_scores and has_score(table).any():
                first = by_target.setdefault(system.target, system)
                if first is not system:
                    both = f"“{name[:LONGEST_NAME]}” and “{first.name[:LONGEST_NAME]}”"
                    self._conflicts.append(f"{system.place}: {both} are the same entry.")
        return list(by_target.values())

    def _metric_effect(
        self,
        score_set: ScoreSet,
        placed: PlacedScores,
        described: MetricDescription,
        rated: Sequence[NamedSystem],
        version: Version,
    ) -> MetricEffect:
        before = described.before
        earlier = dict(Outside(before).whole_tables(version.test_set_id)) if before else {}
        replaces_all = self.answers.replace and before is not None
        systems = [
            SystemEffect.of(
                system,
                placed.tables[system.name],
                earlier.get(system.entry.pk) if system.entry else None,
                replaces_all,
            )
            for system in rated
        ]
        return MetricEffect(
            score_set,
            placed,
            before,
            described.measure,
            is_official=self.answers.official == score_set.metric,
            replaces_all=replaces_all,
            systems=systems,
            scored_before=frozenset(pk for pk, table in earlier.items() if has_score(table).any()),
        )

    def _note_namesakes(self, test_set: TestSet, metrics: Sequence[MetricEffect]) -> None:
        names = [metric.measure.name for metric in metrics]
        for metric in metrics:
            if metric.measure.name and names.count(metric.measure.name) > 1:
                self._conflicts.append(
                    f"{test_set} would get two sets of scores named “{metric.measure.label}”. "
                    "Rename one, or leave it out."
                )


def _what_it_rests_on(metric: MetricEffect) -> Iterator[object]:
    yield metric.score_set.metric, metric.replaces_all
    if metric.before:
        yield metric.before.signature, metric.measure.higher_is_better
    for one in metric.systems:
        yield one.system.target, hashlib.sha256(one.table.tobytes()).hexdigest()
