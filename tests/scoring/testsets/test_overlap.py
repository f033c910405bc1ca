import json

import pytest

from scoring.formats import File
from scoring.testsets import Match, Overlap, find_overlap, search_file

SIDES = [
    ["The tide is high.", "Rain fell.", "", "Snow"],
    ["Es ist Flut.", "Es regnete.", "", "Eis"],
]


def test_seen_sentences_are_reported_with_their_place():
    training = [["Other", "the tide is high ."], ["", "es regnete"], ["The tide is high."]]
    assert find_overlap(SIDES, training) == Overlap(
        segments=4,
        training_texts=5,
        seen=[1, 2],
        matches=[Match(1, 0, 5, times=2, exact=True), Match(2, 1, 4, times=1, exact=False)],
    )


def test_blank_lines_and_parts_of_sentences_match_nothing():
    assert find_overlap(SIDES, [["", " ", "The tide", "Snow fell."], []]).matches == []


def test_a_sentence_that_the_test_set_has_twice_is_reported_twice():
    assert find_overlap([["Yes", "No", "yes"]], [["Yes"]]).matches == [
        Match(1, 0, 1, 1, True),
        Match(3, 0, 1, 1, False),
    ]


def test_an_overlap_survives_json():
    overlap = find_overlap(SIDES, [["Snow", "Eis"]])
    assert overlap.seen == [4]
    assert Overlap.from_dict(json.loads(json.dumps(overlap.as_dict()))) == overlap


@pytest.mark.parametrize(
    ("name", "line", "cause"),
    [
        ("t.txt", "Rain fell.\tEs regnete.", "hold a tab"),
        ("t.txt", "Rain fell. ||| Es regnete.", "|||"),
        ("t.csv", "1,\"{'en': 'Rain fell.', 'de': 'Es regnete.'}\"", "Python dict"),
    ],
)
def test_a_structure_that_hides_matches_is_named(name, line, cause):
    [remark] = search_file(SIDES, File.from_bytes(name, f"{line}\n".encode() * 3)).passed_over
    assert remark.startswith(f"{name}: matches may be missed.") and cause in remark
