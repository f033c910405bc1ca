"""The findings as one zip file: tables, figures, and the data to compute them again."""

import io
import shutil
import tempfile
import time
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from posixpath import relpath

from leaderboard.models import Part, Publication
from leaderboard.organizing.findings import human_ratings
from leaderboard.organizing.findings.overall_exports import OverallExport
from leaderboard.organizing.findings.overall_reproduction import OverallReproduction
from leaderboard.organizing.findings.reproduction import Reproduction, file_name
from leaderboard.organizing.findings.results import FindingsResults, PublishedTestSet
from leaderboard.organizing.findings.scripts import script
from leaderboard.results import caveats, exports, scopes
from leaderboard.results.labelled import Result
from leaderboard.results.labelled_table import OverallResult
from leaderboard.rules.entries import Filter
from scoring import plots
from scoring.formats.common.names import numbered_apart
from scoring.presentation.context import Context, Credit

# A file with pairs comes in pieces, as it may be too long to hold.
_Table = tuple[str, str | Iterator[str]]

_MOST_BYTES_IN_MEMORY = 10_000_000
_README = """\
{task}: findings no. {number}, {date}

Under test-sets, a folder for each holds its official rankings, on the {part}:

  ranking.tex, .csv, .json   the tables; the LaTeX needs \\usepackage{{booktabs}}
  pairs.csv                  every pair's difference, win share and p
  figure-METRIC.svg          scores, intervals and ties
  signatures.txt             the settings behind each number
  source, reference-N        the segments that were ranked, numbered anew from 1; for speech,
                             the source names the audio, or is missing
  documents.txt              their document ids if any, and their domains if those are averaged
  systems/                   the primary outputs and the baselines, on the same segments
  scores-METRIC.csv          the per-segment scores of each metric that was uploaded or came from
                             a scorer; with a column of paragraphs, each is a mean of that many
  reproduce.sh               gives the same rankings and signatures, the official one first;
                             run it in that folder

The script needs deadheat, and any plug-in whose metric it computes. It prints no ranking that has
no system. It calls systems and outside metrics as the files do, which may have _ for a character
that a file's name cannot hold. An entry that is only rated has scores, and no output.

A signature here describes these files. For an outside metric it has a digest of the published
scores, so it differs from that of the live ranking, which covers all the scores on the site.
"""
_ABOUT_OVERALL = """
The folder overall has the table of the systems against the test sets, ranked by their mean, in
files of the same names. table.csv adds the systems that are left out to those of ranking.csv.
Its reproduce.sh reads the .toml files, which list the test sets' files, and table-draws, which
says which segments are resampled together.
"""
_ABOUT_RESEGMENTATION = """
Where a signature names resegment, systems/ has the outputs as they were cut to the references. They
were cut as whole documents, before any segment was left out, so the script does not cut them again.
"""
_ABOUT_RATINGS = """
ratings.metric-METRIC.csv has the human ratings behind a round's metric, and the script ranks by it.
It has the columns of Appraise's export, and no header: rater, system, segment, TGT, source and
target language, score, document, False, marked errors, and two times. It holds only the ratings
that count. Raters go under pseudonyms, and the times are 0, as they could tell who a rater is.
An error runs from start_i to end_i inclusive, in UTF-16 units from 0. They count in the output as
it was shown: in NFC, with single spaces, and without invisible characters.
"""
_ABOUT_TRACKS = "Under overall/tracks, a folder for each track has the same among its systems.\n"


def write(
    publication: Publication,
    results: FindingsResults,
    reproductions: Sequence[Reproduction],
    overall_reproductions: Mapping[str, OverallReproduction],
) -> bytes:
    """Return the zip file. Each test set has a reproduction, and so has each track, by its name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", _readme(publication, results, reproductions))
        for test_set, reproduction in zip(results.test_sets, reproductions, strict=True):
            tables = _test_set_tables(publication, test_set)
            for name, data in chain(tables, reproduction.members(), [script(test_set.command)]):
                _add(archive, f"test-sets/{test_set.slug}/{name}", data)
        folders = _overall_folders(publication.plan.tracks)
        for overall in results.all_overall:
            folder = folders[overall.track]
            tables = _overall_tables(overall.tables, OverallExport(publication, overall).context)
            files = overall_reproductions[overall.track].members(relpath("test-sets", folder))
            for name, data in chain(tables, files):
                _add(archive, f"{folder}/{name}", data)
    return buffer.getvalue()


def _add(archive: zipfile.ZipFile, name: str, data: str | bytes | Iterator[str]) -> None:
    if isinstance(data, str | bytes):
        archive.writestr(name, data)
        return
    # The size must be known first, as it decides whether the member needs ZIP64.
    with tempfile.SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY) as file:
        member = zipfile.ZipInfo(name, time.localtime()[:6])
        member.compress_type = archive.compression
        member.file_size = sum(file.write(piece.encode()) for piece in data)
        file.seek(0)
        with archive.open(member, "w") as target:
            shutil.copyfileobj(file, target)


def _overall_folders(tracks: Sequence[str]) -> dict[str, str]:
    """Return each track's folder. No two differ in letter case alone, which some disks ignore."""
    names = numbered_apart([file_name(track).lower() for track in tracks], "{} ({})")
    of_tracks = {track: f"overall/tracks/{name}" for track, name in zip(tracks, names, strict=True)}
    return {"": "overall", **of_tracks}


def _readme(
    publication: Publication, results: FindingsResults, reproductions: Sequence[Reproduction]
) -> str:
    readme = _README.format(
        task=publication.task,
        number=publication.number,
        date=publication.created_at.date(),
        part=Part(publication.plan.part).label.lower(),
    )
    if results.all_overall:
        readme += _ABOUT_OVERALL
    if any(track.tables for track in results.tracks):
        readme += _ABOUT_TRACKS
    if any(files.scored_part.version.resegment for files in reproductions):
        readme += _ABOUT_RESEGMENTATION
    if any(human_ratings.rounds_among(files.coverages) for files in reproductions):
        readme += _ABOUT_RATINGS
    for sentence in caveats.without_entries(publication.plan.without_entries):
        readme += f"\n{sentence}\n"
    return readme


def _test_set_tables(publication: Publication, test_set: PublishedTestSet) -> Iterator[_Table]:
    plan, subject = publication.plan, f"{publication.task}, {test_set.title}"
    scope = scopes.in_words(subject, Filter(primary=True), plan.part, str(test_set.version_number))
    published = [Result.published(ranking) for ranking in test_set.rankings]
    credits: dict[str, Credit] = {}
    for result in published:
        credits |= result.credits
    notes = caveats.about_rounds(test_set.rankings)
    if automatic := [one for one in published if not one.ranking.about_round]:
        notes += caveats.trying_often(plan.live_board, automatic[0])
    return _tables(published, Context(scope, credits, notes))


def _overall_tables(results: Sequence[OverallResult], context: Context) -> Iterator[_Table]:
    """Yield the usual files, with the systems that are left out in table.csv, not ranking.csv."""
    files = dict(_tables(results, context))
    files["table.csv"] = files["ranking.csv"]
    ranked = [result.ranked_only() for result in results]
    files["ranking.csv"] = exports.format_results(ranked, "csv", context)
    yield from files.items()


def _tables(results: Sequence[Result], context: Context) -> Iterator[_Table]:
    yield "ranking.tex", exports.format_results(results, "latex", context)
    yield "ranking.csv", exports.format_results(results, "csv", context)
    yield "ranking.json", exports.result_pieces(results, "json", context, pairs=True)
    yield "pairs.csv", exports.result_pieces(results, "csv", context, pairs=True)
    rankings = [result.ranking for result in results]
    yield "signatures.txt", "".join(f"{ranking.signature}\n" for ranking in rankings)
    for ranking in rankings:
        yield f"figure-{file_name(ranking.metric)}.svg", plots.ranking_svg(ranking, context)
