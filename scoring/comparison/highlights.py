"""One text of a segment as HTML, with its differing words and the hits of a search marked."""

from collections import deque
from collections.abc import Iterable, Sequence
from html import escape

from scoring.comparison.rated_errors import ErrorStretch
from scoring.comparison.spans import Span
from scoring.comparison.words import Piece


def highlighted(
    pieces: Iterable[Piece], hits: Sequence[Span], errors: Iterable[ErrorStretch] = ()
) -> str:
    """Return the pieces as HTML. The hits must be in order and apart from each other.

    Each hit is one element. A piece that reaches across its edge is cut there, so the two nest.
    A marked error is cut in the same way, and lies between them.
    """
    text = _PieceReader(pieces, errors)
    parts = []
    for hit in hits:
        parts.append(text.read_to(hit.start))
        parts.append(f'<mark class="found">{text.read_to(hit.end)}</mark>')
    parts.append(text.read_to(text.length))
    return "".join(parts)


class _PieceReader:
    """Hands out the HTML of a text from left to right."""

    def __init__(self, pieces: Iterable[Piece], errors: Iterable[ErrorStretch]) -> None:
        self._pieces = deque(pieces)
        self.length = sum(len(piece.text) for piece in self._pieces)
        self._piece_start = 0  # The first of the pieces that are left starts here.
        self._done = 0
        self._stretches = deque(errors) or deque([ErrorStretch(self.length, "")])

    def read_to(self, end: int) -> str:
        parts = []
        while self._done < end:
            stretch_end, severity = self._stretches[0]
            html = self._pieces_to(min(end, stretch_end))
            if severity:
                html = f'<span class="marked-error {escape(severity)}">{html}</span>'
            parts.append(html)
            if self._done == stretch_end:
                self._stretches.popleft()
        return "".join(parts)

    def _pieces_to(self, end: int) -> str:
        parts = []
        while self._done < end:
            piece, start = self._pieces[0], self._piece_start
            text = piece.text[self._done - start : end - start]
            parts.append(_marked(text, piece))
            self._done += len(text)
            if self._done == start + len(piece.text):
                self._pieces.popleft()
                self._piece_start = self._done
        return "".join(parts)


def _marked(text: str, piece: Piece) -> str:
    """Return this text of the piece as HTML."""
    # A browser would drop a bare carriage return, and a script's offsets would then be wrong.
    html = escape(text).replace("\r", "&#13;")
    if not piece.differs:
        return html
    return f'<mark class="hit">{html}</mark>' if piece.in_reference else f"<mark>{html}</mark>"
