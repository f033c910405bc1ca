"""Downloads of text, which are written piece by piece."""

import io
import tracemalloc
import zipfile

import pytest
from django.db import connection
from django.http import StreamingHttpResponse
from django.test.utils import CaptureQueriesContext

from leaderboard.evaluation import in_blocks, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Output, TestSet, long_values
from leaderboard.models.long_values import StoredStrings
from leaderboard.organizing import testsets
from leaderboard.web import text_files
from scoring import formats
from tests import texts
from tests.leaderboard import corrections

BASE = "/tasks/mt/en-de/"
AWKWARD = ['"', "\\", '\\"', "", '", "', "[", "]", "a\nb", "😀 ü", "\\\\", "x" * 40]


@pytest.mark.parametrize("piece_bytes", [1, 7, 1000])
@pytest.mark.parametrize("segments", [AWKWARD, [], [""]])
def test_stored_strings_are_the_same_in_pieces(entered, monkeypatch, piece_bytes, segments):
    monkeypatch.setattr(long_values, "PIECE_BYTES", piece_bytes)
    row = Output.objects.filter(submission=entered.first)
    row.update(segments=segments)
    assert list(StoredStrings(row, "segments")) == segments
    with pytest.raises(Output.DoesNotExist):
        list(StoredStrings(Output.objects.filter(submission=0), "segments"))


@pytest.mark.parametrize("format", ["text", "tsv", "csv", "json", "jsonl", "tmx", "xml", "sgml"])
def test_a_source_is_the_same_from_blocks(campaign, format):
    documents = [f"d{n // 7}" for n in range(510)]
    ids = [f"{document}:{n}" for n, document in enumerate(documents)]
    text = formats.TestSetText(texts.sources(510), [], documents, ids=ids, format=format)
    test_set = TestSet(task=campaign.task, slug="long", title="t", target_lang="de")
    testsets.create(None, test_set, text, MetricChoice(["chrf"]))
    whole = formats.write_source(versions.handed_out(test_set), format)
    assert formats.write_source(in_blocks.handed_out(test_set), format) == whole


@pytest.mark.parametrize("audio", [None, ["a.wav", "b.wav"], ["1", "2"]])
def test_a_source_without_text_is_the_same_from_blocks(campaign, audio):
    text = formats.TestSetText(None, [["Eins.", "Zwei."]], audio=audio)
    test_set = TestSet(task=campaign.task, slug="talks", title="t", target_lang="de")
    testsets.create(None, test_set, text, MetricChoice(["chrf"]))
    corrections.set_scored(campaign.users["olga"], test_set, "1", False)
    for format in test_set.source_formats:
        whole = formats.write_source(versions.handed_out(test_set), format)
        assert formats.write_source(in_blocks.handed_out(test_set), format) == whole


def test_a_long_file_is_the_same_from_a_temporary_file(entered, monkeypatch):
    entered.set(releases_data=True)
    TestSet.objects.update(example="Fähre\n" * 120)
    files = ["source", "sample", "references/1", f"submissions/{entered.first.pk}/output"]
    paths = [*(BASE + file for file in files), "/api/v1/tasks/mt/test-sets/en-de/source"]
    client = entered.client()
    short = [client.get(path) for path in paths]
    monkeypatch.setattr(text_files, "MOST_BYTES_IN_MEMORY", 50)
    for path, expected in zip(paths, short, strict=True):
        reply = client.get(path)
        # The server would send a file past its limit on streams, which keeps the disk from filling.
        assert type(reply) is StreamingHttpResponse and reply.getvalue() == expected.content
        for header in ("Content-Disposition", "Content-Length", "Content-Type"):
            assert reply[header] == expected[header]
    assert client.get(path, headers={"If-None-Match": reply["ETag"]}).status_code == 304
    for path, expected in ("/sources/mt.zip", short[0]), ("/samples/mt.zip", short[1]):
        archive = zipfile.ZipFile(io.BytesIO(client.get(path).getvalue()))
        assert archive.read("en-de.txt") == expected.content


def test_an_output_is_sent_in_less_memory_than_its_size(entered, monkeypatch):
    monkeypatch.setattr(text_files, "MOST_BYTES_IN_MEMORY", 50)
    Output.objects.filter(submission=entered.first).update(segments=["Fähre " * 40 + "."] * 30_000)
    client = entered.client("olga")
    client.get(BASE)
    tracemalloc.start()
    reply = client.get(f"{BASE}submissions/{entered.first.pk}/output")
    size = sum(map(len, reply.streaming_content))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size == 282 * 30_000 and peak < size


@pytest.mark.parametrize("path", ["/", "/tasks/mt/", BASE])
def test_a_page_does_not_load_the_sample_output(entered, path):
    with CaptureQueriesContext(connection) as queries:
        entered.page(path)
    assert not [query for query in queries if '"example", "' in query["sql"]]
