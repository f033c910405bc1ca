"""Uploaded and stored files, as `scoring.formats` wants them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any, BinaryIO, cast

from django.conf import settings
from django.core.files import File as DjangoFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import FileField, Model
from django.db.models.fields.files import FieldFile

from leaderboard.models import FileRole, Upload
from leaderboard.rules import unclear_columns
from scoring.errors import InputError, StorageError
from scoring.formats import (
    File,
    Preview,
    Selection,
    TestSetText,
    UnclearColumnsError,
    preview,
    read_test_set,
    speech,
)
from scoring.formats.reading import given_files
from scoring.formats.streams.content import Content


@dataclass(frozen=True)
class ParallelFiles:
    """The files of a test set or a corpus. Only a test set can do without a source."""

    source: File | None
    references: list[File]
    documents: File | None

    @classmethod
    def from_roles(cls, files: Iterable[tuple[str, File]]) -> ParallelFiles:
        by_role: dict[str, list[File]] = {role: [] for role in FileRole.values}
        for role, file in files:
            by_role[role].append(file)
        sources, documents = by_role[FileRole.SOURCE], by_role[FileRole.DOCUMENTS]
        return cls(
            next(iter(sources), None), by_role[FileRole.REFERENCE], next(iter(documents), None)
        )

    @property
    def sides(self) -> list[File]:
        """The source, if there is one, and then the references."""
        return [self.source, *self.references] if self.source else self.references

    def read_test_set(self, selection: Selection) -> TestSetText:
        """Read the files as one test set."""
        is_source_given = bool(self.source or selection.source)
        if not self.source:
            selection = speech.without_source_text(selection)
        text = read_test_set(
            self.source,
            self.references,
            self.documents,
            selection=selection,
            limits=settings.LIMITS,
        )
        return speech.as_handed_out(text, is_source_given=is_source_given)

    def preview(self, selection: Selection) -> Preview | None:
        """Return the first rows of the source, or else of the first table of references.

        A table of references that is in doubt goes before the source. It suggests no source.
        """
        layout = Selection(header=selection.header, quoted=selection.quoted)
        of_references = None
        for file in [] if selection.table else self.sides[1:]:
            if found := preview(file, selection=replace(layout, id=""), limits=settings.LIMITS):
                found = replace(found, suggested=layout, cautions=())
                if found.format != "archive" and _has_unclear_references(file, layout):
                    return found
                of_references = of_references or found
        # With any choice made, even a table whose names leave no doubt is shown.
        no_ids = replace(selection, id="")
        return self._preview_of_first(no_ids) or of_references

    def _preview_of_first(self, selection: Selection) -> Preview | None:
        if not self.source:
            selection = speech.without_source_text(selection)
        return preview(
            self.sides[0], selection=selection, limits=settings.LIMITS, is_source=bool(self.source)
        )

    def need_choice(self, read: Callable[[], object]) -> bool:
        """Return whether these new files go to the page for choosing columns.

        `read` reads them with no choice. What that page could not mend is refused at once.
        """
        has_columns = self._preview_of_first(Selection()) is not None
        if has_columns and not self.documents:
            return True
        try:
            read()
        except UnclearColumnsError as error:
            if unclear_columns.is_about_documents(error) or not self.preview(Selection()):
                raise
            return True
        except InputError:
            if not has_columns:
                raise
        return has_columns


def _has_unclear_references(file: File, layout: Selection) -> bool:
    """Return whether a file of references is in doubt. A preview takes every file for a source."""
    content = Content(file, settings.LIMITS, streamed=True)
    [given] = given_files([content], layout, has_source=False)
    table = given.table()
    return bool(table and table.suggest(given.role, layout).doubt)


def stored(name: str, field: FieldFile) -> File:
    """Return a file of the storage, which messages call `name`. It is opened only when read."""

    def open_stored() -> BinaryIO:
        try:
            return cast(BinaryIO, default_storage.open(str(field.name), "rb").file)
        except FileNotFoundError:
            raise StorageError(
                f"{name}: the stored file is not there. The web server and the workers "
                "of the slow queue need the same DEADHEAT_DATA_DIR or DEADHEAT_STORAGE_URL."
            ) from None
        except Exception as error:  # A bucket's client raises errors of many classes.
            raise StorageError.because_of(error, f"{name} could not be read") from error

    return File(name, open_stored)


def store(name: str, content: DjangoFile[Any], field: FieldFile) -> None:
    """Copy a file, which messages call `name`, to the storage. The field's row is not saved."""
    stored_name = field.field.generate_filename(field.instance, name)
    try:
        field.name = default_storage.save(stored_name, content)
    except Exception as error:
        with suppress(Exception):
            default_storage.delete(stored_name)  # A disk keeps the part that was written.
        raise StorageError.because_of(error, f"{name} could not be saved") from error


def delete_on_commit(field: FieldFile) -> None:
    if field.name:
        delete_named_on_commit(field.name)


def delete_named_on_commit(stored_name: str) -> None:
    """Delete the stored file. If the storage fails at that, it is only logged."""
    transaction.on_commit(lambda: default_storage.delete(stored_name), robust=True)


def name_of(upload: UploadedFile[bytes]) -> str:
    """Return as much of the file's name as a row holds, keeping the end with its suffix."""
    return str(upload.name)[-255:]


def require_size(upload: UploadedFile[bytes], limit: str = "upload_bytes") -> None:
    """Refuse a file that is larger than the named field of `settings.LIMITS` allows."""
    if (upload.size or 0) > getattr(settings.LIMITS, limit):
        raise settings.LIMITS.refusal(limit, name_of(upload))


def in_memory(upload: UploadedFile[bytes]) -> File:
    require_size(upload)
    return File.from_bytes(name_of(upload), upload.read())


def in_place(upload: UploadedFile[bytes]) -> File:
    """Return an upload of any size, to be read from where the request has put it."""
    return File.from_stream(name_of(upload), cast(IO[bytes], upload.file))


def to_keep(upload: UploadedFile[bytes]) -> Upload:
    """Return the file as a row that is not saved yet."""
    require_size(upload)
    return Upload(name=name_of(upload), content=upload.read())


def kept(upload: Upload) -> File:
    """Return an upload that is held in the database as a file to read."""
    return File.from_bytes(upload.name, bytes(upload.content))


def stored_names(models: Iterable[type[Model]]) -> set[str]:
    """Return the name of every file in the storage that a row of these models points to."""
    names: set[str] = set()
    for model in models:
        for field in model._meta.concrete_fields:
            if isinstance(field, FileField):
                names.update(filter(None, model._base_manager.values_list(field.name, flat=True)))
    return names
