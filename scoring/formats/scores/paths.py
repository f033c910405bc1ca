"""What a file's path says of its scores: their system, metric and language pair."""

import re
from dataclasses import dataclass

from scoring.formats.common.messages import shown
from scoring.formats.common.names import stem
from scoring.formats.scores.pairs import LanguagePair, pair_in
from scoring.formats.streams.content import Content

_METRIC = re.compile(
    r"(?i)(x?comet(kiwi)?|metricx|bleurt|gemba|bert_?score|bleu|chrf|ter|rouge(lsum|l)?|mqm|esa)"
    r"(?![a-z]).*"
)
_FILLERS = ("seg", "score", "scores")


@dataclass(frozen=True)
class PathClues:
    """The names that serve where the content of a file has none."""

    system: str
    metric: str  # as in GPT-4.comet.txt
    pair: LanguagePair
    folder: str


def is_metric_name(name: str) -> bool:
    """Return whether a name starts as that of a well-known metric does."""
    return bool(_METRIC.fullmatch(name))


def clues_of(content: Content) -> PathClues:
    """Return what a path such as en-de/GPT-4.1.comet.txt says. Other dots stay in the name."""
    folders = re.split(r"[/\\]", content.file.name)[:-1]
    parts = stem(content.name).split(".")
    pairs = [pair for word in (*folders, *parts) if (pair := pair_in(word))]
    parts = [part for part in parts if not pair_in(part)] or parts
    while len(parts) > 1 and parts[-1].lower() in _FILLERS:
        parts.pop()
    metric = parts.pop() if len(parts) > 1 and is_metric_name(parts[-1]) else ""
    named_folders = [name for name in folders if name.strip(".") and not pair_in(name)]
    return PathClues(
        system=shown(".".join(parts), 200),
        metric=shown(metric, 200),
        pair=pairs[-1] if pairs else LanguagePair(),
        folder=shown(stem(named_folders[-1]), 200) if named_folders else "",
    )
