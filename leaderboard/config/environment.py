"""Reads settings from the environment. A bad value stops the start and names its variable."""

import os
import secrets
from pathlib import Path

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
