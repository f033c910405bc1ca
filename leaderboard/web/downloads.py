"""Replies that are files, for the pages and the API alike."""

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header

from leaderboard.organizing.bundles.export import writer
from leaderboard.rules.access import Role


def download(name: str, data: bytes | memoryview | str, content_type: str = "") -> HttpResponse:
    return HttpResponse(data, headers=attachment_headers(name, content_type))


def attachment_headers(name: str, content_type: str = "") -> dict[str, str]:
    """Return the headers of an attachment, so that a browser never runs what a user uploaded."""
    printable_name = "".join(filter(str.isprintable, name))
    disposition = content_disposition_header(as_attachment=True, filename=printable_name)
    return {
        "Content-Type": content_type or "application/octet-stream",
        "Content-Disposition": disposition or "attachment",
    }


def task_export(role: Role) -> FileResponse:
    """Return the task as a bundle. The reply closes its temporary file, which deletes it."""
    name = f"{role.task.slug}-export.zip"
    return FileResponse(writer.write(role), as_attachment=True, filename=name)
