"""What WMT's XML and SGML share: documents, each with blocks of numbered segments."""

from collections import Counter
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.parsed import as_label
from scoring.formats.streams.content import Content

# Only these reach participants: any other attribute could hold part of a reference.
DOCUMENT_LABELS = ("id", "origlang", "domain", "genre", "testsuite")
_ELEMENTS_FOR_A_SEGMENT = 5


@dataclass(eq=False, slots=True)
class Document:
    labels: dict[str, str]
    collection: str
    key: str = ""


@dataclass(slots=True)
class Block:
    """One document's source, or one reference or output for it."""

    document: Document
    kind: str
    name: str
    lang: str
    segments: list[tuple[str, str, int]] = field(default_factory=list)  # id, text, line
    paragraphs: list[int] = field(default_factory=list)

    def start_paragraph(self) -> None:
        if self.segments and self.paragraphs[-1:] != [len(self.segments)]:
            self.paragraphs.append(len(self.segments))


class WmtFile:
    def __init__(self, content: Content, format: str) -> None:
        self.content = content
        self.format = format
        self.name = ""
        self.blocks: list[Block] = []
        self.warnings: list[str] = []
        self._elements = 0
        segments = max(content.limits.segments, DEFAULT_LIMITS.segments)
        self._most_elements = _ELEMENTS_FOR_A_SEGMENT * segments
        self._blocks: Counter[tuple[str, str]] = Counter()
        self._segments: Counter[tuple[str, str]] = Counter()

    def name_set(self, name: str, line: int) -> None:
        self.name = self.name or as_label(name, self.content, line)

    def document(self, attributes: dict[str, str], collection: str, line: int) -> Document:
        labels = {
            name: as_label(attributes[name], self.content, line)
            for name in DOCUMENT_LABELS
            if name in attributes
        }
        if not labels.get("id"):
            attribute = "id" if self.format == "xml" else "docid"
            raise InputError(f"{self.content.at(line)}: this <doc> has no {attribute}.")
        return Document(labels, as_label(collection, self.content, line))

    def add_block(self, document: Document, kind: str, name: str, lang: str, line: int) -> Block:
        name, lang = (as_label(text, self.content, line) for text in (name, lang))
        self._blocks[kind, name] += 1
        self.content.limit_segments(max(self._blocks[kind, name], len(self._blocks)))
        self._count_element(line)
        self.blocks.append(Block(document, kind, name, lang))
        return self.blocks[-1]

    def add_segment(self, block: Block, name: str, text: str, line: int) -> None:
        self._segments[block.kind, block.name] += 1
        self.content.limit_segments(self._segments[block.kind, block.name])
        self._count_element(line)
        # A segment's id is its document's key, a colon and this, so this holds no colon.
        name = as_label(name, self.content, line).replace(":", "%3A")
        block.segments.append((name or str(len(block.segments) + 1), text, line))

    def _count_element(self, line: int) -> None:
        """Empty tags take far more memory than their bytes, under any number of names."""
        self._elements += 1
        if self._elements > self._most_elements:
            raise InputError(
                f"{self.content.at(line)}: the file holds more than {self._most_elements:,} "
                "segments and documents in all its references and systems. Split the file."
            )

    def note_stray_text(self, line: int) -> None:
        self.warnings.append(f"{self.content.at(line)}: text outside any <seg> is not read.")

    def by_kind(self) -> dict[str, list[Block]]:
        """The blocks that hold segments. A document id in several collections gets a prefix."""
        documents = {block.document for block in self.blocks}
        places = {(document.labels["id"], document.collection) for document in documents}
        collections = Counter(name for name, _ in places)
        for document in documents:
            name = document.labels["id"]
            document.key = name if collections[name] == 1 else f"{document.collection}/{name}"
        kinds: dict[str, list[Block]] = {}
        for block in self.blocks:
            if block.segments:
                kinds.setdefault(block.kind, []).append(block)
        if not kinds:
            raise InputError(f"{self.content.label} holds no segments.")
        return kinds
