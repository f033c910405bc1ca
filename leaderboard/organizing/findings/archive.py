"""The findings as one zip file: tables, figures, and the data to compute them again."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain

from leaderboard.evaluation.board_ranking import BoardRanking
from leaderboard.models import Part, Publication
from leaderboard.organizing.findings.reproduction import Member, Reproduction, file_name
from leaderboard.organizing.findings.results import FindingsResults
from leaderboard.results import caveats, scopes
from leaderboard.results.labelled import Result
from leaderboard.rules.entries import Filter
from scoring import plots
from scoring.presentation.context import Context, Credit, Scope
from scoring.tables.rankings import format_rankings

_SUFFIXES = {"latex": "tex", "csv": "csv", "json": "json"}
_README = """\
{task}: findings no. {number}, {date}

Under test-sets, a folder for each holds its official rankings, on the {part}:

  ranking.tex, .csv, .json   the tables; the LaTeX needs \\usepackage{{booktabs}}
  pairs.csv                  every pair's difference, win share and p
  figure-METRIC.svg          scores, intervals and ties
  signatures.txt             the settings behind each number
  source, reference-N        the segments that were ranked, and their document ids if any
  systems/                   the primary outputs and the baselines, on the same segments
  scores-METRIC.csv          the per-segment scores of an outside metric, if there is one
  reproduce.sh               the command that gives the same rankings; run it in that folder
"""
_ABOUT_OVERALL = "\nThe folder overall ranks the mean score of those who entered all of these.\n"


def write(
    publication: Publication, results: FindingsResults, reproductions: Sequence[Reproduction]
) -> bytes:
    """Return the zip file. There is a reproduction for each test set of the results."""
    task, part, live_board = publication.task, publication.plan.part, publication.plan.live_board
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", _readme(publication, results))
        for test_set, reproduction in zip(results.test_sets, reproductions, strict=True):
            subject, version = f"{task}, {test_set.title}", str(test_set.version_number)
            scope = scopes.in_words(subject, Filter(primary=True), part, version)
            tables = _tables(test_set.rankings, scope, live_board)
            for name, data in chain(tables, reproduction.members()):
                archive.writestr(f"test-sets/{test_set.slug}/{name}", data)
        if results.overall:
            versions = {test_set.slug: test_set.version_number for test_set in results.test_sets}
            scope = scopes.overall_in_words(task, part, versions)
            for name, data in _tables(results.overall, scope, live_board):
                archive.writestr(f"overall/{name}", data)
    return buffer.getvalue()


def _readme(publication: Publication, results: FindingsResults) -> str:
    readme = _README.format(
        task=publication.task,
        number=publication.number,
        date=publication.created_at.date(),
        part=Part(publication.plan.part).label.lower(),
    )
    if results.overall:
        readme += _ABOUT_OVERALL
    for sentence in caveats.without_entries(publication.plan.without_entries):
        readme += f"\n{sentence}\n"
    return readme


def _tables(rankings: Sequence[BoardRanking], scope: Scope, live_board: str) -> Iterator[Member]:
    published = [Result.published(ranking) for ranking in rankings]
    credits: dict[str, Credit] = {}
    for result in published:
        credits |= result.credits
    context = Context(scope, credits, caveats.trying_often(live_board, published[0]))
    for format, suffix in _SUFFIXES.items():
        yield f"ranking.{suffix}", format_rankings(rankings, format, context=context)
    yield "pairs.csv", format_rankings(rankings, "csv", pairs=True, context=context)
    yield "signatures.txt", "".join(f"{ranking.signature}\n" for ranking in rankings)
    for ranking in rankings:
        yield f"figure-{file_name(ranking.metric)}.svg", plots.ranking_svg(ranking, context)
