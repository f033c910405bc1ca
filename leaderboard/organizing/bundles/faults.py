"""Collecting all that is wrong with a bundle, so that one reply can name it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError

from scoring.errors import InputError
from scoring.formats.common.messages import counted

_MOST_FAULTS = 500


class BundleError(InputError):
    """A bundle that cannot be imported. Each of its faults starts with its place."""

    def __init__(self, faults: Sequence[str], *, may_have_more: bool = False) -> None:
        self.faults = list(faults)
        count = f"{'at least ' if may_have_more else ''}{counted(len(faults), 'fault')}"
        self.summary = f"The bundle has {count}, so nothing was changed"
        super().__init__("\n- ".join([f"{self.summary}:", *faults]))


class Faults:
    """The faults that have been found so far, in order, each of them once."""

    def __init__(self) -> None:
        self._found: dict[str, None] = {}

    def __len__(self) -> int:
        return len(self._found)

    def add(self, place: str, problem: str) -> None:
        self._found[f"{place}: {problem}"] = None
        if len(self._found) >= _MOST_FAULTS:
            raise BundleError(list(self._found), may_have_more=True)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note the block's refusal as a fault in that place, and go on after the block."""
        try:
            yield
        except BundleError:  # This one ends the reading.
            raise
        except InputError as error:
            self.add(place, str(error))
        except ValidationError as error:
            by_field = error.message_dict if hasattr(error, "error_dict") else {"": error.messages}
            for field, messages in by_field.items():
                self.add(f"{place}, {field}" if field else place, " ".join(messages))

    def refuse_if_any(self) -> None:
        if self._found:
            raise BundleError(list(self._found))
