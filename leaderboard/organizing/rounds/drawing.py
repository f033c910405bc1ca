"""Which segments a new round may rate, and the passages that it draws from them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from leaderboard.evaluation import versions
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Part, Passage, Phase, Version
from leaderboard.rules import schedule, splits
from scoring.rating.passages import draw_passages

# A passage keeps this many segments of its document on either side.
NEAREST_SEGMENTS = 10


def part_to_rate(phase: Phase) -> Part:
    """Return the part that decides, but all segments while a team could still submit.

    A rater may belong to a team, and must not learn which segments are the hidden ones until then.
    """
    return splits.final_part(phase) if schedule.has_ended(phase) else Part.ALL


def available(version: Version) -> set[int]:
    """Return the positions of the segments that a round may rate."""
    return set(ScoredPart.of(version, part_to_rate(version.test_set.phase)).positions.tolist())


def used_by_rounds(version: Version, planned: Collection[int] = ()) -> set[int]:
    """Return the positions of each document of which a round of the test set has drawn any part.

    The `planned` positions count as drawn.
    """
    passages = Passage.objects.filter(round__test_set=version.test_set_id)
    drawn = set(chain(planned, *passages.values_list("positions", flat=True)))
    documents = version.columns("document").get("document")
    if not documents:
        return drawn
    used = {documents[position] for position in drawn}
    return {position for position, document in enumerate(documents) if document in used}


def count_unused(version: Version, planned: Collection[int] = ()) -> int:
    """Return how many documents are left for a tie-break, or segments if there are no ids."""
    left = available(version) - used_by_rounds(version, planned)
    documents = version.columns("document").get("document")
    return len({documents[position] for position in left} if documents else left)


def draw(version: Version, positions: Collection[int], size: int) -> list[Passage]:
    """Return unsaved passages with about `size` of these segments. They have no outputs yet."""
    columns = version.columns("source", "audio", "document", "domain")
    documents = columns.get("document")
    drawn = draw_passages(
        positions,
        size,
        documents=documents,
        domains=columns.get("domain"),
        sources=columns.get("source"),
        scored=versions.scored_positions(version).tolist(),
    )
    blank = [""] * version.test_set.segment_count
    sources, audio = columns.get("source", blank), columns.get("audio", blank)
    passages = [
        Passage(
            document=documents[its_own[0]] if documents else "",
            positions=its_own,
            sources=[sources[at] for at in its_own],
            audio=[audio[at] for at in its_own],
            outputs={},
        )
        for its_own in drawn
    ]
    if documents and "source" in columns:
        for passage, before, after in _with_neighbours(passages, version, documents):
            passage.sources_before = [sources[at] for at in before]
            passage.sources_after = [sources[at] for at in after]
    return passages


def _with_neighbours(
    passages: Sequence[Passage], version: Version, documents: Sequence[str]
) -> Iterator[tuple[Passage, list[int], list[int]]]:
    """Yield each passage with the positions of its document's scored segments before and after."""
    by_document = defaultdict(list)
    for position in versions.scored_positions(version).tolist():
        by_document[documents[position]].append(position)
    for passage in passages:
        whole = by_document[passage.document]
        start = bisect_left(whole, passage.positions[0])
        end = bisect_right(whole, passage.positions[-1])
        before = whole[max(0, start - NEAREST_SEGMENTS) : start]
        yield passage, before, whole[end : end + NEAREST_SEGMENTS]
