"""Finding the records in a JSON value, which may hold them by row, by id or by column."""

import re
from collections.abc import Collection
from typing import Any

from scoring.errors import InputError
from scoring.formats.common.languages import is_language
from scoring.formats.common.messages import counted, listed, shown
from scoring.formats.streams.content import Content
from scoring.formats.tables.columns import meaning_of_name
from scoring.formats.tables.reader import MOST_COLUMNS, SAMPLE_ROWS

JsonObject = dict[str, Any]

_TEXTS = ("source", "reference", "output", "result", "text")
_MOST_FIELD_NAMES = 50
_DIGIT = re.compile(r"\d")
_ONE_WORD = re.compile(r"[!-~]*")
_ADVICE = "Write the file as one array with an object for each segment."


def records_in(document: list[Any] | JsonObject, content: Content) -> list[JsonObject]:
    """Return an object for each segment, or refuse a value that can be read in two ways."""
    if isinstance(document, list):
        return _of_array(document, None, content)
    records = _of_object(document, None, content)
    return [document] if records is None else records


def _of_array(items: list[Any], name: str | None, content: Content) -> list[JsonObject]:
    """Return the records of an array. `name` is the key that it stands under, if any."""
    content.limit_segments(len(items))
    if items and all(isinstance(item, list) for item in items):
        width = len(items[0])
        is_grid = all(len(item) == width for item in items)
        if is_grid and width > len(items):
            raise _two_readings(
                content, f"{counted(len(items), 'segment')} of {width} texts", f"{width} segments"
            )
        if is_grid and not name:
            numbers = [str(number) for number in range(1, width + 1)]
            return [dict(zip(numbers, item, strict=True)) for item in items]
    return [_as_record(item, name) for item in items]


def _of_object(value: JsonObject, name: str | None, content: Content) -> list[JsonObject] | None:
    """Return the records of an object, or None if it is itself one record."""
    parts: JsonObject = {
        key: item for key, item in value.items() if item and isinstance(item, dict | list)
    }
    is_wrapper = len(value) == len(parts) == 1 and not all(map(str.isdigit, value))
    if _are_ids(value) and not is_wrapper:
        return _by_id(value, name, content)
    if _is_split_frame(value):
        return _of_split_frame(value, content)
    series = {key: part for key, part in parts.items() if isinstance(part, list) or _are_ids(part)}
    if _has_own_text(value, series, content):
        return None
    if len(parts) == 1 and not series:
        [(key, part)] = parts.items()
        return _of_object(part, key, content)
    if series:
        return _of_series(_without_labels(series), content)
    # All that is left is an object of texts or of objects, with words for its keys.
    if not parts:
        return None if len(value) < 2 or _are_names(value) else _by_id(value, name, content)
    has_named_fields = any(map(_are_names, parts.values()))
    if has_named_fields and not _are_names(value):
        return _by_id(value, name, content)
    if has_named_fields or len(parts) < len(value):
        return None
    if _are_names(value):
        return _of_series(parts, content)
    raise _ids_or_fields(value, content)


def _of_series(series: JsonObject, content: Content) -> list[JsonObject] | None:
    """Return the records of lists that run in parallel, or of objects that share their ids."""
    first_name, first = next(iter(series.items()))
    if len(series) == 1:
        read = _of_array if isinstance(first, list) else _of_object
        return read(first, first_name, content)
    is_short = len(series) > MOST_COLUMNS or len(first) <= len(series)
    if is_short and not _are_names(series) and not _has_ids(first):
        raise _ids_or_fields(series, content)
    are_alike = len({(type(part), len(part)) for part in series.values()}) == 1
    if not are_alike or all(map(_holds_objects, series.values())):
        sizes = [f"{name} ({counted(len(part), 'item')})" for name, part in series.items()]
        raise InputError(
            f"{content.label} holds {listed(sizes)}, which are not the columns of one table. "
            "Keep only the one that is meant, or give each an item for every segment."
        )
    content.limit_segments(len(first))
    if isinstance(first, list):
        return [dict(zip(series, row, strict=True)) for row in zip(*series.values(), strict=True)]
    for name, part in series.items():
        if part.keys() != first.keys():
            raise InputError(
                f"{content.label}: “{shown(first_name)}” and “{shown(name)}” have different ids."
            )
    rows = {id: {name: part[id] for name, part in series.items()} for id in first}
    return _with_ids(list(rows), list(rows.values()))


def _by_id(value: JsonObject, name: str | None, content: Content) -> list[JsonObject]:
    content.limit_segments(len(value))
    first = next(iter(value.values()))
    is_long_list = isinstance(first, list) and len(first) > len(value)
    if _has_ids(first) or (is_long_list and not all(map(str.isdigit, value))):
        raise _ids_or_fields(value, content)
    return _with_ids(list(value), [_as_record(item, name) for item in value.values()])


def _with_ids(ids: list[Any], records: list[JsonObject]) -> list[JsonObject]:
    """Return the records with their ids in a field, unless they have better ids of their own."""
    names = {name for record in records[:SAMPLE_ROWS] for name in record}
    # A data frame numbers its rows from 0, whether or not a column identifies them.
    are_row_numbers = all(id == str(number) for number, id in enumerate(ids))
    if "id" in names or (are_row_numbers and "id" in map(meaning_of_name, names)):
        return records
    return [{"id": id, **record} for id, record in zip(ids, records, strict=True)]


def _is_split_frame(value: JsonObject) -> bool:
    """Return whether this is the names of columns beside rows, as pandas's "split" writes them."""
    names, rows = value.get("columns"), value.get("data")
    return (
        isinstance(names, list)
        and isinstance(rows, list)
        and all(isinstance(name, str) for name in names)
        and all(isinstance(row, list) for row in rows)
    )


def _of_split_frame(value: JsonObject, content: Content) -> list[JsonObject]:
    names, rows, ids = value["columns"], value["data"], value.get("index")
    content.limit_segments(len(rows))
    if len(set(names)) < len(names):
        raise InputError(f"{content.label}: two of its columns have the same name.")
    for number, row in enumerate(rows, 1):
        if len(row) != len(names):
            raise InputError(
                f"{content.label}, record {number}: {counted(len(row), 'value')}, where the "
                f"table has {counted(len(names), 'column')}."
            )
    records = [dict(zip(names, row, strict=True)) for row in rows]
    return _with_ids(ids, records) if isinstance(ids, list) and len(ids) == len(rows) else records


def _has_own_text(value: JsonObject, series: JsonObject, content: Content) -> bool:
    """Return whether an object is one segment, and not a wrapper with a label such as "source"."""
    if len(value) > _MOST_FIELD_NAMES:
        return False
    texts = {
        key: item
        for key, item in value.items()
        if isinstance(item, str) and meaning_of_name(key) in _TEXTS
    }
    rivals = [
        key
        for key, part in series.items()
        if _meaning(key) not in ("reference", "result") and not _holds_only_words(part)
    ]
    if not texts or not rivals:
        return bool(texts)
    if _holds_only_words(texts):
        return False
    raise _two_readings(
        content, f"one segment, in {listed(list(texts))}", f"the segments in {listed(rivals)}"
    )


def _without_labels(series: JsonObject) -> JsonObject:
    """Leave out a list such as "languages": ["en", "de"], which describes the whole file."""
    texts = {
        key: part
        for key, part in series.items()
        if _meaning(key) in (*_TEXTS, "id") or not _holds_only_words(part)
    }
    sizes = set(map(len, texts.values()))
    return {key: part for key, part in series.items() if len(part) in sizes} or series


def _as_record(item: Any, name: str | None) -> JsonObject:
    return item if isinstance(item, dict) else {name or "text": item}


def _meaning(key: str) -> str | None:
    return meaning_of_name(key) or meaning_of_name(key.removesuffix("s"))


def _are_ids(keys: Collection[str]) -> bool:
    """Return whether all the keys have a digit, and are not just names such as ref1 and ref2."""
    has_digits = bool(keys) and all(map(_DIGIT.search, keys))
    return has_digits and (len(keys) > _MOST_FIELD_NAMES or not all(map(_meaning, keys)))


def _has_ids(value: Any) -> bool:
    return isinstance(value, dict) and _are_ids(value)


def _are_names(keys: Collection[str]) -> bool:
    """Return whether the keys are few, and one is a known name of a field or of a language."""
    return len(keys) <= _MOST_FIELD_NAMES and any(_meaning(key) or is_language(key) for key in keys)


def _items(part: list[Any] | JsonObject) -> Collection[Any]:
    return part.values() if isinstance(part, dict) else part


def _holds_objects(part: list[Any] | JsonObject) -> bool:
    return any(isinstance(item, dict) for item in _items(part))


def _holds_only_words(part: list[Any] | JsonObject) -> bool:
    return all(isinstance(item, str) and _ONE_WORD.fullmatch(item) for item in _items(part))


def _ids_or_fields(value: JsonObject, content: Content) -> InputError:
    keys = listed(list(value), 3)
    return _two_readings(content, f"segments with the ids {keys}", "columns with those names")


def _two_readings(content: Content, one: str, other: str) -> InputError:
    return InputError(f"{content.label} could hold {one}, or {other}. {_ADVICE}")
