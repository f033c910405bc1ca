"""What a download says about where its numbers come from, in its caption and in its name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from django.utils.text import slugify

from leaderboard.models import Part, Phase
from leaderboard.results.visible import RankingQuery
from leaderboard.rules import entries, phase_names
from scoring.presentation.context import Scope

# With more corrected test sets than this, a file's name counts the corrections.
_MOST_VERSIONS_NAMED = 3
_MOST_TEST_SETS_NAMED = 12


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
    def of_overall(
        cls, phase: Phase, among: entries.Filter, part: str, version_by_slug: Mapping[str, int]
    ) -> Self:
        """Return the scope of an overall table, whose plain form is among primary entries."""
        corrected = {slug: number for slug, number in version_by_slug.items() if number > 1}
        versions = [f"with-{slug}-v{number}" for slug, number in corrected.items()]
        if len(corrected) > _MOST_VERSIONS_NAMED:
            versions = [f"{sum(corrected.values()) - len(corrected)}-corrections"]
        name_parts = [] if among.primary else ["with-contrastive"]
        name_parts += [*_track_in_a_name(among.track), *_part_in_a_name(part), *versions]

        subject = f"{phase.task}, overall{phase_names.within(phase)}"
        caption = in_words(subject, among, part, _versions_in_words(version_by_slug))
        return cls(replace(caption, filter=overall_filter_in_words(among)), name_parts)

    def file_name(self, stem: str, suffix: str) -> str:
        return f"{'-'.join([stem, *self.name_parts])}.{suffix}"


def in_words(subject: str, among: entries.Filter, part: str, version: str) -> Scope:
    return Scope(subject, among.in_words, Part(part).label.lower(), version)


def overall_filter_in_words(among: entries.Filter) -> str:
    primary = replace(among, primary=True).in_words
    return primary if among.primary else f"contrastive systems and {primary}"


def _versions_in_words(version_by_slug: Mapping[str, int]) -> str:
    """Name each test set's version. Of many test sets, only the corrected ones are named."""
    are_few = len(version_by_slug) <= _MOST_TEST_SETS_NAMED
    named = [f"{n} of {slug}" for slug, n in version_by_slug.items() if are_few or n > 1]
    if len(named) < len(version_by_slug):
        named.append("1 of the others" if named else "1 of each test set")
    return ", ".join(named)


def _filter_in_a_name(among: entries.Filter) -> list[str]:
    words = []
    if among.derived:
        words.append("with-consensus")
    elif among.primary:
        words.append("primary")
    return words + _track_in_a_name(among.track)


def _track_in_a_name(track: str) -> list[str]:
    return [slugify(f"track {track}", allow_unicode=True)] if track else []


def _part_in_a_name(part: str) -> list[str]:
    return [] if part == Part.ALL else [part]
