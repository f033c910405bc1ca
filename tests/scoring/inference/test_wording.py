import pytest

from tests.scoring.inference.boards import noisy, rank


def warnings(segments=300, documents=None, **settings):
    ids = documents and [str(number % documents) for number in range(segments)]
    return " ".join(rank(noisy(5, 4, segments=segments), documents=ids, **settings).warnings)


@pytest.mark.parametrize("settings", [{}, {"segments": 100}, {"documents": 100}])
def test_a_sound_test_gets_no_warning(settings):
    assert warnings(**settings) == ""


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"segments": 99}, "only 99 segments"),
        ({"segments": 5}, "Only the randomization test"),
        ({"documents": 99}, "only 99 documents"),
        ({"documents": 29}, "only 29 documents (it takes 30 to resample those)"),
        ({"unit": "document"}, "no document ids"),
        ({"resamples": 20}, "no difference can be significant at alpha 0.05. Use 400 or more."),
        ({"alpha": 0.01}, "another seed may change which differences are significant. Use 2,000"),
        ({"alpha": 1e-9}, "Use a larger alpha"),
    ],
)
def test_too_little_to_go_on_gets_a_warning(settings, expected):
    assert expected in warnings(**settings)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "two-sided paired bootstrap, on 1,000 resamples of the 300 segments (seed 12345)"),
        ({}, "not the chance that the two systems are equal"),
        ({"test": "koehn"}, "about twice that rate"),
        ({"test": "shifted"}, "one-sided shifted bootstrap"),
        ({"test": "randomization"}, "approximate randomization"),
        ({"test": "koehn", "correction": "max-t"}, "two-sided paired bootstrap"),
        ({"correction": "max-t"}, "holds for all pairs at once"),
        ({"documents": [str(n // 10) for n in range(300)]}, "resample draws 26 of them"),
    ],
)
def test_the_description_says_what_was_done(settings, expected):
    assert expected in " ".join(rank(noisy(5, 4), **settings).description)
