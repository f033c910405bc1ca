"""Names for systems, from their files."""

import re
from collections import Counter
from collections.abc import Sequence

from scoring.formats.common.messages import shown

_SUFFIXES = r"(?i)(?<=[^/])(\.(txt|text|xml|sgml?|jsonl?|ndjson|tsv|csv|tmx))?(\.(gz|gzip|zip))*$"


def stem(name: str) -> str:
    """A file's name less the suffixes of formats; other dots, as in Claude-3.5, stay."""
    return re.sub(_SUFFIXES, "", name, count=1)


def system_names(systems: Sequence[tuple[str, str | None]]) -> list[str]:
    """A unique name for each (path, name inside the file), as short as tells them apart."""
    choices = [_choices(path, inner) for path, inner in systems]
    names = [options[0] for options in choices]
    for level in range(1, max(map(len, choices), default=0)):
        for name, count in Counter(names).items():
            if count == 1:
                continue
            same = [i for i, other in enumerate(names) if other == name]
            longer = [choices[i][min(level, len(choices[i]) - 1)] for i in same]
            if len(set(longer)) > 1:
                for i, choice in zip(same, longer, strict=True):
                    names[i] = choice
    return numbered_apart([shown(name, 200) for name in names], "{} ({})")


def numbered_apart(names: Sequence[str], pattern: str) -> list[str]:
    result: dict[str, None] = {}
    for name in names:
        unique, number = name, 1
        while unique in result or (number > 1 and unique in names):
            number += 1
            unique = pattern.format(name, number)
        result[unique] = None
    return list(result)


def _choices(path: str, inner: str | None) -> list[str]:
    parts = [part for part in path.split("/") if part not in ("", ".")]
    tails = [stem("/".join(parts[-depth:])) for depth in range(1, len(parts) + 1)]
    tails.append("/".join(parts[-1:]))
    tails.append(path)
    return [inner, *(f"{tail}/{inner}" for tail in tails)] if inner else tails
