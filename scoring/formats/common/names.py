"""Names for systems, from their files."""

import re
from collections import Counter
from collections.abc import Sequence

from scoring.formats.common.messages import shown

# Each of these is short for .tar and the suffix of a compression.
TAR_SHORTHANDS = {"tgz": "gz", "tbz": "bz2", "tbz2": "bz2", "txz": "xz", "tzst": "zst"}
# .tar is not among these, as it is also the code of Tarahumara, as in dev.es-tar.tar.
PACKING_SUFFIXES = ("gz", "gzip", "bz2", "bzip2", "xz", "zst", "zstd", "zip", *TAR_SHORTHANDS)
_PACKINGS = rf"(\.({'|'.join(PACKING_SUFFIXES)}))+"
_FORMAT = r"\.(txt|text|xml|sgml?|jsonl?|ndjson|tsv|csv|tmx|xlsx|parquet)"
_SUFFIXES = rf"(?i)(?<=[^/])({_FORMAT}(\.tar)?|(?<!-tar)\.tar(?=\.))?({_PACKINGS})?$"


def without_packing(name: str) -> str:
    """Return a file's name without suffixes such as .gz and .xz."""
    return re.sub(f"(?i){_PACKINGS}$", "", name, count=1)


def stem(name: str) -> str:
    """Return a file's name without the suffixes of formats. Other dots, as in Claude-3.5, stay."""
    return re.sub(_SUFFIXES, "", name, count=1)


def system_names(systems: Sequence[tuple[str, str | None]]) -> list[str]:
    """Return a unique name for each system, as short as tells it from the others.

    A system is given as the path of its file, and its name inside that file if it has one.
    """
    choices = [_names_by_length(path, inner_name) for path, inner_name in systems]
    names = [options[0] for options in choices]
    for level in range(1, max(map(len, choices), default=0)):
        longer = [options[min(level, len(options) - 1)] for options in choices]
        shared_names = [name for name, count in Counter(names).items() if count > 1]
        for shared in shared_names:
            namesakes = [at for at, name in enumerate(names) if name == shared]
            tells_them_apart = len({longer[at] for at in namesakes}) > 1
            if tells_them_apart:
                for at in namesakes:
                    names[at] = longer[at]
    return numbered_apart([shown(name, 200) for name in names], "{} ({})")


def numbered_apart(names: Sequence[str], pattern: str) -> list[str]:
    """Return the names, with each repeat made unique by `pattern.format(name, number)`."""
    taken: dict[str, None] = {}  # This is a set that keeps its order.
    for name in names:
        unique, number = name, 1
        # A numbered name must not be one that a later item has of its own.
        while unique in taken or (number > 1 and unique in names):
            number += 1
            unique = pattern.format(name, number)
        taken[unique] = None
    return list(taken)


def _names_by_length(path: str, inner_name: str | None) -> list[str]:
    """Return the names that a system could go by, each with more of its path than the last."""
    steps = [step for step in path.split("/") if step not in ("", ".")]
    tails = [stem("/".join(steps[-depth:])) for depth in range(1, len(steps) + 1)]
    name_with_suffix = steps[-1] if steps else ""
    tails += [name_with_suffix, path]
    if not inner_name:
        return tails
    return [inner_name, *(f"{tail}/{inner_name}" for tail in tails)]
