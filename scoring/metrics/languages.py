"""A language's code or name picks the BLEU tokenizer that suits its script."""

import re

# These sets hold ISO 639 codes, English names, and the country codes that people use by mistake.
_CHINESE = {
    *("zh", "zho", "chi", "cmn", "yue", "wuu", "lzh", "hak", "nan", "gan", "hsn", "cjy", "cdo"),
    *("chinese", "mandarin", "cantonese", "cn", "chs", "cht", "zhs", "zht", "zhcn", "zhtw"),
    *("中文", "汉语", "漢語", "简体中文", "繁體中文"),
}
_WITHOUT_SPACES = {
    *("ja", "jpn", "japanese", "jp", "日本語", "ryu"),
    *("th", "tha", "thai", "nod", "tts", "lo", "lao", "km", "khm", "khmer"),
    *("my", "mya", "bur", "burmese", "myanmar", "shn", "mnw", "ksw"),
    *("bo", "bod", "tib", "tibetan", "dz", "dzo", "dzongkha", "ii", "iii", "khb", "tdd"),
}
_BY_SCRIPT = {
    **dict.fromkeys(("hans", "hant", "hani"), "zh"),
    **dict.fromkeys(("jpan", "hira", "kana", "hrkt", "thai", "laoo", "khmr", "mymr"), "char"),
    **dict.fromkeys(("tibt", "yiii", "lana", "tale", "talu", "tavt", "java", "bali"), "char"),
    **dict.fromkeys(("latn", "cyrl", "arab"), "13a"),
}


def default_tokenizer(lang: str) -> str:
    """Return the name of the tokenizer for a language.

    It may be written as `zh`, `zh-TW`, `zh_CN.UTF-8`, `zho_Hans` or `Chinese (Simplified)`.
    """
    language, *qualifiers = re.findall(r"[^\W_]+", lang.lower()) or [""]
    if language in ("simplified", "traditional") and qualifiers:
        language = qualifiers[0]
    by_script = next((_BY_SCRIPT[word] for word in qualifiers if word in _BY_SCRIPT), None)
    is_in_a_script_with_spaces = by_script == "13a"
    if language in _WITHOUT_SPACES and not is_in_a_script_with_spaces:
        return "char"
    if by_script:
        return by_script
    return "zh" if language in _CHINESE else "13a"
