"""Reading a file in the system's own segments as one text for each document."""

from dataclasses import replace

from scoring.errors import InputError
from scoring.formats import File, Limits, Selection, SystemOutput, TestSetText
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.common.model import NO_SELECTION
from scoring.formats.outputs import parse_output
from scoring.formats.streams.content import Content
from scoring.resegmentation.documents import join_documents, join_lines, segments_by_document


def read_by_document(
    file: File,
    test_set: TestSetText,
    *,
    selection: Selection = NO_SELECTION,
    limits: Limits = DEFAULT_LIMITS,
) -> list[SystemOutput]:
    """Do what `formats.read_outputs` does, but give each output a text for each document.

    The test set's references are not looked at, so no result or message gives them away.
    """
    segments = segments_by_document(test_set.documents, test_set.size)
    parsed = parse_output(Content(file, limits), selection, replace(test_set, references=[]))
    outputs = []
    for side in parsed.sides:
        rows = [text or "" for text in side.texts]
        if len(segments) == 1:
            texts = [join_lines(rows)]
        elif parsed.documents and set(parsed.documents) == set(segments):
            own = segments_by_document(parsed.documents, parsed.size)
            texts = join_documents(rows, {document: own[document] for document in segments})
        elif len(rows) == len(segments):
            texts = rows
        elif len(rows) == test_set.size:
            texts = join_documents(rows, segments)
        else:
            raise InputError(f"{parsed.label} does not have a line for each document.")
        outputs.append(SystemOutput(side.name, texts, parsed.warnings))
    return outputs
