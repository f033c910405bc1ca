"""Telling a source that only names audio, by links, file names or ids, from one that is text.

Links and codes may be text too: pages to summarize, dates to spell out, or names in a program. So
`names_audio` asks for a sign of speech in them, and `may_name_audio` is for where there is another.
No audio is ever opened or fetched.
"""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

_SAMPLE_LINES = 300
_LONGEST_NAME = 3000  # A signed link can have a few thousand characters.
_NEARLY_ALL = 0.9

_AUDIO_FILE = r"(?i)\S\.(wav|flac|mp[34]|ogg|opus|m4a|aac|sph|webm|mkv|aiff?|amr|wma)\b"
_SIGN_OF_SPEECH = (
    r"(?i)(?<![a-z])(audio|wav|speech|voice|recording|clip|talk|ted|utt(erance)?|spk|seg(ment)?"
    r"|youtu\.?be)s?(?![a-z])"
)
_LINK = r"(?i)[a-z][a-z0-9+]{1,10}://\S+"
_WEB_LINK = r"(?i)https?://[^\s/\\?#][^\s\\]*"
# A line may have several codes, as in Kaldi's "utt1 talk1 0.0 3.5".
_CODE = r"(?a)[\w.:#/\\@+-]+"
_YAML_ROW = r"- \{.*\bwav: "


def names_audio(lines: Sequence[str]) -> bool:
    """Return whether nearly all lines are audio files, or links and ids such as utt7 or ted_1_0."""
    return _nearly_all(lines, lambda line: _is_audio_file(line) or _is_code_of_speech(line))


def may_name_audio(lines: Sequence[str]) -> bool:
    """Return whether nearly all lines are links, ids or numbers of any kind, or audio files."""
    return _nearly_all(
        lines, lambda line: _is_only_codes(line) or _is_audio_file(line) or _ends_as_audio(line)
    )


def are_audio_files(lines: Sequence[str]) -> bool:
    """Return whether nearly all lines name a file of audio or video, and have no other words."""
    return _nearly_all(lines, _is_audio_file)


def end_as_audio_files(lines: Sequence[str]) -> bool:
    """Return whether nearly all lines end as "My talk.wav" does, which a command may too."""
    return _nearly_all(lines, _ends_as_audio)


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


def _nearly_all(lines: Sequence[str], fits: Callable[[str], bool]) -> bool:
    step = len(lines) // _SAMPLE_LINES + 1
    sample = [stripped for line in lines[::step] if (stripped := line[:_LONGEST_NAME].strip())]
    misses = 0
    for line in sample:
        misses += not fits(line)
        if len(sample) - misses < _NEARLY_ALL * len(sample):
            return False
    return bool(sample)


def _is_audio_file(line: str) -> bool:
    has_no_words = _is_only_codes(line) or re.match(_YAML_ROW, line)
    return bool(has_no_words and re.search(_AUDIO_FILE, line))


def _ends_as_audio(line: str) -> bool:
    return bool(re.search(_AUDIO_FILE + r"\Z", line[-10:]))


def _is_code_of_speech(line: str) -> bool:
    return _is_only_codes(line) and bool(re.search(_SIGN_OF_SPEECH, line))


def _is_only_codes(line: str) -> bool:
    return all(map(_is_link_or_code, line.split()))


def _is_link_or_code(word: str) -> bool:
    is_code = re.fullmatch(_CODE, word) and re.search(r"[\d_]", word)
    return bool(is_code or re.fullmatch(_LINK, word) or _ends_as_audio(word))
