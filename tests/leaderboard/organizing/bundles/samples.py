"""Small bundles, and ways to pack and import them."""

import io
import zipfile

from leaderboard.organizing.bundles import importing
from leaderboard.organizing.bundles.files import ArchiveFiles
from scoring import formats
from tests import texts

SIZE = 12
FILES = {
    "data/source.en": texts.encoded(texts.sources(SIZE)),
    "data/ref.de": texts.encoded(texts.reference(SIZE)),
    "data/docs.tsv": texts.encoded(texts.documents(SIZE)),
    "runs/good.de": texts.encoded(texts.output(0.1, count=SIZE)),
    "runs/weak.de": texts.encoded(texts.output(0.6, count=SIZE)),
}


def listed_test_set(slug="en-de", more=""):
    return f"""
[[test_sets]]
slug = "{slug}"
target_lang = "de"
source = "data/source.en"
references = ["data/ref.de"]
{more}
"""


def zipped(toml, files=None, folder=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in {**FILES, "task.toml": toml, **(files or {})}.items():
            archive.writestr(folder + path, content)
    return buffer.getvalue()


def in_folder(folder, toml):
    for path, content in {**FILES, "task.toml": toml.encode()}.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


def load_zip(data, slug="new", user=None, **options):
    bundle = ArchiveFiles.of(formats.File.from_bytes("bundle.zip", data))
    return importing.load(user, bundle, slug, **options)


def load(toml, files=None, **options):
    return load_zip(zipped(toml, files), **options)
