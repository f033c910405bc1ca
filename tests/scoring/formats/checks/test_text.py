import re
import unicodedata

import pytest

from scoring.formats import TestSetText, check_output, check_references
from tests.scoring.formats.samples import refusal
from tests.shared import lines

PAIRS = ["en-de", "en-zh", "en-ja", "en-hi", "cs-uk"]


def load(data, pair, name="systems/GPT-4.txt"):
    folder = data / "wmt24" / pair
    return TestSetText(lines(folder / "source.txt"), []), lines(folder / name)


@pytest.mark.parametrize("pair", PAIRS)
def test_real_outputs_are_warned_of_only_for_what_is_wrong_with_them(data, pair):
    test_set, _ = load(data, pair)
    for path in (data / "wmt24" / pair / "systems").iterdir():
        segments = lines(path)
        due = ["empty"] * ("" in segments)
        due += ["Wrong script"] * ((pair, path.stem) == ("cs-uk", "CycleL"))
        warnings = check_output(segments, test_set, lang=pair[3:])
        assert len(warnings) == len(due) and all(map(str.__contains__, warnings, due)), path


@pytest.mark.parametrize("pair", PAIRS)
def test_real_references_get_no_warning(data, pair):
    test_set, reference = load(data, pair, "refA.txt")
    assert check_references(TestSetText(test_set.sources, [reference]), lang=pair[3:]) == []


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("at", [20, 300, 750])
def test_a_line_dropped_and_another_added_200_lines_later_is_found(data, pair, at):
    test_set, sound = load(data, pair)
    slipped = [*sound[:at], *sound[at + 1 : at + 201], sound[5], *sound[at + 201 :]]
    [warning] = [one for one in check_output(slipped, test_set) if "shifted" in one]
    first, last = map(int, re.findall(r"\d+", warning)[:2])
    assert abs(first - at) <= 15 and abs(last - at - 200) <= 15
    assert "1 line further on" in warning and "missing" in warning


def test_a_line_added_before_one_is_dropped_is_found(data):
    test_set, sound = load(data, "en-de")
    [warning] = check_output([*sound[:100], "Extra.", *sound[100:300], *sound[301:]], test_set)
    assert "1 line earlier" in warning and "extra" in warning


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda one: re.sub(r"([.,])", r" \1", one), "looks tokenized"),
        (lambda one: one.replace("ung", "@@ ung"), "subword marks"),
        (lambda one: one.replace(" ", " ▁"), "subword marks"),
        (lambda one: one.encode().decode("cp1252", "ignore"), "garbled encoding"),
        (lambda one: one.replace("ß", "\ufffd"), "garbled encoding"),
        (lambda one: unicodedata.normalize("NFD", one), "not in the Unicode form NFC"),
    ],
)
def test_text_that_went_through_the_wrong_tool_gets_one_warning(data, spoil, expected):
    test_set, sound = load(data, "en-de")
    [warning] = check_output(list(map(spoil, sound)), test_set, lang="de")
    assert expected in warning and re.search(r"lines \d", warning)


def test_the_source_copied_in_whole_or_in_part_is_warned_of(data):
    test_set, sound = load(data, "en-de")
    for copied in (test_set.sources, sound[:800] + test_set.sources[800:]):
        [warning] = check_output(copied, test_set, lang="de")
        assert "copied from the source" in warning


@pytest.mark.parametrize(
    ("pair", "lang", "expected"),
    [
        ("en-de", "hi", "most letters are Latin, but hi is written in Devanagari"),
        ("en-hi", "zh-TW", "most letters are Devanagari"),
        ("en-zh", "ja", "no kana"),
        ("cs-uk", "srp_Latn", "most letters are Cyrillic"),
    ],
)
def test_the_wrong_script_is_named(data, pair, lang, expected):
    test_set, sound = load(data, pair)
    assert expected in " ".join(check_output(sound, test_set, lang=lang))


def test_empty_lines_are_named_with_their_ids_unless_they_are_not_scored():
    test_set = TestSetText(["a", "b", "c"], [], ids=["x", "y", "z"], scored=[False, True, True])
    assert check_output(["", "B", ""], test_set) == [
        "1 of 2 lines is empty, and will earn nothing: line 3 (z)."
    ]


def test_what_the_source_has_too_is_no_fault():
    test_set = TestSetText(["Type <unk> here .", "Then stop ."], [])
    assert check_output(["Tippe <unk> hier .", "Dann halt ."], test_set) == []


def test_blank_references_are_named():
    test_set = TestSetText(["a", "b", "c"], [["A", "", ""], ["A", "B", ""]])
    assert check_references(test_set) == [
        "Reference 1 is blank in lines 2 and 3.",
        "Reference 2 is blank in line 3.",
        "Every reference is blank in line 3.",
    ]


def test_references_get_the_checks_of_an_output(data):
    test_set, sound = load(data, "en-de", "refA.txt")
    [warning] = check_references(TestSetText(test_set.sources, [[*sound[1:], sound[0]]]), lang="de")
    assert warning.startswith("The reference: Lines") and "shifted" in warning


def test_a_source_alone_has_no_references_to_warn_of():
    assert check_references(TestSetText(["a"], [])) == []


def test_only_an_output_of_the_right_length_is_checked():
    assert refusal(check_output, ["a"], TestSetText(["a", "b"], [])) == "1 segment, but 2 are due."
