"""What `deadheat rank` says of its metrics when it has human ratings beside them."""

from collections.abc import Collection, Sequence

import click

from leaderboard.cli.offline.console import warn
from scoring.inference import Ranking
from scoring.inference.agreement import PairwiseAccuracy, judge_metrics
from scoring.tables.text import printable


def say_which_to_trust(rankings: Sequence[Ranking], by_people: Collection[str]) -> None:
    """Judge the metrics by those that `by_people` names, and print that on standard error."""
    metrics = [ranking for ranking in rankings if ranking.metric not in by_people]
    for people in rankings:
        if metrics and people.metric in by_people:
            found = judge_metrics(people, metrics)
            for line in [found.summary, *map(_line, found.metrics)]:
                click.echo(printable(line), err=True)
            for warning in found.warnings:
                warn(warning)


def _line(one: PairwiseAccuracy) -> str:
    low, high = one.ci
    return (
        f"  {one.label}: {one.accuracy:.0%} of {one.pairs:,} pairs "
        f"(95% interval: {low:.0%} to {high:.0%})"
    )
