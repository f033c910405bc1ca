"""Users' text, made harmless for each kind of output."""

import re
import unicodedata

# Control characters, line separators, direction overrides, and stray bytes in a file name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Where a decimal comma is the custom, spreadsheets also start a cell after a semicolon.
_FORMULA = re.compile(r"(?:^|;)(?=[\s\"]*[-+=@＋－＝＠])")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~#$@]|:(?=//)|(?<=www)\.")
# At the start of a paragraph, these would begin a list.
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])")
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    # At the start of a row, these would be read as arguments of the \\ before.
    | {char: f"{{{char}}}" for char in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)


def printable(text: str) -> str:
    """Return one line that cannot steer a terminal, with control characters spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def width(text: str) -> int:
    """Return the columns that the text takes: two for a Han character, and none for an accent."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def for_csv(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run as a formula."""
    return _FORMULA.sub(r"\g<0>'", printable(text))


def for_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def as_markdown_paragraph(text: str) -> str:
    """Escape a paragraph, which may start with a user's text."""
    return _LIST_MARKER.sub(r"\1\\\2", for_markdown(text).lstrip())


def as_markdown_code(text: str) -> str:
    text = printable(text)
    if "`" not in text:
        return f"`{text}`"
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {text} {fence}"


def for_latex(text: str) -> str:
    """Escape LaTeX's special characters, and keep pairs such as `--` from becoming ligatures."""
    return re.sub(r"([-',])(?=\1)", r"\1{}", printable(text).translate(_LATEX))
