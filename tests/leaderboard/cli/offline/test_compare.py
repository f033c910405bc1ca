import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from tests.leaderboard.cli.offline.running import refusal, run, run_json, write

COMPARE = ["compare", "-r", "ref.txt"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self._pieces = [], []
        self.feed(html)
        self.text = "".join(self._pieces)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._pieces.append(data)

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]


def text(line):
    return "".join(f"{line(n)}{' again' * (n % 4)}\n" for n in range(60))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("source.txt", text(lambda n: f"Die Fähre {n} verlässt den Hafen"))
    write("ref.txt", text(lambda n: f"The ferry {n} leaves the port"))
    write("good.txt", text(lambda n: f"The ferry {n} leaves the {'port' if n % 3 else 'moon'}"))
    write("poor.txt", text(lambda n: f"The boat {n} leaves the moon"))
    write("docs.tsv", "".join(f"{'news' if n < 30 else 'talk'}\t{n // 2}\n" for n in range(60)))


def full_page():
    return run(*COMPARE, "--source", "source.txt", "--docs", "docs.tsv", "poor.txt", "good.txt")


def test_the_page_opens_with_the_verdict_of_rank_and_then_has_every_part_in_order():
    ranking, _ = run_json("rank", "-r", "ref.txt", "good.txt", "poor.txt")["rankings"]
    [pair] = ranking["pairs"]
    page = Page(full_page().stdout.partition("<main>")[2])
    parts = [
        f"good is significantly better than poor, by {pair['delta']:.2f} BLEU",
        "The difference in each resample",
        "zero",
        "Among many slices",
        "By domain",
        "By source length",
        "Right more often in good",
        "Die Fähre 59",
    ]
    places = list(map(page.text.index, parts))
    assert places == sorted(places) and len(page.all("article")) == 60


def test_with_a_file_to_write_the_verdict_is_printed():
    result = run(*COMPARE, "good.txt", "poor.txt", "-o", "page.html")
    assert result.stdout.startswith("good is significantly better than poor")
    assert Path("page.html").read_bytes() == run(*COMPARE, "good.txt", "poor.txt").stdout_bytes


def test_the_page_loads_nothing_from_elsewhere_and_each_plot_downloads_as_svg():
    html = full_page().stdout
    page = Page(html)
    assert not re.search(r"url\((?![\"']?data:)|@import|fetch\(|import\(", html)
    assert any(
        meta.get("content", "").startswith("default-src 'none'") for meta in page.all("meta")
    )
    addresses = [
        value
        for _, attributes in page.elements
        for name, value in attributes.items()
        if name in ("href", "src", "srcset", "action", "data", "xlink:href")
    ]
    assert len(addresses) == len(page.all("svg")) == 3
    for address in addresses:
        kind, _, content = address.partition(",")
        assert kind == "data:image/svg+xml"
        assert ElementTree.fromstring(unquote(content).encode()).tag.endswith("svg")


def test_whatever_users_wrote_stays_text():
    tag = "\"'><img src=x>&amp;"
    for name, word in ("source", "Fähre"), ("ref", "ferry"), (tag, "ferry"), (f"{tag}2", "boat"):
        write(f"{name}.txt", text(lambda n, w=word: f"{tag} {w} {n} {tag * (w == 'boat')}"))
    write("docs.tsv", "".join(f"{tag}{n // 30}\t{n}\n" for n in range(60)))
    options = ["--source", "source.txt", "--docs", "docs.tsv", "--source-lang", tag, "--lang", tag]
    page = Page(run(*COMPARE, *options, f"{tag}.txt", f"{tag}2.txt").stdout)
    assert f"{tag} boat 7 {tag}" in page.text and f"{tag}1" in page.text
    assert not page.all("img") and {cell["lang"] for cell in page.all("dd")} == {tag}


@pytest.mark.parametrize("lang", ["zh", "hi"])
def test_real_text_carries_its_language_and_direction(data, lang):
    folder = data / f"wmt24/en-{lang}"
    systems = sorted((folder / "systems").glob("*.txt"))[:2]
    [reference, *_] = sorted(folder.glob("ref*.txt"))
    options = ["--source", folder / "source.txt", "--source-lang", "en", "--lang", lang]
    cells = Page(run("compare", "-r", reference, "-m", "bleu", *options, *systems).stdout).all("dd")
    assert cells == [{"lang": code, "dir": "auto"} for code in ("en", lang, lang, lang)] * 998


def test_one_segment_and_identical_outputs_make_a_page():
    write("ref.txt", "שלום עולם\n")
    page = Page(run(*COMPARE, "ref.txt", "ref.txt").stdout)
    assert "so they are tied (p = 1.000)" in page.text and len(page.all("article")) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["good.txt"], "two systems, not 1"),
        (["good.txt", "poor.txt", "ref.txt"], "two systems, not 3"),
        (["good.txt", "poor.txt", "-o", "./ref.txt"], "one of the inputs"),
        (["good.txt", "poor.txt", "-o", "no/page.html"], "no/page.html: No such file"),
    ],
)
def test_a_refusal_names_the_cause(arguments, cause):
    assert cause in refusal(*COMPARE, *arguments)
