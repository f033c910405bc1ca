"""XML, parsed as a stream within the limits. No entity is ever expanded or fetched."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from scoring.errors import InputError
from scoring.formats.common.messages import shown
from scoring.formats.streams.content import SEGMENTS_IN_A_RECORD, Content, Progress

_ESCAPING = " Write & as &amp; and < as &lt;."
_HINTS = {
    expat.errors.XML_ERROR_INVALID_TOKEN: _ESCAPING,
    expat.errors.XML_ERROR_TAG_MISMATCH: " A tag is left open, or a < is not written as &lt;.",
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: " Write the character itself.",
    expat.errors.XML_ERROR_NO_ELEMENTS: " The file is cut short.",
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: " The file is cut short.",
}
_UNKNOWN_ENCODING = expat.errors.codes[expat.errors.XML_ERROR_UNKNOWN_ENCODING]
# This matches a character reference, or a character that XML forbids.
_FORBIDDEN = re.compile(
    r"&#x0*(?P<hex>[0-9a-fA-F]{1,6});|&#0*(?P<decimal>[0-9]{1,7});"
    r"|[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
)
_ABOUT_A_CHARACTER = (expat.errors.XML_ERROR_INVALID_TOKEN, expat.errors.XML_ERROR_BAD_CHAR_REF)
_BYTES_AT_ERROR = 20
_SAVE_AS_UTF8 = 'save the file as UTF-8, and declare encoding="UTF-8".'


class XmlReader:
    """Tells a subclass of each tag outside a <seg>, and of the text of each whole <seg>.

    The subclass gets names in lower case, and tags without the prefix of their namespace.
    """

    # These elements hold formatting codes, which are no part of the segment around them.
    code_tags: frozenset[str] = frozenset()
    # These elements are passed over wherever they stand, with all that they hold.
    skipped_tags: frozenset[str] = frozenset()

    def __init__(self, content: Content) -> None:
        self.content = content
        self.first_inline_tag_line: int | None = None
        self.first_stray_text_line: int | None = None
        self._depth = 0
        # These are the depths of the open <seg> and of what is passed over, or 0 if none is open.
        self._segment_depth = 0
        self._skipped_depth = 0
        self._segment_pieces: list[str] = []
        self._segment_length = 0
        self._skipped_lines = 0
        self._declared_encoding = ""
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.XmlDeclHandler = self._note_declaration
        parser.StartElementHandler = self._start_element
        parser.EndElementHandler = self._end_element
        parser.CharacterDataHandler = self._characters
        parser.StartDoctypeDeclHandler = self._refuse_declarations
        parser.SkippedEntityHandler = self._refuse_entity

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
        """Parse the file, and pause after each block so that the caller can take what was read."""
        position, unfinished = -1, 0
        for block in self._blocks(progress):
            self._feed(block, is_last=False)
            # Expat reads an unfinished tag anew with each block, which takes quadratic time.
            has_advanced = self._parser.CurrentByteIndex != position
            unfinished = 0 if has_advanced else unfinished + len(block)
            position = self._parser.CurrentByteIndex
            self.content.limit_length(unfinished // SEGMENTS_IN_A_RECORD, self.line)
            yield
        self._feed(b"", is_last=True)
        yield

    def _blocks(self, progress: Progress | None) -> Iterator[bytes | str]:
        """Yield the file from its first tag on, as nothing may stand before an XML declaration.

        Expat decodes bytes as their declaration says, and ignores the declaration of text.
        """
        content = self.content
        blocks = content.blocks if content.is_legacy_xml else content.text
        is_started = False
        for block in blocks(progress):
            if not is_started:
                self._skipped_lines += _line_feeds(block) - _line_feeds(block.lstrip())
                block = block.lstrip()
                is_started = bool(block)
            yield block

    def _feed(self, block: bytes | str, *, is_last: bool) -> None:
        try:
            self._parser.Parse(block, is_last)
        except expat.ExpatError:
            raise self._refusal() from None
        except (LookupError, ValueError):
            # These come from an encoding that Python does not know, and from one with several
            # bytes to a character, which Expat cannot read. A handler's own errors pass.
            if self._parser.ErrorCode != _UNKNOWN_ENCODING:
                raise
            raise self._refusal() from None

    def _refusal(self) -> InputError:
        cause = expat.errors.messages[self._parser.ErrorCode]
        place = self.content.at(self._parser.ErrorLineNumber + self._skipped_lines)
        encoding = shown(self._declared_encoding, 40)
        if self._parser.ErrorCode == _UNKNOWN_ENCODING:
            return InputError(f"{place}: the encoding “{encoding}” cannot be read; {_SAVE_AS_UTF8}")
        place += f", column {self._parser.ErrorColumnNumber + 1}"
        if cause in _ABOUT_A_CHARACTER and (character := _forbidden(self._text_at_error())):
            return InputError(f"{place}: XML forbids {character}. Remove it, or replace it.")
        hint = _HINTS.get(cause, "")
        if cause == expat.errors.XML_ERROR_INVALID_TOKEN and self.content.is_legacy_xml:
            hint += f" If the text there is not in {encoding}, as declared, {_SAVE_AS_UTF8}"
        return InputError(f"{place}: broken XML: {cause}.{hint}")

    def _text_at_error(self) -> str:
        """Return the few characters at which the parser stopped, by reading the file again."""
        start, found = self._parser.ErrorByteIndex, b""
        for block in self._blocks(None):
            data = block.encode() if isinstance(block, str) else block
            found += data[start : start + _BYTES_AT_ERROR]
            start = max(start - len(data), 0)
            if len(found) >= _BYTES_AT_ERROR:
                break
        return found.decode(errors="replace")

    def _note_declaration(self, version: str, encoding: str | None, standalone: int) -> None:
        self._declared_encoding = encoding or ""

    def _start_element(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > self.content.limits.nesting:
            raise self.content.limits.refusal("nesting", self.content.at(self.line))
        tag = tag.lower().rpartition(":")[2]
        if self._skipped_depth:
            return
        if tag in self.skipped_tags or (self._segment_depth and tag in self.code_tags):
            self._skipped_depth = self._depth
            return
        if self._segment_depth:
            self.first_inline_tag_line = self.first_inline_tag_line or self.line
            return
        if tag == "seg":
            self._segment_depth = self._depth
            self._segment_length = 0
        self.opened(tag, {name.lower(): value for name, value in attributes.items()})

    def _end_element(self, tag: str) -> None:
        if self._skipped_depth:
            if self._depth == self._skipped_depth:
                self._skipped_depth = 0
        elif not self._segment_depth:
            self.closed(tag.lower().rpartition(":")[2])
        elif self._depth == self._segment_depth:
            text = "".join(self._segment_pieces)
            self._segment_pieces = []
            self._segment_depth = 0
            self.segment(text.strip())
        self._depth -= 1

    def _characters(self, text: str) -> None:
        if self._skipped_depth:
            return
        if not self._segment_depth:
            if not self.first_stray_text_line and not text.isspace():
                # The parser is already at the end of the text.
                self.first_stray_text_line = self.line - text.lstrip().count("\n")
        else:
            self._segment_length += len(text)
            if self._segment_length > self.content.limits.segment_chars:
                raise self.content.limits.refusal("segment_chars", self.content.at(self.line))
            self._segment_pieces.append(text)

    def _refuse_declarations(
        self, name: str, system_id: str | None, public_id: str | None, has_declarations: bool
    ) -> None:
        if has_declarations:
            raise InputError(
                f"{self.content.at(self.line)}: the DOCTYPE has declarations of its own. XML "
                "entities are never expanded: remove it, and write their text in their place."
            )

    def _refuse_entity(self, name: str, is_parameter: bool) -> None:
        raise InputError(
            f"{self.content.at(self.line)}: the XML entity &{shown(name, 40)}; is never "
            "expanded or fetched. Write the character itself."
        )


def _forbidden(text: str) -> str:
    """Return a phrase such as "the control character U+001E" for the start of a text, or ""."""
    match = _FORBIDDEN.match(text)
    if not match:
        return ""
    if match["hex"] or match["decimal"]:
        code = int(match["hex"], 16) if match["hex"] else int(match["decimal"])
        written = f", written as {match[0]}"
    else:
        code, written = ord(match[0]), ""
    kind = "control character" if code < ord(" ") else "character"
    return f"the {kind} U+{code:04X}{written}"


def _line_feeds(block: bytes | str) -> int:
    return block.count("\n") if isinstance(block, str) else block.count(b"\n")
