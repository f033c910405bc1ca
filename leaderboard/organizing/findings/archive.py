"""The findings as one zip file: tables, figures, and the data to compute them again."""

import csv
import io
import re
import shlex
import zipfile
from collections.abc import Iterator
from dataclasses import fields

from leaderboard.evaluation import statistics, versions
from leaderboard.evaluation.rankings import Json
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.models import Measure, Part, Publication, Submission
from scoring import formats, plots, tables
from scoring.formats.common.names import numbered_apart
from scoring.metrics import MetricOptions

Member = tuple[str, str | bytes]

_TABLES = {"latex": "tex", "csv": "csv", "json": "json"}
_README = """\
{task}: findings no. {number}, {date}

Under test-sets, a folder for each holds its official rankings, on the {part}:

  ranking.tex, .csv, .json   the tables; the LaTeX needs \\usepackage{{booktabs}}
  pairs.csv                  every pair's difference, win share and p
  figure-METRIC.svg          scores, intervals and groups
  signatures.txt             the settings behind each number
  source, reference-N        the segments that were ranked, and their document ids if any
  systems/                   the primary outputs and the baselines, on the same segments
  scores-METRIC.csv          the per-segment scores of an outside metric, if there is one
  reproduce.sh               the command that gives the same rankings; run it in that folder
"""
_OVERALL = "\nThe folder overall ranks the mean score of those who entered every test set.\n"


def write(publication: Publication, results: Json, scored_parts: list[ScoredPart]) -> bytes:
    plans = publication.plan["test_sets"]
    readme = _README.format(
        task=publication.task,
        number=publication.number,
        date=publication.created_at.date(),
        part=Part(publication.plan["part"]).label.lower(),
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", readme + _OVERALL * bool(results["overall"]))
        for plan, result, scored_part in zip(
            plans, results["test_sets"], scored_parts, strict=True
        ):
            members = [
                *_tables(result["rankings"]),
                *_test_set(scored_part),
                *_systems(plan, scored_part),
                *_outside_scores(plan, scored_part),
                ("reproduce.sh", f"#!/bin/sh -e\n{result['command']}\n"),
            ]
            for name, data in members:
                archive.writestr(f"test-sets/{plan['slug']}/{name}", data)
        for name, data in _tables(results["overall"]) if results["overall"] else ():
            archive.writestr(f"overall/{name}", data)
    return buffer.getvalue()


def command(plan: Json, scored_part: ScoredPart) -> str:
    """One line for the metrics that deadheat computes, and one for each outside metric."""
    version, lines = scored_part.version, []
    names = [name for name, _ in _test_set(scored_part)]
    common = ["--docs", "documents.txt"] * ("documents.txt" in names) + _flags(plan["method"])
    if computed := statistics.computed(version):
        options = MetricOptions(**version.metric_options)
        chosen = {
            field.name: value
            for field in fields(options)
            if (value := getattr(options, field.name)) != field.default
        }
        words = ["-m", ",".join(measure.name for measure in computed), *_flags(chosen), *common]
        words += [word for name in names if name.startswith("reference") for word in ("-r", name)]
        lines.append(f'deadheat rank {shlex.join(words)} "$@" systems/*')
    for measure in version.measures:
        if measure.outside and scored_part.scored(measure):
            words = ["--segment-scores", _table_name(measure), "--name", measure.name, *common]
            words += ["--lower-is-better"] * (not measure.higher_is_better)
            lines.append(f'deadheat rank {shlex.join(words)} "$@"')
    return "\n".join(lines)


def _flags(values: Json) -> list[str]:
    return [
        word
        for name, value in values.items()
        for word in (f"--{name.replace('_', '-')}", *([] if value is True else [str(value)]))
    ]


def _table_name(measure: Measure) -> str:
    return f"scores-{_file_name(measure.name)}.csv"


def _outside_scores(plan: Json, scored_part: ScoredPart) -> Iterator[Member]:
    """Segments are numbered as in the files beside these."""
    for measure in scored_part.version.measures:
        if measure.outside:
            scored, text = scored_part.statistics(measure), io.StringIO()
            writer = csv.writer(text, lineterminator="\n")
            writer.writerow(["system", "segment", "score"])
            for system, name in zip(plan["systems"], _system_names(plan), strict=True):
                rows = scored[system["id"]].tolist() if system["id"] in scored else []
                writer.writerows((name, n, s) for n, (s, rated) in enumerate(rows, 1) if rated)
            yield _table_name(measure), text.getvalue()


def _system_names(plan: Json) -> list[str]:
    return numbered_apart([_file_name(system["name"]) for system in plan["systems"]], "{} ({})")


def _tables(rankings: list[Json]) -> Iterator[Member]:
    for format, suffix in _TABLES.items():
        yield f"ranking.{suffix}", tables.format_rankings(rankings, format)
    yield "pairs.csv", tables.format_rankings(rankings, "csv", pairs=True)
    yield "signatures.txt", "".join(f"{ranking['signature']}\n" for ranking in rankings)
    for ranking in rankings:
        yield f"figure-{_file_name(ranking['metric'])}.svg", plots.ranking_svg(ranking)


def _test_set(scored_part: ScoredPart) -> Iterator[Member]:
    version = scored_part.version
    yield _segments("source", scored_part.cut(versions.sources(version)))
    for number, reference in enumerate(versions.references(version), 1):
        yield _segments(f"reference-{number}", scored_part.cut(reference))
    if scored_part.documents:
        # By number: an id may hold a tab or a line break, and only sameness matters.
        numbers = {name: n for n, name in enumerate(dict.fromkeys(scored_part.documents), 1)}
        yield (
            "documents.txt",
            "".join(
                f"{numbers[name]} {' '.join(name.split())}\n" for name in scored_part.documents
            ),
        )


def _systems(plan: Json, scored_part: ScoredPart) -> Iterator[Member]:
    for system, name in zip(plan["systems"], _system_names(plan), strict=True):
        submission = Submission.objects.select_related("output").get(pk=system["id"])
        yield _segments(
            f"systems/{name}", scored_part.cut(versions.output(scored_part.version, submission))
        )


def _segments(stem: str, segments: list[str]) -> Member:
    data, suffix = formats.write_segments(segments)
    return stem + suffix, data


def _file_name(name: str) -> str:
    """As close to `name` as every file system, `systems/*` and a spreadsheet allow."""
    safe = re.sub(r'^[.=+@-]|[\x00-\x1f\x7f<>:"/\\|?*]', "_", name)
    return safe.encode()[:200].decode(errors="ignore")
