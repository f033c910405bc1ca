"""The reader of WMT XML. Its tags nest as dataset, collection, doc, src or ref or hyp, p, seg."""

from scoring.errors import InputError
from scoring.formats.streams.content import Content
from scoring.formats.streams.xml_reader import XmlReader
from scoring.formats.wmt.blocks import Block, Document, WmtFile

# Each of these tags opens a block, and has an attribute that says whose text it is.
_NAMED_BY = {"src": "", "ref": "translator", "hyp": "system"}


def read_xml(content: Content) -> WmtFile:
    reader = _WmtXmlReader(content)
    for _ in reader.parse():
        pass
    if line := reader.first_inline_tag_line:
        reader.file.warnings.append(
            f"{content.at(line)}: tags inside a segment are left out of its text. "
            "To keep them, write < as &lt;."
        )
    if line := reader.first_stray_text_line:
        reader.file.note_stray_text(line)
    return reader.file


class _WmtXmlReader(XmlReader):
    # This holds material beside the test set, such as a corrected source or a list of terms.
    skipped_tags = frozenset(("supplemental",))

    def __init__(self, content: Content) -> None:
        super().__init__(content)
        self.file = WmtFile(content, "xml")
        self._collection = ""
        self._document: Document | None = None
        self._block: Block | None = None
        self._segment_id = ""
        self._segment_line = 0

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "seg":
            self._segment_id = attributes.get("id", "")
            self._segment_line = self.line
        elif tag == "p" and self._block:
            self._block.start_paragraph()
        elif tag in _NAMED_BY and self._document:
            name = attributes.get(_NAMED_BY[tag], "")
            lang = attributes.get("lang") or attributes.get("language", "")
            self._block = self.file.add_block(self._document, tag, name, lang, self.line)
        elif tag == "doc":
            self._document = self.file.new_document(attributes, self._collection, self.line)
        elif tag == "collection":
            self._collection = attributes.get("id", "")
        elif tag == "dataset":
            self.file.note_set_name(attributes.get("id", ""), self.line)

    def closed(self, tag: str) -> None:
        if tag in _NAMED_BY:
            self._block = None
        elif tag == "doc":
            self._document = self._block = None
        elif tag == "collection":
            self._collection = ""

    def segment(self, text: str) -> None:
        if not self._block:
            raise InputError(
                f"{self.content.at(self._segment_line)}: a <seg> must be inside the <src>, <ref> "
                "or <hyp> of a <doc>."
            )
        self.file.add_segment(self._block, self._segment_id, text, self._segment_line)
