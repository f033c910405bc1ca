import json
import random

import pytest

import scoring
from scoring.formats import (
    CorpusReader,
    File,
    read_evaluation,
    read_outputs,
    read_test_set,
    source_formats,
    write_source,
)
from tests.scoring.formats.samples import as_test_sets, file, output, read, refusal
from tests.shared import lines

LIV_EN = "wmttest2022.liv-en.all.xml"
SUBMISSION = "newstest2019.msft-WMT19-document-level.6808.en-de"
PUBLISHED = {
    "TAL-SJTU": (30.4067, 53.1535),
    "TartuNLP": (29.8940, 53.5361),
    "HuaweiTSC": (23.4251, 48.4199),
    "Liv4ever": (23.3414, 46.7283),
    "NiuTrans": (13.0321, 35.6157),
}


@pytest.fixture
def sample(data):
    return lambda name: File.from_path(data / "formats" / name)


def test_liv_en_gives_the_published_scores(sample):
    path = sample(LIV_EN).name
    test_set, outputs = read_evaluation(None, [path], None, [path])
    assert {one.name for one in outputs} == PUBLISHED.keys()
    for one in outputs:
        found = [scoring.score(one.segments, test_set.references, m) for m in ("bleu", "chrf")]
        assert [each.score for each in found] == pytest.approx(PUBLISHED[one.name], abs=5e-5)


def test_each_sgml_file_equals_its_plain_twin(sample):
    source, reference = "newstest2019-ende-src.en", "newstest2019-ende-ref.de"
    test_set = read_test_set(sample(f"{source}.sgm"), [sample(f"{reference}.sgm")])
    [submission] = read_outputs(sample(f"{SUBMISSION}.sgm"), test_set)
    assert test_set.sources == lines(sample(f"{source}.txt").name)
    assert test_set.references == [lines(sample(f"{reference}.txt").name)]
    assert submission.segments == lines(sample(f"{SUBMISSION}.txt").name)
    assert test_set.warnings == submission.warnings == []


def test_wrapped_xml_equals_its_plain_twin_and_test_suites_are_not_scored(sample):
    test_set = read_test_set(sample("sample-src-ref.xml"))
    [wrapped] = read_outputs(sample("sample-hyp.xml"), test_set)
    [plain] = read_outputs(sample("sample-hyp.ha"), test_set)
    assert wrapped.segments == plain.segments == lines(sample("sample-hyp.ha").name)
    assert 0 < sum(test_set.scored) < test_set.size
    assert all(test_set.only_scored(test_set.references[0]))


def test_a_wmt25_document_is_one_segment_matched_by_its_id(data, sample):
    test_set = read_test_set(None, [sample("wmt25.AMI.jsonl")])
    rows = (data / "formats/wmt25.Erlendur.jsonl").read_bytes().splitlines()
    due = {record["doc_id"]: record["hypothesis"].rstrip() for record in map(json.loads, rows)}
    random.Random(0).shuffle(rows)
    segments = output("out.jsonl", b"\n".join(rows), test_set).segments
    assert dict(zip(test_set.ids, segments, strict=True)) == due
    assert any("\n" in segment for segment in segments)
    lost = json.loads(rows.pop())["doc_id"]
    assert f"1 missing id: {lost}" in refusal(output, "out.jsonl", b"\n".join(rows), test_set)


@pytest.mark.parametrize("name", ["set.csv", "set.tsv", "set.tmx", "set.jsonl", "set.xml"])
def test_wmt24_reads_the_same_from_every_format(data, name):
    sides = [
        [line.replace("\t", " ").strip() for line in lines(data / "wmt24/en-de" / side)]
        for side in ("source.txt", "refA.txt")
    ]
    content = as_test_sets(*sides)[name]
    test_set = read(name, content)
    assert [test_set.sources, *test_set.references] == sides
    batches = list(CorpusReader([file(name, content)]).batches())
    assert [[one for batch in batches for one in batch.sides[at]] for at in (0, 1)] == sides


def test_every_wmt24_output_is_read_as_plain_text(data):
    for folder in (data / "wmt24").iterdir():
        source, documents = (File.from_path(folder / n) for n in ("source.txt", "documents.tsv"))
        test_set = read_test_set(source, [], documents)
        for path in (folder / "systems").iterdir():
            assert read_outputs(File.from_path(path), test_set)[0].segments == lines(path), path


@pytest.mark.parametrize("name", [LIV_EN, "sample-src-ref.xml", "newstest2019-ende-src.en.sgm"])
def test_a_real_source_is_handed_out_whole_and_alone(sample, name):
    test_set = read_test_set(sample(name))
    own, plain = source_formats(test_set)
    data, suffix = write_source(test_set, own)
    again = read(f"source{suffix}", data)
    for what in ("sources", "ids", "documents", "domains", "scored"):
        assert getattr(again, what) == getattr(test_set, what)
    assert b"<ref" not in data and b"<hyp" not in data
    assert read("source.txt", write_source(test_set, plain)[0]).sources == test_set.sources
