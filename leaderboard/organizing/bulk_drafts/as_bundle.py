"""A bulk draft whose files came with a `task.toml`. That file then says what they are."""

from django.db import transaction

from leaderboard.models import BulkDraft, User
from leaderboard.organizing.bulk_drafts import editing, table
from leaderboard.organizing.bulk_drafts.amendments import Amendments
from leaderboard.organizing.bundles import importing
from leaderboard.organizing.bundles.files import ArchiveFiles, is_manifest
from leaderboard.organizing.bundles.report import ImportReport
from scoring import formats


def is_bundle(draft: BulkDraft) -> bool:
    return any(map(is_manifest, table.paths_of(draft)))


def load(user: User, draft: BulkDraft, *, dry_run: bool) -> ImportReport:
    """Import the files as a bundle and delete the draft, or only say what that would do."""
    stored = draft.files.values_list("path", "content")
    files = [formats.File.from_bytes(path, bytes(content)) for path, content in stored]
    report = importing.into(user, ArchiveFiles(draft.name, files), draft.task, dry_run=dry_run)
    if not dry_run:
        BulkDraft.objects.filter(pk=draft.pk).only("pk").delete()
    return report


@transaction.atomic
def drop_manifest(draft: BulkDraft) -> None:
    """Have the files grouped by their names instead."""
    draft.files.filter(path__in=list(filter(is_manifest, table.paths_of(draft)))).delete()
    editing.require_room(
        draft.task, editing.sizes_of(draft), Amendments.from_json(draft.amendments)
    )
