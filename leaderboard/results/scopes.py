"""What a download says about where its numbers come from, in its caption and in its name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from django.utils.text import slugify

from leaderboard.models import Part, Task, Version
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import entries
from scoring.presentation.context import Scope

# With more corrected test sets than this, a file's name counts the corrections.
_MOST_VERSIONS_NAMED = 3


@dataclass(frozen=True)
class DownloadScope:
    """The scope in words, and the words that a file's name gains where it is not the plain one.

    The plain one is all entries, on the whole of a test set that was never corrected.
    """

    caption: Scope
    name_parts: list[str]

    @classmethod
    def of_query(cls, query: RankingQuery) -> Self:
        among, number = query.filter, query.version.number
        subject = f"{query.role.task}, {query.test_set}"
        caption = in_words(subject, among, str(query.part), str(number))
        name_parts = [*_filter_in_a_name(among), *_part_in_a_name(str(query.part))]
        if len(query.test_set.history) > 1:
            name_parts.append(f"v{number}")
        return cls(caption, name_parts)

    @classmethod
    def of_overall(cls, task: Task, part: str, versions: Sequence[Version]) -> Self:
        numbers = {version.test_set.slug: version.number for version in versions}
        corrected = {slug: number for slug, number in numbers.items() if number > 1}
        named = [f"with-{slug}-v{number}" for slug, number in corrected.items()]
        if len(corrected) > _MOST_VERSIONS_NAMED:
            named = [f"{sum(corrected.values()) - len(corrected)}-corrections"]
        return cls(overall_in_words(task, part, numbers), [*_part_in_a_name(part), *named])

    def file_name(self, stem: str, suffix: str) -> str:
        return f"{'-'.join([stem, *self.name_parts])}.{suffix}"


def in_words(subject: str, among: entries.Filter, part: str, version: str) -> Scope:
    return Scope(subject, among.in_words, Part(part).label.lower(), version)


def overall_in_words(task: Task, part: str, version_by_slug: dict[str, int]) -> Scope:
    versions = ", ".join(f"{number} of {slug}" for slug, number in version_by_slug.items())
    return in_words(f"{task}, overall", entries.Filter(primary=True), part, versions)


def _filter_in_a_name(among: entries.Filter) -> list[str]:
    words = []
    if among.derived:
        words.append("with-consensus")
    elif among.primary:
        words.append("primary")
    if among.track:
        words.append(slugify(f"track {among.track}", allow_unicode=True))
    return words


def _part_in_a_name(part: str) -> list[str]:
    return [] if part == Part.ALL else [part]
