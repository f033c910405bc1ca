"""Every route of the site, and a campaign in which each of them has something to show."""

from dataclasses import dataclass

from django.urls import URLResolver, get_resolver

from leaderboard.jobs import queue
from leaderboard.models import Assignment, Job, Question, Rater, TestSet
from leaderboard.operations import first_operator
from leaderboard.organizing import baselines, drafts, outside_scores, questions
from leaderboard.organizing.bulk_drafts import editing
from leaderboard.organizing.bulk_drafts.table import key_of
from leaderboard.organizing.corpora import drawing, files, overlap, samples
from leaderboard.organizing.outside_scores import measures
from leaderboard.organizing.rounds import closing
from leaderboard.participating import answers
from leaderboard.rating import answering, handing_out
from leaderboard.web.api.root import api
from scoring.testsets import Plan
from tests import texts
from tests.leaderboard import rounds
from tests.leaderboard.campaign import file, upload, work

# A rater's link leads to these routes. All but the first two are about one of their passages.
OF_RATERS = ("rate", "rate-next", "rate-screen", "rate-answer")
OF_ANY_ROUND = ("round", "round-rater", "round-settings", "close-round", "delete-round")
OF_A_CLOSED_ROUND = ("tie-break", "round-ratings", "open_tie_break", "download_ratings")


@dataclass(frozen=True)
class LinkHolder:
    """A rater of the open round, with the passage that they are at."""

    rater: Rater
    token: str
    assignment: Assignment | None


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
            name = operation["summary"].lower().replace(" ", "_")  # that of its function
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
    add_rounds(c)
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


def add_rounds(c):
    """Add a closed round that ends in a tie, and an open one. Their ratings are made up.

    rita and ravi rate in both. In the open one she has answered one screen, and he has finished a
    passage. rudi has joined it, and has not started.
    """
    settings = {"submissions": [c.entry, c.rival], "marks_errors": True, "spoiled_percent": 0}
    c.closed_round = rounds.open_round(c, "Panel", segments=15, raters=2, **settings)
    both = list(c.closed_round.raters.all())
    for number in range(5):
        rate(both[number % 2], screens=3)
    closing.close(c.users["olga"], c.closed_round)

    settings["instructions"] = "Read it aloud."
    c.open_round = rounds.open_round(c, "Undecided", segments=12, raters=1, **settings)
    c.rudi = LinkHolder(c.open_round.raters.get().rater, *c.open_round.tokens, None)
    c.rita, c.ravi = (
        LinkHolder(one.rater, token, rate(c.open_round.raters.create(rater=one.rater), screens))
        for one, token, screens in zip(both, c.closed_round.tokens, (1, 3), strict=True)
    )
    for one, name in ((c.rita, "Rita Reads"), (c.ravi, "Ravi Rates"), (c.rudi, "Rudi Rests")):
        Rater.objects.filter(pk=one.rater.pk).update(name=name)


def rate(round_rater, screens):
    """Take a passage, and give each text of its first screens a score and an error."""
    assignment = handing_out.next_assignment(round_rater)
    for screen in range(1, screens + 1):
        given = [
            answering.ItemAnswer(item.place, [61 + sum(item.text.encode()) % 39], [(0, 6, "major")])
            for item in assignment.items.filter(screen=screen)
        ]
        answering.save(assignment, screen, given)
    return assignment


def arguments(c, route):
    round_ = c.closed_round if route in OF_A_CLOSED_ROUND else c.open_round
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
        **dict.fromkeys([*OF_ANY_ROUND, *OF_A_CLOSED_ROUND, "rate-next"], round_),
        **dict.fromkeys(["rate-screen", "rate-answer"], c.rita.assignment),
    }
    tokens = {"join": c.beta.invitation, "invitation": c.task.invitation}
    tokens |= {"join_team": c.beta.invitation, **dict.fromkeys(OF_RATERS, c.rita.token)}
    return {
        **{"task": "mt", "test_set": "en-de", "suffix": "json", "number": 1, "team": c.alpha.pk},
        **({"suffix": "csv"} if route == "findings-overall" else {}),
        **({"number": 2} if route in ("version-reason", "change_reason") else {}),
        **{"system": c.entry.system_id, "question": c.question.key, "metric": "human"},
        **{"process": "one", "claim": 1, "round": round_.pk, "rater": c.rita.rater.pk},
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
