"""Reading scores from texts, and seeing them as plain values."""

import json

from scoring.formats import File
from scoring.formats.scores import read_scores


def sets_of(files, **options):
    """The sets in {name: content}, or in one content that is called scores.tsv."""
    files = files if isinstance(files, dict) else {"scores.tsv": files}
    given = [
        File.from_bytes(name, content.encode() if isinstance(content, str) else content)
        for name, content in files.items()
    ]
    return read_scores(given, **options).sets


def only_set(files):
    [found] = sets_of(files)
    return found


def values(found, layout=None, first_segment=None):
    """Each system's score for each segment, with None where it has none."""
    return {
        system: [total / count if count else None for total, count in table.tolist()]
        for system, table in found.place(layout, first_segment).tables.items()
    }


def dropped(found):
    return {rows.reason: rows.count for rows in found.dropped}


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)
