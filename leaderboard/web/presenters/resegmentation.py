"""What the pages say of resegmentation: the form of an output, and how an entry was cut."""

from dataclasses import dataclass

from django.urls import reverse

from leaderboard.evaluation import versions
from leaderboard.models import Submission, TestSet
from leaderboard.participating import entry_texts
from leaderboard.rules.access import PhaseRole
from leaderboard.web.presenters.elements import Link
from scoring.resegmentation import LONGEST_DOCUMENT

_SEGMENTS_SHOWN = 5
_CHARACTERS_AT_EACH_END = 150
_UNITS = {"word": "words", "char": "characters"}


@dataclass(frozen=True)
class WantedForm:
    """What the page for submitting asks for, where the test set has resegmentation."""

    documents: int  # 0 if the whole test set is one document
    first_document: str
    longest: str  # such as "100,000 words"


@dataclass(frozen=True)
class CutRow:
    number: int
    output: str
    reference: str


@dataclass(frozen=True)
class CutView:
    """How an entry is cut. It has rows and a link only for whoever may see the references."""

    explanation: str
    rows: list[CutRow]
    url: str


def wanted_form(test_set: TestSet) -> WantedForm | None:
    unit = test_set.version.resegment
    if not unit:
        return None
    ids = entry_texts.document_ids(test_set)
    return WantedForm(len(ids), ids[0] if ids else "", f"{LONGEST_DOCUMENT:,} {_UNITS[unit]}")


def document_links(test_set: TestSet) -> list[Link]:
    """Return the link to the list of documents, if outputs may come by document."""
    version = test_set.version
    if not version.resegment or not version.blocks.filter(column="document").exists():
        return []
    url = reverse("document-ids", args=[test_set.task.slug, test_set.slug])
    return [Link("List of documents", url)]


def cut_view(role: PhaseRole, entry: Submission) -> CutView | None:
    latest = entry.test_set.version
    if not entry_texts.is_cut(latest, entry):
        return None
    explanation = "Its text is cut to the reference's segments before it is scored."
    if not latest.resegment:
        explanation = f"It came by document, while the test set had resegmentation. {explanation}"
    if not role.sees_data:
        secret = "The cut would give the references away, so you see it only if they are released."
        return CutView(f"{explanation} {secret}", [], "")
    version = entry_texts.version_with_cut(entry)
    if version is None:
        return CutView(f"{explanation} No worker has cut it yet.", [], "")
    if version != latest:
        explanation += f" This cut is for version {version.number}."
    cut = versions.whole_output(version, entry.pk)
    numbers = (versions.scored_positions(version)[:_SEGMENTS_SHOWN] + 1).tolist()
    rows = [
        CutRow(
            number=one.number,
            output=_both_ends(cut[one.number - 1]),
            reference=_both_ends(next(filter(None, one.references), "")),
        )
        for one in versions.segments(version, numbers)
    ]
    arguments = [role.task.slug, entry.test_set.slug, entry.pk]
    return CutView(explanation, rows, reverse("submission-cut", args=arguments))


def _both_ends(segment: str) -> str:
    """Shorten a long segment in its middle, as its ends show where it was cut."""
    kept = _CHARACTERS_AT_EACH_END
    return segment if len(segment) <= 2 * kept else f"{segment[:kept]} […] {segment[-kept:]}"
