"""Every route of the site, and a campaign in which each of them has something to show."""

import re

from django.urls import URLResolver, get_resolver

from leaderboard.jobs import queue
from leaderboard.models import Job, Question, TestSet
from leaderboard.operations import first_operator
from leaderboard.organizing import baselines, drafts, outside_scores, questions
from leaderboard.organizing.bulk_drafts import editing
from leaderboard.organizing.bulk_drafts.table import key_of
from leaderboard.organizing.corpora import drawing, files, overlap, samples
from leaderboard.organizing.outside_scores import measures
from leaderboard.participating import answers
from leaderboard.web.api.root import api
from scoring.testsets import Plan
from tests import texts
from tests.leaderboard.campaign import file, upload, work


def routes(patterns=None, arguments=()):
    """Name -> the names of its arguments, for all but allauth's, the admin's and the API's."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        own = (*arguments, *pattern.pattern.regex.groupindex)
        if not isinstance(pattern, URLResolver):
            yield pattern.name, own
        elif str(pattern.pattern) not in ("accounts/", "admin/", "api/v1/"):
            yield from routes(pattern.url_patterns, own)


def operations():
    for path, methods in api.get_openapi_schema()["paths"].items():
        for method, operation in methods.items():
            name = re.sub(r"leaderboard_api_[a-z]+_", "", operation["operationId"])
            yield name, (method, path, operation.get("requestBody", {}).get("content", {}))


def furnish(campaign):
    """Give the campaign one of everything that a route can be about."""
    c, olga = campaign, campaign.users["olga"]
    c.add_test_set("other")
    TestSet.objects.update(example="sample")
    c.entry = c.submit("ada", "Aurora", 0.2, 1, description="Hush-hush", mail_result=True)
    c.question = questions.add(olga, Question(task=c.task, text="Model"))
    questions.add(olga, Question(task=c.task, text="Budget", public=False))
    answers.store(olga, c.entry.system, {"model": "Telltale", "budget": "Confidential"})
    c.rival = c.submit("bob", "Borealis", 0.3, 2, mail_result=True)
    c.submit("olga", "Weak", 0.6)
    for name in ("ada", "bob"):
        c.submit(name, f"{name} elsewhere", 0.3, len(name), test_set="other")
    ratings = [f"{s}\t{n}\t{n * len(s) % 7}" for s in ("Aurora", "Borealis") for n in range(1, 121)]
    outside_scores.upload(olga, c.test_set, file(ratings), label="Human", higher_is_better=True)
    people = {"label": "Human", "higher_is_better": True, "by_people": True}
    measures.correct(olga, [c.test_set], "human", **people)  # This makes version 2.
    baselines.request_consensus(olga, c.test_set)
    reads = {"reads_source": True, "references": "one", "higher_is_better": True}
    c.live_metric = c.task.live_metrics.create(name="judge", label="Judge", **reads)

    def pair():
        return [("source", upload(texts.sources())), ("reference", upload(texts.reference()))]

    c.draft = drafts.save(c.task, pair(), False)
    many = [file(texts.sources(), "source.txt"), file(texts.reference(), "ref.txt")]
    c.bulk_draft = editing.start(c.task, many)
    # A draw takes none of the first 120 rows, which the test sets have.
    rows = {"source": upload(texts.sources(140)), "reference": upload(texts.reference(140))}
    c.corpus = files.save(olga, c.task, rows.items(), False)
    c.draw = drawing.start_draw(c.corpus, Plan(size=10))
    c.overlap = overlap.start(c.test_set, upload(texts.reference()))
    queue.request(Job.Kind.TRAINING, c.corpus.pk)
    work()
    c.draw.refresh_from_db()
    origin = {"corpus": c.corpus.name, "plan": c.draw.plan}
    origin |= {"lines": samples.read(c.draw.pk).lines, "report": c.draw.report}
    TestSet.objects.update(origin=origin)
    return c


def arguments(c, route):
    pks = {
        **dict.fromkeys(["manage-team", "merge-team"], c.alpha),
        **dict.fromkeys(["draft", "draft-columns"], c.draft),
        **dict.fromkeys(["corpus", "corpus-columns", "training-data"], c.corpus),
        **dict.fromkeys(["bulk-draft", "bulk-draft-columns"], c.bulk_draft),
        "draw": c.draw,
        "question": c.question,
        "edit-system": c.entry.system,
        "overlap": c.overlap,
        "live-metric": c.live_metric,
    }
    tokens = {"join": c.beta.invitation, "invitation": c.task.invitation}
    tokens["join_team"] = c.beta.invitation
    return {
        **{"task": "mt", "test_set": "en-de", "suffix": "json", "number": 1, "team": c.alpha.pk},
        **({"suffix": "csv"} if route == "findings-overall" else {}),
        **({"number": 2} if route in ("version-reason", "change_reason") else {}),
        **{"system": c.entry.system_id, "question": c.question.key, "metric": "human"},
        **{"process": "one", "claim": 1},
        "username": "abe",
        "address": "mt",
        "upload": c.task.scores_uploads.values_list("pk", flat=True).first() or 1,
        **({"username": "olga"} if route == "remove_organizer" else {}),
        **{"pk": pks.get(route, c.entry).pk, "submission": c.entry.pk, "phase": "main"},
        **{
            "a": c.entry.pk,
            "b": c.rival.pk,
            "row": key_of("source.txt"),
            "token": tokens.get(route, first_operator.token()[::-1]),
        },
    }
