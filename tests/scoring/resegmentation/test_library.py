"""Resegmentation through `scoring.score`, `scoring.rank` and `scoring.resegment`."""

import numpy as np
import pytest

import scoring
from scoring import InputError

REFERENCES = [["Good morning all.", "Bees are small.", "Thank you."]]
DOCUMENTS = ["a", "a", "b"]
CUT = ["Good morning.", "Bees are tiny.", "Thanks."]
OWN = {"b": "Thanks.", "a": ["Good morning. Bees", "are tiny."]}


class Length(scoring.Metric):
    name = "length"

    def index(self, references):
        return lambda output: np.array([[len(text)] for text in output])

    def score(self, totals):
        return totals[..., 0]

    def signature(self, references):
        return "own"


@pytest.mark.parametrize("output", [OWN, [OWN["a"], OWN["b"]], iter([" ".join(CUT[:2]), CUT[2]])])
def test_an_output_is_by_id_or_in_order(output):
    assert scoring.resegment(output, REFERENCES, documents=iter(DOCUMENTS)) == CUT


@pytest.mark.parametrize("documents", [None, ["a"] * 3])
@pytest.mark.parametrize("output", [" ".join(CUT), "\n".join(CUT), " ".join(CUT).split()])
def test_one_document_is_a_text_or_its_lines(output, documents):
    assert scoring.resegment(output, REFERENCES, documents=documents) == CUT


@pytest.mark.parametrize("metric", ["bleu", "ter", "rougeL", Length()])
def test_only_a_cut_output_is_signed_as_one(metric):
    plain = scoring.score(CUT, REFERENCES, metric)
    cut = scoring.score(OWN, REFERENCES, metric, resegment=True, documents=DOCUMENTS)
    assert cut.segment_scores == plain.segment_scores
    assert "resegment" not in plain.signature + plain.segment_signature
    assert cut.signature == f"{plain.signature}|resegment:word"
    assert cut.segment_signature == f"{plain.segment_signature}|resegment:word"


def test_a_ranking_is_that_of_the_cut_outputs():
    outputs = {"ours": OWN, "mute": ["", ""]}
    ranking = scoring.rank(outputs, REFERENCES, "chrf", documents=iter(DOCUMENTS), resegment=True)
    plain = scoring.rank({"ours": CUT, "mute": [""] * 3}, REFERENCES, "chrf", documents=DOCUMENTS)
    assert ranking.systems == plain.systems
    assert ranking.signature == f"{plain.signature}|resegment:word"


@pytest.mark.parametrize(
    ("output", "references", "documents", "message"),
    [
        (OWN, REFERENCES, None, "Give documents"),
        ({"a": ""}, REFERENCES, DOCUMENTS, r"lacks the documents \['b'\]"),
        ({**OWN, "c": ""}, REFERENCES, DOCUMENTS, r"that the test set lacks: \['c'\]"),
        ({**OWN, "b": None}, REFERENCES, DOCUMENTS, "must be a list"),
        (CUT, REFERENCES, DOCUMENTS, "has 3 documents, but the test set has 2"),
        ("text", REFERENCES, DOCUMENTS, "a text for each document"),
        (OWN, REFERENCES, ["a", "b"], "documents"),
        ("text", REFERENCES[0], None, "flat list"),
        ("text", [], None, "no references"),
    ],
)
def test_what_does_not_fit_is_refused(output, references, documents, message):
    with pytest.raises(InputError, match=message):
        scoring.resegment(output, references, documents=documents)


def test_documents_alone_are_refused_by_score():
    with pytest.raises(InputError, match="goes with resegment=True"):
        scoring.score(CUT, REFERENCES, documents=DOCUMENTS)
