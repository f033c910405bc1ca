"""Several files and archives are opened together, safely and under one set of limits."""

import gzip
import io
import random
import stat
import tarfile
import zipfile
from contextlib import suppress

import pytest

from scoring.errors import InputError
from scoring.formats import File, Limits, read_test_set, unpack_all
from tests.scoring.formats.samples import zipped

RUNS = {"runs/de.txt": b"eins\nzwei\n", "runs/čeština.txt": b"jedna\ndva\n"}


def tarred(members, **attributes):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            for attribute, value in attributes.items():
                setattr(entry, attribute, value)
            archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


PACKERS = {"zip": zipped, "tar": tarred, "tar.gz": lambda members: gzip.compress(tarred(members))}
each_packer = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


def unpack(files, /, **limits):
    given = [File.from_bytes(name, data) for name, data in files.items()]
    return {file.name: file.open().read() for file in unpack_all(given, Limits(**limits))}


@each_packer
def test_an_archive_gives_its_files_by_path_and_without_clutter(pack):
    clutter = ["__MACOSX/runs/._de.txt", "runs/._de.txt", ".DS_Store", ".git/HEAD"]
    members = {"./runs\\de.txt": RUNS["runs/de.txt"], "runs/c\u030ceština.txt": b"jedna\ndva\n"}
    assert unpack({"all": pack(members | dict.fromkeys(clutter, b"x"))}) == RUNS


def test_other_files_stand_for_themselves_and_several_archives_keep_their_names():
    others = {
        "a.txt": b"a",
        "b.gz": gzip.compress(b"b"),
        "c.xlsx": zipped({"xl/workbook.xml": b""}),
    }
    archives = {"de.zip": zipped({"out.txt": b"de"}), "cs.tar": tarred({"out.txt": b"cs"})}
    inside = {"de.zip/out.txt": b"de", "cs.tar/out.txt": b"cs"}
    assert unpack(others | archives | {".DS_Store": b"x"}) == others | inside


def test_a_zip_name_in_utf8_is_read_though_the_zip_does_not_say_so():
    assert list(unpack({"a.zip": zipped({"XX.txt": b"a"}).replace(b"XX", "č".encode())})) == [
        "č.txt"
    ]


@each_packer
def test_paths_that_lead_outside_are_all_refused_by_name(pack):
    members = dict.fromkeys(["../a", "/etc/b", "C:\\c", "d\ne", "fine"], b"x")
    with pytest.raises(InputError) as caught:
        unpack({"all": pack(members)})
    assert str(caught.value).startswith(
        "all: ../a has “..” in its path; /etc/b has an absolute path; C:\\c has an absolute path; "
        "d\\ne has a name that can't be used. "
    )


def test_links_are_refused_by_name():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        link = zipfile.ZipInfo("de.txt")
        link.external_attr = (stat.S_IFLNK | 0o777) << 16
        archive.writestr(link, "elsewhere")
    kinds = (tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE)
    tars = [tarred({"de.txt": b""}, type=kind, linkname="elsewhere") for kind in kinds]
    for data in (packed.getvalue(), *tars):
        with pytest.raises(InputError, match=r"de\.txt is a link or a special file"):
            unpack({"all": data})


@each_packer
def test_a_path_that_comes_twice_and_an_empty_archive_are_refused(pack):
    with pytest.raises(InputError, match=r"more than one file is named a/de\.txt"):
        unpack({"all": pack({"a/de.txt": b"1", "./a/de.txt": b"2"})})
    with pytest.raises(InputError, match="all is an empty archive"):
        unpack({"all": pack({".DS_Store": b"x"})})


@each_packer
def test_the_limits_hold_for_the_whole_upload(pack):
    files = {"one": pack({"a": bytes(600), "b": b""}), "two": pack({"c": bytes(600)})}
    assert len(unpack(files, unpacked_bytes=1200, files=3)) == 3
    with pytest.raises(InputError, match=r"together: .*DEADHEAT_MAX_UNPACKED_BYTES"):
        unpack(files, unpacked_bytes=1199)
    with pytest.raises(InputError, match="more than 2 files and folders"):
        unpack(files, files=2)
    with pytest.raises(InputError, match="DEADHEAT_MAX_UPLOAD_BYTES"):
        unpack(files, upload_bytes=max(map(len, files.values())))


@each_packer
def test_a_gzip_inside_an_archive_can_be_read_and_counts_with_what_it_holds(pack):
    data = pack({name: gzip.compress(b"line\n" * 200) for name in ("a.gz", "b.gz")})
    first, _ = unpack_all([File.from_bytes("all", data)])
    assert read_test_set(first).sources == ["line"] * 200
    with pytest.raises(InputError, match="DEADHEAT_MAX_UNPACKED_BYTES"):
        unpack({"all": data}, unpacked_bytes=1500)
    with pytest.raises(InputError, match=r"a\.gz is packed twice"):
        unpack({"all": pack({"a.gz": gzip.compress(zipped({"a": b"line"}))})})


def test_a_tar_that_is_cut_or_has_a_bad_header_loses_no_file_in_silence():
    whole = tarred({"a": b"1", "b": b"2"})
    wrong_sum = bytearray(gzip.compress(whole))
    wrong_sum[-8] ^= 1
    long_header = tarred({"a": b"1"}, pax_headers={"comment": "x" * 100_000})
    bad_header = whole[:1024] + b"?" + whole[1025:]
    for data in (whole[:1024], whole[:1100], bad_header, bytes(wrong_sum), long_header):
        with pytest.raises(InputError, match="damaged or cut short"):
            unpack({"all": data})


@each_packer
def test_a_damaged_archive_raises_no_other_error(pack):
    chance, whole = random.Random(0), pack(RUNS)
    for _ in range(100):
        data = bytearray(whole)
        data[chance.randrange(min(len(data), 3000))] = chance.randrange(256)
        with suppress(InputError):
            assert unpack({"all": bytes(data)})
