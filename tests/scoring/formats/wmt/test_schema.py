import pytest

from scoring.formats import Selection, read_outputs, read_test_set, write_source
from tests.scoring.formats.samples import doc, file, output, read, refusal, segs, sgml, xml


def block(tag, lang, name, text):
    named_by = "system" if tag == "hyp" else "translator"
    return f'<{tag} lang="{lang}" {named_by}="{name}"><p>{segs([text])}</p></{tag}>'


def document(*blocks, id="d"):
    return doc(id, src=["one"]).replace("</doc>", f"{''.join(blocks)}</doc>")


TWO_LANGUAGES = xml(
    document(
        block("ref", "de", "A", "eins"),
        block("ref", "fr", "A", "un"),
        block("ref", "fra", "B", "une"),
        block("hyp", "de", "S", "ein"),
        block("hyp", "fr", "S", "uns"),
        block("hyp", "fr", "T", "unes"),
    )
)
RUNNING_ON = xml(
    doc("a", src={1: "one", 3: "three"}, ref={1: "eins", 3: "drei"}),
    doc("b", src={4: "four", 5: "five"}, ref={4: "vier", 5: "fünf"}),
)


@pytest.mark.parametrize("before", ["</dataset>", "</doc>", "<ref>", "</src>", "</seg>"])
def test_supplemental_material_is_neither_read_nor_handed_out(before):
    clean = xml(doc("d", src=["one"], ref=["eins"]))
    inner = f"secret<supplemental/>{segs(['secret'])}{doc('e', src=['secret'], ref=['secret'])}"
    test_set = read("a.xml", clean.replace(before, f"<supplemental>{inner}</supplemental>{before}"))
    assert test_set == read("a.xml", clean)
    assert "secret" not in str(write_source(test_set, "xml"))


def test_references_in_two_languages_are_refused():
    assert "references in de and fr. Choose" in refusal(read, "a.xml", TWO_LANGUAGES)
    assert "in de and fr." in refusal(read, "a.xml", TWO_LANGUAGES, references=("A",))
    assert "but not in cs" in refusal(read, "a.xml", TWO_LANGUAGES, lang="cs")
    both = "".join(
        sgml("refset", ["x"]).replace("setid", f'trglang="{lang}" refid="{lang}" setid')
        for lang in ("de", "fr")
    )
    assert "in de and fr." in refusal(read_test_set, None, [file("a.sgm", both)])


@pytest.mark.parametrize(
    ("selection", "references", "said"),
    [
        ({"lang": "German"}, [["eins"]], "reference: translator “A”, in de"),
        ({"lang": "fr-CA"}, [["un"], ["une"]], "references: translators “A” and “B”, in fr"),
        ({"references": ("de",)}, [["eins"]], "reference: translator “A”, in de"),
        ({"references": ("B",)}, [["une"]], "reference: translator “B”, in fra"),
        ({"references": ("A",), "lang": "fr"}, [["un"]], "reference: translator “A”, in fr"),
    ],
)
def test_a_language_or_a_translator_picks_among_them(selection, references, said):
    test_set = read("a.xml", TWO_LANGUAGES, **selection)
    assert (test_set.references, test_set.readings) == (references, [f"Read from a.xml: {said}."])
    assert said.endswith(test_set.meta["target_lang"])


def test_a_document_with_references_only_in_the_other_language_is_not_scored():
    data = xml(document(block("ref", "de", "A", "x")), document(block("ref", "fr", "A", "y"), id=2))
    assert read("a.xml", data, lang="fr").scored == [False, True]


def test_nothing_is_said_where_there_is_no_choice():
    data = xml(document(block("ref", "de", "A", "x")), document(block("ref", "DE", "B", "y"), id=2))
    assert read("a.xml", data).readings == []


def test_outputs_in_two_languages_are_picked_by_language_or_refused():
    given = file("a.xml", TWO_LANGUAGES)
    unlabelled = read("a.xml", xml(doc("d", src=["one"], ref=["eins"])))
    assert "outputs in de and fr. Choose" in refusal(read_outputs, given, unlabelled)
    picked = read_outputs(given, unlabelled, selection=Selection(lang="fr"))
    assert [one.segments for one in picked] == [["uns"], ["unes"]]
    [german] = read_outputs(given, read("a.xml", TWO_LANGUAGES, lang="de"))
    assert german.segments == ["ein"] and "those in de, so not “T”" in german.reading


def test_one_output_with_mixed_labels_gets_a_warning():
    data = xml(document(block("hyp", "de", "S", "x")), document(block("hyp", "en", "S", "y"), id=2))
    found = output("out.xml", data, read("a.xml", data))
    assert found.segments == ["x", "y"] and "several languages (de and en)" in found.warnings[0]


def test_renumbered_documents_are_matched_by_position():
    wrapped = xml(doc("b", hyp=["4", "5"]), doc("a", hyp=["1", "3"]))
    found = output("out.xml", wrapped, read("a.xml", RUNNING_ON))
    assert found.segments == ["1", "3", "4", "5"] and "by position in 2 documents" in found.reading


@pytest.mark.parametrize("last", [["4"], ["4", "5", "6"], {2: "5", 1: "4"}])
def test_a_document_of_another_size_or_order_is_not_matched_by_position(last):
    wrapped = xml(doc("a", hyp=["1", "3"]), doc("b", hyp=last))
    assert "missing ids: b:4 and b:5" in refusal(
        output, "o.xml", wrapped, read("a.xml", RUNNING_ON)
    )


def test_the_same_ids_in_another_order_are_still_matched_by_id():
    test_set = read("a.xml", xml(doc("a", src={2: "two", 1: "one"})))
    found = output("out.xml", xml(doc("a", hyp=["1", "2"])), test_set)
    assert (found.segments, found.reading) == (["2", "1"], "")


def test_one_file_may_hold_renumbered_sides_and_others():
    data = xml(doc("a", src={7: "seven"}, ref=["sieben"], hyp={7: "kept"}))
    data = data.replace("</doc>", block("hyp", "de", "wrapped", "renumbered") + "</doc>")
    test_set = read("a.xml", data)
    assert (test_set.ids, test_set.references) == (["a:7"], [["sieben"]])
    outputs = read_outputs(file("a.xml", data), test_set)
    assert [one.segments for one in outputs] == [["kept"], ["renumbered"]]


def test_a_document_in_two_parts_is_not_taken_for_renumbered():
    data = xml(doc("a", src=["one"], ref=["eins"]), doc("a", src={2: "two"}, ref={2: "zwei"}))
    assert read("a.xml", data).references == [["eins", "zwei"]]
