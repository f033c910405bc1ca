import pytest

from scoring.errors import InputError
from scoring.testsets import Survey, survey
from scoring.testsets.profile import LENGTH_EDGES, LengthCounts
from tests.scoring.testsets.corpora import numbered, wmt


def test_a_survey_of_plain_files_has_no_documents():
    assert survey(numbered(7)) == Survey(7, 2, None, {})


def test_a_survey_counts_real_documents_and_domains(data):
    domains = {"canary": 1, "news": 149, "social": 531, "speech": 111, "literary": 206}
    assert survey(wmt(data)) == Survey(998, 2, 171, domains)


def test_ids_in_place_of_domains_are_refused():
    with pytest.raises(InputError, match="more than 10,000 different domains"):
        survey(numbered(10_001, [f"site{row}\td{row}" for row in range(10_001)]))


@pytest.mark.parametrize(
    ("length", "edge"), [(0, 0), (9, 0), (10, 10), (49, 30), (50, 50), (500_000, 70_000)]
)
def test_a_length_falls_in_the_bin_that_starts_at_or_below_it(length, edge):
    counts = LengthCounts()
    counts.add(["x" * length])
    assert LENGTH_EDGES[counts.bins.argmax()] == edge
    assert counts.mean() == length
