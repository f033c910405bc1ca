"""What the heading of a column says that it holds."""

import re
from collections.abc import Sequence

# Where a table has several headings of one role, the earliest in its list is taken.
_HEADINGS = {
    "system": "system systemid systemname sys sysname model sysid modelname mtsystem submission",
    "segment": "segment segmentid seg segid line id globalsegid lineid itemid sentenceid sentid "
    "segmentnumber linenumber segmentindex index idx docsegid",
    "score": "score rating value scores",
    "document": "doc docid documentid docname documentname document",
    "domain": "domain genre",
    "metric": "metric metricname metricid measure criterion dimension aspect",
    "rater": "rater raterid annotator annotatorid user userid username worker workerid judge "
    "evaluator login",
    "item_type": "itemtype type",
    "pair": "lp langpair languagepair langs languages pair",
    "source_lang": "srclang sourcelang sourcelanguage srclanguage",
    "target_lang": "tgtlang trglang targetlang targetlanguage tgtlanguage lang language",
    "time": "endtime timeend timestamp",
    "paragraphs": "paragraphs",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_NO_SCORE = re.compile(
    r"(?i).*[ _-](id|time|len|length|count)|time(_?start)?|start(time)?|end|date|year|duration"
    r"|seconds|length|batch|((n|num|src|source|ref|tgt|target)[ _-])?(words|tokens|chars)"
)
_UNNAMED = re.compile(r"(?i)|unnamed: \d+")


def plain_heading(cell: str) -> str:
    return re.sub(r"[\s_-]", "", cell.lower())


def role_of(cell: str) -> str | None:
    return _ROLES.get(plain_heading(cell))


def find_roles(header: Sequence[str]) -> dict[str, int]:
    """Return the index of the column for each role that the header names."""
    names = list(map(plain_heading, header))
    found: dict[str, int] = {}
    for heading, role in _ROLES.items():
        if heading in names:
            found.setdefault(role, names.index(heading))
    return found


def is_unnamed(cell: str) -> bool:
    """Return whether a heading is empty, or what pandas makes of an empty one."""
    return bool(_UNNAMED.fullmatch(cell))


def may_name_scores(cell: str) -> bool:
    """Return whether a column of numbers under this heading could be a system's or a metric's."""
    return not (role_of(cell) or is_unnamed(cell) or _NO_SCORE.fullmatch(cell))
