"""Handing each file of scores to the reader of its layout."""

import re
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.formats.common.limits import DEFAULT_LIMITS, Limits
from scoring.formats.common.messages import counted, listed
from scoring.formats.scores import appraise, comet, general, metricx, mqm, mtme, wmt25
from scoring.formats.scores.collecting import FileScores, KeptSize, ScoreRow
from scoring.formats.scores.json_values import as_cell, whole_value
from scoring.formats.scores.merging import merge
from scoring.formats.scores.model import Numbering, describe_dropped
from scoring.formats.scores.rows import open_table
from scoring.formats.scores.sets import ScoreFiles
from scoring.formats.scores.shapes import shape_of
from scoring.formats.streams import archives
from scoring.formats.streams.content import Content
from scoring.formats.streams.files import File, base_name
from scoring.formats.streams.members import unpack_all

_LIST_OF_NUMBERS = re.compile(r"\s*\[\s*(-?[0-9][0-9.eE+-]*|null|NaN)\s*(,|\]\s*$)")
_DOCUMENTATION = re.compile(r"(?i)(readme|licen[cs]e|citation)(\.(txt|md|rst|cff|bib))?|.*\.md")


def read_scores(files: Sequence[File], *, limits: Limits = DEFAULT_LIMITS) -> ScoreFiles:
    """Read files of scores, and archives of them. A file's path may name its system or metric."""
    members = _members(files, limits)
    paths = [member.name for member in members]
    passed_over = {*mtme.files_beside_scores(paths), *filter(_is_documentation, paths)}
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
    if len(files) == 1 and not archives.files_in(files[0], limits, streamed=True):
        return list(files)
    return unpack_all(files, limits)


def _is_documentation(path: str) -> bool:
    return bool(_DOCUMENTATION.fullmatch(base_name(path)))


def _read_file(content: Content, kept: KeptSize) -> FileScores:
    file = FileScores(content, kept)
    if wmt25.recognizes(content):
        wmt25.read(content, file)
    elif comet.is_saved(content):
        comet.read_saved(content, file)
    elif comet.is_printed(content):
        comet.read_printed(content, file)
    elif mtme.recognizes(content):
        mtme.read(content, file)
    elif mqm.has_averages(content):
        mqm.read_averages(content, file)
    elif _LIST_OF_NUMBERS.match(content.start):
        _read_list(content, file)
    else:
        _read_table(content, file)
    if not any(found.ratings for found in file.found.values()):
        dropped = [rows for found in file.found.values() for rows in file.dropped_from(found)]
        raise InputError(f"{content.label} holds no score. {describe_dropped(dropped)}".rstrip())
    return file


def _read_list(content: Content, file: FileScores) -> None:
    file.numbering = Numbering(by_position=True, restarts=False)
    scores = whole_value(content)
    content.unit = "item"
    for number, score in enumerate(scores, 1):
        file.add(ScoreRow(number, as_cell(score)))


def _read_table(content: Content, file: FileScores) -> None:
    table = open_table(content)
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
