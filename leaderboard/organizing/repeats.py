"""An import that is run again: whether what it brings is what the task has already."""

from collections.abc import Sequence

from leaderboard.evaluation import kinds, versions
from leaderboard.evaluation.metric_choice import MetricChoice
from leaderboard.models import Submission, Task, TestSet
from leaderboard.models.names import fold_name
from leaderboard.participating.new_entries import NewEntry
from leaderboard.rules import slugs
from scoring import formats
from scoring.errors import InputError


def stored_at(
    task: Task, slug: str, text: formats.TestSetText | None, metrics: MetricChoice | None
) -> TestSet | None:
    """Return the stored test set that an import means by this address, if there is one.

    One that has since moved to another address is meant only if the import brings the same again.
    """
    stored = slugs.find(TestSet.all_in(task).defer("meta", "origin"), slug) if task.pk else None
    if stored is None or stored.slug.lower() == slug.lower():
        return stored
    return stored if text and metrics and not differences(stored, text, metrics) else None


def differences(test_set: TestSet, text: formats.TestSetText, metrics: MetricChoice) -> list[str]:
    """Return the name of each thing, such as "references", that the stored test set has otherwise.

    Metrics that no worker computes may have been added on the site, so they are not compared.
    """
    version = test_set.version
    stored = versions.whole(version)
    given = metrics.measures(versions.references(version))
    computed = [
        [measure for measure in measures if kinds.kind_of(measure).has_scoring_job]
        for measures in (given, version.measures)
    ]
    is_same = {
        "sources": stored.source_lines == text.source_lines,
        "references": stored.references == text.references,
        "document ids": stored.documents == text.documents,
        "resegmentation": bool(version.resegment) == metrics.resegment,
        "metrics": computed[0] == computed[1],
    }
    return [what for what, same in is_same.items() if not same]


def with_new_names(test_set: TestSet, given: Sequence[Submission]) -> list[Submission]:
    """Return those of these entries without a text whose name no baseline has yet."""
    if not given:
        return []
    baselines = test_set.submissions.filter(team__of_organizers=True, withdrawn=False)
    known = set(map(fold_name, baselines.values_list("name", flat=True)))
    return [entry for entry in given if fold_name(entry.name) not in known]


def new_baselines(test_set: TestSet, given: Sequence[NewEntry]) -> list[NewEntry]:
    """Return those whose name no baseline has yet, and refuse if one has it with other text."""
    baselines = test_set.submissions.filter(team__of_organizers=True, withdrawn=False)
    namesakes = baselines.filter(name__in=[entry.submission.name for entry in given])
    known = dict(namesakes.reverse().values_list("name", "output__segments"))
    new = []
    for entry in given:
        name = entry.submission.name
        if name not in known:
            known[name] = entry.output.segments
            new.append(entry)
        elif known[name] != entry.output.segments:
            raise InputError(
                f"{test_set.slug} already has a system “{name}” with other text. "
                "Give this one another name, or withdraw that system on the site."
            )
    return new
