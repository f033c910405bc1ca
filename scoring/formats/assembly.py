"""Reading a test set from its files."""

from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.corpus import Corpus
from scoring.formats.files import File
from scoring.formats.limits import DEFAULT_LIMITS, Limits
from scoring.formats.model import NO_SELECTION, Preview, Selection, TestSet


def read_test_set(
    source: File | None,
    references: Sequence[File] = (),
    documents: File | None = None,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> TestSet:
    files = [source, *references] if source else list(references)
    if not files:
        raise InputError("A test set needs a source or a reference.")
    batches = list(Corpus(files, documents, limits=limits).batches())
    sides = [[text for batch in batches for text in batch.sides[i]] for i in range(len(files))]
    ids = [name for batch in batches for name in batch.documents or ()]
    domains = [name for batch in batches for name in batch.domains or ()]
    return TestSet(sides.pop(0) if source else None, sides, ids or None, domains or None)


def preview(
    file: File, *, selection: Selection = NO_SELECTION, limits: Limits = DEFAULT_LIMITS
) -> Preview | None:
    return None
