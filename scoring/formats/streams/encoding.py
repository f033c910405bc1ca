"""Bytes to text: UTF-8, or what a byte-order mark names. Anything else is refused, by name."""

import codecs
from collections.abc import Iterator
from itertools import chain

from scoring.errors import InputError

_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]
_LEGACY = {
    "cp1252": "Windows-1252 (Latin-1)",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1253": "Windows-1253",
    "cp1254": "Windows-1254",
    "cp1255": "Windows-1255",
    "cp1256": "Windows-1256",
    "cp1257": "Windows-1257",
    "cp874": "Windows-874",
    "koi8_r": "KOI8-R",
    "mac_roman": "Mac OS Roman",
    "cp932": "Shift JIS",
    "euc_jp": "EUC-JP",
    "gb18030": "GBK (GB18030)",
    "big5": "Big5",
    "cp949": "EUC-KR",
}
_WANTED = "Save the file as UTF-8."


def decode(blocks: Iterator[bytes], label: str) -> Iterator[str]:
    """Text with no NUL and no lone surrogate, block by block."""
    first = next(blocks, b"")
    encoding = next((name for mark, name in _MARKS if first.startswith(mark)), "utf-8")
    if encoding == "utf-8":
        _refuse_unmarked(first[:4096], label)
    decoder = codecs.getincrementaldecoder(encoding)()
    feeds = returns = 0

    def place(before: str) -> str:
        """A CR ends a line only where no LF does."""
        ends = feeds + before.count("\n") or returns + before.count("\r")
        return f"{label}, line {ends + 1}"

    at_start = True
    for block in chain([first], blocks, [b""]):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(encoding, "replace")
            raise InputError(f"{place(before)}: {_cause(error, encoding)}") from None
        if "\0" in text:
            before = text[: text.index("\0")]
            raise InputError(
                f"{place(before)}: a NUL character, which no text holds. The file is "
                "binary, damaged, or partly in UTF-16. Save it as plain text in UTF-8."
            )
        if at_start:
            text, at_start = text.lstrip("\ufeff"), False
        feeds += text.count("\n")
        returns += 0 if feeds else text.count("\r")
        if text:
            yield text


def _refuse_unmarked(start: bytes, label: str) -> None:
    """These encodings can pass for UTF-8, and would be read as nonsense."""
    name = None
    if b"\x1b$B" in start and b"\x1b(" in start:
        name = "ISO-2022-JP"
    elif b"\0" in start:
        for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
            text = start.decode(encoding, "replace")[:-1]
            ascii_share = sum(" " <= c <= "~" or c == "\n" for c in text) / max(len(text), 1)
            if "\0" not in text and "\ufffd" not in text and ascii_share > 0.01 and len(text) > 1:
                if start.count(b"\0") > 1:
                    name = f"{encoding[:6].upper()} without a byte-order mark"
                break
    if name:
        raise InputError(f"{label}, line 1: this looks like {name}, not UTF-8. {_WANTED}")


def _cause(error: UnicodeDecodeError, encoding: str) -> str:
    data = bytes(error.object)
    if encoding != "utf-8":
        return f"the file starts as {encoding[:6].upper()}, but is damaged here. {_WANTED}"
    byte = f"byte 0x{data[error.start]:02X} is not UTF-8"
    if error.reason == "unexpected end of data":
        return f"{byte}: the file is cut short, or is in Windows-1252 or the like. {_WANTED}"
    start = data.rfind(b"\n", 0, error.start) + 1
    sample = data[max(start, error.start - 2000) : error.start + 20_000]
    if b"\0" in sample:
        return f"{byte}, and the file looks binary, not like text. {_WANTED}"
    text = data.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) > 10 * bad:
        return f"{byte}, though most of the file is. It is damaged or mixes encodings. {_WANTED}"
    return f"{byte}. The file looks like {_guess(sample)}. {_WANTED}"


def _guess(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    if b"\n" in sample:
        sample = sample[: sample.rindex(b"\n")]
    matches = from_bytes(sample, cp_isolation=list(_LEGACY), preemptive_behaviour=False)
    best = matches.best()
    # Western text fits many code pages equally well, and is by far the likeliest.
    is_mostly_ascii = sum(byte > 127 for byte in sample) < 0.2 * len(sample)
    if best is None:
        return _LEGACY["cp1252"] if is_mostly_ascii else "another encoding"
    for match in matches:
        fits = "cp1252" in match.could_be_from_charset and match.chaos <= best.chaos + 0.01
        # Only a long sample shows that another code page spells a language better.
        is_worse = len(sample) > 2000 and match.coherence < best.coherence - 0.01
        if is_mostly_ascii and fits and not is_worse:
            return _LEGACY["cp1252"]
    return _LEGACY.get(best.encoding, best.encoding)
