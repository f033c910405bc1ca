"""Where the real data lies: in a `shared` folder beside the checkout."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"


def lines(path):
    """A clean text file's segments, read without the code under test."""
    text = Path(path).read_bytes().decode("utf-8").removesuffix("\n")
    return [line.rstrip() for line in text.split("\n")]
