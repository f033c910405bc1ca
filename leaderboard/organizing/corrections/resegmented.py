"""What a correction does to the entries of a test set with resegmentation."""

from collections.abc import Iterator

from leaderboard.evaluation.resegmenting import setting
from leaderboard.organizing.corrections.applying import NextVersion
from scoring import formats
from scoring.wording import counted


def consequences(made: NextVersion) -> Iterator[str]:
    """Yield sentences for the preview. A test set that never had resegmentation gets none."""
    before, after = made.difference.before, made.difference.after
    if bool(made.version.resegment) != bool(made.follows.resegment):
        state = "on" if made.version.resegment else "off"
        yield f"It turns resegmentation {state}. {setting.what_a_change_does(made.follows)}".strip()
    if not made.version.resegment:
        return
    if before.documents != after.documents:
        yield (
            "Participants get the new list of documents, so tell them. An entry that came for the "
            "old documents stays, and is cut across each boundary that is gone or has moved."
        )
    elif after.references and before.references != after.references:
        yield "Each entry is cut again, to the new references."
    if before.scored != after.scored:
        yield "The words that are cut to a dropped segment are dropped with it."
    if (before.scored, before.references) != (after.scored, after.references):
        yield from _about_blanks(after)


def _about_blanks(text: formats.TestSetText) -> Iterator[str]:
    blank = sum(not "".join(row).strip() for row in zip(*text.references, strict=True))
    if blank:
        yield (
            f"With no reference in {counted(blank, 'segment')}, what a system has for that part "
            "goes to the neighbours, and counts as errors there. To leave a segment out, drop it "
            "and keep its reference."
        )
