"""Opening a round: drawing its passages, fixing their text, and giving new raters their links."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from leaderboard.evaluation import versions
from leaderboard.models import Passage, Rater, Round, Submission, User
from leaderboard.organizing.rounds import raters
from leaderboard.rules import audit
from scoring.rating.passages import draw_passages


@dataclass(frozen=True)
class RoundRequest:
    """What an organizer asks for. `round` is not saved yet."""

    round: Round
    submissions: Sequence[Submission]
    segments: int
    new_raters: int = 0
    earlier_raters: Sequence[Rater] = ()


@transaction.atomic
def open_round(user: User, request: RoundRequest) -> list[raters.NewLink]:
    """Save the round, and return the links of its new raters. They are not shown again."""
    round_ = request.round
    version = round_.test_set.version
    columns = version.columns("source", "audio", "document", "domain")
    blank = [""] * round_.test_set.segment_count
    drawn = draw_passages(
        versions.scored_positions(version).tolist(),
        request.segments,
        documents=columns.get("document"),
        domains=columns.get("domain"),
    )
    outputs = {one.pk: versions.whole_output(version, one.pk) for one in request.submissions}
    round_.save()
    round_.submissions.set(request.submissions)
    Passage.objects.bulk_create(
        Passage(
            round=round_,
            document=columns.get("document", blank)[positions[0]],
            positions=positions,
            sources=[columns.get("source", blank)[at] for at in positions],
            audio=[columns.get("audio", blank)[at] for at in positions],
            outputs={pk: [texts[at] for at in positions] for pk, texts in outputs.items()},
        )
        for positions in drawn
    )
    audit.record(user, round_.test_set, f"Opened the round of rating “{round_}”.")
    return raters.enrol(round_, request.earlier_raters, request.new_raters)
