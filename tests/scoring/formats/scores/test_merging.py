import io
import zipfile

import pytest

from scoring import InputError
from tests.scoring.formats.scores.reading import only_set, sets_of, values


def by_metric(files):
    return {one.metric: values(one) for one in sets_of(files)}


def test_an_archive_is_its_files_without_the_documentation():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        for name, text in {"A.txt": "1\n2\n", "B.txt": "3\n4\n", "README.md": "Hello."}.items():
            packed.writestr(f"en-de/{name}", text)
    found = only_set({"judge.zip": archive.getvalue()})
    assert values(found) == {"A": [1, 2], "B": [3, 4]}
    assert (found.metric, found.name_of_files, found.lang_pair) == ("", "judge", "en-de")
    assert found.systems["B"] == "judge.zip/en-de/B.txt, line 1"


@pytest.mark.parametrize(
    "files",
    [
        {"comet.csv": "A,1,1\n", "bleurt.csv": "A,1,2\n"},
        {"comet.en-de.csv": "A,1,1\n", "bleurt.en-de.csv": "A,1,2\n"},
        {"comet/A.txt": "1\n", "bleurt/A.txt": "2\n"},
        {"A.comet.txt": "1\n", "A.bleurt": "2\n"},
        {"comet.txt": "A\tSegment 0\tscore: 1\n", "bleurt.txt": "A\tSegment 0\tscore: 2\n"},
    ],
)
def test_files_that_score_the_same_things_are_never_averaged(files):
    assert by_metric(files) == {"comet": {"A": [1]}, "bleurt": {"A": [2]}}


def test_files_that_score_other_things_are_one_metric_and_say_so():
    found = only_set({"first.csv": "A,1,1\n", "second.csv": "A,2,2\nB,1,3\n"})
    assert values(found) == {"A": [1, 2], "B": [3, None]}
    assert "taken to have the same one" in found.readings[-1]


def test_files_that_name_raters_are_one_metric_in_any_spelling_of_their_languages():
    header = "system,segment,rater,lp,score\n"
    files = {"a.csv": f"{header}A,1,ann,en-de,1\n", "b.csv": f"{header}A,1,bob,eng-deu,3\n"}
    assert by_metric(files) == {"": {"A": [2]}}


def test_two_files_may_not_both_give_one_metrics_score():
    table = "system,segment,comet\nA,1,1\n"
    with pytest.raises(InputError, match=r"a.csv and b.csv both score “A” .* by comet"):
        sets_of({"a.csv": table, "b.csv": table})
