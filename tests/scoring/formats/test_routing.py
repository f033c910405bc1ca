import json

import pytest

from scoring import formats
from scoring.errors import InputError
from scoring.formats import File
from scoring.formats.routing import Destination, divide, named_in


def destination(spec, ids=None):
    """From "slug source target phase". A slug that starts with "!" is closed."""
    slug, source, target, phase = (*spec.split(), "main")[:4]
    text = formats.TestSetText(["source"] * len(ids or "a"), [], ids=ids)
    load = None if slug.startswith("!") else lambda: text
    return Destination(slug.lstrip("!"), source.strip("-"), target, phase, load)


PAIRS = ["en-de en de", "de-en de en", "en-ja en ja", "cs-uk cs uk", "en-cs en cs"]
BOTH_OPEN = ["dev-en-de en de dev", "en-de en de test"]
TITLED = ["dev1 en de dev", "final en de test", "news en zho_Hans test"]
AFTER_DEV = ["!dev-en-de en de dev", "en-de en de test", "!cs-de cs de dev"]


@pytest.mark.parametrize(
    ("specs", "path", "expected"),
    [
        (PAIRS, "en-de.txt", "en-de"),
        (PAIRS, "runs/Sys.EN_DE.hyp.gz", "en-de"),
        (PAIRS, "en-de/en-de.txt", "en-de"),
        (PAIRS, "model.de-en.de.txt", "de-en"),
        (PAIRS, "en-ja/output.txt", "en-ja"),
        (PAIRS, "golden-den.txt", ""),
        (PAIRS, "en-de/sys.en-ja.txt", "en-de en-ja"),
        (PAIRS, "en-de/en-ja.txt", "en-ja"),
        (PAIRS, "eng-deu.txt", "en-de"),
        (PAIRS, "newstest-ende.txt", "en-de"),
        (PAIRS, "en2ja.txt", "en-ja"),
        (PAIRS, "uk.hyp", "cs-uk"),
        (PAIRS, "jpn.txt", "en-ja"),
        (PAIRS, "de/output.ja", "en-ja"),
        (PAIRS, "ja/output.txt", "en-ja"),
        (PAIRS, "ja.or.uk.txt", "en-ja cs-uk"),
        (PAIRS, "ja-cs.txt", ""),
        (["es-gn es gn", "es-quy es quy"], "runs/dev.es-gn.gn.txt", "es-gn"),
        (["a - de", "b - ja"], "sys.de.txt", "a"),
        (["a en pt", "b en pt-BR"], "pt_BR.txt", "b"),
        (["a en pt", "b en pt-BR"], "pt.txt", "a"),
        (["en-de en de", "en_de en de"], "en_de.txt", "en_de"),
        (BOTH_OPEN, "dev-en-de.txt", "dev-en-de"),
        (BOTH_OPEN, "dev/en-de.txt", "dev-en-de"),
        (BOTH_OPEN, "en-de.txt", "en-de"),
        (BOTH_OPEN, "de.txt", "dev-en-de en-de"),
        (BOTH_OPEN, "test/de.txt", "en-de"),
        (TITLED, "en-de.txt", "dev1 final"),
        (TITLED, "en-zh.txt", "news"),
        (AFTER_DEV, "dev-en-de.txt", "dev-en-de"),
        (AFTER_DEV, "de.txt", "en-de"),
        (AFTER_DEV, "cs-de.txt", "cs-de"),
        (["!en-de en de dev", "test-en-de en de test"], "en-de.txt", "test-en-de"),
    ],
)
def test_a_path_names_its_test_set(specs, path, expected):
    found = named_in(path, [destination(spec) for spec in specs])
    assert [one.slug for one in found] == expected.split()


def records(name, ids):
    lines = [json.dumps({"id": id, "hypothesis": f"text {id}"}) for id in ids]
    return File.from_bytes(name, "\n".join(lines).encode())


def placed(file, *destinations):
    return [[one.slug for one in part.candidates] for part in divide([file], destinations)]


GERMAN, JAPANESE = destination("en-de en de", ["a", "b"]), destination("en-ja en ja", ["c", "d"])


def test_mixed_records_go_to_the_test_sets_that_have_their_ids():
    german, japanese = divide([records("en-de.jsonl", "dacb")], [GERMAN, JAPANESE])
    assert german.read(GERMAN.text)[0].segments == ["text a", "text b"]
    assert japanese.read(JAPANESE.text)[0].segments == ["text c", "text d"]


def test_a_fault_in_some_records_is_placed_in_the_whole_file():
    _, japanese = divide([records("all.jsonl", "abcdd")], [GERMAN, JAPANESE])
    with pytest.raises(InputError, match=r"all\.jsonl, line 5: 1 repeated id: d"):
        japanese.read(JAPANESE.text)


def test_records_that_no_test_set_has_are_a_portion_of_their_own():
    _, rest = divide([records("all.jsonl", "abxy")], [GERMAN, JAPANESE])
    assert rest.candidates == []
    assert rest.label == "all.jsonl (2 records with other ids: x and 1 more)"


def test_ids_that_test_sets_share_decide_only_where_one_reading_fits():
    twin, longer = destination("twin en hi", ["a", "b"]), destination("long en is", list("abc"))
    assert placed(records("x.jsonl", "ab"), GERMAN, twin) == [["en-de", "twin"]]
    assert placed(records("hi.jsonl", "ab"), GERMAN, twin) == [["twin"]]
    assert placed(records("x.jsonl", "ab"), GERMAN, longer) == [["en-de"]]
    assert placed(records("x.jsonl", "abc"), GERMAN, longer) == [["long"]]


def test_a_name_holds_against_ids_that_others_happen_to_have():
    without_ids = destination("en-hi en hi")
    assert placed(records("en-hi.jsonl", "abcde"), GERMAN, JAPANESE, without_ids) == [["en-hi"]]


def test_a_lone_file_goes_to_the_only_open_test_set_unless_it_names_another_pair():
    assert placed(File.from_bytes("output.txt", b"a"), GERMAN) == [["en-de"]]
    assert placed(File.from_bytes("de-en.txt", b"a"), GERMAN) == [[]]


def test_a_readme_is_no_output_even_in_a_test_sets_folder():
    files = [File.from_bytes(f"en-de/{name}", b"a") for name in ("README", "run.log", "hyp.txt")]
    assert [part.is_no_output for part in divide(files, [GERMAN])] == [True, True, False]


def test_a_wmt25_submission_is_split_by_language_pair(data):
    path = data / "formats/wmt25.CUNI-MH-v2.jsonl"
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    by_pair = {
        pair: [row for row in rows if row["doc_id"].startswith(pair)] for pair in ("cs-de", "en-cs")
    }
    destinations = [
        destination(f"{pair} {pair[:2]} {pair[3:]}", [row["doc_id"] for row in own])
        for pair, own in by_pair.items()
    ]
    portions = divide([File.from_path(path)], destinations)
    for portion, one, own in zip(portions, destinations, by_pair.values(), strict=True):
        assert portion.candidates == [one]
        found = portion.read(one.text)[0].segments
        assert [text.split() for text in found] == [row["hypothesis"].split() for row in own]
