"""What WMT's XML and SGML share: documents, each with blocks of numbered segments."""

from collections import Counter
from dataclasses import dataclass, field

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS
from scoring.formats.parsed import as_label
from scoring.formats.streams.content import Content

# Only these attributes reach participants: any other could hold part of a reference.
DOCUMENT_LABELS = ("id", "origlang", "domain", "genre", "testsuite")
_ELEMENTS_FOR_A_SEGMENT = 5


@dataclass(eq=False, slots=True)
class Document:
    labels: dict[str, str]
    collection: str
    key: str = ""  # Its id, made unique in the file once all documents are known.


@dataclass(eq=False, slots=True)
class Block:
    """One document's source, or one reference or output for it."""

    document: Document
    kind: str  # "src", "ref" or "hyp", or "any" where an SGML file does not say.
    name: str  # The translator or the system.
    lang: str
    # Each segment is its id, its text and its line. Plain tuples keep a large file quick to read.
    segments: list[tuple[str, str, int]] = field(default_factory=list)
    # Each paragraph but the first starts at one of these indices of `segments`.
    paragraph_starts: list[int] = field(default_factory=list)

    def numbers(self) -> list[str]:
        """Return the id that each segment has in its document."""
        return [id for id, _text, _line in self.segments]

    def renumber(self, ids: list[str]) -> None:
        pairs = zip(ids, self.segments, strict=True)
        self.segments = [(id, text, line) for id, (_id, text, line) in pairs]

    def start_paragraph(self) -> None:
        last_start = self.paragraph_starts[-1] if self.paragraph_starts else 0
        if len(self.segments) > last_start:
            self.paragraph_starts.append(len(self.segments))

    def paragraph_ends(self) -> list[str]:
        """Return the id of each segment after which a new paragraph starts."""
        last_segments = (self.segments[start - 1] for start in self.paragraph_starts)
        return [id for id, _text, _line in last_segments]


class WmtFile:
    """Collects the blocks that the XML or the SGML reader finds, and holds them to the limits."""

    def __init__(self, content: Content, format: str) -> None:
        self.content = content
        self.format = format
        self.set_name = ""
        self.blocks: list[Block] = []
        self.warnings: list[str] = []
        self._elements = 0
        most_segments = max(content.limits.segments, DEFAULT_LIMITS.segments)
        self._most_elements = _ELEMENTS_FOR_A_SEGMENT * most_segments
        # A side is the source, one reference or one system. Its key is a block's kind and name.
        self._blocks_by_side: Counter[tuple[str, str]] = Counter()
        self._segments_by_side: Counter[tuple[str, str]] = Counter()

    def note_set_name(self, name: str, line: int) -> None:
        """Keep the first name that the file gives its test set."""
        self.set_name = self.set_name or as_label(name, self.content, line)

    def note_stray_text(self, line: int) -> None:
        self.warnings.append(f"{self.content.at(line)}: text outside any <seg> is not read.")

    def new_document(self, attributes: dict[str, str], collection: str, line: int) -> Document:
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
        name = as_label(name, self.content, line)
        block = Block(document, kind, name, as_label(lang, self.content, line))
        self._blocks_by_side[kind, name] += 1
        self.content.limit_segments(self._blocks_by_side[kind, name])
        self.content.limit_segments(len(self._blocks_by_side))
        self._count_element(line)
        self.blocks.append(block)
        return block

    def add_segment(self, block: Block, id: str, text: str, line: int) -> None:
        """Add a segment to a block. One without an id gets its number in the block."""
        self._segments_by_side[block.kind, block.name] += 1
        self.content.limit_segments(self._segments_by_side[block.kind, block.name])
        self._count_element(line)
        # A segment's full id is its document's key, a colon and this id, so this holds no colon.
        id = as_label(id, self.content, line).replace(":", "%3A")
        block.segments.append((id or str(len(block.segments) + 1), text, line))

    def finish(self) -> dict[str, list[Block]]:
        """Give each document its key, and return the blocks that hold segments, by their kind."""
        self._assign_document_keys()
        by_kind: dict[str, list[Block]] = {}
        for block in self.blocks:
            if block.segments:
                by_kind.setdefault(block.kind, []).append(block)
        if not by_kind:
            raise InputError(f"{self.content.label} holds no segments.")
        return by_kind

    def _assign_document_keys(self) -> None:
        """Put the collection before each document id that occurs in several collections."""
        documents = {block.document for block in self.blocks}
        places = {(document.labels["id"], document.collection) for document in documents}
        collection_counts = Counter(id for id, _collection in places)
        for document in documents:
            id = document.labels["id"]
            document.key = id if collection_counts[id] == 1 else f"{document.collection}/{id}"

    def _count_element(self, line: int) -> None:
        """Refuse a file with too many tags over all its sides.

        Empty tags take far more memory than their bytes, and may come under any number of names.
        """
        self._elements += 1
        if self._elements > self._most_elements:
            raise InputError(
                f"{self.content.at(line)}: the file holds more than {self._most_elements:,} "
                "segments and documents in all its references and systems. Split the file."
            )
