"""The pieces that every writer of XML, TMX and SGML needs."""

import html
from collections.abc import Mapping

XML_DECLARATION = '<?xml version="1.0" encoding="utf-8"?>'
# A TMX header must have these attributes, besides its `srclang` and its `datatype`.
TMX_ORIGIN = {
    "creationtool": "deadheat",
    "creationtoolversion": "1",
    "segtype": "sentence",
    "o-tmf": "none",
    "adminlang": "en",
}


def opening_tag(name: str, attributes: Mapping[str, str | None]) -> str:
    """Return an opening tag with those of the attributes that have a value."""
    pairs = (f' {key}="{html.escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{''.join(pairs)}>"


def escaped(text: str) -> str:
    """Return the text as it stands between tags. An XML parser would read a bare CR as an LF."""
    return html.escape(text, quote=False).replace("\r", "&#13;")
