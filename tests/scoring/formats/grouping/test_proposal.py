import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.formats.grouping import Direction, FileUse, group_files

FROM_SPANISH = Direction("es", is_source=True)


def places(paths, direction=None):
    """Return a line for each placed file: its test set and use, and a baseline's name."""
    grouping = group_files(paths, direction)
    lines = []
    for file in grouping.files:
        if file.use is FileUse.UNUSED:
            lines.append("unused")
        else:
            name = f" {file.system}" if file.use is FileUse.BASELINE else ""
            lines.append(f"{grouping.test_sets[file.test_set].slug} {file.use}{name}")
    return lines


LAYOUTS = {
    "a folder for each pair": {
        "wmt24/en-de/source.txt": "en-de source",
        "wmt24/en-de/refA.txt": "en-de reference",
        "wmt24/en-de/refB.txt": "en-de reference",
        "wmt24/en-de/documents.tsv": "en-de documents",
        "wmt24/en-de/systems/Claude-3.5.txt": "en-de baseline Claude-3.5",
        "wmt24/en-de/systems/test-run.txt": "en-de baseline test-run",
        "wmt24/en-de/systems/UvA-MT.txt": "en-de baseline UvA-MT",
        "wmt24/cs-uk/source.txt": "cs-uk source",
        "wmt24/cs-uk/systems/my-mt.txt": "cs-uk baseline my-mt",
        "wmt24/README.md": "unused",
    },
    "a folder for each phase": {
        "test-sets/dev/en-de/source.txt": "dev-en-de source",
        "test-sets/dev/en-de/refA.txt": "dev-en-de reference",
        "test-sets/dev/en-de/systems/test-run.txt": "dev-en-de baseline test-run",
        "test-sets/test/en-de/source.txt": "en-de source",
        "test-sets/test/en-de/refA.txt": "en-de reference",
        "test-sets/train/en-de/source.txt": "unused",
    },
    "WMT24's repository": {
        "wmt24-news-systems/txt/sources/en-de.txt": "en-de source",
        "wmt24-news-systems/txt/references/en-de.refA.txt": "en-de reference",
        "wmt24-news-systems/txt/documents/en-de.docs": "en-de documents",
        "wmt24-news-systems/txt/metadata/en-de.jsonl": "unused",
        "wmt24-news-systems/txt/system-outputs/en-de/GPT-4.txt": "en-de baseline GPT-4",
        "wmt24-news-systems/txt/system-outputs/en-de/refB.txt": "unused",
        "wmt24-news-systems/txt-ts/sources/en-de.txt": "ts-en-de source",
        "wmt24-news-systems/txt-ts/references/en-de.refA.txt": "ts-en-de reference",
        "wmt24-news-systems/humeval/wave2.csv": "unused",
    },
    "WMT24's files without their folders": {
        "en-de.txt": "en-de source",
        "en-de.refA.txt": "en-de reference",
        "en-de.docs": "en-de documents",
        "ja-zh.txt": "ja-zh source",
        "GPT-4.txt": "unused",
    },
    "WMT23": {
        "generaltest2023.en-de.src.en": "en-de source",
        "generaltest2023.en-de.ref.refA.de": "en-de reference",
        "generaltest2023.en-de.hyp.GPT4-5shot.de": "en-de baseline GPT4-5shot",
        "generaltest2023.de-en.src.de": "de-en source",
        "generaltest2023.de-en.hyp.ONLINE-B.en": "de-en baseline ONLINE-B",
    },
    "WMT19, whose dev sets are earlier test sets": {
        "dev/newstest2017-ende-src.en.sgm": "dev-newstest2017-en-de source",
        "dev/newstest2017-ende-ref.de.sgm": "dev-newstest2017-en-de reference",
        "dev/newstest2018-ende-src.en.sgm": "dev-newstest2018-en-de source",
        "dev/newstest2018-ende-ref.de.sgm": "dev-newstest2018-en-de reference",
        "sgm/newstest2019-ende-src.en.sgm": "en-de source",
        "sgm/newstest2019-ende-ref.de.sgm": "en-de reference",
        "system-outputs/newstest2019.msft.6808.en-de.sgm": "en-de baseline msft.6808",
    },
    "a pair and a language in each name": {
        "dev.es-gn.es": "dev-es-gn source",
        "dev.es-gn.gn": "dev-es-gn reference",
        "dev.es-tar.es": "dev-es-tar source",
        "dev.es-tar.tar": "dev-es-tar reference",
        "test.es-gn.es.txt": "es-gn source",
        "train.es-gn.es": "unused",
        "runs/copy/dev.es-gn.gn": "dev-es-gn baseline copy",
    },
    "one file for each test set": {
        "wmttest2022.liv-en.all.xml": "liv-en source",
        "dev.en-is_IS.jsonl": "dev-en-is_IS source",
        "wmt-eng_Latn-zho_Hans.tsv.gz": "eng_Latn-zho_Hans source",
        "en-pt-BR.tmx": "en-pt-BR source",
        "EN_FR.csv": "en-fr source",
        "test/Résumés.jsonl": "resumes source",
        "spelling.csv": "unused",
    },
    "sources whose references come later": {
        "aymara-spanish/test.es": "aymara source",
        "hñähñu-spanish/test.es": "hnahnu source",
    },
    "summaries, which have no pair": {
        "xsum/test.source": "xsum source",
        "xsum/test.target": "xsum reference",
        "xsum/val.source": "dev-xsum source",
        "cnndm/test.source": "cnndm source",
        "cnndm/test.target": "cnndm reference",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_files_of_real_campaigns_find_their_test_sets(layout):
    expected = LAYOUTS[layout]
    assert dict(zip(expected, places(list(expected)), strict=True)) == expected
    assert group_files(list(expected)).directions == []


def test_a_test_set_has_the_languages_and_the_phase_of_its_paths():
    paths = ["test/en-de/source.txt", "dev/cs-uk/source.txt", "news/source.fr", "news/ref.it"]
    found = [(one.source_lang, one.target_lang, one.phase) for one in group_files(paths).test_sets]
    assert found == [("cs", "uk", "dev"), ("fr", "it", ""), ("en", "de", "test")]


AMERICAS = {
    "data/guarani-spanish/dev.es": "dev-es-gn source",
    "data/guarani-spanish/dev.gn": "dev-es-gn reference",
    "data/guarani-spanish/test.es": "es-gn source",
    "data/guarani-spanish/train.gn": "unused",
    "data/raramuri-spanish/dev.es": "dev-es-tar source",
    "data/raramuri-spanish/dev.tar": "dev-es-tar reference",
    "data/quechua-spanish/dict.es": "unused",
    "data/quechua-spanish/parallel_data/es-quy/minedu.quy-es.es": "unused",
    "test_data/test.gn": "es-gn reference",
}


def test_files_that_are_named_by_language_alone_wait_for_a_direction():
    paths = list(AMERICAS)[:-1]
    grouping = group_files(paths)
    assert [file.use for file in grouping.files[:2]] == [FileUse.UNUSED] * 2
    assert grouping.directions == [FROM_SPANISH, Direction("es", is_source=False)]
    assert places(list(AMERICAS), FROM_SPANISH) == list(AMERICAS.values())
    assert places(paths, grouping.directions[1])[:2] == ["dev-gn-es reference", "dev-gn-es source"]


def test_two_languages_have_two_directions():
    directions = group_files(["dev.es", "dev.gn"]).directions
    assert directions == [FROM_SPANISH, Direction("gn", is_source=True)]


def test_one_source_beside_several_translations_serves_each_of_them():
    paths = ["eng_Latn.devtest", "deu_Latn.devtest", "fra_Latn.devtest"]
    assert places(paths, Direction("eng_Latn", is_source=True)) == [
        "eng_Latn-deu_Latn source",
        "eng_Latn-fra_Latn source",
        "eng_Latn-deu_Latn reference",
        "eng_Latn-fra_Latn reference",
    ]


def test_references_in_several_languages_share_their_source_and_its_documents():
    assert places(["source.en", "ref.de", "ref.fr", "documents.tsv"]) == [
        *("en-de source", "en-fr source", "en-de reference", "en-fr reference"),
        *("en-de documents", "en-fr documents"),
    ]
    assert places(["source.txt", "ref.de", "ref.fr"])[2:] == ["de reference", "fr reference"]


def test_a_file_that_is_said_to_be_a_source_gathers_its_references():
    grouping = group_files(
        ["en-de/a.txt", "en-de/b.txt", "en-de/ref.txt"], uses={1: FileUse.SOURCE}
    )
    assert [file.use for file in grouping.files] == ["unused", "source", "reference"]


@pytest.mark.parametrize(
    ("paths", "note"),
    [
        (["source.txt", "source.txt"], "Several files have this name."),
        (["en-de/source.txt", "en-de/mine.txt"], "Its name does not say what it is."),
        (["en-de/source.txt", "en-fr/refA.txt"], "No source was found for it."),
        (["en-de/source.txt", "en-fr/source.txt", "refA.txt"], "Its name fits several test sets."),
        (["dev.en-de.src", "test.en-de.src", "en-de.ref"], "Its name fits several test sets."),
    ],
)
def test_what_cannot_be_known_is_left_unused_with_the_reason(paths, note):
    last = group_files(paths).files[-1]
    assert last.use is FileUse.UNUSED
    assert last.note.startswith(note)


def test_a_source_that_no_word_names_says_that_it_was_assumed():
    source, reference = group_files(["en-de.txt", "en-de.refA.txt"]).files
    assert source.note.startswith("It is taken for the source")
    assert reference.note == ""


WORDS = ["dev", "test", "en-de", "es", "gn", "source", "refA", "systems", "xml", "ñ", "語", ""]
PATHS = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from("/.-")), max_size=5).map(
    lambda parts: "".join(word + mark for word, mark in parts)[:-1]
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(PATHS, max_size=8))
def test_every_file_is_placed_and_every_test_set_has_at_most_one_source_and_its_own_slug(paths):
    grouping = group_files(paths, FROM_SPANISH)
    assert {file.number for file in grouping.files} == set(range(len(paths)))
    sources = sorted(file.test_set for file in grouping.files if file.use is FileUse.SOURCE)
    references = {file.test_set for file in grouping.files if file.use is FileUse.REFERENCE}
    all_sets = list(range(len({one.slug for one in grouping.test_sets})))
    assert sorted([*sources, *references.difference(sources)]) == all_sets
