"""Test sets whose source is audio, or which have only references."""

import pytest

from leaderboard.evaluation import in_blocks, shared_draws, versions
from leaderboard.models import TestSet
from leaderboard.organizing import public_parts
from leaderboard.organizing.corrections import applying as corrections
from leaderboard.organizing.corrections.segments import DocumentsRemoval, DocumentsUpload
from leaderboard.rules import splits
from scoring.errors import InputError
from scoring.formats import File
from tests import texts
from tests.leaderboard.campaign import errors, said, upload, work
from tests.leaderboard.cli.offline.running import refusal, run, write
from tests.leaderboard.organizing.bundles.samples import load_zip
from tests.leaderboard.organizing.reproducing import assert_all_reproduce, publish
from tests.leaderboard.organizing.test_bulk_drafts import Review
from tests.leaderboard.scorers import PlayedScorer
from tests.scoring.metrics.installing import install_example

SIZE = 40
SAID, OUTPUT = texts.reference(SIZE), texts.output(0.3, count=SIZE)
TRANSCRIPT = texts.sources(SIZE)


def links(size=SIZE, host="example.org"):
    return [f"https://{host}/talk{10 * n // size}.wav" for n in range(size)]


def ask_to_add(c, slug, source=None, reference=SAID, **fields):
    fields |= {"source": upload(source)} if source else {}
    fields |= {"slug": slug, "target_lang": "de", "references": upload(reference)}
    return c.api("olga", "post", "/mt/test-sets", **fields)


def add(c, slug="asr", *files, **fields):
    response = ask_to_add(c, slug, *files, **fields)
    assert response.status_code == 201, response.content
    assert response.json()["warnings"] == []
    return stored(slug)


def stored(slug="asr", task="mt"):
    return TestSet.objects.get(task__slug=task, slug=slug)


def replace_source(c, lines, slug="asr", **fields):
    path = f"/mt/test-sets/{slug}/source/replace"
    return c.api("olga", "post", path, file=upload(lines), **fields)


def download(c, **query):
    return c.page("/tasks/mt/asr/source", **query).splitlines()


def public_talks(test_set):
    documents = versions.documents(test_set.version)
    is_public = splits.public_segments(test_set.split, 30)
    return {talk for talk, flag in zip(documents, is_public, strict=True) if flag}


def test_the_page_makes_a_test_set_of_references_and_hands_out_its_segments(campaign):
    new = "/manage/mt/uploads/new/"
    assert "Give a source, references, or both" in errors(campaign.post("olga", new))
    documents = upload([f"talk{n // 20}" for n in range(SIZE)])
    draft = campaign.post("olga", new, references=upload(SAID), documents=documents)
    assert "no source text" in draft.text and ">Source</th>" not in draft.text
    form = draft.context["form"]
    values = {one.html_name: one.value() for one in form if one.value() not in (None, False)}
    values |= {"slug": "asr", "title": "ASR", "target_lang": "de"}
    managed = campaign.post("olga", draft.request["PATH_INFO"], **values)
    assert "copied source" not in managed.text
    assert "no source text" in said(
        campaign.post("olga", "/manage/mt/test-sets/asr/", action="copy")
    )
    assert download(campaign)[:2] == ["id\tdoc_id", "1\ttalk0"]
    for path in "/tasks/mt/", "/tasks/mt/asr/":
        assert "The source is audio" in campaign.page(path)
    assert campaign.send("ada", OUTPUT, test_set="asr").status_code == 302
    assert campaign.names(test_set="asr") == ["system"]
    assert stored().submissions.get().warnings == []


def test_links_are_handed_out_and_shown_as_links(campaign):
    add(campaign, "asr", [*links()[:-1], "javascript:alert(1)"], resegment=True)
    assert download(campaign)[0] == links()[0]
    assert download(campaign, format="tsv")[1] == f"1\ttalk-1\t{links()[0]}"
    path = "/manage/mt/test-sets/asr/corrections/"
    page = campaign.page(path, "olga", page=2)
    assert f'<a href="{links()[30]}" rel="nofollow noopener noreferrer">' in page
    assert "Add or replace the source" in page
    assert ">javascript:alert(1)<" in page and 'href="javascript' not in page


def test_only_test_sets_of_the_same_audio_share_a_split_and_their_resamples(campaign):
    other, numbers = texts.reference(SIZE, seed=1), [str(n) for n in range(SIZE)]
    unrelated = [add(campaign, "a"), add(campaign, "b", None, other)]
    unrelated.append(add(campaign, "c", numbers, texts.reference(SIZE, seed=2), source_is="audio"))
    unrelated.append(add(campaign, "d", numbers, texts.reference(SIZE, seed=3), source_is="audio"))
    alike = [add(campaign, "e", links()), add(campaign, "f", links(), other)]
    assert len({one.split for one in [*unrelated, *alike]}) == 5
    shares = [
        shared_draws.CountedSegments(one.version, versions.scored_positions(one.version))
        for one in [*unrelated, *alike]
    ]
    assert len({draw.key for draw in shared_draws.line_up(shares)}) == 5
    campaign.set(board="part")
    public_parts.draw_again(campaign.users["olga"], stored("a"))
    assert stored("a").split != unrelated[0].split and stored("b").split == unrelated[1].split


def test_the_same_talks_in_other_segments_have_the_same_public_talks(campaign):
    campaign.set(board="part")
    first = add(campaign, "a", links(), documents=upload(links()))
    other = add(campaign, "b", links(70), texts.reference(70), documents=upload(links(70)))
    assert public_talks(other) == public_talks(first)
    public_parts.draw_again(campaign.users["olga"], stored("b"))
    assert public_talks(stored("a")) == public_talks(stored("b")) != public_talks(first)


def test_recordings_are_documents_only_with_resegmentation(campaign):
    assert versions.documents(add(campaign, "asr", links()).version) is None
    campaign.api("olga", "patch", "/mt/test-sets/asr", {"resegment": True})
    assert versions.documents(stored().version)[-1] == "talk9"
    assert stored().version.note.endswith("Made each recording a document.")
    assert download(campaign, format="tsv")[1] == f"1\ttalk0\t{links()[0]}"
    for column in "sources", "audio", "ids", "documents", "domains", "size":
        whole, lazy = (module.handed_out(stored()) for module in (versions, in_blocks))
        assert getattr(lazy, column) == getattr(whole, column)


def test_documents_that_were_removed_stay_away(campaign):
    add(campaign, "asr", links(), resegment=True)
    corrections.apply(campaign.users["olga"], stored(), DocumentsRemoval())
    assert replace_source(campaign, links(host="example.com")).status_code == 200
    load_zip(campaign.api("olga", "get", "/mt/export").getvalue(), "next", campaign.users["olga"])
    for task in "mt", "next":
        version = stored(task=task).version
        assert version.resegment and versions.documents(version) is None


def test_no_correction_hands_out_a_reference(campaign):
    words = [f"{texts.SECRET}-{chr(65 + n // 2)}" for n in range(SIZE)]
    add(campaign, "asr", None, words)
    documents = DocumentsUpload(File.from_bytes("a.txt", "\n".join(words).encode()))
    with pytest.raises(InputError, match="must not get"):
        corrections.apply(campaign.users["olga"], stored(), documents)
    assert replace_source(campaign, TRANSCRIPT).status_code == 200
    assert "mostly a reference" in replace_source(campaign, words).json()["detail"]


def test_the_source_can_come_later_change_and_go(campaign):
    before = add(campaign).split
    campaign.send("ada", OUTPUT, test_set="asr")
    [score] = [one["score"] for one in campaign.rankings(test_set="asr")[0]["systems"]]
    assert "mostly a reference" in replace_source(campaign, SAID).json()["detail"]
    assert "has 39 lines" in replace_source(campaign, links()[1:]).json()["detail"]
    for host in "example.org", "example.com":
        reply = replace_source(campaign, links(host=host)).json()
        assert (reply["source_kind"], reply["correction"]["entries_to_score"]) == ("audio", 0)
        assert download(campaign, format="tsv")[1] == f"1\t{links(host=host)[0]}"
        work()
    assert "change nothing" in replace_source(campaign, links(host=host)).json()["detail"]
    assert (stored().split.units, stored().split.secret) == (before.units, before.secret)
    added = campaign.api("olga", "post", "/mt/test-sets/asr/references", file=upload(OUTPUT))
    assert added.status_code == 200
    assert (
        campaign.api("olga", "post", "/mt/test-sets/asr/versions/1/restore", {}).status_code == 200
    )
    assert download(campaign)[:2] == ["id", "1"]
    assert [one["score"] for one in campaign.rankings(test_set="asr")[0]["systems"]] == [score]
    for path, body in ("references/1/remove", {"based_on": 5}), ("segments", {"numbers": "2"}):
        method = "patch" if path == "segments" else "post"
        assert campaign.api("olga", method, f"/mt/test-sets/asr/{path}", body).status_code == 200
    added = campaign.api("olga", "post", "/mt/test-sets/asr/references", file=upload(SAID))
    assert added.status_code == 200


def test_what_reads_the_source_waits_for_its_text_and_follows_it(campaign, tmp_path, monkeypatch):
    install_example(tmp_path, monkeypatch)
    refused = ask_to_add(campaign, "asr", links(), metrics="numbers")
    assert "Kept numbers reads the source text" in refused.json()["detail"]
    add(campaign, "asr", links())
    campaign.send("ada", OUTPUT, test_set="asr")
    scorer = PlayedScorer(campaign, test_sets=["asr"])
    assert "has no source text" in str(scorer.ask().json()) and scorer.claim() is None
    # In the second text, each segment has the numbers of the output.
    kept_numbers = [line.replace(texts.SECRET, "Wort ").replace("falsch", "x ") for line in OUTPUT]
    for source, score in (TRANSCRIPT, 0), (kept_numbers, 100):
        assert replace_source(campaign, source).json()["source_kind"] == "text"
        assert [entry["sources"] for entry in scorer.score_all()] == [source]
        campaign.api("olga", "patch", "/mt/test-sets/asr", {"metrics": ["numbers", "judge"]})
        assert campaign.rankings(test_set="asr")[0]["systems"][0]["score"] == score
    removal = campaign.api("olga", "post", "/mt/test-sets/asr/source/remove", {})
    assert "reads the source text" in removal.json()["detail"]


def test_an_export_and_the_findings_keep_each_kind_of_source(campaign, tmp_path):
    codes = [f"C{n}H{n + 2}" for n in range(SIZE)]
    made = [
        add(campaign, "links", links()),
        add(campaign, "codes", codes, source_is="text"),
        add(campaign, "words", list("abcdefghij" * 4), source_is="audio"),
        add(campaign, "alone"),
    ]
    campaign.api("olga", "patch", "/mt/test-sets/alone/segments", {"numbers": str(SIZE)})
    edit = {"segment": SIZE, "text": " "}
    campaign.api("olga", "patch", "/mt/test-sets/alone/references/1", edit)
    for slug in "links", "alone":
        campaign.send("ada", OUTPUT, test_set=slug)
        campaign.send("bob", texts.output(0.5, count=SIZE), test_set=slug)
    work()
    load_zip(campaign.api("olga", "get", "/mt/export").getvalue(), "next", campaign.users["olga"])
    for one in made:
        old, new = (versions.whole(stored(one.slug, task).version) for task in ("mt", "next"))
        for column in "sources", "audio", "references", "documents", "scored":
            assert getattr(new, column) == getattr(old, column)
    for slug in "en-de", "codes", "words":
        campaign.api("olga", "delete", f"/mt/test-sets/{slug}")
    campaign.post("olga", "/manage/mt/reveal")
    work()
    folder = publish(campaign, tmp_path)
    assert {"links", "alone"} <= set(assert_all_reproduce(folder))
    assert [path.parent.name for path in folder.rglob("source.*")] == ["links"]


def test_one_upload_makes_test_sets_of_audio_and_of_references(campaign):
    campaign.api("olga", "post", "", {"slug": "new", "title": "New"})
    files = {"en-de/audio.txt": links(), "en-de/ref.txt": SAID, "en-fr/ref.txt": SAID}
    review = Review(campaign, files | {"en-fr/systems/Base.txt": OUTPUT})
    assert review.faults == {} and review.unused == {}
    review.send("create", baselines=True, resegment=True)
    assert versions.documents(stored("en-de", "new").version)[0] == "talk0"
    kinds = [stored(slug, "new").version.source_kind for slug in ("en-de", "en-fr")]
    assert kinds == ["audio", "none"] and stored("en-fr", "new").submissions.count() == 1


def test_the_overlap_check_looks_for_references_and_not_for_links(campaign):
    add(campaign, "asr", links())
    training = upload([links()[0], SAID[4]])
    page = campaign.post(
        "olga", "/manage/mt/test-sets/asr/design/", action="overlap", file=training
    )
    work()
    result = campaign.page(page.request["PATH_INFO"], "olga")
    assert f"1 of {SIZE} segments" in result and SAID[4] in result


@pytest.mark.parametrize("source", [links(), [f"utt{n}" for n in range(SIZE)]])
def test_the_commands_take_audio_for_a_source(source, tmp_path, monkeypatch):
    install_example(tmp_path, monkeypatch)
    monkeypatch.chdir(tmp_path)
    for name, lines in ("audio", source), ("ref", SAID), ("out", OUTPUT):
        write(name, "\n".join(lines))
    assert run("check", "--source", "audio", "--strict", "out").exit_code == 0
    scored = run("score", "--source", "audio", "-r", "ref", "out")
    assert (scored.stdout, scored.stderr) == (run("score", "-r", "ref", "out").stdout, "")
    by_source = "score", "--source", "audio", "-m", "numbers", "-j", "1", "out"
    assert "add --source-is text" in refusal(*by_source)
    assert run(*by_source, "--source-is", "text").exit_code == 0


@pytest.mark.parametrize("source", [None, links()])
def test_a_pair_has_links_in_the_place_of_a_source(campaign, source):
    add(campaign, "asr", source)
    for name, output in ("ada", OUTPUT), ("bob", texts.output(0.5, count=SIZE)):
        campaign.send(name, output, test_set="asr")
    work()
    a, b = stored().submissions.values_list("pk", flat=True)
    page = campaign.page(f"/tasks/mt/asr/pairs/{a}/{b}/", "olga")
    assert "<dt>Reference" in page and "<dt>Source" not in page and "source length" not in page
    assert ('<a href="https://example.org/talk' in page) == bool(source)


@pytest.mark.parametrize("source", [None, links()])
def test_an_output_by_talk_is_resegmented(campaign, source):
    add(campaign, "asr", source, resegment=True)
    by_link = [f"{link}\t{line}" for link, line in zip(links(), SAID, strict=True)]
    campaign.send("ada", by_link if source else [" ".join(SAID)], test_set="asr")
    assert campaign.rankings(test_set="asr")[0]["systems"][0]["score"] == pytest.approx(100)
    assert stored().submissions.get().warnings == []
