"""The corrections that say which segments are scored, and which documents they are from."""

from dataclasses import dataclass, replace

from django.conf import settings

from leaderboard.models import Version
from leaderboard.organizing.corrections.base import Corrected, Correction
from leaderboard.organizing.corrections.numbers import parse_numbers
from scoring import formats
from scoring.errors import InputError
from scoring.formats.documents import read_documents
from scoring.formats.streams.content import Content
from scoring.wording import counted


@dataclass(frozen=True)
class ScoredChange(Correction):
    """Drops segments such as "3, 10-12" from scoring, or takes them back. Outputs keep them."""

    kind = "drop"

    numbers: str
    scored: bool

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        flags = list(text.scored or [True] * text.size)
        chosen = parse_numbers(self.numbers, text.size)
        changing = sorted(number for number in chosen if flags[number - 1] != self.scored)
        for number in changing:
            has_reference = any(reference[number - 1] for reference in text.references)
            if self.scored and text.references and not has_reference:
                raise InputError(f"Segment {number} has no reference, so it cannot be scored.")
            flags[number - 1] = self.scored
        segments = counted(len(changing), "segment")
        what = f"Dropped {segments} from scoring."
        if self.scored:
            what = f"Took {segments} back into scoring."
        return Corrected(replace(text, scored=None if all(flags) else flags), what)


@dataclass(frozen=True)
class DocumentsUpload(Correction):
    """Gives each segment the document id in `file`, and its domain if the file has domains."""

    kind = "documents"

    file: formats.File

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        content = Content(self.file, settings.LIMITS)
        labels = read_documents(content, range(text.size, text.size + 1))
        labels.require_size(text.size, "the source" if text.source_lines else "the test set")
        documents, domains = labels.documents, labels.domains
        domains = domains if domains and any(domains) else text.domains
        sentences = [
            f"Replaced the {name}." if before else f"Added {name}."
            for name, before, after in (
                ("document ids", text.documents, documents),
                ("domains", text.domains, domains),
            )
            if after != before
        ]
        warnings = [*labels.reader.warnings, *_warnings_about(documents, content.label)]
        labelled = replace(text, documents=documents, domains=domains, warnings=warnings)
        return Corrected(labelled, " ".join(sentences))


@dataclass(frozen=True)
class DocumentsRemoval(Correction):
    """Removes the document ids, the domains, or both."""

    kind = "remove-documents"

    documents: bool = True
    domains: bool = True

    def applied_to(self, latest: Version, text: formats.TestSetText) -> Corrected:
        sentences = []
        if self.documents and text.documents:
            text = replace(text, documents=None)
            sentences.append("Removed the document ids.")
        if self.domains and text.domains:
            text = replace(text, domains=None)
            sentences.append("Removed the domains.")
        return Corrected(text, " ".join(sentences))


def _warnings_about(documents: list[str], label: str) -> list[str]:
    count = len(set(documents))
    if count == len(documents):
        return [f"No two lines of {label} are the same, so each segment is a document of its own."]
    if count == 1:
        return [f"{label} puts all segments into one document."]
    return []
