"""A language's code or name picks the BLEU tokenizer that suits its script."""

from scoring.languages import parse_language, target_language

_BY_SCRIPT = {
    **dict.fromkeys(("Hans", "Hant", "Hani"), "zh"),
    **dict.fromkeys(("Jpan", "Hira", "Kana", "Hrkt", "Thai", "Laoo", "Khmr", "Mymr"), "char"),
    **dict.fromkeys(("Tibt", "Yiii", "Lana", "Tale", "Talu", "Tavt", "Java", "Bali"), "char"),
    **dict.fromkeys(("Latn", "Cyrl", "Arab"), "13a"),
}


def default_tokenizer(lang: str) -> str:
    """Return the name of the tokenizer for a language, or for the target of a pair.

    It may be written as `zh`, `zh-TW`, `zho_Hans`, `Chinese (Simplified)` or `en-zh`.
    """
    language = parse_language(target_language(lang))
    usual = _BY_SCRIPT.get(language.usual_script, "13a")
    stated = _BY_SCRIPT.get(language.script, usual)
    # Japanese is split into characters even where it is said to be in Han.
    return usual if (usual, stated) == ("char", "zh") else stated
