import pytest

from scoring.inference import TESTS
from scoring.inference.narrowing import narrowed
from tests.scoring.inference.boards import noisy, rank


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("kept", ["ACDF", "BE", "F"])
def test_a_narrowed_ranking_is_that_of_those_systems_alone(test, kept):
    systems = noisy(5.6, 5.3, 5.1, 5.05, 5, 4)
    alone = rank({name: systems[name] for name in kept}, test=test, resamples=200)
    ids = {system.id for system in alone.systems}
    assert narrowed(rank(systems, test=test, resamples=200), ids) == alone


def test_under_max_t_nothing_can_be_read_off():
    ranking = rank(noisy(5, 4, 3), correction="max-t", resamples=200)
    assert narrowed(ranking, {ranking.systems[0].id}) is None
