"""Small corpora for the tests."""

from scoring.formats import CorpusReader, File


def text_file(name, lines):
    return File.from_bytes(name, "".join(f"{line}\n" for line in lines).encode())


def corpus_of(*sides, documents=None):
    files = [text_file(f"side{number}.txt", side) for number, side in enumerate(sides)]
    return CorpusReader(files, documents and text_file("documents.tsv", documents))


def numbered(size, documents=None):
    """Line 7 reads "source 7" and "target 7"."""
    sides = ([f"{side} {line}" for line in range(1, size + 1)] for side in ("source", "target"))
    return corpus_of(*sides, documents=documents)


def pairs(*rows, documents=None):
    return corpus_of(*zip(*rows, strict=True), documents=documents)


def wmt(data, pair="en-de"):
    folder = data / "wmt24" / pair
    files = [File.from_path(folder / name) for name in ("source.txt", "refA.txt")]
    return CorpusReader(files, File.from_path(folder / "documents.tsv"))


def removed(sample):
    return {one.name: one.count for one in sample.report.removed}
