"""WMT's own formats, XML and SGML."""
