"""Which columns of a table are read, when a table is refused, and what is said of it."""

import pytest

from scoring.formats import (
    CorpusReader,
    Selection,
    TestSetText,
    UnclearColumnsError,
    preview,
    preview_output,
    read_outputs,
    read_test_set,
)
from scoring.formats.checks.gravity import grave
from tests.scoring.formats.samples import file, jsonl, refusal, table, tmx

ENGLISH = [
    "The night train to the coast is late again.",
    "My sister grows tomatoes on her narrow balcony.",
    "Nobody knows who painted the old bridge green.",
    "We sold the piano before we moved north.",
]
GERMAN = [
    "Der Nachtzug an die Küste hat wieder Verspätung.",
    "Meine Schwester zieht Tomaten auf ihrem schmalen Balkon.",
    "Niemand weiß, wer die alte Brücke grün gestrichen hat.",
    "Wir verkauften das Klavier, bevor wir nach Norden zogen.",
]
SYSTEM = [
    "Der Nachtzug zur Küste ist wieder zu spät.",
    "Meine Schwester baut auf ihrem schmalen Balkon Tomaten an.",
    "Keiner weiß, wer die alte Brücke grün anmalte.",
    "Wir haben das Klavier verkauft, bevor wir nach Norden zogen.",
]
OTHER = [text.replace("e", "ä", 1) for text in SYSTEM]
CHINESE = [
    "开往海边的夜车又晚点了。",
    "我姐姐在阳台上种西红柿。",
    "没人知道是谁把桥漆成绿色。",
    "我们搬家前卖掉了钢琴。",
]
TOPICS = ["travel", "home", "travel", "home"]
HEADLINES = ["Train late", "Red crop", "Green bridge", "Piano sold"]
WITH_REFERENCES = TestSetText(None, [GERMAN])
HANDED_OUT = TestSetText(ENGLISH, [])


def records(**columns):
    rows = zip(*columns.values(), strict=True)
    return file("a.jsonl", jsonl(dict(zip(columns, row, strict=True)) for row in rows))


def sheet(**columns):
    return file("a.csv", table([list(columns), *zip(*columns.values(), strict=True)]))


def as_reference(given, **selection):
    return read_test_set(None, [given], selection=Selection(**selection))


def as_output(given, test_set=WITH_REFERENCES, **selection):
    [only] = read_outputs(given, test_set, selection=Selection(**selection))
    return only


def pairs(*columns):
    return [list(row) for row in zip(*columns, strict=True)]


@pytest.mark.parametrize("write", [records, sheet])
@pytest.mark.parametrize(("listed", "unlisted"), [("summary", "pred_summary"), ("output", "gen")])
def test_a_copy_of_the_reference_is_not_taken_for_the_output(write, listed, unlisted):
    found = as_output(write(source=ENGLISH, **{listed: GERMAN, unlisted: SYSTEM}))
    assert (found.segments, found.warnings) == (SYSTEM, [])
    assert found.reading.endswith(f": output: column “{unlisted}”.")


def test_a_copy_is_known_though_it_was_tokenized():
    tokenized = [text.lower().replace(".", " .") for text in GERMAN]
    assert as_output(records(translation=tokenized, our_mt=SYSTEM)).segments == SYSTEM


@pytest.mark.parametrize(
    ("columns", "test_set"),
    [
        ({"translation": GERMAN, "ours": SYSTEM}, HANDED_OUT),
        ({"summary": OTHER, "pred_summary": SYSTEM}, WITH_REFERENCES),
        ({"hypothesis": OTHER, "prediction": SYSTEM}, WITH_REFERENCES),
        ({"summary": GERMAN, "bart": SYSTEM}, WITH_REFERENCES),
        ({"output": GERMAN, "translation": SYSTEM}, WITH_REFERENCES),
        ({"big": OTHER, "small": SYSTEM}, WITH_REFERENCES),
    ],
)
def test_two_possible_outputs_are_named_with_the_option_that_chooses(columns, test_set):
    first, second = columns
    with pytest.raises(UnclearColumnsError, match="--output-column") as caught:
        as_output(records(**columns), test_set)
    assert caught.value.doubt == f"a.jsonl: the output could be in “{first}” or “{second}”."
    assert as_output(records(**columns), test_set, output=second).segments == SYSTEM


@pytest.mark.parametrize("name", ["hypothesis", "translation"])
def test_a_listed_output_that_is_no_reference_is_read_with_a_warning_of_its_rival(name):
    found = as_output(records(draft=OTHER, **{name: SYSTEM}))
    assert found.segments == SYSTEM
    assert "“draft” could be it too. If so, choose the column" in grave(found.warnings)[0]


@pytest.mark.parametrize(
    ("columns", "test_set"),
    [
        ({"en": ENGLISH, "translation": SYSTEM}, WITH_REFERENCES),
        ({"given": ENGLISH, "translation": SYSTEM}, HANDED_OUT),
        ({"given": ENGLISH, "ours": SYSTEM}, HANDED_OUT),
        ({"source": ENGLISH, "wanted": GERMAN, "ours": SYSTEM}, WITH_REFERENCES),
        ({"human": GERMAN, "hypothesis": SYSTEM}, WITH_REFERENCES),
        ({"topic": TOPICS, "ours": SYSTEM}, HANDED_OUT),
        ({"raw": SYSTEM, "cleaned": SYSTEM}, HANDED_OUT),
        ({"predictions": SYSTEM, "text": ENGLISH}, WITH_REFERENCES),
    ],
)
def test_columns_that_cannot_be_the_output_raise_no_doubt(columns, test_set):
    found = as_output(records(**columns), test_set)
    assert (found.segments, found.warnings) == (SYSTEM, [])


def test_a_poor_output_is_still_the_output():
    assert as_output(records(source=ENGLISH, ours=["Ja"] * 4)).segments == ["Ja"] * 4


def test_a_file_of_references_can_be_scored_as_a_perfect_output():
    assert as_output(records(source=ENGLISH, translation=GERMAN)).segments == GERMAN


def test_a_choice_of_an_output_that_is_not_there_is_refused():
    message = refusal(as_output, records(id="abcd", hypothesis=SYSTEM), output="hyp")
    assert "no column, field or language “hyp”. It has id and hypothesis." in message


def test_a_participant_previews_a_table_with_no_column_suggested_in_a_doubt():
    shown = preview_output(sheet(source=ENGLISH, summary=GERMAN, pred_summary=SYSTEM))
    assert shown.rows[0] == [ENGLISH[0], GERMAN[0], SYSTEM[0]]
    assert shown.suggested.output is None and "could be in" in shown.doubt
    assert preview_output(file("a.txt", "One.\n")) is None


@pytest.mark.parametrize(
    "labels",
    [
        {"topic": TOPICS},
        {"topic": TOPICS, "has_image": ["no", "yes", "no", "no"], "script": ["Latn"] * 4},
        {"source": ["wiki", "wiki", "news", "news"]},
        {"audio": [f"clips/{name}.wav" for name in "abcd"]},
        {"instruction": ["Please translate this sentence into good and fluent German."] * 4},
        {"tokens": [text.split() for text in GERMAN]},
    ],
)
def test_labels_beside_a_text_are_not_its_reference(labels):
    test_set = as_reference(records(text=GERMAN, **labels))
    assert (test_set.sources, test_set.references, test_set.warnings) == (None, [GERMAN], [])
    assert test_set.readings == ["Read from a.jsonl: reference: column “text”."]


def test_a_short_script_without_spaces_is_no_label():
    long = [text * 4 for text in ENGLISH]
    assert as_reference(records(story=long, gist=CHINESE)).references == [CHINESE]


def test_headlines_beside_a_text_may_be_a_label_or_the_reference():
    given = records(text=ENGLISH, title=HEADLINES)
    assert "“title” could be a label of “text”, or its reference" in refusal(as_reference, given)
    assert as_reference(given, references=("title",)).references == [HEADLINES]
    assert as_reference(given, references=("text",)).references == [ENGLISH]
    assert as_reference(records(article=ENGLISH, title=HEADLINES)).references == [HEADLINES]


def test_an_unlisted_text_after_one_named_text_is_its_reference_with_a_warning():
    test_set = as_reference(records(text=ENGLISH, other=GERMAN))
    assert test_set.references == [GERMAN]
    assert "“text” is taken as the source, and “other” as the reference" in test_set.warnings[0]


def test_a_listed_reference_does_not_win_silently_over_another_version_of_it():
    claimed = records(source=ENGLISH, translation=SYSTEM, human_de=GERMAN)
    assert "could be in “translation” or “human_de”" in refusal(as_reference, claimed)
    test_set = as_reference(records(source=ENGLISH, reference=GERMAN, edited=SYSTEM))
    assert test_set.references == [GERMAN]
    assert "“edited” could be one too" in test_set.warnings[0]


def test_a_corpus_is_matched_by_a_key_as_a_test_set_is():
    source = records(fname=NAMES, source=ENGLISH)
    references = records(fname=shuffled(NAMES), reference=shuffled(GERMAN))
    [batch] = CorpusReader([source, references]).batches()
    assert batch.sides == [ENGLISH, GERMAN]
    assert not CorpusReader([source, records(fname=NAMES, reference=GERMAN)]).whole


def test_an_organizer_gets_a_preview_of_records_that_leave_a_choice():
    assert preview(records(source=ENGLISH, reference=GERMAN)) is None
    assert preview(records(source=ENGLISH, reference=GERMAN, edited=SYSTEM))


@pytest.mark.parametrize("names", [("summary1", "summary2"), ("translation_1", "translation_2")])
def test_numbered_columns_are_several_references(names):
    test_set = as_reference(records(dialogue=ENGLISH, **{names[0]: GERMAN, names[1]: SYSTEM}))
    assert (test_set.sources, test_set.references) == (ENGLISH, [GERMAN, SYSTEM])


NESTED = [{"de": de, "en": en} for de, en in zip(GERMAN, ENGLISH, strict=True)]


@pytest.mark.parametrize(
    "given",
    [
        records(translation=NESTED),
        records(text_de=GERMAN, text_en=ENGLISH),
        sheet(de=GERMAN, en=ENGLISH),
        sheet(target_de=GERMAN, source_en=ENGLISH),
        sheet(**{"de-AT": GERMAN, "en-GB": ENGLISH}),
        file("a.tmx", tmx(NESTED, source="*all*")),
    ],
)
@pytest.mark.parametrize("selection", [{"lang": "de"}, {"references": ("de",)}, {"source": "en"}])
def test_a_language_picks_its_column_wherever_that_stands(given, selection):
    test_set = as_reference(given, **selection)
    assert (test_set.sources, test_set.references, test_set.warnings) == (ENGLISH, [GERMAN], [])
    assert test_set.meta["target_lang"].startswith("de")


def test_the_language_picks_an_output_too():
    assert as_output(records(de=SYSTEM, en=ENGLISH), lang="de").segments == SYSTEM


def test_a_list_under_summary_is_offered_as_references_and_as_sentences():
    given = records(article=ENGLISH, summary=pairs(GERMAN, SYSTEM))
    message = refusal(as_reference, given)
    assert "'summary.*' for several references" in message
    assert "--reference-column summary to join the sentences" in message
    assert as_reference(given, references=("summary.*",)).references == [GERMAN, SYSTEM]
    joined = ["\n".join(pair) for pair in pairs(GERMAN, SYSTEM)]
    assert as_reference(given, references=("summary",)).references == [joined]
    assert ("summary", "summary (as one text)") in preview(given).columns


@pytest.mark.parametrize(("name", "warnings"), [("references", 0), ("summaries", 0), ("target", 1)])
def test_a_list_whose_name_says_so_is_several_references(name, warnings):
    test_set = as_reference(records(source=ENGLISH, **{name: pairs(GERMAN, SYSTEM)}))
    assert (test_set.references, len(test_set.warnings)) == ([GERMAN, SYSTEM], warnings)


def test_a_list_of_one_item_is_that_item():
    assert as_reference(records(article=ENGLISH, summary=pairs(GERMAN))).references == [GERMAN]


def test_a_source_that_is_a_list_is_one_text():
    given = records(
        article=[["One here.", "Two here."], "A single one."], summary=["Both.", "One."]
    )
    assert read_test_set(given).sources == ["One here.\nTwo here.", "A single one."]


def test_an_output_that_is_a_list_is_refused_until_a_reading_is_chosen():
    given = records(hypothesis=pairs(SYSTEM, OTHER))
    assert "--output-column hypothesis.1 for the first item" in refusal(as_output, given)
    assert as_output(given, output="hypothesis.1").segments == SYSTEM


@pytest.mark.parametrize("name", ["speaker_id", "translator_id", "talk_id"])
def test_the_id_of_something_else_is_not_the_segments(name):
    test_set = read_test_set(sheet(**{name: ["s1", "s2", "s1", "s2"]}, src=ENGLISH, tgt=GERMAN))
    assert (test_set.ids, test_set.references) == (None, [GERMAN])


def test_repeated_ids_can_be_replaced_or_turned_off():
    given = sheet(id="1123", row="abcd", src=ENGLISH, tgt=GERMAN)
    assert "1 repeated id: 1. If these are not" in refusal(as_reference, given)
    assert as_reference(given, id="").ids is None
    assert as_reference(given, id="row").ids == list("abcd")


def shuffled(column):
    return [column[row] for row in (2, 0, 3, 1)]


NAMES = [f"test_{number}" for number in range(4)]


@pytest.mark.parametrize(
    ("in_test_set", "in_output"), [("fname", "fname"), ("id", "fname"), ("fname", "id")]
)
def test_rows_are_matched_by_a_key_that_both_files_have(in_test_set, in_output):
    test_set = as_reference(records(**{in_test_set: NAMES}, reference=GERMAN))
    given = records(**{in_output: shuffled(NAMES)}, hypothesis=shuffled(SYSTEM))
    found = as_output(given, test_set)
    assert (found.segments, found.warnings) == (SYSTEM, [])
    assert "order: by" in found.reading
    assert as_output(given, test_set, id="").segments == shuffled(SYSTEM)


def test_rows_numbered_after_they_were_shuffled_are_matched_by_their_source():
    given = records(id=range(4), source=shuffled(ENGLISH), hypothesis=shuffled(SYSTEM))
    assert as_output(given, HANDED_OUT).segments == SYSTEM


def test_line_numbers_tell_equal_sources_apart():
    twice = TestSetText(["Same.", "Same."], [])
    given = records(id=[2, 1], source=twice.sources, hypothesis=["Second.", "First."])
    assert as_output(given, twice).segments == ["First.", "Second."]


def test_a_key_that_only_suggests_another_order_is_warned_of():
    given = records(place=shuffled(range(4)), hypothesis=shuffled(SYSTEM))
    assert "“place” suggests another" in as_output(given).warnings[0]
    assert as_output(given, id="place").segments == SYSTEM
    assert "no column, field or language “plaec”" in refusal(as_output, given, id="plaec")

    test_set = as_reference(records(fname=NAMES, reference=GERMAN))
    given = records(fname=shuffled(["test_9", *NAMES[1:]]), hypothesis=shuffled(SYSTEM))
    assert "“fname” suggests another" in as_output(given, test_set).warnings[0]


def test_without_ids_not_even_documents_give_the_order():
    test_set = as_reference(records(doc_id=NAMES, reference=GERMAN))
    given = records(doc_id=shuffled(NAMES), hypothesis=SYSTEM)
    assert as_output(given, test_set, id="").segments == SYSTEM


def test_a_source_may_be_a_list_of_very_many_sentences():
    given = records(article=[ENGLISH * 20, ENGLISH], summary=["Long.", "Short."])
    assert read_test_set(given).sources == ["\n".join(ENGLISH * 20), "\n".join(ENGLISH)]


def test_a_version_in_a_name_is_no_position_in_a_list():
    given = records(**{"model-3.1": OTHER, "model-3.2": SYSTEM})
    assert "could be in “model-3.1” or “model-3.2”" in refusal(as_output, given)


def test_numbers_under_another_name_than_the_ids_do_not_give_the_order():
    test_set = as_reference(records(id=[1, 2, 3, 4], reference=GERMAN))
    found = as_output(records(length_rank=[3, 1, 4, 2], hypothesis=SYSTEM), test_set)
    assert found.segments == SYSTEM
    assert "“length_rank” suggests another" in found.warnings[0]


@pytest.mark.parametrize("label", ["id", "document", "domain"])
def test_a_reference_cannot_be_chosen_as_a_label(label):
    given = sheet(en=ENGLISH, de=GERMAN)
    message = refusal(as_reference, given, source="en", references=("de",), **{label: "de"})
    assert "column “de” is a reference" in message


def test_a_column_that_is_chosen_for_the_ids_is_no_text():
    test_set = as_reference(records(id=ENGLISH, reference=GERMAN), id="id")
    given = records(name=shuffled(ENGLISH), ours=shuffled(SYSTEM))
    assert as_output(given, test_set, id="name").segments == SYSTEM


def test_a_choice_of_ids_that_no_file_has_is_warned_of():
    test_set = as_reference(records(id=NAMES, reference=GERMAN))
    found = as_output(records(id=NAMES, hypothesis=SYSTEM), test_set, id="ky")
    assert found.warnings == ["a.jsonl has no column “ky” to take ids from."]


@pytest.mark.parametrize("name", ["system", "model"])
def test_a_column_named_system_is_the_output_if_it_holds_sentences(name):
    assert as_output(sheet(reference=GERMAN, **{name: SYSTEM})).segments == SYSTEM
    assert as_output(sheet(ours=SYSTEM, **{name: ["big"] * 4})).segments == SYSTEM


def test_a_column_named_text_may_be_the_output_beside_a_copy_of_the_reference():
    message = refusal(as_output, records(translation=GERMAN, text=SYSTEM))
    assert "could be in “translation” or “text”" in message


def test_a_column_named_as_a_reference_is_an_output_only_with_a_warning():
    found = as_output(sheet(source=ENGLISH, target=SYSTEM))
    assert "“target” is read as the output, in spite of its name" in found.warnings[0]


@pytest.mark.parametrize(
    ("columns", "selection", "warning"),
    [
        ({"abstract": GERMAN, "tldr": SYSTEM}, {}, "“tldr” could be one too"),
        ({"abstract": GERMAN, "summary": SYSTEM}, {}, "“summary” could be one too"),
        ({"id": NAMES, "source": ENGLISH}, {}, "seems to hold a source"),
        ({"id": NAMES, "text": ENGLISH}, {"references": ("de",)}, "has no column “de”"),
        ({"de": GERMAN, "translation": ENGLISH}, {"lang": "de"}, "does not seem to be in de"),
        ({"en": ENGLISH, "fr": GERMAN}, {"lang": "de"}, "does not seem to be in de"),
    ],
)
def test_a_reference_that_something_speaks_against_is_warned_of(columns, selection, warning):
    assert warning in as_reference(records(**columns), **selection).warnings[-1]


def test_a_column_that_cites_verses_is_no_reference():
    verses = [f"GEN 1:{number}" for number in range(4)]
    assert as_reference(sheet(ref=verses, text=GERMAN)).references == [GERMAN]


def test_the_language_that_is_scored_goes_before_the_code_of_maltese():
    assert as_reference(sheet(mt=GERMAN, en=ENGLISH), lang="en").references == [ENGLISH]


@pytest.mark.parametrize(("delimiter", "column"), [(",", "ours"), ("\t", "ours"), ("\t", "2")])
def test_text_that_has_the_chosen_column_is_a_table(delimiter, column):
    rows = [("id", "ours"), *enumerate(SYSTEM, 1)]
    piped = file("standard input", table(rows, delimiter=delimiter))
    assert as_output(piped, output=column).segments == SYSTEM
    assert as_output(file("plain", "\n".join(SYSTEM)), output=column).segments == SYSTEM


def test_a_prediction_is_not_taken_for_the_reference_beside_another_text():
    given = records(input=ENGLISH, prediction=SYSTEM, label=GERMAN)
    assert "could be in “prediction” or “label”" in refusal(as_reference, given)


def test_a_file_of_results_is_read_as_the_reference_and_as_the_output_without_a_warning():
    results = records(article=ENGLISH, summary=GERMAN, pred_summary=SYSTEM)
    test_set = as_reference(results)
    assert (test_set.references, test_set.warnings) == ([GERMAN], [])
    assert as_output(results, test_set).segments == SYSTEM
