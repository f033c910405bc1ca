"""Taking typed values from a table of TOML. A bad value is noted as a fault, and left out."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from datetime import date, datetime
from difflib import get_close_matches
from typing import Any, Self, TypeVar
from zoneinfo import ZoneInfo

from django.db import models

from leaderboard.organizing.bundles.faults import Faults
from scoring.errors import InputError
from scoring.formats.common.messages import shown

T = TypeVar("T")

_EXPECTED = {
    str: "text in quotation marks",
    bool: "true or false",
    int: "a whole number",
    dict: "a table",
    list: "a list in square brackets",
}


class TomlTable:
    """One table, and its place for messages. It remembers which keys were asked for."""

    def __init__(self, values: dict[str, Any], place: str, faults: Faults) -> None:
        self.values = values
        self.place = place
        self.faults = faults
        self._known_keys: set[str] = set()

    def place_of(self, key: str) -> str:
        return f"{self.place}, {shown(key)}"

    def refuse(self, key: str, problem: str) -> None:
        self.faults.add(self.place_of(key), problem)

    def require(self, *keys: str) -> None:
        for key in keys:
            if key not in self.values:
                self.refuse(key, "This key is missing.")

    def get(self, key: str, kind: type[T]) -> T | None:
        """Return the key's value, or None if it is missing or of another type."""
        with self.faults.at(self.place_of(key)):
            return _checked(self.values[key], kind) if self._has(key) else None
        return None

    def text(self, key: str) -> str:
        return self.get(key, str) or ""

    def path(self, key: str) -> str:
        if self.values.get(key) == "":
            self.refuse(key, "This must be the path of a file, and it is empty.")
        return self.text(key)

    def texts(self, key: str) -> list[str] | None:
        with self.faults.at(self.place_of(key)):
            return _texts(self.values[key]) if self._has(key) else None
        return None

    def table(self, key: str) -> Self:
        """Return the table at the key, which is empty if there is none."""
        return type(self)(self.get(key, dict) or {}, self.place_of(key), self.faults)

    def tables(self, key: str, noun: str, named_by: str) -> Iterator[Self]:
        """Yield each table of a list. Messages call it by its key `named_by`, or by its number."""
        items = self.values[key] if self._has(key) else []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            self.refuse(key, f"This must be a list of tables. Start each with [[{key}]].")
            return
        for number, values in enumerate(items, 1):
            name = values.get(named_by)
            label = f"“{shown(name)}”" if name and isinstance(name, str) else number
            yield type(self)(values, f"{self.place}, {noun} {label}", self.faults)

    def settings(
        self, model: type[models.Model], names: Iterable[str], zone: ZoneInfo | None = None
    ) -> dict[str, Any]:
        """Return the given values of a model's fields. A date without an offset is in `zone`."""
        found = {}
        for name in filter(self._has, names):
            with self.faults.at(self.place_of(name)):
                found[name] = _field_value(model._meta.get_field(name), self.values[name], zone)
        return found

    def options(self, key: str, defaults: Any) -> Any:
        """Return a dataclass that checks its own fields, with the values of the key's table."""
        table = self.table(key)
        options = defaults
        for name in filter(table._has, [field.name for field in fields(defaults)]):
            with self.faults.at(table.place_of(name)):
                value = table.values[name]
                value = _checked(value, str) if isinstance(value, str) else value
                options = replace(options, **{name: value})
        table.refuse_other_keys()
        return options

    def refuse_other_keys(self) -> None:
        """Note each key that nobody has asked for."""
        for key in self.values:
            if key not in self._known_keys:
                self.refuse(key, f"There is no such key. {suggestion(key, self._known_keys)}")

    def _has(self, key: str) -> bool:
        self._known_keys.add(key)
        return key in self.values


def suggestion(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that names the choice most like the word, or else all of them."""
    ordered = sorted(choices)
    if similar := get_close_matches(word[:100].lower(), ordered, n=1):
        return f"Did you mean “{shown(similar[0])}”?"
    return f"Choose from: {', '.join(map(shown, ordered))}." if ordered else "There are none."


def _checked(value: Any, kind: type[T]) -> T:
    if type(value) is not kind:
        raise InputError(f"This must be {_EXPECTED[kind]}, not {_as_written(value)}.")
    if kind is str and "\0" in str(value):
        raise InputError("This holds a NUL character. Remove it.")
    return value


def _as_written(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    return f"the text “{shown(value, 40)}”" if isinstance(value, str) else str(value).lower()[:40]


def _texts(value: Any) -> list[str]:
    return [_checked(item, str).strip() for item in _checked(value, list)]


def _field_value(field: Any, value: Any, zone: ZoneInfo | None) -> Any:
    """Return the value as the model's field would hold it, or refuse it."""
    match field:
        case models.DateTimeField():
            value = _moment(value, zone)
        case models.BooleanField():
            value = _checked(value, bool)
        case models.IntegerField():
            value = _checked(value, int)
        case models.JSONField():
            value = _texts(value)
        case models.TextField():
            value = _checked(value, str).replace("\r\n", "\n").strip()
        case _:
            value = " ".join(_checked(value, str).split())
    if field.choices and value not in dict(field.choices):
        raise InputError(f"“{shown(value)}” is no choice. {suggestion(value, dict(field.choices))}")
    return field.clean(value, None)


def _moment(value: Any, zone: ZoneInfo | None) -> datetime:
    """Return a date with a time of day. It may be in quotation marks, as the API writes it."""
    moment = _parsed(value) if isinstance(value, str) else value
    if not isinstance(moment, datetime):
        raise InputError(
            "This must be a date with a time of day, such as 2027-05-31T23:59:00, "
            f"not {_as_written(value)}."
        )
    if moment.tzinfo:
        return moment
    moment = moment.replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise InputError(
            f"The clocks in {zone} change at that time. Add an offset, such as +01:00."
        )
    return moment


def _parsed(text: str) -> date | None:
    """Return the date or the moment in ISO 8601. A date alone does not become its midnight."""
    for kind in (date, datetime):
        try:
            return kind.fromisoformat(text)
        except ValueError:
            continue
    return None
