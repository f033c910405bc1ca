"""Finding a score file's documents among a test set's, and the domains that WMT's ids hold."""

import re
from collections import defaultdict
from collections.abc import Sequence

from scoring.formats.scores.model import SegmentLayout
from scoring.formats.scores.pairs import parse_pair

# A WMT25 id is a language pair, a domain and a name, and perhaps the number of a paragraph.
_JOINT = "_#_"
_WMT24_ID = re.compile(r"test-[a-z]{2,3}-([a-z]+)_.+")
_CANARY = "canary"


def wmt25_id(pair: str, domain: str, name: str) -> str:
    """Return the id that WMT25's sources give a document, if all of its parts are known."""
    return _JOINT.join((pair, domain, name)) if pair and domain and _JOINT not in name else name


def domains_in(documents: Sequence[str]) -> list[str] | None:
    """Return each segment's domain, if all the document ids hold one as WMT's do."""
    domain_of = {document: _domain_in(document) for document in set(documents)}
    if not all(domain for document, domain in domain_of.items() if document):
        return None
    return [domain_of[document] for document in documents]


class DocumentIndex:
    """The rows of each document of a test set. It is empty if the test set has no documents."""

    def __init__(self, layout: SegmentLayout) -> None:
        has_wmt25_ids = bool(layout.ids) and all(_JOINT in one for one in layout.ids or ())
        documents = layout.documents or (layout.ids if has_wmt25_ids else None) or ()
        self.of_row = [_JOINT.join(document.split(_JOINT)[:3]) for document in documents]
        self.rows: dict[str, list[int]] = defaultdict(list)
        for row, document in enumerate(self.of_row):
            self.rows[document].append(row)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for document in self.rows:
            self._by_name[_name_in(document)].append(document)

    def find(self, document: str) -> str | None:
        """Return the test set's id for a document of a score file, if it has that document."""
        if document in self.rows:
            return document
        namesakes = self._by_name.get(_name_in(document), [])
        found = [one for one in namesakes if _may_be_same(one, document)]
        return found[0] if len(found) == 1 else None


def _name_in(document: str) -> str:
    """Return a document's own name. WMT25's sources put vid_ before some that its scores do not."""
    parts = document.split(_JOINT)
    return " ".join(parts[2 if len(parts) > 2 else 0].removeprefix("vid_").split())


def _may_be_same(one: str, other: str) -> bool:
    """Return whether two ids of one name agree in any language pair and domain that both state."""
    first, second = one.split(_JOINT), other.split(_JOINT)
    if min(len(first), len(second)) < 3:
        return True
    return first[1] == second[1] and parse_pair(first[0]).agrees_with(parse_pair(second[0]))


def _domain_in(document: str) -> str:
    if len(parts := document.split(_JOINT)) > 2:
        return parts[1]
    if match := _WMT24_ID.fullmatch(document):
        return match[1]
    return _CANARY if document == _CANARY else ""
