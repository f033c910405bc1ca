"""Output files that appear all together or not at all, and never in an input's place."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from scoring.errors import InputError


@contextmanager
def staged(targets: Sequence[Path], inputs: Sequence[Path]) -> Iterator[dict[Path, BinaryIO]]:
    """Yield a stream for each target. The targets change only if the block ends without an error.

    The streams write to drafts beside the targets. Each step tells `undo` how to reverse it.
    """
    _check(targets, inputs)
    drafts = {target: _hidden_beside(target, "new") for target in targets}
    with ExitStack() as undo:
        with ExitStack() as opened:
            streams = {}
            for target, draft in drafts.items():
                streams[target] = opened.enter_context(_create(draft, target, undo))
            yield streams
        replaced = _move_into_place(drafts, undo)
        undo.pop_all()
    for old in replaced:
        old.unlink()


def _check(targets: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Refuse targets that clash with an input, with a special file or with each other."""
    places = [Path(os.path.realpath(target)) for target in targets]
    for target, place in zip(targets, places, strict=True):
        if place.exists() and any(path.exists() and place.samefile(path) for path in inputs):
            raise InputError(f"Writing {target} would overwrite an input. Choose another place.")
        if any(path.exists() and not path.is_file() for path in (target, place)):
            raise InputError(f"Cannot write {target}: it exists and is not a regular file.")
        at_or_below = [other for other in places if other.is_relative_to(place)]
        if len(at_or_below) > 1:
            raise InputError(f"Two results would be written to {target}. Give each its own place.")


def _create(draft: Path, target: Path, undo: ExitStack) -> BinaryIO:
    """Return a stream to the new file `draft`. A refusal names the target, which the user knows."""
    _make_folder(draft.parent, undo)
    try:
        stream = draft.open("xb")
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    undo.callback(draft.unlink, missing_ok=True)
    return stream


def _move_into_place(drafts: Mapping[Path, Path], undo: ExitStack) -> list[Path]:
    """Rename each draft to its target, and return where the files that were there have gone."""
    replaced = []
    for target, draft in drafts.items():
        if os.path.lexists(target):
            old = target.rename(_hidden_beside(target, "old"))
            undo.callback(old.replace, target)
            replaced.append(old)
        draft.rename(target)
        undo.callback(target.unlink)
    return replaced


def _hidden_beside(target: Path, state: str) -> Path:
    return target.parent / f".deadheat-{os.urandom(6).hex()}.{state}"


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for part in (*reversed(folder.parents), folder):
        if part.is_dir():
            continue
        if os.path.lexists(part):
            raise InputError(f"Cannot write into {part}: it is not a folder.")
        part.mkdir()
        undo.callback(_remove_if_empty, part)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
