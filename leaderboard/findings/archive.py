"""The findings as one zip file: tables, figures, and the data to compute them again."""

import io
import re
import shlex
import zipfile
from collections.abc import Iterator
from dataclasses import fields

from leaderboard import content
from leaderboard.models import Part, Publication, Submission
from leaderboard.rankings import Json, Material
from scoring import formats, plots, tables
from scoring.formats.names import numbered_apart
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
  reproduce.sh               the command that gives the same rankings; run it in that folder
"""
_OVERALL = "\nThe folder overall ranks the mean score of those who entered every test set.\n"


def write(publication: Publication, results: Json, materials: list[Material]) -> bytes:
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
        for plan, result, material in zip(plans, results["test_sets"], materials, strict=True):
            members = [
                *_tables(result["rankings"]),
                *_test_set(material),
                *_systems(plan, material),
                ("reproduce.sh", f'#!/bin/sh\n{result["command"]} "$@"\n'),
            ]
            for name, data in members:
                archive.writestr(f"test-sets/{plan['slug']}/{name}", data)
        for name, data in _tables(results["overall"]) if results["overall"] else ():
            archive.writestr(f"overall/{name}", data)
    return buffer.getvalue()


def command(plan: Json, material: Material) -> str:
    version = material.version
    words = ["deadheat", "rank", "-m", ",".join(measure.name for measure in version.measures)]
    for name, _ in _test_set(material):
        flag = {"reference": "-r", "documents": "--docs"}.get(re.split("[-.]", name)[0])
        words += [flag, name] if flag else []
    options = MetricOptions(**version.metric_options)
    chosen = {
        field.name: value
        for field in fields(options)
        if (value := getattr(options, field.name)) != field.default
    }
    for name, value in (chosen | plan["method"]).items():
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return f"{shlex.join(words)} systems/*"


def _tables(rankings: list[Json]) -> Iterator[Member]:
    for format, suffix in _TABLES.items():
        yield f"ranking.{suffix}", tables.format_rankings(rankings, format)
    yield "pairs.csv", tables.format_rankings(rankings, "csv", pairs=True)
    yield "signatures.txt", "".join(f"{ranking['signature']}\n" for ranking in rankings)
    for ranking in rankings:
        yield f"figure-{_file_name(ranking['metric'])}.svg", plots.ranking_svg(ranking)


def _test_set(material: Material) -> Iterator[Member]:
    version = material.version
    yield _segments("source", material.cut(content.sources(version)))
    for number, reference in enumerate(content.references(version), 1):
        yield _segments(f"reference-{number}", material.cut(reference))
    if material.documents:
        # By number: an id may hold a tab or a line break, and only sameness matters.
        numbers = {name: n for n, name in enumerate(dict.fromkeys(material.documents), 1)}
        yield (
            "documents.txt",
            "".join(f"{numbers[name]} {' '.join(name.split())}\n" for name in material.documents),
        )


def _systems(plan: Json, material: Material) -> Iterator[Member]:
    names = numbered_apart([_file_name(system["name"]) for system in plan["systems"]], "{} ({})")
    for system, name in zip(plan["systems"], names, strict=True):
        submission = Submission.objects.select_related("output").get(pk=system["id"])
        yield _segments(
            f"systems/{name}", material.cut(content.output(material.version, submission))
        )


def _segments(stem: str, segments: list[str]) -> Member:
    data, suffix = formats.write_segments(segments)
    return stem + suffix, data


def _file_name(name: str) -> str:
    """As close to `name` as every file system and `systems/*` allow."""
    safe = re.sub(r'^\.|[\x00-\x1f\x7f<>:"/\\|?*]', "_", name)
    return safe.encode()[:200].decode(errors="ignore")
