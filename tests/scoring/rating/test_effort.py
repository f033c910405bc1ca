import csv
from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest

from scoring.rating import effort
from scoring.rating.effort import Chores, SegmentToRate, TimedSegment, effort_of, observed_pace
from tests.shared import lines

A, B = "a" * 100, "b" * 100


def seconds(source=A, outputs=(A, B), has_audio=False, **chores):
    return effort_of([SegmentToRate(source, outputs, has_audio)], Chores(**chores)).seconds


def timed_answers(data):
    """Yield the time since the rater's last answer, the source's length and the errors marked."""
    sources = lines(data / "wmt24" / "en-hi" / "source.txt")
    by_rater = defaultdict(list)
    with (data / "ratings" / "wmt24-esa.csv").open(encoding="utf-8", newline="") as file:
        for rater, system, line, *_, errors, _, end in csv.reader(file):
            by_rater[rater].append((float(end), system, int(line), errors.count("severity")))
    for answers in by_rater.values():
        for (before, *_), (end, system, line, errors) in pairwise(sorted(answers)):
            if "tutorial" not in system:
                expected = Chores(marks_errors=True).seconds_for(sources[line])
                yield TimedSegment(1, end - before, expected), len(sources[line]), errors


def test_the_constants_are_those_that_fit_wmt24s_times(data):
    """The file has no outputs, so the English source stands for their length."""
    worked = [answer for answer in timed_answers(data) if not answer[0].had_a_break]
    times = np.array([timed.seconds for timed, _, _ in worked])
    causes = np.array([(1, length, errors) for _, length, errors in worked])
    fit = np.linalg.lstsq(causes, times)[0]
    without_marks = (causes[:, :2] @ fit[:2]).sum()

    assert len(worked) == 9412
    constants = effort.SECONDS_TO_SCORE, effort.SECONDS_PER_LETTER, effort.ERROR_MARKS_FACTOR
    assert (*fit[:2], times.sum() / without_marks) == pytest.approx(constants, rel=0.01)
    assert observed_pace(timed for timed, _, _ in worked).factor == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("pair", ["en-zh", "en-ja", "en-hi"])
def test_a_translation_is_about_as_long_as_its_english_source_in_any_script(data, pair):
    source, reference = (lines(data / "wmt24" / pair / name) for name in ("source.txt", "refA.txt"))
    assert sum(map(effort.letters, reference)) == pytest.approx(sum(map(len, source)), rel=0.1)


def test_outputs_that_look_the_same_are_one_item():
    segment = SegmentToRate("Source", ["one two", "one two", "one  two ", "three"])
    assert effort_of([segment], Chores()).items == 2
    assert seconds(outputs=[A, A]) == seconds() / 2


def test_spoiled_copies_are_their_share_of_all_items():
    assert effort_of([SegmentToRate(A, [A, B])] * 40, Chores(spoiled_percent=20)).items == 100
    assert seconds(spoiled_percent=20) == pytest.approx(1.25 * seconds())


def test_criteria_and_error_marks_take_time():
    assert seconds(criteria=3) == pytest.approx(seconds() + 2 * 2 * effort.SECONDS_TO_SCORE)
    assert seconds(marks_errors=True) == pytest.approx(seconds() * effort.ERROR_MARKS_FACTOR)


def test_an_article_is_read_and_audio_is_heard_once_for_all_outputs():
    assert seconds(source="") == seconds()
    assert seconds(source="a" * 4100) == pytest.approx(seconds() + 200)
    assert seconds(source="", has_audio=True) == pytest.approx(seconds() + 100 / 15)


def test_a_large_round_is_scaled_up_from_a_stride():
    segments = [SegmentToRate(A, [A, A])] * 1000 + [SegmentToRate(A, [A, B])] * 1001
    found = effort_of(segments, Chores())
    assert found.items == 3002
    assert found.seconds == pytest.approx(1501 * seconds())


def test_a_pace_needs_a_hundred_items_that_were_read_and_leaves_breaks_out():
    worked, lunch = TimedSegment(4, 60, expected_seconds=120), TimedSegment(4, 3600, 120)
    assert observed_pace([worked] * 24 + [lunch]) is None
    assert observed_pace([worked] * 25 + [lunch]) == effort.Pace(items=100, factor=0.5)
    assert observed_pace([TimedSegment(4, 2, expected_seconds=120)] * 100) is None
    assert not TimedSegment(4, 900, expected_seconds=600).had_a_break
