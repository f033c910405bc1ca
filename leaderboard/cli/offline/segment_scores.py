"""What `deadheat rank --segment-scores` ranks: a table of scores that were made elsewhere."""

from dataclasses import dataclass

from leaderboard.cli.offline.console import progress, warn
from scoring.errors import InputError
from scoring.formats import File, Limits
from scoring.formats.documents import read_document_ids
from scoring.formats.scores.ratings import read_ratings
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import base_name
from scoring.inference import Entry, Method, Ranking
from scoring.inference.ratings import rank_ratings
from scoring.metrics.mean import Mean, to_statistics

# Columns in the wrong order can name so many systems that their statistics would fill the memory.
# So a table may have only as many scores as this many systems have on the largest test set.
_MOST_FULL_SYSTEMS = 50


@dataclass(frozen=True)
class ScoresFile:
    """What a table of scores holds, as statistics."""

    metric: Mean
    entries: list[Entry]
    documents: list[str] | None
    places: dict[str, int]  # each segment's row of the statistics

    @property
    def signature(self) -> str:
        return self.metric.signature_of(entry.statistics for entry in self.entries)


def rank_table(
    path: str, name: str | None, higher_is_better: bool, docs: str | None, method: Method
) -> Ranking:
    """Rank the systems of the table at `path`. `docs` is the path of a file of document ids."""
    table = read_scores(path, name, higher_is_better, docs)
    with progress(f"Ranking by {table.metric.name}") as report:
        return rank_ratings(
            table.metric,
            table.entries,
            signature=table.signature,
            documents=table.documents,
            method=method,
            progress=report,
        )


def read_scores(
    path: str, name: str | None, higher_is_better: bool, docs: str | None
) -> ScoresFile:
    limits = Limits.from_environment()
    file = File.from_path(path)
    ratings = read_ratings(file, limits=limits)
    for warning in ratings.warnings:
        warn(warning)
    documents = read_document_ids(Content(File.from_path(docs), limits)) if docs else None
    places = ratings.places(len(documents)) if documents else ratings.in_order()
    if len(places) * len(ratings.scores) > _MOST_FULL_SYSTEMS * limits.segments:
        raise InputError(
            f"{ratings.label} names {len(ratings.scores):,} systems and {len(places):,} segments. "
            "Are the columns system, segment and score in that order?"
        )
    name = name or base_name(file.name).partition(".")[0] or "score"
    metric = Mean(name, name, higher_is_better)
    entries = [
        Entry(system, system, to_statistics(scores, places, len(places)))
        for system, scores in ratings.scores.items()
    ]
    return ScoresFile(metric, entries, documents, places)
