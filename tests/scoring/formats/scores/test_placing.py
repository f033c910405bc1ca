import numpy as np
import pytest

from scoring import InputError
from scoring.formats.scores import (
    SegmentLayout,
    UnclearNumberingError,
    describe_dropped,
    place_together,
    write_scores,
)
from tests.scoring.formats.scores.reading import json_lines, only_set, sets_of, values

DOCUMENTS = ["x", "x", "x", "y", "y", "y", "z"]
LAYOUT = SegmentLayout(7, documents=DOCUMENTS)
WMT25_IDS = ["en-is_IS_#_news_#_paper.1", "en-is_IS_#_speech_#_vid_-ab"]


def table(segments, heading="segment"):
    """A's scores are 1, 2 and so on, for segments such as "x0 x1", each a document and a number."""
    rows = (f"A,{one[0]},{one[1:]},{score}\n" for score, one in enumerate(segments.split(), 1))
    return only_set(f"system,doc,{heading},score\n{''.join(rows)}")


def rated_rows(found, layout=LAYOUT, first_segment=None):
    return np.flatnonzero(found.place(layout, first_segment).tables["A"][:, 1]).tolist()


def wmt25(*more):
    documents = [("speech", "-ab", [9]), ("news", "paper.1", [1, None, 5]), *more]
    records = (
        {"language_pair": "en-is_IS", "domain": a, "document_id": b, "metric_scores": {"X": scores}}
        for a, b, scores in documents
    )
    return only_set({"A.jsonl": json_lines(records)})


@pytest.mark.parametrize(
    ("segments", "how"),
    [
        ("x2 y3 y5", "by their number, from 0"),
        ("x3 y4 y6", "by their number, from 1"),
        ("x2 y0 y2", "in their document, from 0"),
        ("x3 y1 y3", "in their document, from 1"),
    ],
)
def test_the_document_ids_tell_the_numbering(segments, how):
    assert rated_rows(table(segments)) == [2, 3, 5]
    assert how in table(segments).place(LAYOUT).numbering


def test_a_numbering_that_cannot_be_told_is_refused_until_it_is_chosen():
    found = table("x1 y4")
    with pytest.raises(UnclearNumberingError, match=r"from 1, or .* from 0.*--first-segment"):
        found.place(LAYOUT)
    assert [rated_rows(found, LAYOUT, first) for first in (0, 1)] == [[1, 4], [0, 3]]


def test_a_choice_that_the_documents_contradict_is_refused():
    with pytest.raises(InputError, match=r"line 3: .*segment 3 is in .* “x”, not in “y”"):
        table("x2 y3", "globalSegId").place(LAYOUT, 1)


def test_a_heading_tells_whether_numbers_restart():
    layout = SegmentLayout(5, documents=["x", "y", "y", "y", "y"])
    with pytest.raises(InputError, match="globalSegId for the first, or docSegId"):
        table("y2").place(layout, 1)
    assert rated_rows(table("y2", "globalSegId"), layout, 1) == [1]
    assert rated_rows(table("y2", "docSegId"), layout, 1) == [2]


def test_documents_under_other_names_must_part_the_segments_alike():
    found = table("p2 q3 q5")
    assert rated_rows(found) == [2, 3, 5] and "names none" in found.place(LAYOUT).warnings[0]
    with pytest.raises(InputError, match="Are the scores for this test set"):
        table("p1 p5").place(LAYOUT)


def test_without_documents_a_table_counts_from_1_unless_it_has_a_0():
    assert rated_rows(only_set("A,2,1\n")) == [1]
    assert rated_rows(only_set("A,2,1\n"), first_segment=0) == [2]
    assert rated_rows(only_set("A,0,1\nA,2,1\n")) == [0, 2]
    assert rated_rows(only_set("A,0,None\nA,2,1\n")) == [2]


def test_appraise_has_no_usual_first_line():
    found = only_set("r,A,2,TGT,eng,deu,50,x,False,[],3,4\n")
    with pytest.raises(UnclearNumberingError, match="Nothing tells which"):
        found.place(SegmentLayout(7))


def test_segments_go_by_the_test_sets_ids_or_else_by_number():
    assert rated_rows(only_set("A,y,1\n"), SegmentLayout(2, ["x", "y"])) == [1]
    assert rated_rows(only_set("A,2,1\n"), SegmentLayout(2, ["x", "y"])) == [1]
    assert rated_rows(only_set("A,2,1\n"), SegmentLayout(2, ["2", "1"])) == [0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,2,1\nA,0,1\n", "line 2: there is no segment “0”.*from 1 to 2"),
        ("A,3,1\n", "line 1: there is no segment “3”"),
        ("A,1,1\nA,y,1\n", "some segments by id and others by number"),
        ("1\n2\n3\n", "3 scores for “scores”, but the test set has 2 segments"),
        ("system,doc,seg,score\nA,p,1,1\nA,q,1,1\n", "anew in each document.*no document ids"),
    ],
)
def test_a_segment_that_the_test_set_lacks_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        only_set(text).place(SegmentLayout(2, ["x", "y"]))


def test_without_a_test_set_the_files_own_documents_and_domains_serve():
    rows = "A,test-en-social_2,1,3\nA,test-en-news_a.1,2,2\nA,test-en-news_a.1,1,1\n"
    placed = only_set(f"system,doc,seg,score\n{rows}").place(None)
    assert placed.tables["A"][:, 0].tolist() == [1, 2, 3]
    assert placed.documents == ["test-en-news_a.1", "test-en-news_a.1", "test-en-social_2"]
    assert placed.domains == ["news", "news", "social"]


def test_scores_by_position_must_be_as_many_for_each_system():
    with pytest.raises(InputError, match="“B” has 1 score, but “A” has 2"):
        only_set({"A.txt": "1\n2\n", "B.txt": "1\n"}).place(None)


def test_systems_that_are_numbered_differently_get_a_warning():
    [warning] = only_set("A,0,1\nA,1,1\nB,1,1\nB,2,1\n").place(None).warnings
    assert "“A” seem to be numbered from 0" in warning


@pytest.mark.parametrize(
    "layout",
    [
        SegmentLayout(2, WMT25_IDS, WMT25_IDS),
        SegmentLayout(2, WMT25_IDS),
        SegmentLayout(2, ["paper.1", "-ab"]),
        SegmentLayout(2, documents=["paper.1", "vid_-ab"]),
    ],
)
def test_a_segment_that_is_a_whole_document_takes_all_its_paragraphs(layout):
    assert wmt25().place(layout).tables["A"].tolist() == [[6, 2], [9, 1]]


def test_paragraphs_are_found_in_their_document_of_their_language_pair():
    czech = WMT25_IDS[1].replace("is_IS", "cs_CZ")
    documents = [czech, *[WMT25_IDS[0]] * 3, WMT25_IDS[1]]
    assert values(wmt25(), SegmentLayout(5, documents=documents)) == {"A": [None, 1, None, 5, 9]}
    with pytest.raises(InputError, match=r"3 scores for “A” in the document .* has 2 segments"):
        wmt25().place(SegmentLayout(3, documents=documents[2:]))
    with pytest.raises(InputError, match="names none of the test set's documents"):
        wmt25().place(SegmentLayout(1, documents=[czech]))


def test_without_document_ids_paragraphs_go_by_their_order_with_a_warning():
    assert values(wmt25(), SegmentLayout(4)) == {"A": [9, 1, None, 5]}
    assert values(wmt25(), SegmentLayout(2)) == {"A": [9, 3]}
    assert "no document ids" in wmt25().place(SegmentLayout(2)).warnings[0]
    with pytest.raises(InputError, match="4 paragraphs of 2 documents"):
        wmt25().place(SegmentLayout(3))


def test_documents_that_the_test_set_lacks_are_dropped_and_counted():
    placed = wmt25(("news", "other", [1, 2])).place(SegmentLayout(2, WMT25_IDS))
    assert describe_dropped(placed.dropped) == (
        "Dropped 2 rows of documents that the test set lacks (first in A.jsonl, line 3)."
    )


def test_sets_that_count_differently_are_placed_on_the_same_rows():
    files = {"a.csv": "A,0,1\nA,2,3\n", "b.csv": "A,2,2\nA,3,3\n", "c.seg.score": "A 1\nA 2\nA 3\n"}
    placed = place_together(sets_of(files), None)
    assert [one.tables["A"][:, 0].tolist() for one in placed] == [[1, 0, 3], [0, 2, 3], [1, 2, 3]]


@pytest.mark.parametrize("most_paragraphs", [1, 50])
def test_written_scores_read_back_to_the_same_bits(most_paragraphs):
    generator = np.random.default_rng(0)
    tables = {}
    for name in ("Total", "12", 'a, "b"; c\td', "=1|2"):
        counts = generator.integers(most_paragraphs + 1, size=200)
        tables[name] = np.c_[generator.normal(size=200) * counts + 0.0, counts]
    found = only_set({"scores.csv": write_scores(tables, metric="My metric")})
    placed = found.place(SegmentLayout(200)).tables
    assert found.metric == "My metric" and list(placed) == list(tables)
    assert all(placed[name].tobytes() == tables[name].tobytes() for name in tables)


@pytest.mark.parametrize(
    ("labels", "first_segment", "is_doubted"),
    [("12", None, True), ("12", 1, False), ("13", None, False), ("02", None, False)],
)
def test_a_numbering_that_is_only_assumed_gets_a_warning(labels, first_segment, is_doubted):
    found = only_set("".join(f"A,{label},1\n" for label in labels))
    warnings = found.place(SegmentLayout(3), first_segment).warnings
    assert ["taken to start at 1" in one for one in warnings] == ([True] if is_doubted else [])
