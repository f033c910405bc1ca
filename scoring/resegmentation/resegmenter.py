"""Outputs are cut to one test set's segments, a document at a time."""

from collections.abc import Sequence

from scoring.errors import InputError
from scoring.metrics.base import References, normalized
from scoring.metrics.options import DEFAULT_OPTIONS, MetricOptions
from scoring.resegmentation.cutting import cut_document
from scoring.resegmentation.documents import join_documents, join_lines, segments_by_document
from scoring.resegmentation.units import check_lengths, choose_unit
from scoring.wording import counted


class Resegmenter:
    """Cuts outputs to the segments of some references. It refuses a document that is too long.

    `documents` has a document id for each segment. Of the options, `lang` picks the `unit`, and
    `normalize` puts the texts into the Unicode form in which the metrics will see them.
    """

    def __init__(
        self,
        references: References,
        documents: Sequence[str] | None = None,
        options: MetricOptions = DEFAULT_OPTIONS,
    ) -> None:
        if not references:
            raise InputError("An output can be resegmented only where there is a reference.")
        self._options = options
        self._references = [normalized(side, options) for side in references]
        self._segments = segments_by_document(documents, len(references[0]))
        self.documents = list(self._segments)
        self.unit = choose_unit(options.lang, self._references)
        for side in self._references:
            texts = join_documents(side, self._segments)
            check_lengths(self.documents, texts, self.unit, "The reference")

    def cut(self, texts: Sequence[str]) -> list[str]:
        """Given an output's text for each of `documents`, return its text for each segment."""
        if len(texts) != len(self.documents):
            raise InputError(
                f"The output has {counted(len(texts), 'document')}, but the test set has "
                f"{len(self.documents):,}."
            )
        texts = normalized([join_lines([text]) for text in texts], self._options)
        check_lengths(self.documents, texts, self.unit, "The output")
        segments = [""] * len(self._references[0])
        for text, indices in zip(texts, self._segments.values(), strict=True):
            references = [[side[at] for side in self._references] for at in indices]
            for at, piece in zip(indices, cut_document(text, references, self.unit), strict=True):
                segments[at] = piece
        return segments
