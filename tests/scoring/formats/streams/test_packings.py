"""Each compression and tar: the clean file's text, or a refusal, and never a part of the text."""

import bz2
import gzip
import io
import lzma
import random
import tarfile
from contextlib import suppress
from importlib import import_module

import pytest

from scoring.errors import InputError
from scoring.formats import CorpusReader, File, Limits, read_test_set, unpack_all
from scoring.formats.common.names import stem
from scoring.formats.streams.compression import ZSTANDARD
from scoring.formats.streams.content import Content
from scoring.formats.streams.repacking import packed
from tests.scoring.formats.samples import TARGETS, as_outputs, file, output, refusal, text, zipped
from tests.scoring.formats.streams.test_members import tarred

zstd = import_module(ZSTANDARD)
CLEAN = text(TARGETS).encode()
COMPRESSORS = {
    "gz": lambda data: gzip.compress(data, mtime=0),
    "bz2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zst": lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
}
each_compressor = pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
SKIPPABLE_FRAME = b"\x50\x2a\x4d\x18" + bytes(4)
WORKBOOK = zipped({"xl/workbook.xml": "<workbook/>", "xl/worksheets/sheet1.xml": "x" * 5000})


def segments(data, **limits):
    return read_test_set(file("a", data), limits=Limits(**limits)).sources


@pytest.mark.parametrize("suffix", [*COMPRESSORS, "tar", "tar.xz", "TAR.ZST", "tgz", "tbz2", "zip"])
def test_a_packed_table_is_told_by_its_inner_name(suffix):
    name = f"run-1.5.csv.{suffix}"
    data = packed(name, "out.csv", as_outputs()["out.csv"].encode())
    assert Content(file(name, data), Limits()).is_packed
    assert output(name, data).segments == TARGETS
    assert stem(name) == "run-1.5"


def test_tar_may_be_a_language():
    assert packed("data/dev.tar", Content(file("dev.tar", CLEAN), Limits()).name, CLEAN) == CLEAN
    names = ["dev.tar", "dev.es-tar.tar.gz", "run.tar.gz"]
    assert list(map(stem, names)) == ["dev.tar", "dev.es-tar.tar", "run"]


@each_compressor
def test_streams_in_a_row_are_one_text(compress):
    streams = [compress(line) for line in (b"", *CLEAN.splitlines(keepends=True), b"")]
    assert segments(b"".join(streams)) == TARGETS


@each_compressor
def test_zeros_between_streams_lose_no_text(compress):
    streams = [compress(line) for line in CLEAN.splitlines(keepends=True)]
    for padding in (bytes(4), bytes(40_000)):
        with suppress(InputError):
            assert segments(padding.join([*streams, b""])) == TARGETS


@each_compressor
def test_a_later_stream_that_is_damaged_is_not_taken_for_the_end(compress):
    whole = compress(CLEAN)
    for rest in (b"garbage at the end", b"?" + whole[1:], whole[:3], whole[:-1]):
        assert "damaged or cut short" in refusal(segments, whole + rest)


def test_zstandard_may_start_with_a_frame_to_skip():
    assert segments(SKIPPABLE_FRAME + zstd.compress(CLEAN)) == TARGETS


@each_compressor
def test_text_that_hardly_shrinks_is_read_to_its_end(compress):
    data = random.Random(0).randbytes(1_000_000)
    blocks = Content(file("a", compress(b"PAR1\x15" + data) * 4), Limits(), streamed=True).blocks()
    assert b"".join(blocks) == (b"PAR1\x15" + data) * 4


@each_compressor
def test_a_bomb_is_refused_alone_in_a_tar_and_in_an_upload(compress):
    filling = compress(b"a line\n" * 100_000) * 5000
    header = tarfile.TarInfo("a")
    header.size = 700_000 * 5000
    limits = Limits(unpacked_bytes=10**6, corpus_bytes=10**8)
    in_tar = file("a", compress(header.tobuf()) + filling)
    for given in (file("a", filling), in_tar):
        assert "MAX_UNPACKED_BYTES" in refusal(read_test_set, given, limits=limits)
        assert "MAX_UNPACKED_BYTES" in refusal(unpack_all, [given], limits)
    assert "MAX_CORPUS_BYTES" in refusal(CorpusReader, [in_tar], limits=limits)


@pytest.mark.parametrize(
    "filler", [*(compress(b"") for compress in COMPRESSORS.values()), SKIPPABLE_FRAME, bytes(4)]
)
def test_a_long_run_that_unpacks_to_nothing_is_refused(filler, monkeypatch):
    monkeypatch.setattr("scoring.formats.streams.compression._ALLOWANCE_BYTES", 50_000)
    start = filler if any(filler) else gzip.compress(b"")
    assert "is empty" in refusal(segments, start + filler * 100)
    assert "damaged" in refusal(segments, start + filler * 20_000)


def zstandard_with_window(bits):
    last_raw_block = (len(CLEAN) << 3 | 1).to_bytes(3, "little")
    return b"\x28\xb5\x2f\xfd\x00" + bytes([(bits - 10) << 3]) + last_raw_block + CLEAN


def test_zstandard_may_need_a_window_of_128_mib_at_most():
    assert segments(zstandard_with_window(27)) == TARGETS
    assert "needs too much memory" in refusal(segments, zstandard_with_window(28))


@each_compressor
def test_three_layers_are_the_most(compress):
    thrice = compress(tarred({"a": compress(CLEAN)}))
    assert segments(thrice) == TARGETS
    assert "more than 3 times" in refusal(segments, compress(thrice))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_documentation_beside_one_file_does_not_make_it_several(pack):
    papers = dict.fromkeys(["d/README.md", "LICENSE", "d/licence.txt", "d/._a.txt"], b"Words.\n")
    assert output("a", pack(papers | {"d/a.txt": CLEAN})).segments == TARGETS
    assert output("a", pack({"readme.txt": CLEAN})).segments == TARGETS
    assert "2 files (a and notice.de)" in refusal(
        output, "a", pack(papers | {"a": CLEAN, "notice.de": CLEAN})
    )


def test_a_tar_is_held_to_the_number_of_files():
    data = tarred({"a": CLEAN, "README": b"", "._a": b""})
    assert segments(data, files=3) == TARGETS
    assert "DEADHEAT_MAX_FILES" in refusal(segments, data, files=2)


def test_a_tar_cannot_hide_the_size_of_what_is_passed_over():
    data = tarred({"a": bytes(5000), "b": CLEAN}, pax_headers={"GNU.sparse.realsize": "1"})
    assert "damaged" in refusal(segments, data)


@each_compressor
def test_an_upload_opens_a_compressed_tar_and_leaves_a_workbook_whole(compress):
    members = {"a.txt": CLEAN, "b.xlsx": WORKBOOK, "c.txt.x": compress(CLEAN)}
    given = [file("all", compress(tarred(members)))]
    assert {one.name: one.open().read() for one in unpack_all(given)} == members
    too_few = sum(map(len, members.values())) + 4000
    assert "MAX_UNPACKED_BYTES" in refusal(unpack_all, given, Limits(unpacked_bytes=too_few))
    assert "packed twice" in refusal(unpack_all, [file("a", compress(compress(CLEAN)))])


@pytest.mark.parametrize(
    "data", [WORKBOOK, lzma.compress(WORKBOOK), tarred({"a": WORKBOOK}), zipped({"a": WORKBOOK})]
)
def test_a_workbook_passes_the_unpacking(data):
    content = Content(file("a", data), Limits())
    assert (content.binary_format, content.is_packed) == ("excel", data is not WORKBOOK)
    assert b"".join(content.blocks()) == WORKBOOK


def test_a_tar_is_searched_once_and_then_read_in_one_pass():
    chance = random.Random(0)
    lines = text(chance.randbytes(500).hex() for _ in range(2000)).encode()
    data = zstd.compress(tarred({"README": b"x", "a.txt": lines}))
    sizes = []

    class Counting(io.BytesIO):
        def read(self, size):
            sizes.append(len(block := super().read(size)))
            return block

    content = Content(File("a", lambda: Counting(data)), Limits(), streamed=True)
    sizes.clear()
    assert b"".join(content.blocks()) == lines
    assert sum(sizes) < 1.2 * len(data) and max(sizes) < len(data) / 10


def mutated(data, chance):
    at = chance.randrange(len(data))
    return chance.choice(
        [
            data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :],
            data[:at] + chance.randbytes(chance.randint(1, 8)) + data[at:],
            data[:at] + data[at + chance.randint(1, 8) :],
            data[: at + 1],
        ]
    )


@each_compressor
@pytest.mark.parametrize("is_tar", [False, True])
def test_a_mutated_file_gives_all_its_text_or_a_refusal(compress, is_tar):
    chance = random.Random(0)
    whole = compress(tarred({"README": b"x", "a": CLEAN}) if is_tar else CLEAN)
    for _ in range(200):
        data = whole[:10] + mutated(whole[10:], chance)
        with suppress(InputError):
            assert segments(data) == TARGETS
        with suppress(InputError):
            assert unpack_all([file("a", data)])


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_mutated_archive_of_sides_raises_no_other_error(pack):
    chance = random.Random(0)
    whole = pack({"c.de-en.de": CLEAN, "c.de-en.en.xz": lzma.compress(CLEAN), "README": b"x"})
    for _ in range(300):
        data = mutated(whole[:3600], chance) + whole[3600:]
        with suppress(InputError):
            assert list(CorpusReader([file("a", data)]).batches())
