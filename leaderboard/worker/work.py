"""What each kind of job does."""

from collections.abc import Callable
from functools import partial

from leaderboard.evaluation import cutting, overall, power, rankings, statistics
from leaderboard.evaluation.pair_analyses import job as pair_job
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import Job
from leaderboard.organizing import baselines
from leaderboard.organizing.corpora import drawing, files, overlap, training
from leaderboard.organizing.findings import building
from leaderboard.rules import outbox

# Each takes the id of the job's target, works outside any transaction, and returns a function
# that stores its result.
WORK: dict[str, Callable[[int, Progress], Store]] = {
    Job.Kind.CUT: cutting.cut_if_quick,
    Job.Kind.CUT_SLOW: cutting.cut_slowly,
    Job.Kind.SCORE: statistics.compute_fast,
    Job.Kind.SCORE_SLOW: statistics.split_by_metric,
    Job.Kind.RANK: rankings.rebuild,
    Job.Kind.OVERALL: overall.rebuild,
    Job.Kind.POWER: power.estimate,
    Job.Kind.SURVEY: files.run_survey,
    Job.Kind.DRAW: drawing.run_draw,
    Job.Kind.TRAINING: training.write,
    Job.Kind.OVERLAP: overlap.search,
    Job.Kind.PUBLISH: building.build,
    Job.Kind.CONSENSUS: baselines.make_consensus,
    Job.Kind.MAIL: outbox.deliver,
    Job.Kind.COMPARE: pair_job.analyze,
}

# Each takes the id of the job's target, and runs in the transaction that marks the job as failed.
AFTER_FAILURE: dict[str, Callable[[int], None]] = {
    **dict.fromkeys(Job.SCORING_KINDS, statistics.request_ranking_after_failure),
    Job.Kind.COMPARE: pair_job.tidy_after_failure,
}


def work_of(job: Job) -> Callable[[int, Progress], Store]:
    """Return the function that does this job. One that names a metric computes that alone."""
    if job.metric:
        return partial(statistics.compute_slow, job.metric)
    return WORK[job.kind]
