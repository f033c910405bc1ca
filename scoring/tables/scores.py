"""Systems' scores side by side, for the whole test set or segment by segment."""

from collections.abc import Mapping
from typing import Any

from scoring.tables.layout import Table, decimals, write_csv, write_json, write_tables


def format_scores(result: Mapping[str, Any], format: str, *, columns: int = 100) -> str:
    """`result` is the JSON of `deadheat score`. With "segments" in it, a row is a segment."""
    if format == "json":
        return write_json(result)
    signatures = result["segment_signatures" if "segments" in result else "signatures"]
    names = list(signatures)
    keys = ["system", "segment"] if "segments" in result else ["system"]
    rows = _rows(result, names)
    if format == "csv":
        header = [*keys, *names, *(f"{name}_signature" for name in names)]
        return write_csv(header, ([*key, *scores, *signatures.values()] for key, scores in rows))

    places = [decimals(scores[column] for _, scores in rows) for column in range(len(names))]
    about = [result["metrics"][name] for name in names]
    table = Table(
        title="",
        header=[*map(str.capitalize, keys), *(metric["label"] for metric in about)],
        align="l".ljust(len(keys) + len(names), "r"),
        rows=[[*map(str, key), *map("{:.{}f}".format, scores, places)] for key, scores in rows],
        signatures=list(signatures.values()),
        notes=[
            f"For {metric['label']}, lower is better."
            for metric in about
            if not metric["higher_is_better"]
        ],
    )
    return write_tables([table], format, columns)


def _rows(result: Mapping[str, Any], names: list[str]) -> list[tuple[list[Any], list[float]]]:
    if "segments" not in result:
        return [
            ([system["name"]], [system["scores"][name] for name in names])
            for system in result["systems"]
        ]
    return [
        ([system["name"], number], [system["segment_scores"][name][row] for name in names])
        for system in result["systems"]
        for row, number in enumerate(result["segments"])
    ]
