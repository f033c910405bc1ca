"""Handing each file of scores to the reader of its layout."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, listed
from scoring.formats.routing.paths import is_no_output
from scoring.formats.scores import appraise, comet, general, metricx, mqm, mtme, wmt25, wmt25_human
from scoring.formats.scores.collecting import FileScores, KeptSize
from scoring.formats.scores.json_lists import table_of_lists
from scoring.formats.scores.merging import merge
from scoring.formats.scores.model import describe_dropped
from scoring.formats.scores.rows import open_table
from scoring.formats.scores.sets import ScoreFiles
from scoring.formats.scores.shapes import shape_of
from scoring.formats.streams import archives
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File
from scoring.formats.streams.members import unpack_all


def read_scores(files: Sequence[File], *, limits: Limits = DEFAULT_LIMITS) -> ScoreFiles:
    """Read files of scores, and archives of them. A file's path may name its system or metric."""
    members = _members(files, limits)
    paths = [member.name for member in members]
    passed_over = set(mtme.files_beside_scores(paths))
    if len(paths) > 1:
        passed_over.update(filter(_is_documentation, paths))
    if passed_over.issuperset(paths):
        raise InputError(f"{listed(paths)}: there is no file with a score for each segment.")
    kept = KeptSize(limits)
    scores = [
        _read_file(Content(member, limits, streamed=True), kept)
        for member in members
        if member.name not in passed_over
    ]
    readings = []
    if passed_over:
        readings.append(
            f"Passed over {counted(len(passed_over), 'file')} without scores of segments: "
            f"{listed(sorted(passed_over), 3)}."
        )
    return ScoreFiles(merge(scores), readings)


def _members(files: Sequence[File], limits: Limits) -> list[File]:
    """Return the files, with archives opened. A lone table is streamed, and so may be larger."""
    if len(files) != 1:
        return unpack_all(files, limits)
    [file] = files
    if len(archives.without_documentation(archives.files_in(file, limits, streamed=True))) < 2:
        return [file]
    return [replace(one, name=f"{file.name}/{one.name}") for one in unpack_all(files, limits)]


def _is_documentation(path: str) -> bool:
    """Return whether a file is a README, a script or the like. A log may hold what was printed."""
    return is_no_output(path) and not path.endswith(".log")


def _read_file(content: Content, kept: KeptSize) -> FileScores:
    file = FileScores(content, kept)
    if wmt25.recognizes(content):
        wmt25.read(content, file)
    elif wmt25_human.recognizes(content):
        wmt25_human.read(content, file)
    elif comet.is_saved(content):
        comet.read_saved(content, file)
    elif comet.is_printed(content):
        comet.read_printed(content, file)
    elif mtme.recognizes(content):
        mtme.read(content, file)
    elif mqm.has_averages(content):
        mqm.read_averages(content, file)
    else:
        _read_table(content, file)
    if not any(found.ratings for found in file.found.values()):
        dropped = [rows for found in file.found.values() for rows in file.dropped_from(found)]
        raise InputError(f"{content.label} holds no score. {describe_dropped(dropped)}".rstrip())
    return file


def _read_table(content: Content, file: FileScores) -> None:
    table = table_of_lists(content) or open_table(content)
    if not table.sample:
        return
    if appraise.recognizes(table):
        appraise.read(table, file)
    elif mqm.has_errors(table):
        mqm.read_errors(table, file)
    elif metricx.recognizes(table):
        metricx.read(table, file)
    else:
        general.read_table(table, shape_of(table), file)
