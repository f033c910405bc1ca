import doctest
import subprocess
import sys

import numpy as np
import pytest

import scoring
from scoring import InputError, Method, MetricOptions
from scoring.metrics import get_metric
from tests.shared import ROOT

REFERENCE = [f"the ferry number {n} leaves the port at noon" for n in range(40)]
POOR = [f"a boat number {n} leaves at night" for n in range(40)]


@pytest.mark.parametrize("page", ["decoding", "library", "metrics", "speech"])
def test_the_manuals_examples_give_what_they_show(page):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_a_ranking_ties_equal_systems_and_agrees_with_score():
    outputs = {"poor": POOR, "copy": REFERENCE, "twin": REFERENCE}
    ranking = scoring.rank(outputs, [REFERENCE], "chrf")
    assert [(s.name, s.group, s.rank) for s in ranking.systems] == [
        ("copy", 1, (1, 2)),
        ("twin", 1, (1, 2)),
        ("poor", 2, (3, 3)),
    ]
    assert ranking.pairs[0].p == 1
    alone = scoring.score(POOR, [REFERENCE], "chrf")
    assert (ranking.systems[2].score, ranking.signature) == (alone.score, alone.signature)


def test_lower_ter_ranks_first():
    ranking = scoring.rank({"a": POOR, "b": REFERENCE}, [REFERENCE], "ter")
    assert [system.name for system in ranking.systems] == ["b", "a"]


def test_options_documents_and_method_reach_the_ranking():
    ranking = scoring.rank(
        {"loud": map(str.upper, REFERENCE)},
        [REFERENCE],
        options=MetricOptions(lowercase=True),
        documents=[str(n // 4) for n in range(40)],
        method=Method(unit="document", resamples=200),
    )
    assert ranking.systems[0].score == 100
    assert (ranking.units, ranking.method.resamples) == (10, 200)


@pytest.mark.parametrize("kind", [tuple, iter, np.array])
def test_any_ordered_collection_of_strings_will_do(kind):
    assert scoring.score(kind(POOR), kind([kind(REFERENCE)])) == scoring.score(POOR, [REFERENCE])


@pytest.mark.parametrize(
    ("output", "references", "message"),
    [
        ("ab", [["a", "b"]], "The output must be a list that holds a string for each segment"),
        ({"a", "b"}, [["a", "b"]], "The output must be a list"),
        ({"A": ["a"]}, [["a"]], "The output must be a list"),
        (None, [["a"]], "The output must be a list"),
        (["a"], "a", "references must be a list that holds a list for each reference"),
        (["a", "b"], ["ab", "cd"], r"flat list of strings.*like \[reference\]"),
        (["a", "b", "c"], [["a"], ["b"], ["c"]], "seems to hold a list for each segment"),
        ([["a", "b"]], [["a b"]], r"The output, segment 1: expected a string, not \['a', 'b'\]"),
        (["a", "b"], [["a", float("nan")]], "Reference 1, segment 2: expected a string, not nan"),
        ([b"a"], [["a"]], "expected a string, not b'a'"),
        (["a"], [["a", "b"]], "1 given, 2 expected"),
        (["a"], [["a"], ["a", "b"]], "2 in reference 2, 1 in reference 1"),
        (["a"], [], "no references"),
        ([], [[]], "no references"),
    ],
)
def test_text_in_the_wrong_shape_is_refused_with_the_right_one(output, references, message):
    with pytest.raises(InputError, match=message):
        scoring.score(output, references)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"outputs": [["a"]]}, "map each system's name to its segments"),
        ({"outputs": {}}, "map each system's name"),
        ({"outputs": {1: ["a"]}}, "name must be a string"),
        ({"outputs": {"A": ["a"], "B": []}}, "System 'B' has the wrong number of segments"),
        ({"metric": "blue"}, "Unknown metric 'blue'. Choose from: bleu, chrf"),
        ({"metric": ["bleu", "chrf"]}, "one name"),
        ({"metric": get_metric("bleu"), "options": MetricOptions()}, "its own options"),
        ({"options": {"lang": "zh"}}, "like MetricOptions"),
        ({"method": "koehn"}, "like Method"),
        ({"documents": "d"}, "documents must be a list"),
        ({"documents": ["d", "e"]}, "2 given, 1 expected"),
        ({"jobs": 0}, "1 or more"),
    ],
)
def test_a_wrong_argument_is_refused_with_the_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        scoring.rank(**{"outputs": {"A": ["a"]}, "references": [["a"]], **arguments})


def test_every_public_name_exists_and_no_other():
    assert all(getattr(scoring, name).__name__ == name for name in scoring.__all__)
    assert set(scoring.__all__) <= set(dir(scoring))
    assert not hasattr(scoring, "compute_statistics")


def test_nothing_heavy_is_imported_before_it_is_needed():
    script = """
import sys, scoring
assert "numpy" not in sys.modules
for name in "bleu", "chrf", "rougeL":
    scoring.score(["a"], [["a"]], name)
assert not {"sacrebleu", "nltk", "regex", "django", "importlib.metadata"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
