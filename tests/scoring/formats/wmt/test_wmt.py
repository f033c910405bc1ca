import pytest

from scoring.formats import Limits, read_outputs, read_test_set
from scoring.formats.wmt import blocks
from tests.scoring.formats.samples import (
    SOURCES,
    TARGETS,
    doc,
    file,
    output,
    read,
    refusal,
    sgml,
    xml,
)

CAMPAIGN = """<dataset id="set"><collection id="general"><doc id="d" domain="news">
<src lang="en"><p><seg id="1">one</seg><seg id="2">two</seg></p></src>
<ref lang="de" translator="A"><p><seg id="1">eins</seg><seg id="2">zwei</seg></p></ref>
<ref lang="de" translator="B"><p><seg id="2">zwo</seg></p></ref>
<hyp lang="de" system="S"><p><seg id="1">s1</seg><seg id="2">s2</seg></p></hyp>
<hyp lang="de" system="T"><p><seg id="1">t1</seg><seg id="2"/></p></hyp>
</doc></collection><collection id="more"><doc id="d" testsuite="x">
<src lang="en"><p><seg id="1">three</seg></p></src></doc></collection></dataset>"""


def test_one_file_holds_collections_references_and_systems():
    test_set = read("all.xml", CAMPAIGN)
    assert test_set.ids == ["general/d:1", "general/d:2", "more/d:1"]
    assert test_set.references == [["eins", "zwei", ""], ["", "zwo", ""]]
    assert (test_set.scored, test_set.domains) == ([True, True, False], ["news", "news", "more"])
    assert "the reference B lacks 1 segment" in test_set.warnings[0]
    outputs = read_outputs(file("all.xml", CAMPAIGN), test_set)
    assert {one.name: one.segments for one in outputs} == {
        "S": ["s1", "s2", ""],
        "T": ["t1", "", ""],
    }


def test_a_reference_is_chosen_by_its_translator():
    assert read("all.xml", CAMPAIGN, references=("A",)).references == [["eins", "zwei", ""]]
    assert "only by A and B" in refusal(read, "all.xml", CAMPAIGN, references=("C",))


def test_one_systems_gap_is_not_filled():
    data = CAMPAIGN.replace('<seg id="2"/>', "")
    message = refusal(read_outputs, file("all.xml", data), read("all.xml", data))
    assert "in T, the text is missing for 1 id: general/d:2" in message


def test_a_document_without_a_reference_is_handed_out_but_not_scored():
    test_set = read("set.xml", xml(doc("a", src=["x"], ref=["y"]), doc("b", src=["z"])))
    assert test_set.scored == [True, False]
    assert "no reference for 1 document" in test_set.warnings[0]


def test_the_source_sent_back_is_no_output():
    data = xml(doc("d", src=SOURCES))
    assert "holds only the source" in refusal(output, "out.xml", data, read("src.xml", data))


@pytest.mark.parametrize(
    ("right", "wrong", "warning"),
    [
        ("tstset", "refset", "marked as a reference"),
        ("tstset", "srcset", "marked as a source"),
        ('setid="t"', 'setid="other"', "names the set “other”"),
        ('setid="t"', 'trglang="fr"', "names the language “fr”"),
    ],
)
def test_a_wrong_label_gets_only_a_warning(right, wrong, warning):
    reference = sgml("refset", TARGETS).replace("setid", 'trglang="de" setid')
    test_set = read_test_set(file("src", sgml("srcset", SOURCES)), [file("ref", reference)])
    found = output("out", sgml("tstset", TARGETS).replace(right, wrong), test_set)
    assert found.segments == TARGETS and warning in found.warnings[0]


def test_a_wrong_declaration_of_the_encoding_changes_nothing():
    data = xml(doc("d", hyp=TARGETS)).replace("utf-8", "iso-8859-1")
    assert output("out.xml", data).segments == TARGETS


@pytest.mark.parametrize(
    ("right", "sloppy"),
    [
        ("seg", "SEG"),
        ("</seg>", ""),
        ("</seg>", " </seg >"),
        ('"1"', "1"),
        ('"1"', "'1'"),
        ("&amp;", "&"),
        ("&lt;b&gt;", "<b>"),
        ("ä", "&#228;"),
        ("Die ", "Die\n   "),
        ("<doc ", '<DOC sysid="a" sysid="b" '),
        ("</doc>\n</srcset>", ""),
        ("<p>", "<!-- <seg id=9>no</seg> -->"),
    ],
)
def test_sloppy_sgml_reads_as_the_tidy(right, sloppy):
    tidy = sgml("srcset", TARGETS)
    test_set = read("src.sgm", tidy.replace(right, sloppy))
    assert right in tidy
    assert (test_set.sources, test_set.ids) == (TARGETS, ["d:1", "d:2", "d:3"])


def test_text_that_is_not_read_is_warned_of():
    data = xml(doc("d", hyp=TARGETS)).replace("<p>", "<p>stray").replace("Fähre", "<i>Fähre</i>")
    found = output("out.xml", data)
    assert found.segments == TARGETS
    assert "line 4: tags inside" in found.warnings[0]
    assert "line 3: text outside" in found.warnings[1]


def test_a_reference_to_no_character_stays_as_written():
    data = sgml("srcset", ["x"]).replace(">x<", ">&#0; &#xD800;<")
    assert read("src.sgm", data).sources == ["&#0; &#xD800;"]


def test_segments_are_also_counted_over_all_systems(monkeypatch):
    monkeypatch.setattr(blocks, "DEFAULT_LIMITS", Limits(segments=1))
    systems = "".join(f'<hyp system="{n}"><seg id="1"/></hyp>' for n in range(3))
    data = file("all.xml", xml(f'<doc id="d">{systems}</doc>'))
    monkeypatch.setattr(blocks, "_ELEMENTS_FOR_A_SEGMENT", 1)
    message = refusal(read_test_set, data, limits=Limits(segments=5))
    assert "line 3: the file holds more than 5 segments and documents" in message
