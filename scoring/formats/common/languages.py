"""Languages by code or English name, and the scripts that they are written in."""

import re

# Each key names scripts, by the first word of their letters' Unicode names. Its value lists the
# codes and names of the languages that are written in them, and the codes of the scripts.
_WRITTEN_IN = {
    "LATIN": "af afr afrikaans ca cat catalan cs ces cze czech cy cym welsh da dan danish de deu "
    "ger german en eng english eo epo es spa spanish et est estonian eu eus basque fi fin finnish "
    "fr fra fre french ga gle irish gl glg galician ha hau hausa hr hrv croatian hu hun hungarian "
    "id ind indonesian ig ibo is isl icelandic it ita italian liv livonian lt lit lithuanian lv "
    "lav latvian ms msa malay mt mlt maltese nb nob nn nno no nor norwegian nl nld dutch pl pol "
    "polish pt por portuguese ro ron romanian sk slk slovak sl slv slovenian so som somali sq sqi "
    "albanian sv swe swedish sw swa swh swahili tl tgl tagalog tr tur turkish vi vie vietnamese "
    "xh xho xhosa yo yor yoruba zu zul zulu latn",
    "CYRILLIC": "be bel belarusian bg bul bulgarian ky kir kyrgyz mk mkd macedonian ru rus russian "
    "sah tg tgk tajik tt tat tatar uk ukr ukrainian cyrl",
    "CYRILLIC LATIN": "az aze bs bos bosnian kk kaz kazakh sr srp serbian uz uzb uzbek",
    "ARABIC": "ar ara arb arz arabic fa fas pes persian ps pus pashto ug uig ur urd urdu arab",
    "DEVANAGARI": "bho hi hin hindi mai mr mar marathi ne nep npi nepali deva",
    "CJK": "zh zho chi cmn yue chinese hans hant",
    "HIRAGANA KATAKANA CJK": "ja jpn jp japanese jpan",
    "HANGUL": "ko kor korean hang kore",
    "ARMENIAN": "hy hye armenian armn",
    "BENGALI": "as asm assamese bn ben bengali beng",
    "ETHIOPIC": "am amh amharic ti tir tigrinya ethi",
    "GEORGIAN": "ka kat georgian geor",
    "GREEK": "el ell greek grek",
    "GUJARATI": "gu guj gujarati gujr",
    "GURMUKHI": "pa pan punjabi guru",
    "HEBREW": "he heb hebrew yi yid yiddish hebr",
    "KANNADA": "kn kan kannada knda",
    "KHMER": "km khm khmer khmr",
    "LAO": "lo lao laoo",
    "MALAYALAM": "ml mal malayalam mlym",
    "MYANMAR": "my mya burmese mymr",
    "SINHALA": "si sin sinhala sinh",
    "TAMIL": "ta tam tamil taml",
    "TELUGU": "te tel telugu telu",
    "THAI": "th tha thai",
    "TIBETAN": "bo bod tibetan tibt",
}
_SCRIPTS = {
    language: scripts.split()
    for scripts, languages in _WRITTEN_IN.items()
    for language in languages.split()
}


def scripts_of(lang: str) -> list[str]:
    """Return the scripts of a language such as `uk`, `zh-TW` or `srp_Latn`, if it is listed."""
    language, *subtags = re.findall(r"[a-z]+", lang.lower()) or [""]
    # Only the code of a script has four letters.
    stated_scripts = [subtag for subtag in subtags if len(subtag) == 4]
    return _SCRIPTS.get(stated_scripts[0] if stated_scripts else language, [])


def is_language(name: str) -> bool:
    """Return whether a name, such as `de`, `pt-BR` or `German (Swiss)`, is that of a language."""
    match = re.fullmatch(r"([a-z]+)([-_][a-z0-9]{2,4}| \(.*\))?", name.lower())
    return bool(match and match[1] in _SCRIPTS)


def same_language(one: str, other: str) -> bool:
    """Return whether two codes or names mean one language, whatever their regions."""
    first, second = (re.split(r"[-_ ]", name.lower())[0] for name in (one, other))
    return is_language(one) and first == second
