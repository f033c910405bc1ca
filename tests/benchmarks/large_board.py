"""A task with many entries and five metrics, for the benchmarks of large boards.

`build` runs inside the site. Each entry takes each segment from one of two real outputs of WMT24
English-German, and its statistics along with it, so that only those 26 outputs are scored.
"""

import numpy as np
from django.db import transaction

from leaderboard.evaluation import arrays, kinds, rankings, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import (
    Job,
    Output,
    Screening,
    Statistics,
    Submission,
    Task,
    Team,
    TestSet,
    Upload,
    User,
)
from leaderboard.organizing import phases, tasks, testsets
from leaderboard.organizing.corrections import applying
from leaderboard.organizing.corrections.segments import ScoredChange
from scoring import formats
from scoring.metrics import index_texts
from tests import texts
from tests.benchmarks.load import METRICS, OUTPUTS, WMT
from tests.shared import lines


def build(entries_by_slug, segments, *, teams, tracks=(), corrected=(), **rules):
    """Make the task "mt", with so many entries in each test set, and these rules for its phase.

    The test sets that are `corrected` get a second version.
    """
    olga = User.objects.get(username="olga")
    task = tasks.create(olga, Task(slug="mt", title="MT", tracks=list(tracks)))
    phases.change(olga, task.phases.get(), rules)
    outputs = np.array([lines(path)[:segments] for path in OUTPUTS], object)
    with transaction.atomic():
        systems = _add_systems(task, max(entries_by_slug.values()), teams)
        for slug, count in entries_by_slug.items():
            test_set = _add_test_set(olga, task, slug, segments)
            mixes = _enter(test_set, systems[:count], outputs)
            if slug in corrected:
                applying.apply(olga, test_set, ScoredChange("2-4", scored=False))
            _add_statistics(TestSet.objects.get(pk=test_set.pk), mixes, outputs)
        Job.objects.filter(kind__in=Job.SCORING_KINDS).delete()
        rankings.request_all(task)


def _add_systems(task, count, team_count):
    teams = Team.objects.bulk_create(
        Team(task=task, name=f"Team {number}") for number in range(team_count)
    )
    tracks = task.tracks or [""]
    return [
        teams[n % team_count].systems.create(name=f"System {n}", track=tracks[n % len(tracks)])
        for n in range(count)
    ]


def _add_test_set(olga, task, slug, segments):
    source, reference = (
        formats.File.from_bytes(name, texts.encoded(lines(WMT / name)[:segments]))
        for name in ("source.txt", "refA.txt")
    )
    test_set = TestSet(task=task, slug=slug, title=slug, target_lang="de")
    text = formats.read_test_set(source, [reference])
    return testsets.create(olga, test_set, text, MetricChoice(METRICS.split(",")))


def _enter(test_set, systems, outputs):
    """Return, for each new entry, which of the outputs each of its segments is from."""
    generator, segments = np.random.default_rng(test_set.pk), np.arange(outputs.shape[1])
    upload = Upload.objects.create(task=test_set.task, name="output.txt", content=b"")
    mixes = {}
    for system in systems:
        details = {"team": system.team, "name": system.name, "track": system.track}
        entry = test_set.submissions.create(system=system, upload=upload, **details)
        mixes[entry] = generator.choice(generator.choice(len(outputs), 2), len(segments))
        Output.objects.create(submission=entry, segments=outputs[mixes[entry], segments].tolist())
    return mixes


def _add_statistics(test_set, mixes: dict[Submission, np.ndarray], outputs):
    for version in test_set.history:
        scored = versions.scored_positions(version)
        for measure in version.measures:
            metric = kinds.kind_of(measure).metric(version.options)
            scorer = index_texts(metric, versions.references(version), None)
            real = np.array([arrays.narrow(scorer(output[scored].tolist())) for output in outputs])
            Statistics.objects.bulk_create(
                Statistics(
                    submission=entry,
                    version=version,
                    signature=measure.signature,
                    npy=arrays.pack(real[mix[scored], np.arange(len(scored))]),
                )
                for entry, mix in mixes.items()
            )
    Screening.objects.bulk_create(
        Screening(submission=entry, version=test_set.version, empty=0, copied=0) for entry in mixes
    )
