"""The limits on a file that cannot be streamed, and so is read into memory whole."""

from collections.abc import Iterator
from contextlib import contextmanager

from scoring.formats.common.limits import DEFAULT_LIMITS, LimitError, Limits
from scoring.formats.streams.content import Content

_VALUES_FOR_A_SEGMENT = 10


@contextmanager
def read_whole(content: Content, kind: str) -> Iterator[Content]:
    """Yield the file under the limits of a test set. A corpus that is past them is told why.

    `kind` is a phrase such as "A workbook".
    """
    if not content.streamed:
        yield content
        return
    try:
        yield Content(content.file, content.limits)
    except LimitError as error:
        raise LimitError(
            f"{error} {kind} is read whole, so it has the limits of a test set. A larger corpus "
            "can be plain text, TSV, CSV, JSON Lines or Parquet."
        ) from None


def most_values(limits: Limits) -> int:
    """Return how many values or cells may be in memory at once.

    An empty one takes far more memory than it does in its file, so the file's size is no guide.
    """
    return _VALUES_FOR_A_SEGMENT * max(limits.segments, DEFAULT_LIMITS.segments)
