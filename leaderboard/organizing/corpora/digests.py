"""Knowing large uploads that are sent a second time."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable

from django.core.files.uploadedfile import UploadedFile


def of_uploads(uploads: Iterable[UploadedFile[bytes]], *details: object) -> str:
    """Return a digest of the files' names and bytes, and of whatever else was sent with them."""
    parts = list(details)
    for upload in uploads:
        content = hashlib.sha256()
        for chunk in upload.chunks():
            content.update(chunk)
        upload.seek(0)
        parts += [upload.name, content.hexdigest()]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
