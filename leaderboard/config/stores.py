"""The settings of the database, and of the storage for corpora."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from leaderboard.config import addresses, environment


def database(folder: Path) -> dict[str, Any]:
    """Return the settings of the database in DATABASE_URL, or else of SQLite in the data folder."""
    url = environment.text("DATABASE_URL")
    if not url:
        config = _sqlite(folder / "deadheat.sqlite3")
    elif url.lower().startswith("sqlite:"):
        config = _sqlite(_sqlite_file(url))
    else:
        config = _postgresql(url)
    return {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True} | config


def _sqlite(file: Path | str) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": file,
        # A transaction that starts by reading could not wait for the write lock later.
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL",
        },
    }


def _sqlite_file(url: str) -> str:
    """Return the file that the address names. A database in memory would lose all at a restart."""
    example = "sqlite:////srv/deadheat/site.sqlite3"
    address = addresses.read("DATABASE_URL", example, schemes=["sqlite"], may_have=["path"])
    file: str = environ.Env.db_url_config(url)["NAME"]
    if address is None or not address.path.startswith("/") or file == ":memory:":
        raise ImproperlyConfigured(f"DATABASE_URL names no file. Example: {example}")
    return file


def _postgresql(url: str) -> dict[str, Any]:
    addresses.read(
        "DATABASE_URL",
        "postgres://user:password@localhost/deadheat",
        schemes=["postgres", "postgresql"],
        may_have=["host", "login", "port", "path", "query"],
    )
    config: dict[str, Any] = environ.Env.db_url_config(url)
    config.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    return config


def storage() -> dict[str, Any]:
    """Return where corpora go: a bucket, for which boto3 reads AWS_*, or else the data folder."""
    bucket = addresses.read(
        "DEADHEAT_STORAGE_URL", "s3://bucket/folder", schemes=["s3"], may_have=["host", "path"]
    )
    if bucket is None:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    if not (find_spec("storages") and find_spec("smart_open")):
        raise ImproperlyConfigured(
            'DEADHEAT_STORAGE_URL needs an extra. In a checkout, run: pip install ".[s3]"'
        )
    options = {"bucket_name": bucket.netloc, "location": bucket.path.strip("/")}
    return {"BACKEND": "leaderboard.config.s3.Bucket", "OPTIONS": options}
