"""XML, parsed as a stream within the limits. No entity is ever expanded or fetched."""

from collections.abc import Iterator
from xml.parsers import expat

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import SEGMENTS_IN_A_RECORD, Content, Progress

_ESCAPING = " Write & as &amp; and < as &lt;, and leave out control characters."
_HINTS = {
    expat.errors.XML_ERROR_INVALID_TOKEN: _ESCAPING,
    expat.errors.XML_ERROR_TAG_MISMATCH: " A tag is left open, or a < is not written as &lt;.",
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: " Write the character itself.",
    expat.errors.XML_ERROR_NO_ELEMENTS: " The file is cut short.",
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: " The file is cut short.",
}


class XmlReader:
    """Subclasses are told of each tag outside a <seg>, and of each whole <seg>."""

    # Elements inside a segment whose content is not text.
    codes: frozenset[str] = frozenset()

    def __init__(self, content: Content) -> None:
        self.content = content
        self.inline_line: int | None = None
        self.stray_line: int | None = None
        self._depth = self._segment_depth = self._code_depth = 0
        self._length = self._skipped_lines = 0
        self._pieces: list[str] = []
        # The text is decoded already, so an encoding that the file declares is ignored.
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.StartDoctypeDeclHandler = self._doctype
        parser.SkippedEntityHandler = self._entity

    @property
    def line(self) -> int:
        return self._parser.CurrentLineNumber + self._skipped_lines

    def opened(self, tag: str, attributes: dict[str, str]) -> None:
        raise NotImplementedError

    def closed(self, tag: str) -> None:
        raise NotImplementedError

    def segment(self, text: str) -> None:
        raise NotImplementedError

    def parse(self, progress: Progress | None = None) -> Iterator[None]:
        """Pauses after each block, so that the caller can take what was read."""
        is_started, position, pending = False, -1, 0
        try:
            for block in self.content.text(progress):
                if not is_started:
                    self._skipped_lines += block.count("\n", 0, len(block) - len(block.lstrip()))
                    block = block.lstrip()
                    is_started = bool(block)
                self._parser.Parse(block, False)
                # Expat reads an unfinished tag anew with each block, which takes quadratic time.
                pending = pending + len(block) if self._parser.CurrentByteIndex == position else 0
                position = self._parser.CurrentByteIndex
                self.content.hold_length(pending // SEGMENTS_IN_A_RECORD, self.line)
                yield
            self._parser.Parse("", True)
        except expat.ExpatError as error:
            cause = expat.errors.messages[error.code]
            raise InputError(
                f"{self.content.at(error.lineno + self._skipped_lines)}, column "
                f"{error.offset + 1}: broken XML: {cause}.{_HINTS.get(cause, '')}"
            ) from None
        yield

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > self.content.limits.nesting:
            raise self.content.limits.refusal("nesting", self.content.at(self.line))
        tag = tag.lower().rpartition(":")[2]
        if self._segment_depth:
            self.inline_line = self.inline_line or self.line
            if tag in self.codes and not self._code_depth:
                self._code_depth = self._depth
            return
        if tag == "seg":
            self._segment_depth, self._length = self._depth, 0
        self.opened(tag, {name.lower(): value for name, value in attributes.items()})

    def _end(self, tag: str) -> None:
        if not self._segment_depth:
            self.closed(tag.lower().rpartition(":")[2])
        elif self._depth == self._code_depth:
            self._code_depth = 0
        elif self._depth == self._segment_depth:
            text, self._pieces, self._segment_depth = "".join(self._pieces), [], 0
            self.segment(text.strip())
        self._depth -= 1

    def _characters(self, text: str) -> None:
        if not self._segment_depth:
            if not self.stray_line and not text.isspace():
                self.stray_line = self.line - text.lstrip().count("\n")
        elif not self._code_depth:
            self._length += len(text)
            if self._length > self.content.limits.segment_chars:
                self.content.hold_length(self._length, self.line)
            self._pieces.append(text)

    def _doctype(self, name: str, system: str | None, public: str | None, subset: bool) -> None:
        if subset:
            raise InputError(
                f"{self.content.at(self.line)}: the DOCTYPE has declarations of its own. XML "
                "entities are never expanded: remove it, and write their text in their place."
            )

    def _entity(self, name: str, is_parameter: bool) -> None:
        raise InputError(
            f"{self.content.at(self.line)}: the XML entity &{shown(name, 40)}; is never "
            "expanded or fetched. Write the character itself."
        )
