"""The digest of an uploaded file, by which the site knows one that is sent twice."""

import hashlib

from django.core.files.uploadedfile import UploadedFile


def of_content(upload: "UploadedFile[bytes]") -> str:
    """Return the SHA-256 of the file's bytes, and leave the file ready to be read."""
    content = hashlib.sha256()
    for chunk in upload.chunks():
        content.update(chunk)
    upload.seek(0)
    return content.hexdigest()
