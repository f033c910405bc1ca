"""Taking an upload back, with the metrics and the entries that were there only for its scores."""

from dataclasses import replace

from django.db.models import QuerySet

from leaderboard.evaluation import new_versions, rankings
from leaderboard.evaluation.kinds.outside import Outside
from leaderboard.evaluation.pair_analyses import kept as kept_pairs
from leaderboard.jobs.lease import Store
from leaderboard.models import Job, Measure, OutsideScores, ScoresUpload, TestSet, User, Version
from leaderboard.organizing import baseline_deletion, findings_under_way
from leaderboard.organizing.corrections.base import NoChangeError
from leaderboard.organizing.outside_scores import measures, naming
from leaderboard.rules import audit
from scoring.errors import InputError
from scoring.wording import listed

UNDONE = "That upload is undone already."


def undo(user: User, upload: ScoresUpload) -> None:
    """Take the upload's scores out of every test set, so that those below them show again."""
    scored = TestSet.all_in(upload.task).filter(submissions__outside_scores__upload=upload)
    test_sets = list(scored.distinct())
    if not test_sets:
        raise NoChangeError(UNDONE)
    new_versions.build_on_each(test_sets, lambda latest: _prepare(user, upload, latest))


def _prepare(user: User, upload: ScoresUpload, latest: Version) -> Store:
    test_set = latest.test_set
    layers = OutsideScores.objects.filter(submission__test_set=test_set)
    own = layers.filter(upload=upload)
    keys = set(own.values_list("signature", flat=True))
    emptied = keys - set(layers.exclude(upload=upload).values_list("signature", flat=True))
    draft = measures.MeasuresDraft(latest)
    gone = _without_scores(latest, emptied)
    if latest.measures[0] in gone and len(gone) < len(latest.measures):
        for measure in reversed(gone):
            draft.remove(measure)
    directions = _directions_before(upload, layers.exclude(signature__in=emptied))
    for measure in naming.uploaded(latest):
        if (key := Outside(measure).key) in directions:
            draft.change(measure, replace(measure, higher_is_better=directions[key]))
    store_version = draft.prepare_version(user)
    labels = [one.label for one in naming.uploaded(latest) if Outside(one).key in keys]

    def store() -> None:
        if findings_under_way.in_task(test_set.task, [Job.State.RUNNING]):
            raise InputError(findings_under_way.ADVICE)
        if not own.exists():
            raise NoChangeError(UNDONE)
        own.only("pk").delete()
        kept_pairs.drop_those_by(test_set, _names_resting_on(test_set, keys))
        measures.turn_in_all_versions(test_set, directions)
        store_version()
        _drop_from_versions(test_set, emptied)
        measures.sign_anew(test_set)
        line = f"Undid upload no. {upload.pk} of scores by {listed(labels) or 'a removed metric'}."
        audit.record(user, test_set, line, public=audit.is_under_way(test_set.phase))
        _delete_added_entries(user, upload, test_set)
        rankings.request(test_set)
        ScoresUpload.objects.filter(pk=upload.pk, layers=None).delete()

    return store


def _names_resting_on(test_set: TestSet, keys: set[str]) -> set[str]:
    """Return the names of the measures with these keys, and of those that are made of them."""
    names = set()
    for version in test_set.history:
        own = {one.name for one in naming.uploaded(version) if Outside(one).key in keys}
        names |= own | {one.name for one in version.measures if own.intersection(one.parts)}
    return names


def _directions_before(upload: ScoresUpload, layers: QuerySet[OutsideScores]) -> dict[str, bool]:
    """Return, by their keys, whether higher was better in the scores that the upload turned."""
    turning = layers.filter(upload=upload).exclude(higher_was_better=None)
    directions = {
        key: bool(was) for key, was in turning.values_list("signature", "higher_was_better")
    }
    if later := layers.filter(signature__in=directions, upload__gt=upload).only("upload").last():
        raise InputError(
            f"That upload changed whether higher is better, and upload no. {later.upload_id} "
            "rests on that. Undo the later one first."
        )
    return directions


def _without_scores(version: Version, emptied: set[str]) -> list[Measure]:
    """Return the measures with these keys, unless another measure is made of them."""
    parts = {name for measure in version.measures for name in measure.parts}
    uploaded = naming.uploaded(version)
    return [one for one in uploaded if Outside(one).key in emptied and one.name not in parts]


def _drop_from_versions(test_set: TestSet, emptied: set[str]) -> None:
    """Let the measures leave the versions that they joined. A version keeps its official one."""
    for version in test_set.history:
        gone = [one for one in _without_scores(version, emptied) if one != version.measures[0]]
        new_versions.rewrite_measures(version, [one for one in version.measures if one not in gone])
        version.rankings.filter(metric__in=[one.name for one in gone]).only("pk").delete()


def _delete_added_entries(user: User, upload: ScoresUpload, test_set: TestSet) -> None:
    """Delete those that have neither a text nor other scores since, unless findings hold them."""
    added = test_set.submissions.filter(pk__in=upload.added_entries, rated_only=True)
    for entry in added.filter(output=None, outside_scores=None):
        if not baseline_deletion.why_kept(entry):
            baseline_deletion.delete(user, entry)
