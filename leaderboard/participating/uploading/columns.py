"""The columns that a participant chooses in a table of outputs."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from django.conf import settings
from django.db import transaction

from leaderboard.evaluation import versions
from leaderboard.models import HeldUpload, TestSet
from scoring import formats
from scoring.errors import InputError
from scoring.formats import File, Preview, Selection
from scoring.formats.common.messages import shown
from scoring.wording import listed

_MOST_COLUMNS_NAMED = 20


def preview(file: File, test_set: TestSet | None, selection: Selection) -> Preview | None:
    """Return the first rows of a table, cut into cells as the selection says.

    The selection's columns are left aside, so that a wrong choice of them can be corrected.
    """
    layout = replace(
        selection, output=None, id=None, lang=test_set.target_lang if test_set else None
    )
    handed_out = versions.handed_out(test_set) if test_set else None
    return formats.preview_output(file, handed_out, selection=layout, limits=settings.LIMITS)


def chosen_for(held: HeldUpload) -> dict[int, Selection]:
    """Return the choices that have been made for held files, by the number of the file."""
    return {int(number): Selection(**stored) for number, stored in held.selections.items()}


def mark_of_choices(held: HeldUpload) -> str:
    """Return a value that changes with the choices, by which a page says which ones it showed."""
    return hashlib.sha256(json.dumps(held.selections, sort_keys=True).encode()).hexdigest()


def to_store(selections: Mapping[int, Selection]) -> dict[str, Any]:
    return {str(number): asdict(selection) for number, selection in selections.items()}


@transaction.atomic
def choose(held: HeldUpload, selections: Mapping[int, Selection]) -> None:
    """Keep these choices beside those for the upload's other files, if it still waits."""
    waiting = HeldUpload.objects.filter(pk=held.pk)
    if current := waiting.select_for_update().first():
        waiting.update(selections=current.selections | to_store(selections))


def carried_over(
    selection: Selection, seen: Preview, others: Mapping[int, File]
) -> dict[int, Selection]:
    """Return the like choice for each other file that has the columns which were chosen in one."""
    titles = dict(seen.columns)
    found = {}
    for number, file in others.items():
        other = _preview_if_sound(file, selection) if selection.output else None
        # Columns without names can be told only by their place, in a table of the same width.
        if other is None or (seen.suggested.header is False and other.columns != seen.columns):
            continue
        keys = {title: key for key, title in other.columns}
        chosen = {"output": selection.output, "id": selection.id}
        wanted = {what: titles[key] for what, key in chosen.items() if key}
        if all(title in keys for title in wanted.values()):
            chosen |= {what: keys[title] for what, title in wanted.items()}
            found[number] = replace(selection, output=chosen["output"], id=chosen["id"])
    return found


def advice_to_programs(doubts: Sequence[tuple[File, str]]) -> str:
    """Return the sentences that tell a caller of the API how to choose in these tables.

    Each file comes with the doubt about it, which lists its columns if an unknown one was chosen.
    """
    sentences = [
        "Choose with output_column and id_column (--output-column, --id-column), "
        "where id_column may be “none”."
    ]
    # A file comes once for each test set that it holds records for.
    one_for_each_file = {file.name: (file, doubt) for file, doubt in doubts}
    for file, doubt in one_for_each_file.values():
        if found := _preview_if_sound(file, Selection()):
            titles = listed([title for _, title in found.columns], most=_MOST_COLUMNS_NAMED)
            if titles not in doubt:
                sentences.append(f"The columns of {shown(file.name, 300)} are {titles}.")
    return " ".join(sentences)


def _preview_if_sound(file: File, selection: Selection) -> Preview | None:
    try:
        return preview(file, None, selection)
    except InputError:
        return None
