"""WMT25's human evaluation: a record for each paragraph, with a list of ratings for each system.

Its id is the document's and the paragraph's number, from 0. MQM is negated, so higher is better.
"""

import re
from typing import Any

from scoring.errors import InputError
from scoring.formats.scores.collecting import FileScores, RawScore
from scoring.formats.scores.document_ids import wmt25_id
from scoring.formats.scores.json_values import as_cell, values_of_lines
from scoring.formats.scores.model import Labelling
from scoring.formats.scores.pairs import parse_pair
from scoring.formats.streams.content import Content

_OWN_FIELDS = (re.compile(r'"scores"\s*:\s*\{'), re.compile(r'"tgt_text"\s*:\s*\{'))
# The automatic scores leave out the vid_, and so do these, so that the two can be compared.
_ID = re.compile(r"([^#]+)_#_([^#]+)_#_(?:vid_)?([^#]+)_#_(0|[1-9][0-9]{0,8})")
_UNKNOWN_RATER = "unknown"


def recognizes(content: Content) -> bool:
    is_json = content.start.lstrip().startswith("{")
    return is_json and all(field.search(content.start) for field in _OWN_FIELDS)


def read(content: Content, file: FileScores) -> None:
    file.format, file.usual_metric = "WMT25's human evaluation", "human"
    file.higher_is_better = file.by_people = file.has_zero = True
    file.numbering = Labelling(restarts=True, usual_first=0)
    for line, record in values_of_lines(content):
        if isinstance(record, dict) and record.get("scores") == {}:
            continue  # Most paragraphs were shown to no rater.
        match = _ID.fullmatch(as_cell(record.get("doc_id"))) if _has_ratings(record) else None
        if not match:
            raise InputError(
                f"{content.at(line)}: a record needs a “doc_id” like en-cs_CZ_#_news_#_name_#_0, "
                "and “scores” with a list of ratings for each system, each with its “score”."
            )
        pair, domain, name, number = match.groups()
        for system, ratings in record["scores"].items():
            for rating in ratings:
                rater = as_cell(rating.get("annotator"))
                row = RawScore(
                    line,
                    as_cell(rating["score"]),
                    system=as_cell(system),
                    segment=number,
                    document=wmt25_id(pair, domain, name),
                    domain=domain,
                    pair=parse_pair(pair),
                    rater="" if rater == _UNKNOWN_RATER else rater,
                )
                file.add(row)


def _has_ratings(record: Any) -> bool:
    by_system = record.get("scores") if isinstance(record, dict) else None
    return isinstance(by_system, dict) and all(
        isinstance(ratings, list)
        and all(isinstance(one, dict) and "score" in one for one in ratings)
        for ratings in by_system.values()
    )
