"""The metrics that -m picks among those of score files and those that can be computed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from leaderboard.cli.offline import segment_scores, standings
from leaderboard.cli.offline.evaluation import Evaluation
from leaderboard.cli.offline.score_options import ScoreOptions
from leaderboard.cli.offline.standings import Standings
from scoring.errors import InputError
from scoring.formats.common.names import stem
from scoring.formats.scores import PlacedScores, ScoreSet, SegmentLayout, place_together
from scoring.inference import Entry
from scoring.metrics.mean import Mean, on_scored_segments


@dataclass(frozen=True)
class ChosenMetrics:
    outside: dict[Mean, ScoreSet]
    computed: list[str]
    order: list[str]  # the names of all

    @classmethod
    def among(
        cls, sets: Mapping[str, ScoreSet], typed: Sequence[str], options: ScoreOptions
    ) -> Self:
        """Take each name for one of the files' metrics, and else for one to compute."""
        order = list(dict.fromkeys(segment_scores.find_name(name, sets) or name for name in typed))
        labels = {name: options.name or name for name in order if name in sets}
        if options.name and len(labels) > 1:
            raise InputError("--name is for one metric, and the score files have several. Use -m.")
        lower = segment_scores.lower_ones(sets, options) if labels else set()
        return cls(
            {Mean(label, label, name not in lower): sets[name] for name, label in labels.items()},
            [name for name in order if name not in sets],
            [labels.get(name, name) for name in order],
        )


@dataclass(frozen=True)
class MeasuredTestSet:
    """One test set's standings by the chosen metrics.

    Scores are placed among the segments of any texts, else in `layout`, else among their own.
    """

    chosen: ChosenMetrics
    evaluation: Evaluation | None
    layout: SegmentLayout | None
    first_segment: int | None

    @cached_property
    def outside(self) -> list[Standings]:
        """Return the standings by each of the files' metrics, placed without the others."""
        placed = segment_scores.place(self.chosen.outside, self._layout, self.first_segment)
        return list(map(self._of_scores, self.chosen.outside, placed))

    def each_alone(self) -> list[Standings]:
        return standings.in_order([*self.outside, *self._computed], self.chosen.order)

    def on_the_same_rows(self) -> list[Standings]:
        """Return them all with the same segments, documents and domains, to be combined."""
        if not self.outside:
            return self.each_alone()
        placed = place_together(
            list(self.chosen.outside.values()), self._layout, self.first_segment
        )
        together = map(self._of_scores, self.chosen.outside, placed)
        outside = [
            replace(one, signature=alone.signature)
            for one, alone in zip(together, self.outside, strict=True)
        ]
        # Score files may name documents and domains where the texts do not.
        documents, domains = outside[0].documents, outside[0].domains
        computed = [replace(one, documents=documents, domains=domains) for one in self._computed]
        return standings.in_order([*outside, *computed], self.chosen.order)

    @property
    def _computed(self) -> list[Standings]:
        return standings.computed(self.evaluation) if self.evaluation else []

    @property
    def _layout(self) -> SegmentLayout | None:
        if not self.evaluation:
            return self.layout
        text = self.evaluation.test_set
        return SegmentLayout(text.size, text.ids, text.documents, text.domains)

    def _of_scores(self, metric: Mean, placed: PlacedScores) -> Standings:
        if self.evaluation:
            placed = _beside_outputs(placed, self.evaluation)
        tables = list(placed.tables.values())
        is_labelled = placed.documents or placed.domains
        return Standings(
            metric,
            metric.signature_of(tables if is_labelled else on_scored_segments(tables)),
            [Entry(system, system, table) for system, table in placed.tables.items()],
            placed.documents,
            placed.domains,
            placed.row_of_number,
        )


def _beside_outputs(placed: PlacedScores, evaluation: Evaluation) -> PlacedScores:
    """Return the scores of only the segments that are scored, under the outputs' names."""
    only_scored, rows = evaluation.test_set.only_scored, np.array(evaluation.numbers) - 1
    unclaimed = set(evaluation.names).difference(placed.tables)
    tables = {}
    for name, table in placed.tables.items():
        is_called_after_file = name not in evaluation.names and stem(name) in unclaimed
        own_name = stem(name) if is_called_after_file else name
        unclaimed.discard(own_name)
        tables[own_name] = table[rows]
    return replace(
        placed,
        tables=tables,
        documents=placed.documents and only_scored(placed.documents),
        domains=placed.domains and only_scored(placed.domains),
        row_of_number={number: row for row, number in enumerate(evaluation.numbers)},
    )
