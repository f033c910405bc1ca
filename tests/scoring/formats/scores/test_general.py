import gzip
import json

import pytest

from scoring import InputError
from scoring.formats import Limits
from scoring.formats.scores import collecting
from scoring.formats.tables.excel.writing import workbook_of
from tests.scoring.formats.scores.reading import dropped, json_lines, only_set, sets_of, values

TABLE = "system\tsegment\tscore\nA\t1\t0.5\nA\t2\t-1\nBé\t1\t2\n"
SCORES = {"A": [0.5, -1], "Bé": [2, None]}
RECORDS = [
    {"system": "A", "seg_id": 1, "score": 0.5},
    {"system": "A", "seg_id": 2, "score": -1},
    {"system": "Bé", "seg_id": 1, "score": 2.0},
]


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.partition("\n")[2],
        TABLE.replace("\t", ", "),
        TABLE.replace("\t", "  "),
        TABLE.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TABLE.replace("\n", "\r"),
        TABLE.encode("utf-16"),
        gzip.compress(TABLE.encode(), mtime=0),
        "sep=;\nSystem;Segment;Score\nA;1;0,5\nA;2;−1\nBé;1;2\n;;\n",
        ',Score,rater,seg_id,"System name"\n0,5e-1,x,1.0,A\n1,-1,y,002,A\n2,+2.,x,1,"Bé"\n',
        TABLE.replace("score", "COMET"),
        f"```tsv\n{TABLE}```\n",
        TABLE.replace("Bé", '"Bé"'),
        f"Spring ratings\nExported\t2024\n\n{TABLE}",
        TABLE.replace("Bé", "system\tsegment\tscore\nBé"),
        'system\tseg\ttext\tscore\nA\t1\t"Yes\t0.5\nA\t2\tno\t-1\nBé\t1\tno."\t2\n',
        'system,seg,note,score\nA,1,"two\nlines",0.5\nA,2,"\tscore: 3",-1\nBé,1,,2\n',
        "segment,A,Bé\n1,0.5,2\n2,-1,\n",
        "source,A,Bé,Mean\nOne day.,0.5,2,1.25\nThe next.,-1,NA,-1\n",
        ",A,Bé\n0,0.5,2\n1,-1,\n",
        "Unnamed: 0,A,Bé,src_words\n1,-1,,7\n0,0.5,2,9\n",
        "Unnamed: 0,system,comet\n0,A,0.5\n1,A,-1\n2,Bé,2\n3,Bé,\n",
        "system,1,2,3\nA,0.5,-1,\nBé,2,,\n",
        "system,score\nA,0.5\nBé,2\nA,-1\nBé,None\n",
        json_lines(RECORDS),
        json.dumps(RECORDS, indent=1),
        '{"A": [0.5, -1], "Bé": [2, null]}',
        workbook_of([["Ratings"], *(line.split("\t") for line in TABLE.splitlines())]),
    ],
    ids=lambda content: "",
)
def test_a_table_is_read_however_it_was_laid_out_and_saved(content):
    found = only_set(content)
    assert (values(found), found.warnings, found.higher_is_better) == (SCORES, [], None)


@pytest.mark.parametrize(
    "content",
    [
        "0.5\n\n-1\n\n",
        "score\n0.5\nNone\n-1\n",
        "0,5\nNA\n-1,0\n",
        "[0.5, null, -1]",
        "1\t0.5\n3\t-1",
    ],
)
def test_bare_scores_are_of_the_system_that_their_file_is_named_for(content):
    found = only_set({"runs/GPT-4.1.txt": content})
    assert values(found) == {"GPT-4.1": [0.5, -1]}
    assert found.place(None).row_of_number == {1: 0, 3: 1}


@pytest.mark.parametrize(
    "content",
    [
        "system,segment,comet,chrF\nA,1,0.5,60\n",
        "system,segment,metric,score\nA,1,comet,0.5\nA,1,chrF,60\n",
        "segment,metric,A\n1,comet,0.5\n1,chrF,60\n",
        "segment,comet,chrF\n1,0.5,60\n",
    ],
)
def test_each_metric_of_a_table_is_a_set(content):
    found = {one.metric: values(one) for one in sets_of({"A.csv": content})}
    assert found == {"comet": {"A": [0.5]}, "chrF": {"A": [60]}}


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("lp", "en-de", "en-pt"),
        ("src_lang,tgt_lang", "eng,deu", "eng,por"),
        ("lang", "de", "pt-BR"),
        ("src,tgt", "eng,deu", "eng,por"),
        ("direction", "en-de", "en-pt"),
    ],
)
def test_each_language_pair_of_a_table_is_a_set(heading, first, second):
    sets = sets_of(f"system,segment,score,{heading}\nA,1,1,{first}\nA,1,2,{second}\n")
    assert [values(one) for one in sets if one.is_for("en", "pt")] == [{"A": [2]}]
    assert [values(one) for one in sets if one.is_for("English", "de-DE")] == [{"A": [1]}]


def test_a_column_of_texts_names_no_language():
    found = only_set("system,segment,target,score\nA,1,it,1\nA,2,Es regnet.,2\n")
    assert (found.lang_pair, values(found)) == ("", {"A": [1, 2]})


@pytest.mark.parametrize(
    ("heading", "cells", "is_doubted"),
    [
        ("split", ("dev", "test"), True),
        ("talk_id", ("1", "2"), True),
        ("split", ("dev", "dev"), False),
        ("comment", ("fine", "odd"), False),
        ("z", ("0.1", "0.3"), False),
    ],
)
def test_averaging_rows_that_an_unread_column_tells_apart_is_doubted(heading, cells, is_doubted):
    found = only_set(f"system,segment,score,{heading}\nA,1,1,{cells[0]}\nA,1,3,{cells[1]}\n")
    doubt = f"line 3 is averaged with line 2, though they differ in “{heading}”"
    assert values(found) == {"A": [2]}
    assert [doubt in warning for warning in found.warnings] == ([True] if is_doubted else [])


@pytest.mark.parametrize("names", [("a;b", "c;d"), ("a|b", "c|d"), ("a;b;c", "d;e;f")])
def test_a_mark_in_the_name_of_every_system_parts_no_cells(names):
    text = "".join(f"{name},1,0.5\n" for name in names)
    assert values(only_set(text)) == {name: [0.5] for name in names}


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("A,1.6,1\nB,1.7,2\nB,1.6,3\n", "column 2 seems to hold scores"),
        ("".join(f"{s},{n},1\n" for s in range(6) for n in (1, 2)), "column 1 seems to hold seg"),
    ],
)
def test_unusual_labels_without_a_header_are_read_with_a_warning(text, doubt):
    found = only_set(text)
    [warning] = found.warnings
    assert doubt in warning and found.systems.keys() == {row[0] for row in text.splitlines()}


def test_repeated_ratings_are_averaged():
    found = only_set("A,1,10\nA,2,0\nA,01,20\nA,1,60\n")
    assert values(found) == {"A": [30, 0]} and "averaged (1 time)" in found.readings[0]


def test_each_rater_counts_once_and_with_times_only_the_latest_score_does():
    rows = ["A,1,ann,10,2024-05-02", "A,1,ann,30,2024-05-01", "A,1,bob,80,2024-05-01"]
    untimed = only_set("\n".join(["system,segment,rater,score,note", *rows]))
    timed = only_set("\n".join(["system,segment,rater,score,timestamp", *rows]))
    assert (values(untimed), values(timed), timed.by_people) == ({"A": [50]}, {"A": [45]}, True)
    assert dropped(timed) == {"that the same rater scored again later": 1}


def test_a_missing_score_is_not_a_zero():
    found = only_set("A,1,4\nA,1,None\nA,2,\nA,3,NaN\n")
    [rows] = found.dropped
    assert (values(found), rows.count, rows.first_place) == ({"A": [4]}, 3, "scores.tsv, line 2")


@pytest.mark.parametrize(("kept", "control"), [("TGT", "REF"), ("TGT", "BAD"), ("real", "control")])
def test_control_items_are_dropped(kept, control):
    found = only_set(f"system,segment,type,score\nA,1,{kept},90\nA,1,{control},10\n")
    assert (values(found), dropped(found)) == ({"A": [90]}, {"of quality control": 1})


def test_item_types_that_are_not_known_all_count_with_a_warning():
    found = only_set("system,segment,item_type,score\nA,1,mt,90\nB,1,ref,10\n")
    assert len(found.systems) == 2 and "several types (mt and ref)" in found.warnings[0]


@pytest.mark.parametrize(
    "total", ["Total,6,12", "Mean,1.5,3", "Average,,3.3", ",Sum,12", "B,mean,4", "Total,all,9"]
)
def test_a_total_is_no_system_or_segment(total):
    found = only_set(f"system,segment,score\nA,1,1\nA,2,3\nB,1,2\nB,2,6\n{total}\n")
    assert values(found) == {"A": [1, 3], "B": [2, 6]}
    assert dropped(found) == {"with a total or a mean": 1}


@pytest.mark.parametrize("name", ["Total", "7", "system", "#1", "NA"])
@pytest.mark.parametrize("header", ["", "system,segment,score\n"])
def test_a_system_may_have_any_name(name, header):
    assert values(only_set(f"{header}{name},1,1\n{name},2,3\nB,1,2\n"))[name] == [1, 3]
    assert values(only_set(f"{header}B,1,1\nB,2,3\n{name},2,7\n"))[name] == [None, 7]


@pytest.mark.parametrize("name", ["BÉ", "Be\u0301", "Bé.", "Ｂé"])
def test_names_that_look_alike_stay_apart_with_a_warning(name):
    found = only_set(f"{TABLE}{name}\t2\t1\n")
    [warning] = found.warnings
    assert len(found.systems) == 3 and "line 5" in warning and "line 4" in warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A\t1\t0.5\nA\t2\tgood\n", "line 2: “good” is not a score"),
        ("A\t1\t1\nA\t2\tinf\n", "line 2: “inf” is not a score"),
        ("A\t1\tinf\n", "line 1: “inf” is not a score"),
        ("A\t1\t1e999\n", "is not a score"),
        ("A\t1\t4,237\n", "decimal comma or thousands"),
        ("A,1,1\nA,2,0,5\n", "line 2: 4 cells"),
        ("A,1,1\nA,2\n", "line 2: 2 cells"),
        ("A,1,1\n,2,1\n", "line 2: the system is empty"),
        ('A,1,1\n"A,2,1\n', "quotation mark"),
        ('"Yes" she said, and left.\n' * 30, "seems to hold text"),
        ("A,1,1,5\n", "line 1: the table needs the columns"),
        ("system,segment,score\n", "holds no score"),
        ("A,1,NA\n", "holds no score. Dropped 1 row without a score"),
        ("A,0.5\nB,0.7\n", "one score for each system"),
        ("system,bleu,chrf\nA,30,60\nB,31,62\n", "one score for each system"),
        ("".join(f"{n},{s},0.{n}\n" for s in "AB" for n in range(9)), "column 1 seems to hold seg"),
        ("1,0.5,0.6\n2,0.7,0.8\n", "column 2 seems to hold scores"),
        ("engine,segment,quality\nA,1,5\nB,1,4\n", "no column called system.*“engine”"),
        ("system,no,score\nA,1,5\nA,2,4\nA,3,4\n", "no column called segment.*“no”"),
        ("nr,A\n" + "".join(f"{2 * n},0.5\n" for n in range(10)), "no column called segment.*“nr”"),
        (",system,score\n1,A,0.9\n0,A,0.1\n", "line 3: .* the rows were sorted"),
        ("segment,A,A\n1,2,3\n", "several columns “A”"),
        ("system,rater,score\nA,x,1\nA,y,2\n", "names raters but no segments"),
        ("system,segment,text,note\nA,1,Yes,no\n", "no column of scores"),
        ("system,segment,domain,score\nA,1,news,1\nA,1,speech,1\n", "line 3.*but in “news”"),
        ("system,segment,score,paragraphs\nA,1,1,0\n", "line 2: “0” is not a number of paragraphs"),
        ("system,segment,score,doc\nA,1,1,x\nA,1,1,y\nB,1,1,\n", "line 4: the document is empty"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(text, cause):
    with pytest.raises(InputError, match=f"scores.tsv.*{cause}"):
        sets_of(text)


def test_only_the_cells_that_are_kept_count_toward_the_limit_on_size():
    rows = "".join(f"A,{number},1,{'text ' * 50}\n" for number in range(20))
    text = f"system,segment,score,source\n{rows}"
    assert sets_of(text, limits=Limits(unpacked_bytes=200, segments=5))[0].systems.keys() == {"A"}
    with pytest.raises(InputError, match="more than 100 bytes"):
        sets_of(text, limits=Limits(unpacked_bytes=100))


def test_a_table_of_too_many_scores_is_refused_before_most_are_read(monkeypatch):
    monkeypatch.setattr(collecting, "DEFAULT_LIMITS", Limits(segments=2))
    rows = [f"{number},1,1\n" for number in range(1, 6)]
    assert sets_of("".join(["segment,A,B\n", *rows]), limits=Limits(segments=2))
    with pytest.raises(InputError, match="more than 10 scores"):
        sets_of("".join(["segment,A,B\n", *rows[:4], "5,1e99,1\n" * 30]), limits=Limits(segments=2))


def test_domains_that_look_alike_get_a_warning():
    [warning] = only_set("system,segment,domain,score\nA,1,news,1\nA,2,News,1\n").warnings
    assert "line 3: “News” looks like “news”" in warning and "another domain" in warning
