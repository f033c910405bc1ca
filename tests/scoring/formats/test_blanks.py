from dataclasses import replace

from scoring import formats

TEXT = formats.TestSetText(["a", "b", "c", "d"], [["A", "", " ", ""], ["A", "B", "", ""]])


def test_a_segment_is_dropped_only_if_every_reference_is_blank():
    dropped = formats.drop_blank_segments(TEXT)
    assert dropped.scored == [True, True, False, False]
    assert dropped.sources == TEXT.sources
    assert dropped.warnings == ["Dropped 2 segments with only blank references: lines 3 and 4."]


def test_segments_that_are_not_scored_stay_so_and_are_not_counted():
    text = replace(TEXT, scored=[False, True, False, True])
    assert formats.blank_segments(text) == [3]
    assert formats.drop_blank_segments(text).scored == [False, True, False, False]


def test_a_test_set_without_references_loses_nothing():
    text = replace(TEXT, references=[])
    assert formats.drop_blank_segments(text) == text
