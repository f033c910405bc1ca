"""The readers of known layouts."""

import json

import pytest

from scoring import InputError
from scoring.formats.scores import SegmentLayout, place_together
from tests.scoring.formats.scores.reading import dropped, json_lines, only_set, sets_of, values

APPRAISE = """\
r1,A,0,TGT,eng,deu,10,canary,False,[],1,2
r1,ende-tutorial1,1000001,TGT,eng,deu,0,ende-tutorial1,False,[],1,2
r1,A,1,TGT,eng,deu,80,d1,False,"[{""start_i"":0,""severity"":""minor""}]",8,9
r1,A,1,TGT,eng,deu,20,d1,False,[],3,4
r2,A,1,TGT,eng,deu,60,d1,False,[],3,4
r1,A,2,TGT,eng,deu,50,d1,False,[],3,4
r1,A,2,BAD,eng,deu,5,d1#bad,False,[],5,6
r1,A,2,TGT,eng,deu,5,d1#dup#dup,False,[],5,6
r1,A,2,TGT,eng,deu,5,d1#incomplete,False,[],5,6
r1,A,3,TGT,eng,deu,5,d1,True,[],5,6
r3,A,1,TGT,eng,hin,33,d1,False,[],5,6
"""
MQM_HEADER = "system\tdoc\tdoc_id\tseg_id\trater\tsource\tcategory\tseverity\n"
PRINTED = """\
Predicting: 100%
out/A.txt\tSegment 0\tscore: 0.5000
out/B 2.txt\tSegment 0\tscore: -0.2500
out/A.txt\tSegment 1\tscore: 0.7500\tvariance: 0.1
out/B 2.txt\tSegment 1\tscore: 1.0000
out/A.txt\tscore: 0.6250
out/B 2.txt\tscore: 0.3750
"""
COMET = {"A": [0.5, 0.75], "B 2": [-0.25, 1]}


@pytest.mark.parametrize(
    "content",
    [
        APPRAISE,
        f"who,system,line,kind,from,to,score,file,whole,spans,start,end\n{APPRAISE}",
        APPRAISE.replace("[],", "").replace('"[{""start_i"":0,""severity"":""minor""}]",', ""),
        f",{','.join(map(str, range(12)))}\n"
        + "".join(f"{at},{line}\n" for at, line in enumerate(APPRAISE.splitlines())),
        APPRAISE.replace("\n", ",3,1045\n"),
    ],
    ids=["12 columns", "with a header", "11 columns", "through pandas", "with batches"],
)
def test_appraise_is_read_by_wmt24s_rules(content):
    german, hindi = sets_of(content)
    assert (german.lang_pair, values(german)) == ("eng-deu", {"A": [70, 50]})
    assert (values(hindi), hindi.dropped, hindi.is_for("en", "hi")) == ({"A": [33]}, [], True)
    assert german.by_people and german.higher_is_better and not german.is_for("en", "hi")
    assert [rows.count for rows in german.dropped] == [1] * 7


def test_appraise_has_no_documents_where_single_segments_were_rated():
    rows = ["r1,A,1,TGT,eng,deu,80,3,4", "r1,A,1,TGT,eng,deu,20,1,2", "r1,A,1,BAD,eng,deu,5,5,6"]
    found = only_set("\n".join(rows))
    assert (found.metric, found.lang_pair, values(found)) == ("DA", "eng-deu", {"A": [80]})


def test_a_header_overrules_the_order_of_appraises_columns():
    header = "system,rater,segment,type,src,tgt,score,start,end\n"
    assert values(only_set(f"{header}A,r1,1,TGT,eng,deu,80,3,4\n")) == {"A": [80]}


def test_mqm_without_faultless_segments_gets_a_warning():
    errors = f"{MQM_HEADER}A\td\t1\t1\tr\ts\tOther\tMajor\n"
    assert "no segment without an error" in only_set(errors).warnings[0]
    assert only_set(f"{errors}A\td\t2\t2\tr\ts\tNo-error\tNo-error\n").warnings == []


def test_mqm_adds_up_each_raters_errors_and_averages_the_raters():
    errors = [
        (1, "r1", "Accuracy/Omission", "Major"),
        (1, "r1", "Fluency/Punctuation", "Minor"),
        (1, "r1", "Fluency/Punctuation", "Major"),
        (1, "r1", "Style/Awkward", "minor"),
        (1, "r2", "No-error", "No-error"),
        (2, "r1", "Non-translation!", "Major"),
        (3, "r1", "Style/Awkward", "Neutral"),
        (3, "r1", "Found", "HOTW-test"),
    ]
    rows = "".join(f'A\td\t{n}\t{n}\t{r}\t"So\t{kind}\t{level}\n' for n, r, kind, level in errors)
    found = only_set(MQM_HEADER + rows)
    assert values(found) == {"A": [11.1 / 2, 25, 0]}
    assert (found.metric, found.higher_is_better, found.by_people) == ("MQM", False, True)
    assert dropped(found) == {"of quality control": 1}


@pytest.mark.parametrize(("sign", "higher_is_better"), [("-", True), ("", False)])
def test_the_sign_of_mqm_averages_tells_their_direction(sign, higher_is_better):
    found = only_set(f"system mqm_avg_score seg_id\nA\t{sign}5.0 1\nA\tNone 2\nA\t-0.0 3\n")
    assert values(found) == {"A": [float(f"{sign}5"), 0]}
    assert found.higher_is_better is higher_is_better


def test_comets_lines_are_found_among_others():
    found = only_set(PRINTED)
    assert (found.metric, values(found)) == ("COMET", COMET)
    assert dropped(found) == {"with a system's mean": 2, "of other output": 1}


def test_outputs_of_one_name_in_two_files_get_a_warning():
    sets = sets_of({f"{name}.txt": f"{name}/hyp.txt\tSegment 0\tscore: 0.5\n" for name in "AB"})
    assert "both score only “hyp”, so each is taken for a metric" in sets[0].warnings[0]


def test_comets_json_has_a_list_for_each_output():
    saved = {
        f"out/{name}.txt": [{"src": "s", "mt": "m", "COMET": one, "errors": []} for one in scores]
        for name, scores in COMET.items()
    }
    assert values(only_set({"c.json": json.dumps(saved, indent=4)})) == COMET


def test_metricx_without_labels_goes_by_the_files_names_and_the_order():
    files = {
        f"{name}.jsonl": json_lines(
            {"source": "s", "hypothesis": "h", "score": 99, "prediction": one} for one in scores
        )
        for name, scores in COMET.items()
    }
    found = only_set(files)
    assert (found.metric, found.higher_is_better, values(found)) == ("MetricX", False, COMET)


def test_mt_metrics_eval_has_the_metric_and_the_pair_in_the_path():
    text = "A\t1\nA\tNone\nB 2\t3\nB 2 4\n"
    sets = sets_of(
        {
            "wmt/human-scores/en-de.mqm.seg.score": text,
            "wmt/human-scores/en-de.mqm.sys.score": "A\t1\nB\t2\n",
            "wmt/metric-scores/en-de/BLEURT-20-refA.seg.score": text,
            "wmt/sources/en-de.txt": "One.\nTwo.\n",
        }
    )
    found = [(one.metric, one.lang_pair, one.by_people) for one in sets]
    assert found == [("mqm", "en-de", True), ("BLEURT-20-refA", "en-de", False)]
    assert values(sets[0]) == {"A": [1, None], "B 2": [3, 4]}


def test_wmt25_has_a_score_for_each_paragraph_however_many():
    record = {"language_pair": "en-is_IS", "domain": "news", "document_id": "d"}
    records = [
        {**record, "metric_scores": {"X": [*range(60)], "Y": [None, 2]}},
        {**record, "language_pair": "en-cs_CZ", "metric_scores": {"X": [7]}},
    ]
    sets = sets_of({"GPT-4.1.jsonl": json_lines(records)})
    assert [(one.metric, one.lang_pair, values(one)["GPT-4.1"]) for one in sets] == [
        ("X", "en-is_IS", [*range(60)]),
        ("Y", "en-is_IS", [2]),
        ("X", "en-cs_CZ", [7]),
    ]
    assert sets[0].is_for("eng", "isl") and sets[0].place(None).domains == ["news"] * 60


WMT25 = '{"document_id": "d", "metric_scores": {"X": [1]}}\n'


def test_a_system_that_lacks_a_document_gets_a_warning():
    [warning] = only_set(
        {"A.jsonl": WMT25 + WMT25.replace('"d"', '"e"'), "B.jsonl": WMT25}
    ).warnings
    assert "“B” has no scores for 1 document that others have, such as “e”" in warning


def paragraph(name, **ratings):
    scores = {
        system: [{"score": one, "annotator": f"r{at}", "errors": []} for at, one in enumerate(own)]
        for system, own in ratings.items()
    }
    return {"scores": scores, "tgt_text": {"A": "Já."}, "doc_id": f"en-is_IS_#_speech_#_{name}"}


def test_wmt25s_human_evaluation_numbers_the_paragraphs_from_0():
    records = [
        paragraph("vid_d_#_0"),
        paragraph("vid_d_#_1", A=[80.0, 60.0], B=[10.0]),
        paragraph("vid_e_#_0", A=[50.0]),
    ]
    found = only_set({"humeval.jsonl": json_lines(records)})
    documents = [f"en-is_IS_#_speech_#_vid_{name}" for name in "ddde"]
    assert (found.metric, found.lang_pair, found.by_people) == ("human", "en-is_IS", True)
    assert values(found, SegmentLayout(4, documents=documents)) == {
        "A": [None, 70, None, 50],
        "B": [None, 10, None, None],
    }
    assert values(found, SegmentLayout(2, ids=documents[2:])) == {"A": [70, 50], "B": [10, None]}


def test_wmt25s_human_scores_lie_beside_its_automatic_ones():
    automatic = {"language_pair": "en-is_IS", "domain": "speech", "document_id": "d"}
    sets = sets_of(
        {
            "A.jsonl": json_lines([{**automatic, "metric_scores": {"X": [1, 2]}}]),
            "humeval.jsonl": json_lines([paragraph("vid_d_#_1", A=[80])]),
        }
    )
    assert [one.tables["A"][:, 0].tolist() for one in place_together(sets, None)] == [
        [1, 2],
        [0, 80],
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (f"{APPRAISE}r1,A,1,TGT\n", "line 12: this row of 4 cells"),
        (f"{MQM_HEADER}A\td\t1\t1\tr\ts\tOther\tFatal\n", "line 2: the severity “Fatal”"),
        ("system,seg_id,severity\nA,1,Major\n", "MQM errors, but no column called category"),
        (json_lines([paragraph("d", A=[1])]), "line 1: a record needs a “doc_id”"),
        (PRINTED * 2, "line 9: the scores of “A” come twice"),
        (PRINTED.replace("Segment 1", "Segment 2"), "line 4: the scores of “A” have a gap"),
        ("A.txt\tscore: 0.5\n", "without --only_system"),
        ('{"A": [{"mt": "m", "COMET": 1}, {"mt": "m"}]}', "record 2 of “A” has no field"),
        ({"m.seg.score": "A 1\nA\n"}, "line 2: a line needs a system and a score"),
        ({"m.sys.score": "A 1\nB 2\n"}, "no file with a score for each segment"),
        (WMT25 * 2, "line 2: the scores of “scores” come twice"),
        (WMT25 + WMT25[:30], "line 2, column .*broken JSON"),
        (WMT25 + WMT25.replace("[1]", "1"), "line 2: a record needs"),
        (WMT25.replace("[1]", "[true]"), "line 1: .* is not a score"),
    ],
    ids=lambda value: "",
)
def test_a_refusal_names_the_place_and_the_cause(files, cause):
    with pytest.raises(InputError, match=cause):
        sets_of(files)
