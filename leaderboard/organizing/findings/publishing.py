"""Freezing a task's official rankings."""

from dataclasses import asdict, replace
from operator import attrgetter
from typing import Any

from django.db import transaction

from leaderboard.evaluation import overall
from leaderboard.evaluation.rankings import Json
from leaderboard.evaluation.scored_part import ScoredPart
from leaderboard.jobs import queue
from leaderboard.jobs.lease import Progress, Store
from leaderboard.models import (
    Archive,
    Job,
    Publication,
    Submission,
    Task,
    TestSet,
    User,
    Version,
)
from leaderboard.organizing.findings import archive
from leaderboard.results import status
from leaderboard.rules import access, audit, emails, entries, splits
from scoring.errors import InputError
from scoring.inference import Entry, Method

RESAMPLES = 10_000


@transaction.atomic
def publish(user: User, task: Task) -> Publication:
    """Fix what the findings rest on now; a worker computes them."""
    task = Task.objects.select_for_update(no_key=True).get(pk=task.pk)
    if reason := why_not(task):
        raise InputError(reason)
    plans = [plan for test_set in task.test_sets.all() if (plan := _plan(test_set))["systems"]]
    if not plans:
        raise InputError("No test set has an entry yet.")
    plan = {"test_sets": plans, "part": splits.final_part(task), "percent": task.public_percent}
    plan["overall"] = len(plans) == task.test_sets.count()
    last = task.publications.defer("results").first()
    if last and last.plan == plan:
        if last.results is None:
            queue.request(Job.Kind.PUBLISH, last.pk)
        return last
    publication = task.publications.create(number=last.number + 1 if last else 1, plan=plan)
    audit.record(user, task, f"Published findings no. {publication.number}.")
    queue.request(Job.Kind.PUBLISH, publication.pk)
    return publication


def why_not(task: Task) -> str:
    if task.visibility == Task.Visibility.DRAFT:
        return "A draft cannot be published."
    if not access.keeps_no_results_back(task):
        return "The findings show every score and name, so they must wait for the results date."
    for test_set in task.test_sets.all():
        activity = status.Activity.of(test_set)
        if activity.waiting:
            return f"{test_set} is still being scored."
        if not test_set.version.ready:
            return f"Version {test_set.version.number} of {test_set} is not complete yet."
        failed = [
            job.target for job in activity.jobs if job.failed and job is not activity.rank_job
        ]
        active = list(entries.active(test_set))
        primaries, official = entries.primaries(test_set, active), test_set.version.measures[0]
        if lost := primaries.intersection(failed):
            return (
                f"Primary entry no. {min(lost)} of {test_set} could not be scored. "
                "Try its job again, or disqualify it."
            )
        scored_part = ScoredPart(test_set.version, splits.final_part(task), task.public_percent)
        if primaries and not primaries & scored_part.scored(official):
            remedy = "Upload them again" if official.outside else "Add a reference"
            return f"No primary entry of {test_set} has {official.label} scores. {remedy} first."
    return ""


def _plan(test_set: TestSet) -> Json:
    version = test_set.version
    active = list(entries.active(test_set))
    primaries = entries.primaries(test_set, active)
    official = [entry for entry in reversed(active) if entry.pk in primaries]
    method = replace(test_set.method, resamples=max(RESAMPLES, test_set.method.resamples))
    return {
        "slug": test_set.slug,
        "title": test_set.title,
        "version": version.pk,
        "version_number": version.number,
        "method": asdict(method),
        "systems": [
            {
                "id": entry.pk,
                "name": name,
                "team": entry.team.name,
                "track": entry.track,
                "baseline": entry.team.of_organizers,
                "contender": overall.contender(entry),
            }
            for entry, name in zip(official, _unique_names(official), strict=True)
        ],
    }


def _unique_names(official: list[Submission]) -> list[str]:
    """Teams often give their systems the same name, and a table must tell them apart."""
    names = [entry.name for entry in official]
    for detail in (attrgetter("team.name"), attrgetter("pk")):
        folded = [name.casefold() for name in names]
        names = [
            f"{entry.name} ({detail(entry)})" if folded.count(name.casefold()) > 1 else name
            for entry, name in zip(official, names, strict=True)
        ]
    return names


def build(publication_id: int, progress: Progress) -> Store:
    publication = Publication.objects.get(pk=publication_id, results__isnull=True)
    plans = publication.plan["test_sets"]
    part, percent = publication.plan["part"], publication.plan["percent"]
    scored_parts = [ScoredPart(Version.objects.get(pk=p["version"]), part, percent) for p in plans]
    results: Json = {"test_sets": [], "overall": []}
    for plan, scored_part in zip(plans, scored_parts, strict=True):
        if not scored_part.mask.any():
            raise InputError(f"The {part} part of {plan['title']} has no segment.")
        results["test_sets"].append(_rank(plan, scored_part))
        progress(0.8 * len(results["test_sets"]) / len(plans))
    if publication.plan["overall"]:
        results["overall"] = _rank_overall(plans, scored_parts)
    content = archive.write(publication, results, scored_parts)

    def store() -> None:
        Publication.objects.filter(pk=publication_id).update(results=_without_pairs(results))
        Archive.objects.create(publication=publication, content=content)
        task = publication.task
        everyone = task.memberships.values_list("user__email", flat=True)
        text = f"The official rankings of “{task}” are published."
        emails.send(everyone, task, "Findings", text, publication.get_absolute_url())

    return store


def _rank(plan: Json, scored_part: ScoredPart) -> Json:
    about = {str(system["id"]): system for system in plan["systems"]}
    rankings = []
    for measure in scored_part.version.measures:
        scored = scored_part.statistics(measure)
        field = [
            Entry(id_, s["name"], scored[s["id"]]) for id_, s in about.items() if s["id"] in scored
        ]
        ranking = scored_part.rank(measure, field, Method(**plan["method"]))
        for system in ranking["systems"]:
            system |= {key: about[system["id"]][key] for key in ("team", "track", "baseline")}
        if unrated := [system["name"] for system in plan["systems"] if system["id"] not in scored]:
            ranking["warnings"].append(f"Without scores, and so not ranked: {', '.join(unrated)}.")
        rankings.append(ranking)
    heading = {key: plan[key] for key in ("slug", "title", "version_number")}
    return heading | {"rankings": rankings, "command": archive.command(plan, scored_part)}


def _rank_overall(plans: list[Json], scored_parts: list[ScoredPart]) -> list[Json]:
    ids = [{system["contender"]: system["id"] for system in plan["systems"]} for plan in plans]
    rankings = []
    for measures in overall.common_measures([scored_part.version for scored_part in scored_parts]):
        scored = [m.scored(measure) for m, measure in zip(scored_parts, measures, strict=True)]
        names = {
            system["contender"]: system["name"] if system["baseline"] else system["team"]
            for system in plans[0]["systems"]
            if all(
                one.get(system["contender"]) in done for one, done in zip(ids, scored, strict=True)
            )
        }
        method = Method(**plans[0]["method"])
        if names and (ranking := overall.rank(scored_parts, measures, ids, names, method)):
            rankings.append(ranking)
    return rankings


def _without_pairs(results: Json) -> Json:
    """The page needs only the systems. The pairs are in the download."""

    def slim(rankings: list[Json]) -> list[dict[str, Any]]:
        return [ranking | {"pairs": []} for ranking in rankings]

    return {
        "test_sets": [one | {"rankings": slim(one["rankings"])} for one in results["test_sets"]],
        "overall": slim(results["overall"]),
    }
