"""Every route against every role in every phase, with data in place that could leak."""

import io
import re
import zipfile

import pytest
from django.core import mail
from django.db import transaction
from django.test import Client
from django.urls import reverse

from leaderboard.models import Event, Task
from leaderboard.organizing import tasks
from leaderboard.organizing.findings import publishing
from leaderboard.participating import result_emails
from tests import texts
from tests.leaderboard.campaign import hours, upload, work
from tests.leaderboard.world import arguments, furnish, operations, routes

# ada owns the anonymous entry that the routes are about, and bob is her rival.
ROLES = (None, "eve", "bob", "ada", "olga")
ANYONE, SIGNED_IN, OWNER, ORGANIZER, NO_ONE = (set(ROLES[at:]) for at in (0, 1, 3, 4, 5))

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
        ],
        ORGANIZER,
    ),
}
API = {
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
}
FORM = {"name": "n", "slug": "s", "target_lang": "de", "label": "l", "higher_is_better": "true"}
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


def requests(c):
    """For each route: its name, who may use it, whether it is the task's, and a way to call it."""
    for name, needed in routes():
        path = reverse(name, kwargs={key: arguments(c, name)[key] for key in needed})

        def visit(role, query, path=path):
            response = c.client(role).get(address(path, query))
            return c.client(role).post(path) if response.status_code == 405 else response

        yield name, PAGES[name], "task" in needed, visit
    for name, (method, template, body) in operations():
        path = template.format(**arguments(c, name))

        def call(role, query, name=name, method=method, path=path, body=body):
            options = {"headers": c.token(role)}
            if "application/json" in body:
                options |= {"data": BODIES.get(name, {}), "content_type": "application/json"}
            elif body:
                options["data"] = FORM | {
                    key: upload(texts.output(1)) for key in ("file", "source")
                }
            return getattr(Client(), method)(address(path, query), **options)

        yield name, API[name], "{task}" in template, call


def address(path, query):
    return f"{path.replace('/en-de', '/later') if query == LATER else path}?{query}"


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
    """What each role must not see -> what it is, and the patterns that give it away."""
    final = "all" if phase == "open without scores" else "hidden"
    hidden = [
        system["score"]
        for ranking in c.rankings("olga", part=final)[:2]
        for system in ranking["systems"]
    ]
    numbers = "|".join(rf"\b{re.escape(form)}" for s in hidden for form in (f"{s:.2f}", str(s)[:9]))
    return {
        "reference": (texts.SECRET + "[0-9]", data(phase)),
        "hidden score": (f'(?<![xy12=]=")(?:{numbers})', ANYONE if phase in OVER else ORGANIZER),
        "anonymous name": ("Aurora|Alpha Lab|Hush-hush", ANYONE if phase in OVER else OWNER),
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
    if phase in OVER:
        publishing.publish(c.users["olga"], c.phase)
    work()
    sees_task = {"draft": ORGANIZER, "by invitation": OWNER | {"bob"}}.get(phase, ANYONE)
    kept, seen, faults = secrets(c, phase), set(), []
    for role in ROLES:
        c.client(role), c.token(role)
    for name, rule, of_task, call in requests(c):
        allowed = (rule(phase) if callable(rule) else rule) & (sees_task if of_task else ANYONE)
        for role in ROLES:
            usual = "part=all" if (role, phase) == ("olga", "open without scores") else ""
            # Organizers may see it all, and eve knows nothing that bob does not.
            more = {"olga": QUERIES[:2], "eve": []}.get(role, QUERIES)
            # The later phase keeps nothing from olga, so one stage shows that her pages work there.
            tries_later = role == "bob" or (role == "olga" and (phase == "open" or rule is source))
            later = [LATER] if of_task and tries_later else []
            for query in [usual, *later, *(more if name in WITH_QUERIES else ())]:
                with transaction.atomic():
                    events = Event.objects.count()
                    response = call(role, query)
                    if query == usual and is_let_in(response) != (role in allowed):
                        faults.append(f"{name} as {role}: {response.status_code}")
                    if not is_let_in(response) and Event.objects.count() != events:
                        faults.append(f"{name} as {role}: refused, but it changed something")
                    transaction.set_rollback(True)
                text = text_of(response)
                is_own_output = role == "ada" and name in ("submission-file", "submission-output")
                for what, (pattern, knowing) in kept.items():
                    if re.search(pattern, text) and not is_own_output:
                        seen.add(what)
                        if role not in knowing:
                            faults.append(f"{name}?{query} as {role} shows a {what}")
    assert faults == []
    shown = set(kept) - {"invitation", "split's secret"}
    assert seen >= shown, "the secrets must show to those who may see them"

    result_emails.send_due()
    work()
    bodies = [m.subject + m.body for m in mail.outbox if m.to == ["bob@example.org"]]
    assert bodies or phase == "draft"
    for pattern, knowing in kept.values():
        assert "bob" in knowing or not re.search(pattern, "\n".join(bodies))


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
