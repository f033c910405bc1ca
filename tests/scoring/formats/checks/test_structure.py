"""Structure that would be scored as text."""

import json

import pytest

from scoring.formats import File, TestSetText, check_output, check_references, read_test_set
from scoring.formats.checks.gravity import grave
from scoring.formats.checks.structure import layout_warning
from scoring.formats.checks.text import _TextCheck
from tests.shared import lines

SOURCES = ["The door is open.", "We eat later.", "It rains on the hills.", "She is very tired."]
SOUND = ["Die Tür ist offen.", "Wir essen spät.", "Es regnet über den Hügeln.", "Sie ist müde."]

LAYOUTS = [
    ("D-{n}\t-0.41\t{text}", "fairseq"),
    ("H-{n} -0.41 {text}", "fairseq"),
    ('msgstr "{text}"', "gettext PO"),
    ("{n} ||| {text} ||| F0= -2.5 ||| -0.3", "n-best"),
    ("{{'de': '{text}'}}", "Python dict"),
    ('[{{"translation_text": "{text}"}}]', "Python dict"),
    ("['{text}', \"So ist's.\"]", "list"),
    ("('{text}',)", "list"),
    ("array(['{text}'], dtype=object)", "list"),
    ("b'{text}'", "bytes"),
    ("{n}\t{text}", "suffix .tsv"),
    ("So. ||| {text}", "separator |||"),
]
LEFTOVERS = [
    ("{text}<|im_end|>", "<|im_end|>"),
    ("<pad> {text}</s>", "<pad>"),
    ("{text} [SEP]", "[SEP]"),
    ("{text}<n>Ja.", "<n>"),
    ("<t> {text} </t>", "<t>"),
    ("deu_Latn {text}", "deu_Latn"),
    ("{text} de_DE", "de_DE"),
    (">>deu<< {text}", ">>deu<<"),
    ("__de__ {text}", "__de__"),
    ("<2de> {text}", "<2de>"),
    ("\x1b[1;32m{text}\x1b[0m", r"\x1b[1;32m"),
    (r"{text}\n", r"“\n”"),
    (r"{text} Gr\u00fcn", r"\u00fc"),
    ("So@@ gar {text}", "subword"),
]
HABITS = [
    ("{n}. {text}", "number"),
    ("[{n}] {text}", "number"),
    ("{n},{text}", "number"),
    ("seg_{n} {text}", "an id"),
    ("Translation: {text}", "Translation:"),
    ("**German:** {text}", "German:"),
    ("<de>{text}</de>", "<de>"),
    ('"{text}"', "quotation marks"),
    ("[{text}]", "brackets"),
    ("{text} -0.4137", "score"),
]


def spoilt(form, texts=SOUND):
    return [form.format(n=n, text=text) for n, text in enumerate(texts)]


@pytest.mark.parametrize(("form", "words"), LAYOUTS + LEFTOVERS + HABITS)
def test_structure_on_most_lines_is_named_and_grave_whatever_the_references(form, words):
    for references in ([], [SOUND], [spoilt(form)]):
        warnings = grave(check_output(spoilt(form), TestSetText(SOURCES, references)))
        assert words in " ".join(warnings) and "\x1b" not in " ".join(warnings)


@pytest.mark.parametrize(("form", "words"), LAYOUTS + LEFTOVERS + HABITS)
def test_a_reference_is_warned_of_with_or_without_a_source(form, words):
    for sources in (SOURCES, None):
        assert words in " ".join(check_references(TestSetText(sources, [spoilt(form)])))


@pytest.mark.parametrize(("form", "_words"), LAYOUTS + LEFTOVERS + HABITS)
def test_structure_that_the_source_has_too_is_no_fault_of_the_output(form, _words):
    assert check_output(spoilt(form), TestSetText(spoilt(form, SOURCES), [])) == []


@pytest.mark.parametrize(("form", "words"), LAYOUTS)
def test_the_layout_of_a_source_is_named(form, words):
    [warning] = check_references(TestSetText(spoilt(form, SOURCES), []))
    assert warning.startswith("The source: ") and words in warning


@pytest.mark.parametrize(("form", "_words"), HABITS)
def test_a_habit_of_half_the_lines_is_no_fault(form, _words):
    assert check_output((spoilt(form)[:2] + SOUND[2:]) * 5, TestSetText(SOURCES * 5, [])) == []


@pytest.mark.parametrize(("form", "words"), HABITS)
def test_a_habit_is_found_in_a_long_file_that_starts_without_it(form, words):
    texts = SOUND * 100 + spoilt(form) * 200
    assert words in " ".join(check_output(texts, TestSetText(SOURCES * 300, [])))


def test_the_example_of_a_habit_is_the_first_of_its_commonest_forms():
    texts = [f"{number}. {text}" for number, text in enumerate(SOUND * 20, 1)]
    assert "such as “1.”" in " ".join(check_output(texts, TestSetText(SOURCES * 20, [])))


def test_a_leftover_in_one_line_is_a_blemish():
    segments = [*SOUND * 100, "Sie ist müde.</s>"]
    warnings = check_output(segments, TestSetText([*SOURCES * 100, SOURCES[3]], []))
    assert warnings == ["1 of 401 lines has a model's special tokens, such as “</s>”: line 401."]
    assert grave(warnings) == []


def test_speakers_and_quotation_marks_may_be_translated():
    for source, output in (("顾客：{text}", "Kundin: {text}"), ("— {text}", "„{text}“")):
        test_set = TestSetText(spoilt(source, SOURCES), [spoilt(output)])
        assert check_references(test_set) + check_output(spoilt(output), test_set) == []


@pytest.mark.parametrize("form", [">>deu<< {text}", "{n}. {text}", "Anna: {text}"])
def test_a_prefix_of_the_source_is_named_beside_a_translation_but_not_a_summary(form):
    sources = spoilt(form, ["word " * length for length in (3, 30, 8, 15)])
    translation = ["Wort " * length for length in (3, 30, 8, 15)]
    [warning] = check_references(TestSetText(sources, [translation]))
    assert warning.startswith("The source: Most lines")
    assert check_references(TestSetText(sources, [["They talk."] * 4])) == []


def test_a_known_token_is_not_named_again_as_a_tag():
    assert len(check_output(spoilt("{text}</s>"), TestSetText(SOURCES, []))) == 1


def test_a_dialogue_without_a_source_is_no_fault():
    turns = [f"{speaker}: {text}" for speaker, text in zip("ABAA", SOUND, strict=True)]
    test_set = TestSetText(None, [turns])
    assert check_references(test_set) + check_output(turns, test_set) == []


def test_only_a_test_set_is_told_of_the_options_that_read_its_columns():
    table = spoilt("{text}\t{text}")
    assert "--reference-column 2" in layout_warning(table)
    assert "--" not in layout_warning(table, is_output=True)


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (["#: app.c:1", 'msgid ""', '"One "', '"two"', 'msgstr "Eins zwei"', ""], "gettext"),
        (["S-1\tOne", "T-1\tEins", "H-1\t-0.1\tEins", "P-1\t-0.1", "INFO | batch"], "fairseq"),
        (["1", "00:00:01,000 --> 00:00:02,500", "Eins", ""], "subtitles"),
    ],
)
@pytest.mark.parametrize("records", [2, 600, 601])
def test_a_file_of_records_is_named_at_any_size(record, words, records):
    assert words in layout_warning(record * records)


def structure_of(texts, sources):
    return list(_TextCheck(texts, TestSetText(sources, [texts])).structure(is_output=True))


def test_real_outputs_and_references_have_no_structure(data):
    for folder in (data / "wmt24").iterdir():
        sources = lines(folder / "source.txt")
        assert layout_warning(sources) is None
        for path in [*folder.glob("ref*.txt"), *folder.glob("systems/*")]:
            assert structure_of(lines(path), sources) == [], path
        assert structure_of(lines(folder / "refA.txt"), None) == []


def test_real_files_of_other_campaigns_have_no_structure(data):
    folder = data / "formats"
    for name in ("wmttest2022.liv-en.all.xml", "sample-src-ref.xml"):
        test_set = read_test_set(File.from_path(str(folder / name)))
        assert structure_of(test_set.references[0], test_set.sources) == []
    for path in [*folder.glob("*.txt"), folder / "sample-hyp.ha"]:
        assert structure_of(lines(path), None) == [], path
    for path in folder.glob("wmt25.*.jsonl"):
        documents = [json.loads(line)["hypothesis"] for line in lines(path)]
        assert structure_of(documents, None) == [], path


@pytest.mark.parametrize(
    ("form", "warning"),
    [
        ("{source} => {text}", "hold their whole source"),
        ("assistant {text}", "a chat's role"),
        ("- {text}", "a dash or a bullet"),
        ("a{n}.wav|{text}", "a field and a bar"),
        ("{text} (spk1-{n})", "an id in brackets"),
        ("{text} Gr&uuml;n", "HTML's escapes"),
    ],
)
def test_what_a_script_left_on_every_line_is_grave(form, warning):
    texts = [
        form.format(n=n, source=source, text=text)
        for n, (source, text) in enumerate(zip(SOURCES, SOUND, strict=True))
    ]
    assert warning in grave(check_output(texts, TestSetText(SOURCES, [])))[0]
