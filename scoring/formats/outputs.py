"""Reading systems' outputs, in the order of a test set."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.errors import InputError
from scoring.formats.content import Content, filled
from scoring.formats.files import File
from scoring.formats.limits import DEFAULT_LIMITS, Limits
from scoring.formats.model import Output, TestSet
from scoring.formats.names import system_names


def read_outputs(file: File, test_set: TestSet, *, limits: Limits = DEFAULT_LIMITS) -> list[Output]:
    content = Content(file, limits)
    lines = [line for batch in content.lines() for line in batch]
    if not filled(lines) <= test_set.size <= len(lines):
        raise InputError(f"{content.label} has {len(lines)} lines, but {test_set.size} are due.")
    return [Output(None, lines[: test_set.size], [])]


def read_systems(
    paths: Sequence[str], test_set: TestSet, *, limits: Limits = DEFAULT_LIMITS
) -> list[Output]:
    files = [File.from_path(path) for path in paths]
    outputs = [read_outputs(file, test_set, limits=limits)[0] for file in files]
    names = system_names([(file.name, None) for file in files])
    return [replace(output, name=name) for output, name in zip(outputs, names, strict=True)]
