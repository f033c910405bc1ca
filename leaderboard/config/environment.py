"""Reads settings from the environment. A bad value stops the start and names its variable."""

import os
import secrets
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from scoring.errors import InputError
from scoring.formats import Limits


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def choice(name: str, *choices: str) -> str:
    """Return the variable, which must be one of `choices`. The first is the default."""
    value = text(name, choices[0]).lower()
    if value not in choices:
        raise ImproperlyConfigured(f"{name} is {value!r}; use one of: {', '.join(choices)}.")
    return value


def flag(name: str) -> bool:
    return choice(name, "false", "true", "0", "1", "no", "yes") in {"true", "1", "yes"}


def number(name: str, default: int, least: int = 1) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} is {value!r}; use a whole number of {least} or more.")
    return int(value)


def url(name: str, example: str, *schemes: str) -> SplitResult | None:
    """Return the variable as an address with one of these schemes, or None if it is not set."""
    if not text(name):
        return None
    # The value may hold a password, so the message leaves it out.
    problem = ImproperlyConfigured(f"{name} is not an address that can be used. Example: {example}")
    try:
        parts = urlsplit(text(name))
        _ = parts.port  # Reading the port checks it.
    except ValueError:
        raise problem from None
    lacks_its_host = parts.scheme.startswith(("http", "s3")) and not parts.hostname
    if parts.scheme not in schemes or lacks_its_host:
        raise problem
    return parts


def limits() -> Limits:
    try:
        return Limits.from_environment()
    except InputError as error:
        raise ImproperlyConfigured(str(error)) from None


def data_folder() -> Path:
    """Return the data folder, which is made if it is not there."""
    folder = Path(text("DEADHEAT_DATA_DIR", "deadheat-data")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot make the data folder {folder}: {error.strerror}. "
            "Choose another with --data-dir or DEADHEAT_DATA_DIR."
        ) from None
    return folder


def secret_key(folder: Path) -> str:
    """Return the configured key, or else one that is made once and kept in the data folder."""
    if key := text("DEADHEAT_SECRET_KEY"):
        if len(key) < 32:
            raise ImproperlyConfigured(
                "DEADHEAT_SECRET_KEY is short enough to guess. Make one with: openssl rand -hex 32"
            )
        return key
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(48) + "\n")
        return path.read_text().strip()


def database(folder: Path) -> dict[str, Any]:
    """Return the settings of the database in DATABASE_URL, or else of SQLite in the data folder."""
    example = "postgres://user:password@localhost/deadheat"
    config: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / "deadheat.sqlite3",
    }
    if url("DATABASE_URL", example, "postgres", "postgresql", "sqlite"):
        config = environ.Env.db_url_config(text("DATABASE_URL"))
    if config["ENGINE"].endswith("sqlite3"):
        # A transaction that starts by reading could not wait for the write lock later.
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL",
        }
    else:
        config.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    return config | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def storage() -> dict[str, Any]:
    """Return where corpora go: a bucket, for which boto3 reads AWS_*, or else the data folder."""
    bucket = url("DEADHEAT_STORAGE_URL", "s3://bucket/folder", "s3")
    if bucket is None:
        return {"BACKEND": "django.core.files.storage.FileSystemStorage"}
    if not (find_spec("storages") and find_spec("smart_open")):
        raise ImproperlyConfigured(
            'DEADHEAT_STORAGE_URL needs an extra. In a checkout, run: pip install ".[s3]"'
        )
    options = {"bucket_name": bucket.netloc, "location": bucket.path.strip("/")}
    return {"BACKEND": "leaderboard.config.s3.Bucket", "OPTIONS": options}


def email() -> dict[str, Any]:
    """Return Django's EMAIL_* settings, or none where there is no mail server."""
    example = "smtp+tls://user:password@mail.example.org:587"
    if not url("EMAIL_URL", example, "smtp", "smtps", "smtp+tls", "smtp+ssl"):
        return {}
    with warnings.catch_warnings(action="ignore"):
        config: dict[str, Any] = environ.Env.email_url_config(text("EMAIL_URL"))
    return {name: value for name, value in config.items() if value}
