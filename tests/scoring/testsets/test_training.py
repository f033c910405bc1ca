import io

import pytest

from scoring.errors import InputError
from scoring.formats import CorpusReader, File
from scoring.testsets import (
    Plan,
    TrainingCounts,
    draw,
    find_overlap,
    training_names,
    write_training,
)
from tests.scoring.testsets.corpora import numbered, pairs, wmt


def rest(corpus, *taken):
    streams = {name: io.BytesIO() for name in training_names(corpus)}
    counts = write_training(corpus, taken, list(streams.values()))
    return counts, {name: one.getvalue().decode().split("\n")[:-1] for name, one in streams.items()}


def test_the_rest_is_every_other_row_in_order_across_batches():
    corpus = numbered(40_000)
    dev = draw(corpus, Plan(7))
    test = draw(corpus, Plan(11), taken=[dev])
    counts, files = rest(corpus, dev, test)
    kept = sorted(set(range(1, 40_001)) - {*dev.lines, *test.lines})
    assert counts == TrainingCounts(written=39_982, drawn=18, duplicates=0)
    assert files["side0.txt"] == [f"source {line}" for line in kept]
    assert files["side1.txt"] == [f"target {line}" for line in kept]


def test_a_drawn_sentence_goes_on_any_side_and_in_any_spelling_but_blanks_stay():
    corpus = pairs(
        ("Good day", "Guten Tag"),
        ("Rain", ""),
        ("GOOD day !", "Hallo"),
        ("Hello", "Guten Tag."),
        ("Guten Tag", "Bonjour"),
        ("Snow", ""),
        ("Good day to you", "Grüß dich"),
    )
    counts, files = rest(corpus, draw(corpus, Plan(2, "consecutive")))
    assert counts == TrainingCounts(written=2, drawn=2, duplicates=3)
    assert files == {"side0.txt": ["Snow", "Good day to you"], "side1.txt": ["", "Grüß dich"]}


@pytest.mark.parametrize("ids", [["a", "a", "b"], ["news\ta", "news\ta", "law\tb"]])
def test_document_ids_stay_beside_their_rows(ids):
    corpus = numbered(3, ids)
    assert rest(corpus, draw(corpus, Plan(1)))[1]["documents.tsv"] == ids[1:]


def test_a_line_break_in_a_cell_cannot_shift_a_side():
    corpus = CorpusReader([File.from_bytes("c.csv", b'source,target\na,b\n"c\nd",e\nf,g\n')])
    assert list(rest(corpus, draw(corpus, Plan(1)))[1].values()) == [["c d", "f"], ["e", "g"]]


def test_a_draw_from_a_longer_corpus_is_refused():
    with pytest.raises(InputError, match="another corpus"):
        rest(numbered(10), draw(numbered(100), Plan(2)))


def test_real_training_data_has_no_overlap_with_its_test_set(data):
    corpus = wmt(data)
    sample = draw(corpus, Plan(300))
    counts, files = rest(corpus, sample)
    assert counts.duplicates > 0
    assert len(files["source.txt"]) == counts.written == 698 - counts.duplicates
    assert find_overlap(sample.sides, [files["source.txt"], files["refA.txt"]]).seen == []
