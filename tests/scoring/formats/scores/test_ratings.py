import gzip
from io import BytesIO

import pytest

from scoring import InputError
from scoring.formats import File
from scoring.formats.scores.ratings import read_ratings

TABLE = "system\tsegment\tscore\nA\t1\t0.5\nA\t2\t-1\nBé\t1\t2\n"


def read(content):
    data = content.encode() if isinstance(content, str) else content
    return read_ratings(File("scores.tsv", lambda: BytesIO(data)))


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.partition("\n")[2],
        TABLE.replace("\t", ", "),
        TABLE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TABLE.encode("utf-16"),
        gzip.compress(TABLE.encode(), mtime=0),
        "sep=;\nSystem;Segment;Score\nA;1;0,5\nA;2;−1\nBé;1;2\n;;\n",
        ',Score,rater,seg_id,"System name"\n0,5e-1,x,1.0,A\n1,-1,y,002,A\n2,+2.,x,1,"Bé"\n',
        TABLE.replace("score", "COMET"),
    ],
)
def test_a_table_is_read_however_it_was_saved(content):
    ratings = read(content)
    assert (ratings.scores, ratings.warnings) == ({"A": {"1": 0.5, "2": -1}, "Bé": {"1": 2}}, [])


def test_repeated_ratings_are_averaged():
    assert read("A,1,10\nA,2,0\nA,01,20\nA,1,60\n").scores == {"A": {"1": 30, "2": 0}}


def test_a_missing_score_is_not_a_zero():
    ratings = read("A,1,4\nA,1,None\nA,2,\nA,3,NaN\n")
    assert ratings.scores == {"A": {"1": 4}}
    assert "line 2" in ratings.warnings[0] and "in all: 3" in ratings.warnings[0]


@pytest.mark.parametrize("name", ["BÉ", "Be\u0301", "Bé.", "Ｂé"])
def test_names_that_look_alike_stay_apart_with_a_warning(name):
    ratings = read(f"{TABLE}{name}\t2\t1\n")
    [warning] = ratings.warnings
    assert len(ratings.scores) == 3 and "line 5" in warning and "“Bé” of line 4" in warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A\t1\t0.5\nA\t2\tgood\n", "line 2: “good” is not a score"),
        ("A\t1\tinf\n", "line 1: “inf” is not a score"),
        ("A\t1\t1e999\n", "is not a score"),
        ("A\t1\t4,237\n", "decimal comma or thousands"),
        ("A,1,1\nA,2,0,5\n", "line 2: 4 cells"),
        ("A,1,1\nA,2\n", "line 2: 2 cells"),
        ("A,1,1\n,2,1\n", "line 2: the system is empty"),
        ('A,1,1\n"A,2,1\n', "quotation mark"),
        ("A,0.5\n", "line 1: the table needs the columns"),
        ("system,segment,comet,metricx\nA,1,1,1\n", "line 1: the table needs the columns"),
        ("system,segment,score\n", "holds no score"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(text, cause):
    with pytest.raises(InputError, match=f"scores.tsv.*{cause}"):
        read(text)


def test_segments_go_by_the_test_sets_ids_or_else_by_number():
    assert read("A,y,1\n").places(2, ["x", "y"])["y"] == 1
    assert read("A,2,1\n").places(2, ["x", "y"])["2"] == 1
    assert read("A,0,1\nA,1,1\n").places(2, ["0", "1"]) == {"0": 0, "1": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A,1,1\nA,0,1\n", "line 2: there is no segment “0”.*from 1 to 2"),
        ("A,3,1\n", "line 1: there is no segment “3”"),
        ("A,1,1\nA,y,1\n", "some segments by id and others by number"),
    ],
)
def test_a_segment_that_the_test_set_lacks_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text).places(2, ["x", "y"])
