"""S3-compatible storage for corpora. It needs the `s3` extra."""

from typing import Any

import smart_open
from botocore.exceptions import ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage


class Bucket(S3Storage):  # type: ignore[misc]
    def _open(self, name: str, mode: str = "rb") -> "File[Any]":
        """Stream the file. The base class would download a whole corpus to show its first rows."""
        key = f"{self.location}/{name}".lstrip("/")
        options = {"client": self.connection.meta.client}
        try:
            stream = smart_open.open(
                f"s3://{self.bucket_name}/{key}",
                "rb",
                compression="disable",
                transport_params=options,
            )
        except OSError as error:
            cause = getattr(error, "backend_error", None)
            if isinstance(cause, ClientError) and cause.response["Error"]["Code"] == "NoSuchKey":
                raise FileNotFoundError(name) from None
            raise
        return File(stream, name)
