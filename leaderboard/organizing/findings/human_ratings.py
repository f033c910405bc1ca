"""What findings hold and say of the rounds of human rating."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from leaderboard.evaluation.kinds import kind_of
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Round, TestSet
from leaderboard.organizing.findings.contents import Coverage
from leaderboard.organizing.findings.documents_file import numbered
from leaderboard.organizing.rounds.exporting import RoundRatings
from leaderboard.rating import counting
from scoring.formats.scores import SegmentLayout
from scoring.formats.scores.appraise_writing import AppraiseWriter
from scoring.formats.scores.pairs import LanguagePair, pair_in
from scoring.wording import counted, listed


def ratings_file(
    measure: Measure, scored_part: ScoredPart, slug: str, names: Mapping[int, str]
) -> Iterator[str]:
    """Return the lines of the ratings that count, for the part's segments and the named systems.

    They have no times, as the hours at which someone works can tell who that is.
    """
    test_set = scored_part.version.test_set
    ratings = RoundRatings.behind(measure, test_set)
    row_at = {position: row for row, position in enumerate(scored_part.positions.tolist())}
    item_ids = ratings.counted_item_ids(row_at, names)
    documents = numbered(scored_part.documents) if scored_part.documents else None
    layout = SegmentLayout(scored_part.size, documents=documents)
    return AppraiseWriter(layout, _languages(test_set, slug), first_segment=1).lines(
        replace(given.rating, row=row_at[given.item.position])
        for given in ratings.given(names)
        if item_ids.get(given.output) == given.item.pk
    )


def rounds_among(coverages: Sequence[Coverage]) -> list[Measure]:
    """Return the measures of rounds that rank any system, and so have a file of ratings."""
    return [one.measure for one in coverages if kind_of(one.measure).is_rated_here and one.scored]


def about_left_out(measure: Measure, test_set: TestSet) -> list[str]:
    """Say how many raters do not count in a round's ranking, if there are any."""
    if not kind_of(measure).is_rated_here:
        return []
    raters = RoundRatings.behind(measure, test_set).round.raters.filter(left_out=True).count()
    if not raters:
        return []
    return [f"The organizers left the answers of {counted(raters, 'rater')} out of these scores."]


def warnings_before_publishing(coverages: Sequence[Coverage], test_set: TestSet) -> list[str]:
    """Name the rounds that are still open, and those whose gaps tell a rater's team."""
    warnings = [
        f"The round of rating “{name}” is still open, so these findings would lack its results."
        for name in test_set.rounds.filter(closed_at=None).values_list("name", flat=True)
    ]
    rounds = (RoundRatings.behind(measure, test_set).round for measure in rounds_among(coverages))
    for round_ in dict.fromkeys(rounds):
        if teams := _teams_with_gaps(round_):
            warnings.append(
                f"In “{round_}”, raters were kept from the outputs of {listed(teams)}. The "
                "published ratings show that gap, so a reader can tell which came from a team."
            )
    return warnings


def _teams_with_gaps(round_: Round) -> list[str]:
    """Return the names of the rated teams that have a rater whose answers count."""
    team = "assignment__round_rater__rater__team"
    items = counting.counted_items(round_).filter(
        **{f"{team}__in": round_.submissions.values("team")}
    )
    return sorted(items.order_by().values_list(f"{team}__name", flat=True).distinct())


def _languages(test_set: TestSet, slug: str) -> LanguagePair:
    """Return the test set's, unless its slug seems to name others.

    A command takes the folder's name for the languages of the other files of scores, and does not
    combine two language pairs.
    """
    stated = LanguagePair(test_set.source_lang, test_set.target_lang)
    of_folder = pair_in(slug)
    return stated if of_folder is None or of_folder.agrees_with(stated) else LanguagePair()
