"""An archive with both sides, as a test set, a corpus and training data."""

import lzma
from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner

from leaderboard.cli import main
from leaderboard.models import Corpus
from tests import texts
from tests.leaderboard.campaign import errors, upload, work
from tests.leaderboard.organizing.corpus_steps import here
from tests.leaderboard.organizing.test_testsets import DETAILS
from tests.scoring.formats.samples import text
from tests.scoring.formats.streams.test_members import tarred

FILES = {
    "c.de-en.de": text(texts.reference()).encode(),
    "c.de-en.en": text(texts.sources()).encode(),
    "README": b"Words.\n",
}
ARCHIVE = lzma.compress(tarred(FILES))
ENGLISH_TO_GERMAN = {"source": "c.de-en.en", "references": ["c.de-en.de"]}


def test_the_organizer_chooses_the_direction_and_participants_get_only_the_source(campaign):
    page = campaign.post("olga", "/manage/mt/uploads/new/", source=upload(ARCHIVE, "c.tar.xz"))
    assert page.context["chooser"].form["source"].initial == "c.de-en.de"
    draft = campaign.post("olga", here(page), **ENGLISH_TO_GERMAN)
    campaign.post("olga", here(draft), **DETAILS)
    assert campaign.page("/tasks/mt/new/source").splitlines() == texts.sources()


def test_a_corpus_is_surveyed_from_its_archive(campaign):
    page = campaign.post("olga", "/manage/mt/corpora/new/", source=upload(ARCHIVE, "c.tar.xz"))
    corpus = here(campaign.post("olga", here(page), **ENGLISH_TO_GERMAN))
    work("survey")
    assert "120 segments" in campaign.page(corpus, "olga")


def test_a_corpus_is_refused_as_a_large_compressed_tar_and_taken_in_other_packing(
    campaign, settings
):
    def send(data, name):
        return campaign.post("olga", "/manage/mt/corpora/new/", source=upload(data, name))

    settings.LIMITS = replace(settings.LIMITS, unpacked_bytes=1000)
    assert "Pack it as a zip" in errors(send(ARCHIVE, "c.tar.xz")) and not Corpus.objects.exists()
    send(tarred(FILES), "c.tar")
    send(lzma.compress(FILES["c.de-en.en"]), "c.en.xz")
    assert Corpus.objects.count() == 2


def test_a_draw_has_the_sides_as_files_and_can_be_avoided_and_searched_for(tmp_path, monkeypatch):
    def run(arguments, status=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    monkeypatch.chdir(tmp_path)
    Path("c.txz").write_bytes(ARCHIVE)
    run("sample --size 2 --out dev --source-column en c.txz")
    run("sample --size 2 --out test --avoid dev c.txz")
    assert Path("dev/c.de-en.en").read_text().splitlines() == texts.sources()[::60]
    assert Path("test/lines.txt").read_text().split() == ["2", "62"]
    assert "c.txz/c.de-en.en:61" in run("overlap -t c.txz dev/c.de-en.en")

    Path("many.tar").write_bytes(tarred({str(number): b"a\n" for number in range(21)}))
    assert "more than 20 files" in run("overlap -t many.tar dev/c.de-en.en", status=1)
