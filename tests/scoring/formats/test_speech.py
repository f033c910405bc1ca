"""Sources that only name audio, and test sets that have none."""

from dataclasses import replace

import pytest

from scoring import formats
from scoring.comparison.audio_links import audio_html
from scoring.formats import Selection, speech
from scoring.formats.checks.gravity import grave
from scoring.formats.common import audio
from scoring.formats.grouping import FileUse, group_files
from tests import texts
from tests.scoring.formats.samples import file, jsonl, refusal, table, text

SAID, OTHER = texts.reference(12), texts.sources(12)
FILES = [f"clips/{n}.wav" for n in range(12)]
TALKS = [f"https://example.org/talk{n // 4}.mp3?key=7" for n in range(12)]
IDS = [f"utt_{n}" for n in range(12)]


def sheet(**columns):
    return file("a.csv", table([list(columns), *zip(*columns.values(), strict=True)]))


def records(**columns):
    rows = zip(*columns.values(), strict=True)
    return file("a.jsonl", jsonl([dict(zip(columns, row, strict=True)) for row in rows]))


def lines(values):
    return file("a.txt", text(values))


def read(source, /, *references, **selection):
    return formats.read_test_set(source, references, selection=Selection(**selection))


@pytest.mark.parametrize(
    "line",
    [
        "https://youtu.be/x{n}",
        "s3://bucket/audio/{n}",
        "Begrüßung{n}.FLAC",
        "ted_1_{n}",
        "utt{n} talk1 0.5 3.25",
        "- {{duration: 3.5, offset: {n}, wav: ted_1.wav}}",
    ],
)
def test_links_files_and_ids_are_no_source_text(line):
    names = [line.format(n=n) for n in range(12)]
    test_set = read(lines(names), lines(SAID))
    assert (test_set.sources, test_set.audio) == (None, names)
    assert formats.check_references(test_set) == []
    assert read(lines(names), source_is="text").sources == names


@pytest.mark.parametrize(
    "line",
    [
        "https://example.org/news/{n}",
        "{n}",
        "2020110{n}",
        "555-123-{n:04}",
        "{n}kg",
        "get_user_{n}",
        "C{n}H6",
        "My talk, part {n}.FLAC",
    ],
)
def test_other_links_and_codes_are_text_unless_something_says_speech(line):
    names = [line.format(n=n) for n in range(12)]
    test_set = read(lines(names), lines(SAID))
    assert test_set.sources == names
    assert speech.for_resegmenting(test_set, Selection(source_is="text")).sources == names
    assert speech.for_resegmenting(test_set).audio == names
    assert read(lines(names), source_is="audio").audio == names
    assert read(sheet(audio=names, reference=SAID)).audio == names


@pytest.mark.parametrize(
    "source",
    [
        ["ffmpeg -i a.mp4 b.wav", "Convert b.wav to c.mp3", "Play c.mp3"],
        ["house", "tree", "river"],
        ["12", "7", "1984"],
        ["2020-01-03", "2021-11-30", "1999-05-05"],
        ["我有3本书", "他有4本书", "你有5本书"],
        ["See https://example.org/1", "Play a.wav now", "Room 101"],
    ],
)
def test_words_numbers_and_sentences_stay_text(source):
    assert read(lines(source)).sources == source


@pytest.mark.parametrize("write", [sheet, records])
@pytest.mark.parametrize("name", ["audio", "audio_url", "wav", "path", "File"])
@pytest.mark.parametrize("names", [FILES, TALKS, IDS])
def test_the_only_text_beside_audio_is_the_reference_and_is_never_handed_out(write, name, names):
    test_set = read(write(**{name: names, "text": SAID}))
    assert (test_set.sources, test_set.audio, test_set.references) == (None, names, [SAID])
    assert "is read as the reference" in test_set.warnings[0]
    for format in formats.source_formats(test_set):
        data, suffix = formats.write_source(test_set, format)
        assert texts.SECRET.encode() not in data
        assert read(file(f"download{suffix}", data)).audio == names


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("file", "{n}.txt"),
        ("file", "doc_{n}"),
        ("filename", "{n}"),
        ("path", "https://example.org/news/{n}"),
        ("url", "https://example.org/news/{n}"),
        ("video", "{n}.mp4"),
        ("recording", "yes"),
    ],
)
def test_a_column_with_no_sign_of_audio_leaves_the_text_as_the_source(name, value):
    beside = {name: [value.format(n=n) for n in range(12)]}
    for texts_beside in {"text": OTHER}, {"text": OTHER, "summary": SAID}:
        test_set = read(sheet(**beside, **texts_beside))
        assert (test_set.sources, test_set.warnings) == (OTHER, [])
    assert read(None, sheet(**beside, text=SAID)).audio is None


def test_commands_about_audio_files_are_references():
    commands = [f"ffmpeg -i in{n}.mp4 -vn out.wav" for n in range(12)]
    assert read(records(question=OTHER, command=commands)).references == [commands]


def test_the_names_of_audio_stay_the_ids_of_a_table_of_references():
    assert read(None, sheet(path=FILES, reference=SAID)).ids == FILES


def test_a_transcript_is_the_source_beside_a_file_of_references_unless_it_is_one():
    test_set = read(sheet(audio=FILES, text=OTHER), lines(SAID))
    assert test_set.sources == OTHER and "only the audio in “audio”" in test_set.warnings[0]
    assert read(sheet(audio=FILES, translation=OTHER), lines(SAID)).sources is None
    twice = read(sheet(audio=FILES, text=SAID), lines(SAID))
    assert "would get it" in refusal(speech.as_handed_out, twice, is_source_given=True)


def test_a_transcript_beside_a_translation_is_the_source_only_with_a_warning():
    both = sheet(path=FILES, sentence=OTHER, translation=SAID)
    assert read(both).sources == OTHER and "only the audio in “path”" in read(both).warnings[0]
    for chosen in read(both, source="path"), read(None, both, source_is="audio"):
        assert (chosen.sources, chosen.audio, chosen.references) == (None, FILES, [SAID])


def test_references_are_refused_as_names_of_audio():
    assert "must not get" in refusal(read, lines(SAID), lines(SAID), source_is="audio")


def test_talks_get_ids_that_do_not_rest_on_their_links():
    assert audio.talks(TALKS) == [f"talk{n // 4}" for n in range(12)]
    assert audio.talks([f"a{n // 4}.wav#t={n},{n + 1}" for n in range(12)])[-1] == "a2"
    assert audio.talks([f"https://example.org/{n // 4}/a.wav" for n in range(12)])[0] == "talk-1"
    assert audio.talks(FILES) is audio.talks(["a.wav"] * 12) is None


@pytest.mark.parametrize("source", [None, lines(FILES), lines(TALKS)])
def test_outputs_are_checked_without_a_source_text_or_a_reference(source):
    handed_out = replace(read(source, lines(SAID)), references=[])
    [output] = formats.read_outputs(lines(SAID[::-1]), handed_out)
    assert formats.check_output(output.segments, handed_out, lang="de") == []
    assert "where text is due" in grave(formats.check_output(FILES, handed_out))[0]
    assert "Wrong script" in grave(formats.check_output(SAID, handed_out, lang="uk"))[0]
    dropped_one = replace(handed_out, scored=[False] + [True] * 11)
    short = refusal(formats.read_outputs, lines(SAID[:11]), dropped_one)
    assert short == "a.txt has 11 lines, but the test set has 12."


@pytest.mark.parametrize("column", ["id", "audio"])
def test_rows_are_matched_by_the_names_of_their_audio(column):
    shuffled = sheet(**{column: FILES[::-1], "hypothesis": SAID[::-1]})
    [output] = formats.read_outputs(shuffled, read(lines(FILES)))
    assert (output.segments, output.warnings) == (SAID, [])


def test_a_later_source_goes_by_ids():
    test_set, links = read(None, sheet(id=IDS, text=SAID)), sheet(id=IDS[::-1], wav=FILES[::-1])
    assert speech.with_source(test_set, links, Selection(), formats.Limits()).audio == FILES


@pytest.mark.parametrize(
    "name",
    ["javascript:alert(1)", "data:audio/wav,1", "//example.org", "ftp://a/b", "https://a b", "<b>"],
)
def test_only_web_addresses_become_links(name):
    assert "<" not in audio_html(name)


def test_a_link_cannot_leave_its_attribute():
    html = audio_html('https://example.org/"><i>')
    assert html.count("<") == 2 and html.count('"') == 4 and "noopener" in html


def test_references_alone_make_test_sets_unless_others_have_a_source():
    paths = ["en-de/refA.txt", "en-de/refB.txt", "en-zh/ref.txt", "en-fr/audio.txt"]
    grouping = group_files(paths)
    assert [one.slug for one in grouping.test_sets] == ["en-de", "en-fr", "en-zh"]
    assert [one.test_set for one in grouping.files] == [0, 0, 2, 1]
    mixed = ["en-de/source.txt", "en-zh/ref.txt"]
    assert len(group_files(mixed).test_sets) == 1
    assert len(group_files(mixed, uses={1: FileUse.REFERENCE}).test_sets) == 2


@pytest.mark.parametrize(
    ("paths", "slug"),
    [
        (["en-de/data.jsonl", "en-de/urls.txt"], "en-de"),
        (["test.tsv", "test.ids"], "test"),
        (["links.jsonl"], "links"),
        (["audio.src", "audio.ref"], "audio"),
        (["en-de/audio.txt", "en-de/ids.txt", "en-de/ref.txt"], "en-de"),
    ],
)
def test_a_list_of_links_or_ids_takes_the_place_of_no_other_source(paths, slug):
    grouping = group_files(paths)
    assert [one.slug for one in grouping.test_sets] == [slug]
    assert [one.number for one in grouping.files if one.use is FileUse.SOURCE] == [0]
