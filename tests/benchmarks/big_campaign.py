"""A campaign of 30 test sets, 3 tracks, 5 metrics and 20 teams, which the load benchmark enters.

`build` runs inside the site. Every test set is WMT24 English-German with its own number before
each source, so no two share a draw, which is the harder case. They have the same references, so
the teams' earlier entries are scored once, and their statistics are stored for all test sets.
"""

from leaderboard.evaluation import rankings, statistics
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import (
    Output,
    Phase,
    Statistics,
    Submission,
    System,
    Task,
    TestSet,
    Upload,
    User,
)
from leaderboard.organizing import phases, tasks, testsets
from leaderboard.participating import teams
from leaderboard.rules.access import Role
from scoring import formats
from tests import texts
from tests.shared import lines


def build(folder, outputs, *, slugs, metrics, tracks, members):
    """Make the task "mt". Each member gets a team, with one of the outputs in every test set."""
    olga = User.objects.get(username="olga")
    task = tasks.create(olga, Task(slug="mt", title="MT", tracks=tracks))
    phases.change(olga, task.phases.get(), {"board": Phase.Board.PART})
    test_sets = [_add_test_set(olga, task, folder, slug, metrics) for slug in slugs]
    for number, (member, path) in enumerate(zip(members, outputs, strict=False)):
        team = teams.register(Role(User.objects.get(username=member), task), member)
        system = System.objects.create(team=team, name="First", track=tracks[number % len(tracks)])
        _enter_everywhere(system, test_sets, path)
    rankings.request_all(task)


def _add_test_set(olga, task, folder, slug, metrics):
    sources = texts.encoded([f"{slug} {source}" for source in lines(folder / "source.txt")])
    files = {name: (folder / name).read_bytes() for name in ("refA.txt", "documents.tsv")}
    reference, documents = (formats.File.from_bytes(*file) for file in files.items())
    source = formats.File.from_bytes("source.txt", sources)
    text = formats.read_test_set(source, [reference], documents)
    test_set = TestSet(task=task, slug=slug, title=slug, target_lang="de")
    return testsets.create(olga, test_set, text, MetricChoice(metrics))


def _enter_everywhere(system, test_sets, path):
    upload = Upload.objects.create(task=system.team.task, name=path.name, content=path.read_bytes())
    details = {"team": system.team, "system": system, "name": system.name, "track": system.track}
    first, *others = entries = Submission.objects.bulk_create(
        Submission(test_set=test_set, upload=upload, **details) for test_set in test_sets
    )
    segments = lines(path)
    Output.objects.bulk_create(Output(submission=entry, segments=segments) for entry in entries)
    store = statistics.compute_fast(first.pk, lambda share: None)
    store()
    Statistics.objects.bulk_create(
        Statistics(
            submission=entry, version=entry.test_set.version, signature=row.signature, npy=row.npy
        )
        for row in first.statistics.all()
        for entry in others
    )
