"""Which warnings say that the file is probably the wrong one."""

import json
import random

import pytest

from scoring.formats import TestSetText, check_output
from scoring.formats.checks.gravity import grave

LENGTHS = random.Random(0).choices(range(3, 40), k=200)
SOURCES = [" ".join(["word"] * length) for length in LENGTHS]
SOUND = [" ".join(["Wort"] * length) for length in LENGTHS]
CHINESE = ["中文" * length for length in LENGTHS]


def checked(segments, references=(), lang="de"):
    return check_output(segments, TestSetText(SOURCES, list(references)), lang=lang)


@pytest.mark.parametrize(
    ("segments", "words"),
    [
        (CHINESE, "Wrong script"),
        (SOUND[:90] + [""] * 110, "empty"),
        (SOURCES, "copied from the source"),
        ([*SOUND[1:], "Ende"], "shifted"),
    ],
)
def test_a_warning_about_much_of_the_output_is_grave_whatever_the_references(segments, words):
    [warning] = grave(checked(segments))
    assert words in warning and json.loads(json.dumps(warning)) == warning
    assert grave(checked(segments, [SOUND])) == grave(checked(segments, [CHINESE])) == [warning]


@pytest.mark.parametrize("spoilt", [[""] * 20, SOURCES[:20], CHINESE[:20], ["Wo@@ rt"]])
def test_a_blemish_is_not_grave(spoilt):
    warnings = checked(spoilt + SOUND[len(spoilt) :])
    assert warnings and grave(warnings) == []


def test_what_only_a_reference_shows_is_not_grave():
    by_script = checked(CHINESE, [SOUND], lang="")
    by_length = check_output([*SOUND[1:], "Ende"], TestSetText(None, [SOUND]))
    assert by_script and by_length and grave(by_script + by_length) == []
