"""A test set, as far as it takes to tell whether a file is meant for it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import langcodes

from scoring.formats.common.languages import is_language
from scoring.formats.common.model import TestSetText


@dataclass(frozen=True, eq=False)
class Destination:
    """One that is not open has no `load`, so nothing can be learnt about its text."""

    slug: str
    source_lang: str
    target_lang: str
    phase: str = ""  # the slug of its phase
    load: Callable[[], TestSetText] | None = None
    former_slugs: Sequence[str] = ()
    takes_documents: bool = False  # An output may have any number of records for a document.

    @property
    def is_open(self) -> bool:
        return self.load is not None

    @cached_property
    def text(self) -> TestSetText:
        """Return the text that is handed out. It is loaded once, and only if it is needed."""
        assert self.load is not None
        return self.load()

    @cached_property
    def source_codes(self) -> list[str]:
        return _codes_of(self.source_lang)

    @cached_property
    def target_codes(self) -> list[str]:
        return _codes_of(self.target_lang)

    @cached_property
    def pairs(self) -> list[str]:
        """Return the ways in which a path may write its language pair."""
        return [
            f"{source}{joint}{target}"
            for source in self.source_codes
            for target in self.target_codes
            for joint in ("-", "-to-", "2", "")
        ]

    @cached_property
    def is_named_after_languages(self) -> bool:
        """Return whether the slug says no more than `en-de` does, unlike `dev-en-de`."""
        own = parts_of(f"{self.source_lang} {self.target_lang}")
        return all(part in own or is_language(part) for part in parts_of(self.slug))


def parts_of(text: str) -> list[str]:
    """Return the runs of letters and digits, in lower case."""
    return re.findall(r"[^\W_]+", text.lower())


def _codes_of(lang: str) -> list[str]:
    """Return a language's code, then the same without its region or script, in each length."""
    if not lang:
        return []
    bare = parts_of(lang)[0]
    codes = [lang.lower(), bare]
    if langcodes.tag_is_valid(bare):
        language = langcodes.Language.get(bare)
        codes.append(language.language or bare)
        if len(bare) == 2:
            codes.append(language.to_alpha3())
    return list(dict.fromkeys(codes))
