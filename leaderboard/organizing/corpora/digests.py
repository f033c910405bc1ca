"""Knowing large uploads that are sent a second time."""

from __future__ import annotations

from collections.abc import Iterable

from django.core.files.uploadedfile import UploadedFile

from leaderboard.config import upload_digests
from leaderboard.config.json_digests import json_digest


def of_uploads(uploads: Iterable[UploadedFile[bytes]], *details: object) -> str:
    """Return a digest of the files' names and bytes, and of whatever else was sent with them."""
    parts = list(details)
    for upload in uploads:
        parts += [upload.name, upload_digests.of_content(upload)]
    return json_digest(parts)
