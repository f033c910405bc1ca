"""A bundle to import, into a task or as a new one."""

from django import forms

from leaderboard.models import Task
from leaderboard.organizing.bundles.files import ArchiveFiles
from leaderboard.rules import uploads
from leaderboard.web.forms.fields import TextFile, from_model


class BundleForm(forms.Form):
    file = TextFile(
        label="Bundle",
        help_text="A zip or tar archive with a task.toml and the files that it names.",
    )

    def bundle(self) -> ArchiveFiles:
        return ArchiveFiles.of(uploads.in_place(self.cleaned_data["file"]))


class NewTaskBundleForm(BundleForm):
    slug = from_model(Task._meta.get_field("slug"))

    field_order = ["slug", "file"]
