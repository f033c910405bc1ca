"""Which BLEU tokenizer suits a language."""

import re

# ISO 639-1, -2 and -3 codes, English names, and the country codes that people use by mistake.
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
    """For codes such as `zh`, `zh-TW`, `zh_CN.UTF-8`, `zho_Hans` and `Chinese (Simplified)`."""
    language, *rest = re.findall(r"[^\W_]+", lang.lower()) or [""]
    if language in ("simplified", "traditional") and rest:
        language = rest[0]
    script = next((_BY_SCRIPT[part] for part in rest if part in _BY_SCRIPT), None)
    if language in _WITHOUT_SPACES and script != "13a":
        return "char"
    return script or ("zh" if language in _CHINESE else "13a")
