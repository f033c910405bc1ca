"""Output files that appear all together or not at all, and never in an input's place."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from scoring.errors import InputError


@contextmanager
def staged(targets: Sequence[Path], inputs: Sequence[Path]) -> Iterator[dict[Path, BinaryIO]]:
    """A stream for each target. The targets change only if the block ends without an error."""
    _check(targets, inputs)
    with ExitStack() as undo:
        drafts = {target: _beside(target, "new") for target in targets}
        with ExitStack() as opened:
            streams: dict[Path, BinaryIO] = {}
            for target, draft in drafts.items():
                _make_folder(target.parent, undo)
                try:
                    streams[target] = opened.enter_context(draft.open("xb"))
                except OSError as error:
                    raise InputError(f"Cannot write {target}: {error.strerror}.") from error
                undo.callback(draft.unlink, missing_ok=True)
            yield streams
        replaced = []
        for target, draft in drafts.items():
            if os.path.lexists(target):
                replaced.append(target.rename(_beside(target, "old")))
                undo.callback(replaced[-1].replace, target)
            draft.rename(target)
            undo.callback(target.unlink)
        undo.pop_all()
    for old in replaced:
        old.unlink()


def _check(targets: Sequence[Path], inputs: Sequence[Path]) -> None:
    places = [Path(os.path.realpath(target)) for target in targets]
    for target, place in zip(targets, places, strict=True):
        if place.exists() and any(one.exists() and place.samefile(one) for one in inputs):
            raise InputError(f"Writing {target} would overwrite an input. Choose another place.")
        if any(one.exists() and not one.is_file() for one in (target, place)):
            raise InputError(f"Cannot write {target}: it exists and is not a regular file.")
        if sum(other.is_relative_to(place) for other in places) > 1:
            raise InputError(f"Two results would be written to {target}. Give each its own place.")


def _beside(target: Path, state: str) -> Path:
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
