"""Every route against every role in every phase, with data in place that could leak."""

import io
import re
import zipfile
from itertools import product

import pytest
from django.core import mail
from django.db import transaction
from django.test import Client
from django.urls import reverse

from leaderboard.models import Assignment, Event, Item, Rater, Task
from leaderboard.organizing import tasks
from leaderboard.organizing.findings import publishing
from leaderboard.participating import result_emails
from leaderboard.rating import links
from tests import texts
from tests.leaderboard.campaign import hours, upload, work
from tests.leaderboard.world import OF_RATERS, arguments, furnish, operations, routes

# ada owns the anonymous entry that the routes are about, and bob is her rival.
# rita is a rater: she has a link and no account.
ROLES = ("rita", None, "eve", "bob", "ada", "olga")
ANYONE, SIGNED_IN, OWNER, ORGANIZER, NO_ONE = (set(ROLES[at:]) for at in (0, 2, 4, 5, 6))
RATER = {"rita"}

HIDING = {"board": "part", "anonymity": "all", "releases_data": True}
PHASES = {
    "draft": HIDING | {"visibility": "draft"},
    "by invitation": HIDING | {"visibility": "invitation"},
    "upcoming": HIDING | {"opens_at": 1},
    "open": HIDING,
    "open without scores": HIDING | {"board": "none"},
    "closed": HIDING | {"deadline": -1, "results_at": 1},
    "results": HIDING | {"deadline": -2, "results_at": -1, "releases_data": False},
    "released": HIDING | {"deadline": -2, "results_at": -1, "stays_open": True},
}
OVER = ("results", "released")
# Her own routes are tried in every phase. In these, rita also shows her link to all the others.
RATER_ROAMS = ("draft", "open")
# No rater can give this score, so no other number on a page is taken for it.
UNSEEN_SCORE = 7654321


def source(phase):
    return ORGANIZER if phase == "upcoming" else ANYONE


def scores(phase):
    return ORGANIZER if phase == "open without scores" else ANYONE


def data(phase):
    return ANYONE if phase == "released" else ORGANIZER


def when_over(who):
    return lambda phase: who(phase) if phase in OVER else NO_ONE


# route -> who is let in, if they can see the task at all
PAGES = {
    "home": ANYONE,
    "health": ANYONE,
    "api-docs": ANYONE,
    "status": NO_ONE,
    "setup": NO_ONE,  # with a wrong token
    "account": SIGNED_IN,
    "username": SIGNED_IN,
    "new-task": ORGANIZER,
    "new-task-from-bundle": ORGANIZER,
    "bundle": ORGANIZER,
    "export": ORGANIZER,
    "join": lambda phase: NO_ONE if phase == "draft" else ANYONE,
    "invitation": lambda phase: NO_ONE if phase == "draft" else ANYONE,
    **dict.fromkeys(OF_RATERS, RATER),  # The others come with a token that is nobody's.
    "task": ANYONE,
    "team": SIGNED_IN,
    "contact": SIGNED_IN,
    **dict.fromkeys(["new-team", "merge-team", "invited"], ORGANIZER),
    "ranking": ANYONE,
    "versions": ANYONE,
    "overall": ANYONE,
    "ranking-export": scores,
    "overall-export": scores,
    "system": scores,
    "pair": scores,
    "agreement": scores,
    "source": source,
    "example": source,
    "reference": data,
    "findings": when_over(lambda phase: ANYONE),
    "findings-overall": when_over(lambda phase: ANYONE),
    "findings-download": when_over(data),
    "submit": SIGNED_IN,
    "upload": SIGNED_IN,
    "review-upload": SIGNED_IN,  # It leads away from any upload but the visitor's own.
    "upload-columns": SIGNED_IN,  # So does this.
    "sources": source,
    "samples": source,
    "submission": OWNER,
    "submission-file": OWNER,
    "submission-output": lambda phase: OWNER | data(phase),
    # Only a test set with resegmentation has these. Its own tests try them as every role.
    **dict.fromkeys(["document-ids", "submission-cut"], NO_ONE),
    "edit-submission": OWNER,
    "edit-system": OWNER,
    "make-primary": OWNER,
    "withdraw": OWNER,
    "disqualify": ORGANIZER,
    "slot": ORGANIZER,
    "delete-baseline": ORGANIZER,
    **dict.fromkeys(["new-rated-entry", "rated-only", "rated-text"], ORGANIZER),
    **dict.fromkeys(
        [
            *("manage", "task-settings", "people", "log", "reveal", "publish", "manage-teams"),
            *("manage-team", "new-draft", "draft", "draft-columns", "new-corpus", "corpus"),
            *("corpus-columns", "training-data", "draw", "manage-test-set", "test-set-settings"),
            *("corrections", "outside-scores", "design", "drawn-lines", "overlap"),
            *("correction", "version-reason"),
            *("task-scores", "scores-preview", "outside-metric"),
            *("new-bulk-draft", "bulk-draft", "bulk-draft-columns"),
            *("new-phase", "overall-rules", "phase-settings"),
            *("questions", "new-question", "question"),
            *("remove-task", "remove-test-set"),
            *("scorers", "live-metric"),
            *("rounds", "new-round", "round", "round-rater", "round-settings", "close-round"),
            *("delete-round", "tie-break", "round-ratings"),
        ],
        ORGANIZER,
    ),
}
API = {
    **dict.fromkeys(["download_document_ids", "download_cut"], NO_ONE),  # as for the pages
    **dict.fromkeys(
        [
            *("list_tasks", "read_task", "list_findings", "list_test_sets", "read_test_set"),
            *("read_ranking", "read_overall_ranking", "list_phases"),
        ],
        ANYONE,
    ),
    **dict.fromkeys(["import_task", "import_bundle", "export_task"], ORGANIZER),
    "join_team": lambda phase: NO_ONE if phase == "draft" else SIGNED_IN,
    **dict.fromkeys(["change_own_team", "leave_team"], SIGNED_IN),
    **dict.fromkeys(["register_latecomer", "merge_team", "delete_team", "add_member"], ORGANIZER),
    **dict.fromkeys(["remove_member", "list_invited", "take_back_invitation"], ORGANIZER),
    "read_agreement": ANYONE,
    **dict.fromkeys(["add_rated_entry", "mark_as_only_rated", "let_metrics_score"], ORGANIZER),
    **dict.fromkeys(["set_rated_text", "remove_rated_text"], ORGANIZER),
    "list_questions": ANYONE,
    "list_versions": ANYONE,
    "list_systems": SIGNED_IN,
    **dict.fromkeys(["read_system", "change_system", "change_submission"], OWNER),
    **dict.fromkeys(["add_question", "change_question", "delete_question"], ORGANIZER),
    "download_source": source,
    "download_sources": source,
    **dict.fromkeys(["check_upload", "submit_upload"], SIGNED_IN),
    "check_file": lambda phase: SIGNED_IN & source(phase),
    **dict.fromkeys(["list_teams", "register_team", "submit", "list_submissions"], SIGNED_IN),
    **dict.fromkeys(["read_submission", "choose_primary", "withdraw"], OWNER),
    **dict.fromkeys(["undo_primary", "undo_withdrawal"], OWNER),
    **dict.fromkeys(["give_slot_back", "take_slot_back", "delete_baseline"], ORGANIZER),
    **dict.fromkeys(
        [
            *("create_task", "change_task", "add_organizer", "reveal_results", "read_log"),
            *("publish_findings", "decide_on_team", "add_test_set", "change_test_set"),
            "change_test_sets",
            *("upload_reference", "drop_segments", "upload_outside_scores", "disqualify"),
            *("correct_segment", "remove_reference", "upload_documents", "remove_documents"),
            *("upload_source", "remove_source"),
            *("remove_outside_scores", "change_reason", "restore_version"),
            *("upload_scores", "undo_scores"),
            *("add_phase", "change_phase", "delete_phase"),
            *("delete_task", "delete_test_set", "remove_organizer"),
            *("give_up_address", "rename_track"),
            *("claim_entry", "renew_claim", "post_scores", "post_failure", "stop_scorer"),
            *("list_rounds", "open_round", "read_round", "change_round", "close_round"),
            *("delete_round", "open_tie_break", "download_ratings"),
            *("add_raters", "change_rater", "remove_rater"),
            *("replace_rater_link", "revoke_rater_link"),
        ],
        ORGANIZER,
    ),
}
BODIES = {
    "create_task": {"slug": "new", "title": "New"},
    "add_phase": {"slug": "new", "title": "New"},
    "rename_track": {"old": "a", "new": "b"},
    "add_question": {"text": "New"},
    "add_organizer": {"account": "eve"},
    "register_team": {"name": "New"},
    "register_latecomer": {"account": "eve"},
    "add_member": {"account": "eve"},
    "merge_team": {"into": 0},
    "drop_segments": {"numbers": "3"},
    "correct_segment": {"segment": 3, "text": "Neu"},
    "remove_reference": {"based_on": 2},
    "change_reason": {"reason": "Typo"},
    "disqualify": {"reason": "Late"},
    "claim_entry": {"label": "Judge"},
    "post_failure": {"error": "Why"},
    "add_raters": {"names": ["New"]},
    "open_round": {"name": "New", "segments": 3},
}
FORM = {"name": "n", "slug": "s", "target_lang": "de", "label": "l", "higher_is_better": "true"}
OUTPUT = texts.output(1)
QUERIES = [
    "part=hidden",
    "part=all",
    "derived=1&contrastive=1",
    "metric=human&primary=1&pairs&answers=model&answers=budget",
    "q=geheim&figure=domain",
    "q=geheim",
]
# Each route is also asked for the phase that has not opened, and for its test set.
LATER = "phase=later"
# Each route of a round is also asked for the other one: the closed for the open, or the reverse.
OTHER_ROUND, ROUND_ID = "round=other", r"(?<=/rounds/)\d+"
# Some pages are also asked for the closed round's metric.
BY_ROUND = "metric=panel"
WITH_QUERIES = (
    *("ranking", "ranking-export", "overall", "overall-export", "versions", "system", "pair"),
    *("agreement", "read_ranking", "read_overall_ranking", "read_agreement"),
)


def test_the_table_has_every_route():
    assert set(dict(routes())) == set(PAGES)
    assert set(dict(operations())) == set(API)


@pytest.fixture
def world(campaign, mail_server):
    return furnish(campaign)


def add_a_later_phase(c):
    """Add a phase that has not opened, so that its source is one more thing that could leak."""
    c.add_phase("later", opens_at=hours(100))
    sources = [f"Forthcoming {line}" for line in texts.sources()]
    c.add_test_set("later", sources=sources, phase="later")


def path_of(c, name, needed, **others):
    values = arguments(c, name) | others
    return reverse(name, kwargs={key: values[key] for key in needed})


def requests(c):
    """For each route: its name, who may use it, its path, if it is the task's, and its call."""
    clients = {role: c.client(role) for role in ANYONE - RATER}
    headers = {role: c.token(role) for role in ANYONE - RATER}
    # She has any cookie that her page sets, and offers her token wherever she goes.
    headers["rita"] = {"Authorization": f"Bearer {c.rita.token}"}
    clients["rita"] = Client(headers=headers["rita"])
    assert clients["rita"].get(links.path_of(c.rita.token)).status_code == 200
    for name, needed in routes():
        path = path_of(c, name, needed)

        def visit(role, query, path=path):
            own = path if role == "rita" else path.replace(c.rita.token, c.rita.token[::-1])
            response = clients[role].get(address(c, own, query))
            if response.status_code == 405:
                return clients[role].post(address(c, own, query))
            return response

        yield name, PAGES[name], path, "task" in needed, visit
    for name, (method, template, body) in operations():
        path = template.format(**arguments(c, name))

        def call(role, query, name=name, method=method, path=path, body=body):
            options = {"headers": headers[role]}
            if "application/json" in body:
                options |= {"data": BODIES.get(name, {}), "content_type": "application/json"}
            elif body:
                options["data"] = FORM | {key: upload(OUTPUT) for key in ("file", "source")}
            return getattr(clients[None], method)(address(c, path, query), **options)

        yield name, API[name], path, "{task}" in template, call


def address(c, path, query):
    if query == LATER:
        path = path.replace("/en-de", "/later")
    if query == OTHER_ROUND:
        both = {c.open_round.pk, c.closed_round.pk}
        path = re.sub(ROUND_ID, lambda found: str(*both - {int(found[0])}), path)
    return f"{path}?{query}"


def other_queries(name, path, rule, role, phase, *, of_task):
    """What a role asks a route for, besides the usual. These replies are checked for secrets."""
    # Organizers may see it all, and eve and rita know nothing that bob does not.
    more = {"olga": QUERIES[:2], "eve": [], "rita": []}.get(role, QUERIES)
    yield from more if name in WITH_QUERIES else ()
    # The later phase keeps nothing from olga, so one stage shows that her pages work there.
    if of_task and (role == "bob" or (role == "olga" and (phase == "open" or rule is source))):
        yield LATER
    if re.search(ROUND_ID, path) and phase == "open" and role in ("rita", "bob", "olga"):
        yield OTHER_ROUND
    if (role, name) in (("bob", "ranking"), ("bob", "system"), ("bob", "pair"), ("olga", "pair")):
        yield BY_ROUND


def text_of(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode() + str(response.headers)


def is_let_in(response):
    assert response.status_code < 500
    to_sign_in = response.status_code == 302 and response.url.startswith("/accounts/")
    return response.status_code not in (401, 403, 404) and not to_sign_in


def secrets(c, phase):
    """What is secret -> the pattern that gives it away, and who may see it.

    Here `RATER` stands for rita on her own routes. Elsewhere she may see what anyone may.
    """
    final = "all" if phase == "open without scores" else "hidden"
    hidden = [
        system["score"]
        for ranking in c.rankings("olga", part=final)
        if ranking["metric"] in ("bleu", "chrf", "panel")
        for system in ranking["systems"]
    ]
    numbers = "|".join(rf"\b{re.escape(form)}" for s in hidden for form in (f"{s:.2f}", str(s)[:9]))
    public = ANYONE if phase in OVER else ORGANIZER
    passage = c.rita.assignment.passage
    others = c.ravi.assignment.items.values_list("text", flat=True)
    references = {texts.reference()[at] for at in passage.positions}
    references -= {text for outputs in passage.outputs.values() for text in outputs}
    digests = Rater.objects.values_list("digest", flat=True)
    return {
        "reference or output": (texts.SECRET + "[0-9]", data(phase) | RATER),
        "reference of her passage": ("|".join(references), data(phase) - RATER),
        "text of another's passage": ("|".join(others), data(phase) - RATER),
        "marked error": ('class="marked-error |start_i', data(phase) - RATER),
        "score of an open round": ("7,?654,?321", RATER),
        "open round's name": ("Undecided", ORGANIZER),
        "raters' instructions": ("Read it aloud", ORGANIZER | RATER),
        "rater's name": ("Rita Reads", ORGANIZER | RATER),
        "other rater's name": ("Ravi Rates|Rudi Rests", ORGANIZER),
        "rater's link": (c.rita.token, RATER),
        "other link, or a hash": ("|".join([c.ravi.token, c.rudi.token, *digests]), NO_ONE),
        # A rater is not told even the names that are public.
        "system's name": ("Borealis|Beta Works", ANYONE - RATER),
        "hidden score": (f'(?<![xy12=]=")(?:{numbers})', public - RATER),
        "anonymous name": ("Aurora|Alpha Lab|Hush-hush", (public | OWNER) - RATER),
        "later source": ("Forthcoming", ORGANIZER),
        "anonymous answer": ("Telltale", ANYONE if phase in OVER else OWNER),
        "private answer": ("Confidential", OWNER),
        "consensus": ("Consensus", data(phase)),
        "invitation": (f"{c.alpha.invitation}", OWNER),
        "split's secret": (c.test_set.split.secret, NO_ONE),
    }


@pytest.mark.parametrize("phase", PHASES)
def test_each_role_reaches_only_what_it_may(world, phase):
    c = world
    c.set(**{k: hours(v) if type(v) is int else v for k, v in PHASES[phase].items()})
    add_a_later_phase(c)
    answered = Item.objects.filter(assignment__round_rater__round=c.open_round).exclude(scores=[])
    answered.update(scores=[UNSEEN_SCORE])
    if phase in OVER:
        publishing.publish(c.users["olga"], c.phase)
    work()
    sees_task = {"draft": ORGANIZER, "by invitation": OWNER | {"bob"}}.get(phase, ANYONE)
    kept, seen, faults = secrets(c, phase), set(), []
    events = Event.objects.count()
    for name, rule, path, of_task, call in requests(c):
        allowed = (rule(phase) if callable(rule) else rule) & (sees_task if of_task else ANYONE)
        if path.startswith("/api/v1/tasks"):
            allowed -= RATER  # The API refuses a token that it does not know.
        for role in ROLES if name in OF_RATERS or phase in RATER_ROAMS else ROLES[1:]:
            usual = "part=all" if (role, phase) == ("olga", "open without scores") else ""
            reader = None if role == "rita" and name not in OF_RATERS else role
            for query in [usual, *other_queries(name, path, rule, role, phase, of_task=of_task)]:
                with transaction.atomic():
                    response = call(role, query)
                    if query == usual and is_let_in(response) != (role in allowed):
                        faults.append(f"{name} as {role}: {response.status_code}")
                    if not is_let_in(response) and Event.objects.count() != events:
                        faults.append(f"{name} as {role}: refused, but it changed something")
                    transaction.set_rollback(True)
                text = text_of(response)
                is_own_output = role == "ada" and name in ("submission-file", "submission-output")
                for what, (pattern, knowing) in kept.items():
                    if is_own_output or (reader in knowing and what in seen):
                        continue
                    if re.search(pattern, text):
                        seen.add(what)
                        if reader not in knowing:
                            faults.append(f"{name}?{query} as {role} shows a {what}")
    assert not faults, "\n".join(faults)
    shown = set(kept) - {"invitation", "split's secret", "other link, or a hash"}
    assert seen >= shown, "the secrets must show to those who may see them"

    result_emails.send_due()
    work()
    bodies = [m.subject + m.body for m in mail.outbox if m.to == ["bob@example.org"]]
    assert bodies or phase == "draft"
    for pattern, knowing in kept.values():
        assert "bob" in knowing or not re.search(pattern, "\n".join(bodies))


def test_a_link_opens_its_own_work_and_no_other_whoever_holds_it(world, monkeypatch):
    c, needed, now = world, dict(routes()), hours(0)
    monkeypatch.setattr("django.utils.timezone.now", lambda: now)  # A page may tell the time.

    def replies(role, name, **others):
        """Ask for the page, and send what its form and its script would."""
        client, path = c.client(role), path_of(c, name, needed[name], **others)
        yield client.get(path)
        yield client.post(path, {"score-1-1": 1, "score-2-1": 2})
        yield client.post(path, {"place": 1, "scores": [3], "revision": 2**50}, "application/json")

    def work_done():
        return list(Item.objects.values()), list(Assignment.objects.values())

    def assert_refused(names, **others):
        for role, name in product(ROLES[1:], names):
            for reply in replies(role, name, **others):
                assert reply.status_code in (404, 405), (role, name, others)
                assert not re.search(f"{texts.SECRET}|source sentence|Ravi", reply.text)
        assert work_done() == before

    before, of_a_passage = work_done(), ["rate-screen", "rate-answer"]
    for name in ("rate", "rate-screen"):  # An account adds nothing to what a link shows.
        assert len({next(replies(role, name)).text for role in ROLES[1:]}) == 1
    assert_refused(OF_RATERS, token=c.rita.token[:-1])
    assert_refused(OF_RATERS, token=c.rita.rater.digest)
    assert_refused(of_a_passage, pk=c.ravi.assignment.pk)
    assert_refused(of_a_passage, token=c.rudi.token)
    assert_refused(["rate-next"], token=c.rudi.token, pk=c.closed_round.pk)
    for name, statuses in (("rate-screen", [200, 302]), ("rate-answer", [405, 400, 200])):
        assert [reply.status_code for reply in replies(None, name)][: len(statuses)] == statuses
    assert work_done() != before, "the same requests must work for the passage's own rater"

    before = work_done()
    links.revoke(c.rita.rater)
    assert_refused(OF_RATERS)


def test_rows_of_hidden_entries_follow_arrival_and_not_score(entered):
    entered.submit("ada", "Best and last", 0)
    entered.set(board="none")
    page = entered.page("/tasks/mt/en-de/")
    assert entered.rankings() == []
    order = ["Aurora", "Borealis", "Weak", "Best and last"]
    assert sorted(order, key=page.index) == order


def test_equal_anonymous_entries_are_not_ordered_by_their_names(campaign):
    campaign.set(anonymity="all")
    first, second = campaign.submit("ada", "Zulu"), campaign.submit("bob", "Alfa")
    ids = [system["id"] for system in campaign.rankings()[0]["systems"]]
    assert ids == sorted([str(first.pk), str(second.pk)])


def test_an_organizer_of_another_task_is_an_outsider_here(entered):
    entered.users["eve"].organized_tasks.add(tasks.create(None, Task(slug="own", title="Own")))
    client = entered.client("eve")
    assert client.get("/manage/mt/").status_code == 403
    assert client.get(f"/manage/own/teams/{entered.alpha.pk}/").status_code == 404
    assert client.get("/manage/own/test-sets/en-de/corrections/").status_code == 404


def test_the_admin_is_closed_to_organizers(campaign):
    assert campaign.client("olga").get("/admin/", follow=True).status_code == 403


def test_a_release_waits_until_nobody_can_submit(campaign):
    def is_released(**settings):
        campaign.set(**settings)
        return campaign.client().get("/tasks/mt/en-de/references/1").status_code == 200

    assert not is_released(releases_data=True, deadline=hours(1))
    assert not is_released(deadline=hours(-2), results_at=hours(2))
    campaign.api("olga", "patch", f"/mt/teams/{campaign.beta.pk}", {"extension": hours(1)})
    assert not is_released(results_at=None)
    assert is_released(deadline=None)
    assert not is_released(deadline=hours(-2))
    campaign.api("olga", "patch", f"/mt/teams/{campaign.beta.pk}", {"extension": hours(-1)})
    assert is_released()
