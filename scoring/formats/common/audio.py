"""Telling a source that only names audio, by links, file names or ids, from one that is text.

No audio is ever opened or fetched.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

_SAMPLE_LINES = 300
_LONGEST_NAME = 3000  # A signed link can have a few thousand characters.
_NEARLY_ALL = 0.9
_DIGITS_OF_AN_ID = 8
_FEWEST_CODES = 3  # Fewer may be text by chance.

_AUDIO_FILE = r"(?i)\S\.(wav|flac|mp[34]|ogg|opus|m4a|aac|sph|webm|mkv|aiff?|amr|wma)\b"
_LINK = r"(?i)[a-z][a-z0-9+]{1,10}://\S+"
_WEB_LINK = r"(?i)https?://[^\s/\\?#][^\s\\]*"
# A line may have several codes, as in Kaldi's "utt1 talk1 0.0 3.5".
_CODE = r"(?a)[\w.:#/\\@+-]+"
_NUMBER = r"[-+]?[\d.,:/]+|\d{4}-\d\d-\d\d"


def names_audio(lines: Sequence[str]) -> bool:
    """Return whether nearly all lines are links, names of audio files or ids."""
    sample = _sample(lines)
    if len(sample) < _FEWEST_CODES:
        return are_audio_files(sample) or (bool(sample) and all(map(is_web_link, sample)))
    if all(re.fullmatch(_NUMBER, line) for line in sample):
        # Numbers and dates may be text to be spelled out, unless they count or are as long as ids.
        is_long = all(line.isdigit() and len(line) >= _DIGITS_OF_AN_ID for line in sample)
        return is_long or only_count(list(filter(None, lines)))
    return sum(map(_points_to_audio, sample)) >= _NEARLY_ALL * len(sample)


def are_audio_files(lines: Sequence[str]) -> bool:
    """Return whether nearly all lines name a file with the suffix of audio or video."""
    sample = _sample(lines)
    files = sum(bool(re.search(_AUDIO_FILE, line)) for line in sample)
    return bool(sample) and files >= _NEARLY_ALL * len(sample)


def is_web_link(name: str) -> bool:
    """Return whether a page may link to this, which it does only by http and https."""
    return name.isprintable() and bool(re.fullmatch(_WEB_LINK, name))


def only_count(names: Sequence[str]) -> bool:
    """Return whether the names are numbers that rise by one, as those of any audio could be."""
    if not all(re.fullmatch(r"[0-9]{1,18}", name) for name in names):
        return False
    return all(int(later) == int(name) + 1 for name, later in pairwise(names))


def recordings(names: Sequence[str]) -> list[str]:
    """Return each segment's recording, which is its name less any times such as #t=3.5,8."""
    return [name.partition("#t=")[0] for name in names]


def talks(names: Sequence[str]) -> list[str] | None:
    """Return an id for each segment's recording, if there are several and segments share them.

    The id is the file's bare name where that tells them apart, so it outlasts a change of links.
    """
    of_segments = recordings(names)
    distinct = dict.fromkeys(of_segments)
    if not all(distinct) or not 1 < len(distinct) < _NEARLY_ALL * len(names):
        return None
    ids = {recording: _bare_name(recording) for recording in distinct}
    if not all(ids.values()) or len(set(ids.values())) < len(ids):
        ids = {recording: f"talk-{number}" for number, recording in enumerate(distinct, 1)}
    return [ids[recording] for recording in of_segments]


def _bare_name(recording: str) -> str:
    """Return "talk1" for https://example.org/talk1.wav?key=7, or nothing if that is no plain id."""
    name = re.split(r"[/\\]", recording.partition("?")[0])[-1]
    if suffix := re.search(_AUDIO_FILE, name):
        name = name[: suffix.start() + 1]
    return name if re.fullmatch(r"\w[\w.-]{0,99}", name) else ""


def _sample(lines: Sequence[str]) -> list[str]:
    step = len(lines) // _SAMPLE_LINES + 1
    return [stripped for line in lines[::step] if (stripped := line[:_LONGEST_NAME].strip())]


def _points_to_audio(line: str) -> bool:
    """Return whether a line has an audio file's name, or nothing but links and codes."""
    return bool(re.search(_AUDIO_FILE, line)) or all(map(_is_link_or_code, line.split()))


def _is_link_or_code(word: str) -> bool:
    is_code = re.fullmatch(_CODE, word) and re.search(r"[\d_]", word)
    return bool(is_code or re.fullmatch(_LINK, word))
