"""The TOML file that lists the test sets of `deadheat overall`."""

import json
import tomllib
from collections import Counter
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from leaderboard.cli.offline.options import Settings
from leaderboard.cli.offline.score_options import ScoreOptions
from scoring.errors import InputError
from scoring.formats import File, Limits
from scoring.formats.streams.content import Content
from scoring.inference import Method
from scoring.inference.draws import DrawLayout
from scoring.metrics import MetricOptions

Shape = TypeVar("Shape")

_SETTINGS = [field.name for kind in (MetricOptions, Method) for field in fields(kind)]
_ABOUT_SCORES = {"lang_pair", "first_segment", "lower_is_better_for"}


class OverallItem(BaseModel):
    """One test set. Its further keys are options of the metrics or of the significance test."""

    model_config = ConfigDict(extra="allow")

    slug: str = Field(pattern=r"^\S+$")
    source: str | None = None
    references: list[str] = []
    documents: str | None = None
    resegment: bool | None = None  # in the place of --resegment
    scores: str | list[str] = []
    lang_pair: str | None = None
    first_segment: Literal[0, 1] | None = None
    lower_is_better_for: list[str] | None = None
    metrics: list[str] = []  # in the place of -m
    systems: str | dict[str, str] = {}
    draw: str | None = None

    def applied_to(self, settings: Settings) -> Settings:
        """Return the command line's settings, with those that this test set has of its own."""
        names = {field.name for field in fields(settings)}
        own = {name: value for name, value in (self.model_extra or {}).items() if name in names}
        return replace(settings, **own)

    @property
    def score_paths(self) -> list[str]:
        return [self.scores] if isinstance(self.scores, str) else self.scores

    def score_options(self, given: ScoreOptions) -> ScoreOptions:
        """Do what `applied_to` does, for the options that say how to read score files."""
        return replace(given, **self.model_dump(include=_ABOUT_SCORES, exclude_none=True))

    @property
    def has_outputs(self) -> bool:
        """Return whether `systems` must be files. Beside scores, it may hold their names there."""
        return not self.scores or bool(self.references) or isinstance(self.systems, str)

    @property
    def problem(self) -> str:
        """Return what is wrong with the keys taken together, or nothing."""
        known = [*type(self).model_fields, *_SETTINGS]
        if unknown := [name for name in self.model_extra or {} if name not in known]:
            return f"there is no key “{unknown[0]}”. Choose from: {', '.join(known)}."
        if self.has_outputs and not ((self.references or self.source) and self.systems):
            return "give “references” and “systems”, or “scores”, or all three."
        if not self.scores and (idle := sorted(_ABOUT_SCORES & self.model_fields_set)):
            return f"“{idle[0]}” goes with “scores”."
        if self.resegment and not self.references:
            return "“resegment” goes with “references”."
        return ""


class OverallFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    test_sets: list[OverallItem] = Field(min_length=1)
    names: dict[str, str] = {}  # by a system's key, where the table is to call it otherwise


def read(path: str) -> OverallFile:
    """Return what the file lists, once it has been checked."""
    listing = _read_as(OverallFile, path, tomllib.loads)
    for item in listing.test_sets:
        if item.problem:
            raise InputError(f"{path}, test set {item.slug}: {item.problem}")
    [(slug, uses)] = Counter(item.slug for item in listing.test_sets).most_common(1)
    if uses > 1:
        raise InputError(f"{path}: {uses} test sets have the slug “{slug}”.")
    return listing


def read_draw(path: str) -> DrawLayout:
    return _read_as(DrawLayout, path, json.loads)


def files_in(path: Path) -> list[str]:
    """Return the files of a folder, less the hidden ones, or else the path itself."""
    if not path.is_dir():
        return [str(path)]
    found = [one for one in sorted(path.iterdir()) if one.is_file() and one.name[0] != "."]
    if not found:
        raise InputError(f"The folder {path} holds no output.")
    return list(map(str, found))


def _read_as(shape: type[Shape], path: str, parse: Callable[[str], Any]) -> Shape:
    text = "".join(Content(File.from_path(path), Limits.from_environment()).text())
    try:
        return TypeAdapter(shape).validate_python(parse(text))
    except ValidationError as error:
        first = error.errors()[0]
        steps = [f"no. {step + 1}" if isinstance(step, int) else step for step in first["loc"][:3]]
        raise InputError(f"{', '.join([path, *steps])}: {first['msg']}.") from error
    except (tomllib.TOMLDecodeError, json.JSONDecodeError) as error:
        raise InputError(f"{path}: {error}.") from error
