"""Every button and every API call that changes something, with what it takes to succeed."""

import io
import json
import zipfile
from dataclasses import dataclass, field

from leaderboard.models import Job, Mail, Task, TrainingData, User
from leaderboard.organizing import phases, rated_entries
from leaderboard.organizing.bulk_drafts.table import key_of
from leaderboard.participating import teams
from tests import texts
from tests.leaderboard import corrections, rounds
from tests.leaderboard.campaign import hours, upload
from tests.leaderboard.scorers import PlayedScorer, press

SET = "/mt/test-sets/en-de"


def archive(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for name, lines in files.items():
            zipped.writestr(name, texts.encoded(lines))
    return upload(content.getvalue(), "files.zip")


OUTPUT = upload(texts.output(0.35, 9), "en-de.txt")
COPY = upload(texts.sources())
TABLE = upload([f"{a}\t{b}" for a, b in zip(texts.sources(9), texts.reference(9), strict=True)])
BEAMS = upload([json.dumps({"a": one, "b": f"{one}!"}) for one in texts.output(0.3)], "de.jsonl")
DOCUMENTS = upload([f"document {number // 7}" for number in range(120)])
LINKS = upload([f"https://example.org/{number}.wav" for number in range(120)])
RATINGS = upload([f"Aurora\t{number}\t{number % 3}" for number in range(1, 121)])
MORE_RATINGS = upload(["system\tsegment\tHuman", "Weak\t1\t3"], "more.tsv")
PAIR = {"source.txt": texts.sources(), "ref.txt": texts.reference()}
TEST_SET = ['slug = "new"', 'target_lang = "de"', 'source = "source.txt"']
BUNDLE = archive(PAIR | {"task.toml": ["[[test_sets]]", *TEST_SET]})
NEW = {"title": "New", "slug": "new", "target_lang": "de"}
NEW_ROW = {f"{key_of('source.txt')}-{name}": value for name, value in NEW.items()}
SCREEN = {"score-1-1": 10, "score-2-1": 20}
SCORES = {"file": RATINGS, "label": "Other", "higher_is_better": "True"}


@dataclass(frozen=True)
class Action:
    """`first` prepares the campaign, and may return the page's path or some of the route's ids."""

    route: str
    by: str | None  # A rater has no account.
    button: str = ""  # An API call has none.
    sent: dict = field(default_factory=dict)
    first: object = None
    # To press it on a page that was opened anew means to have it done once more.
    can_be_meant_again: bool = False
    # The button is on the page that this one leads to, which has no address of its own.
    after: str = ""


def by_api(by, method, path, body=None):
    def call(c):
        filled = path.format(entry=f"{SET}/submissions/{c.entry.pk}", alpha=c.alpha.pk)
        assert c.api(by, method, filled, body).status_code < 300

    return call


def led_to(by, path, **sent):
    def post(c):
        for value in sent.values():
            getattr(value, "seek", int)(0)
        return c.client(by).post(path, sent).url

    return post


def failed(kind, target=lambda c: c.entry):
    def fail(c):
        User.objects.filter(username="olga").update(is_staff=True)
        Job.objects.update_or_create(kind=kind, target=target(c).pk, defaults={"state": "failed"})

    return fail


def with_unsent_mail(c):
    User.objects.filter(username="olga").update(is_staff=True)
    Mail.objects.create(recipient="ada@example.org", subject="Stuck", body="")
    Job.objects.update_or_create(kind="mail", target=0, defaults={"state": "failed"})


def with_password(c):
    c.users["eve"].set_password("secret words")
    c.users["eve"].save()


def with_terms(c):
    Task.objects.update(terms="Be fair.")


def with_invited(c):
    Task.objects.update(visibility="invitation")
    c.task.invited.add(c.users["eve"])
    return {"username": "eve"}


def with_empty_team(c):
    team = teams.register(c.role("eve"), "Empty")
    return {"pk": team.pk, "team": team.pk}


def with_spare_phase(c):
    return {"phase": c.add_phase("spare").slug}


def revealed(c):
    phases.reveal_now(c.users["olga"], c.phase)
    Job.objects.update(state="done")


def at_the_baseline(c):
    pk = c.test_set.submissions.get(name="Weak").pk
    return {"pk": pk, "submission": pk}


def at_a_rated_entry(c):
    text = rated_entries.reference_text(c.test_set, 1)
    pk = rated_entries.add(c.users["olga"], c.test_set, "refA", text).pk
    return {"pk": pk, "submission": pk}


def at_a_preview(c):
    sent = {"action": "drop", "drop-numbers": "3", "drop-preview": "True"}
    return led_to("olga", f"/manage{SET}/corrections/", **sent)(c)


def at_an_overtaken_preview(c):
    path = at_a_preview(c)
    corrections.set_scored(c.users["olga"], c.test_set, "4", False)
    return path


def without_training_data(c):
    TrainingData.objects.all().delete()


def at_the_merge(c):
    return f"/manage/mt/teams/{c.alpha.pk}/merge/?into={c.beta.pk}"


SUBMIT, UPLOADS = "/tasks/mt/en-de/submit/", "/manage/mt/uploads/new/"
at_a_review = led_to("ada", "/submit/mt/", file=OUTPUT, name="New")
at_a_warning = led_to("ada", SUBMIT, file=COPY, name="Copy", ask_first="1")
at_a_review_of_a_table = led_to("ada", "/submit/mt/", file=BEAMS, name="New")
at_a_choice = led_to("ada", SUBMIT, file=BEAMS, name="New", ask_first="1", choose="on")
at_a_table = led_to("olga", UPLOADS, source=TABLE, choose="on")
at_a_corpus_table = led_to("olga", "/manage/mt/corpora/new/", source=TABLE, choose="on")
at_scores = led_to("olga", f"/manage{SET}/outside-scores/", scores=MORE_RATINGS)
withdrawn = by_api("ada", "post", "{entry}/withdraw")
chosen = by_api("ada", "post", "{entry}/primary")
slot_given_back = by_api("olga", "post", "{entry}/slot")
with_eve_organizing = by_api("olga", "post", "/mt/organizers", {"account": "eve"})
disqualified = by_api("olga", "post", "{entry}/disqualify", {"reason": "Late"})
hidden = by_api("olga", "patch", SET, {"hidden": True})
archived = by_api("olga", "patch", "/mt", {"archived": True})
with_a_track = by_api("olga", "patch", "/mt", {"tracks": ["opn"]})
moved = by_api("olga", "patch", "/mt", {"slug": "moved"})
declined = by_api("olga", "patch", "/mt/teams/{alpha}", {"approved": False})


def extended(c):
    by_api("olga", "patch", "/mt/teams/{alpha}", {"extension": hours(7)})(c)


def system_is_primary(c):
    by_api("ada", "patch", f"/mt/systems/{c.entry.system_id}", {"primary": True})(c)


def with_a_claim(c):
    return {"claim": PlayedScorer(c).claim()["claim"]}


def with_a_failed_claim(c):
    PlayedScorer(c).fail(with_a_claim(c))


def without_the_live_metric(c):
    press(c, "remove")


def at_the_closed_round(c):
    return dict.fromkeys(["pk", "round"], c.closed_round.pk)


def at_an_idle_rater(c):
    return {"rater": c.rudi.rater.pk, "token": c.rudi.token}


def to_the_rater(method, ending="", body=None):
    def call(c):
        path = f"{SET}/rounds/{c.open_round.pk}/raters/{c.rita.rater.pk}{ending}"
        by_api("olga", method, path, body)(c)

    return call


def at_the_last_screen(c):
    rounds.answer(c.rita.assignment, lambda item: 50)
    return {"number": 3}


left_out = to_the_rater("patch", body={"left_out": True})
revoked = to_the_rater("delete", "/link")


def columns_of(prepare):
    return lambda c: prepare(c) + "columns/"


BUTTONS = [
    Action("account", "ada", "Make a token", {"name": "laptop"}),
    Action("account", "ada", "Revoke"),
    Action("account", "eve", "Delete my account", {"password": "secret words"}, with_password),
    Action("username", "ada", "Change the username", {"username": "ada2"}),
    Action("status", "olga", "Retry", first=failed("rank", lambda c: c.test_set)),
    Action("status", "olga", "Dismiss", first=failed("rank", lambda c: c.test_set)),
    Action("status", "olga", "Discard the unsent email", first=with_unsent_mail),
    Action("new-task", "olga", "Create the task", NEW),
    Action("new-task-from-bundle", "olga", "Import", {"slug": "new", "file": BUNDLE}),
    Action("submit", "ada", "Submit", {"file": OUTPUT, "name": "New"}),
    Action("submit", "ada", "Submit", {"file": COPY, "name": "Held"}),
    Action("upload", "ada", "Upload and review", {"file": OUTPUT, "name": "New"}),
    Action("review-upload", "ada", "Submit", first=at_a_review),
    Action("review-upload", "ada", "Discard the upload", first=at_a_review),
    Action("review-upload", "ada", "Submit anyway", first=at_a_warning),
    Action("review-upload", "ada", "Choose the columns", first=at_a_review_of_a_table),
    Action("upload-columns", "ada", "Go on", {"output": "b"}, at_a_choice),
    Action("upload-columns", "ada", "Discard the upload", first=at_a_choice),
    Action("submission", "ada", "Choose as the primary system"),
    Action("submission", "ada", "Undo the choice", first=chosen),
    Action("submission", "ada", "Withdraw"),
    Action("submission", "ada", "Undo the withdrawal", first=withdrawn),
    Action("submission", "olga", "Withdraw this entry"),
    Action("submission", "olga", "Give the slot back"),
    Action("submission", "olga", "Count it again", first=slot_given_back),
    Action("submission", "olga", "Disqualify this entry", {"reason": "Late"}),
    Action("submission", "olga", "Save the reason", {"reason": "Later"}, disqualified),
    Action("submission", "olga", "Reinstate", first=disqualified),
    Action("submission", "olga", "Delete this baseline for good", first=at_the_baseline),
    Action("submission", "olga", "Mark as only rated", first=at_the_baseline),
    Action("submission", "olga", "Let the metrics score it", first=at_a_rated_entry),
    Action("new-rated-entry", "olga", "Add the entry", {"name": "refA", "text": "1"}),
    Action("rated-text", "olga", "Save the text", {"text": "none"}, at_a_rated_entry),
    Action("edit-submission", "ada", "Save", {"name": "Renamed"}),
    Action("edit-system", "ada", "Save", {"name": "Renamed"}),
    Action("edit-system", "ada", "Make it primary"),
    Action("edit-system", "ada", "Undo the choice", first=system_is_primary),
    Action("team", "eve", "Register", {"name": "New"}),
    Action("team", "ada", "Save", {"name": "Renamed"}),
    Action("team", "ada", "Send invitations", {"addresses": "x@example.org"}),
    Action("team", "ada", "Replace the link"),
    Action("team", "ada", "Accept the terms", first=with_terms),
    Action("team", "abe", "Leave the team"),
    Action("join", "eve", "Join the team"),
    Action("join", "bob", "Merge and join the team", first=lambda c: {"token": c.alpha.invitation}),
    Action("invitation", "eve", "Accept the invitation"),
    Action("contact", "ada", "Send the message", {"text": "Help"}),
    Action("manage", "olga", "Reveal the results now"),
    Action("manage", "olga", "Discard"),
    Action("publish", "olga", "Publish the findings", first=revealed),
    Action("task-settings", "olga", "Save", {"title": "Renamed", "slug": "moved"}),
    Action("task-settings", "olga", "Rename the track", {"new": "open"}, with_a_track),
    Action("remove-task", "olga", "Give it up", first=moved),
    Action("people", "olga", "Add an organizer", {"account": "eve"}),
    Action("people", "eve", "Remove", first=with_eve_organizing),
    Action("people", "olga", "Send invitations", {"addresses": "x@example.org"}, with_invited),
    Action("people", "olga", "Replace the link", first=with_invited, can_be_meant_again=True),
    Action("invited", "olga", "Take back", first=with_invited),
    Action("remove-task", "olga", "Archive the task"),
    Action("remove-task", "olga", "Take it out of the archive", first=archived),
    Action("remove-task", "olga", "Delete the task", {"confirm": "mt"}),
    Action("bundle", "olga", "Import", {"file": BUNDLE}),
    Action("new-phase", "olga", "Add the phase", NEW),
    Action("phase-settings", "olga", "Save", {"slug": "moved"}),
    Action("phase-settings", "olga", "Delete the phase", first=with_spare_phase),
    Action("overall-rules", "olga", "Save", {"counted": "other"}),
    Action("scorers", "olga", "Make a token", {"name": "gpu"}),
    Action("scorers", "olga", "Revoke", first=with_a_claim),
    Action("live-metric", "olga", "Save", {"label": "Renamed"}, with_a_claim),
    Action("live-metric", "olga", "Try the failed entries again", first=with_a_failed_claim),
    Action("live-metric", "olga", "Make it official", first=with_a_claim),
    Action("live-metric", "olga", "Score all again", first=with_a_claim),
    Action("live-metric", "olga", "Remove", first=with_a_claim),
    Action("live-metric", "olga", "Allow it again", first=without_the_live_metric),
    Action("questions", "olga", "Move up"),
    Action("new-question", "olga", "Add the question", {"text": "Size"}),
    Action("question", "olga", "Save", {"text": "Base model"}),
    Action("question", "olga", "Delete the question", {"delete-discard_answers": "on"}),
    Action("new-team", "olga", "Register the team", {"account": "eve"}),
    Action("manage-team", "olga", "Remove"),
    Action("manage-team", "olga", "Add to the team", {"account": "eve"}),
    Action("manage-team", "olga", "Save the extension", {"until": f"{hours(7):%Y-%m-%dT%H:%M}"}),
    Action("manage-team", "olga", "Take the extension back", first=extended),
    Action("manage-team", "olga", "Save", {"name": "Renamed"}),
    Action("manage-team", "olga", "Decline"),
    Action("manage-team", "olga", "Approve", first=declined),
    Action("manage-team", "olga", "Save the reason", {"reason": "Late"}, declined),
    Action("manage-team", "olga", "Delete", first=with_empty_team),
    Action("merge-team", "olga", "Merge the teams", first=at_the_merge),
    Action("new-draft", "olga", "Upload and preview", {"source": OUTPUT}),
    Action("draft", "olga", "Create the test set", NEW),
    Action("draft", "olga", "Discard the upload"),
    Action("draft-columns", "olga", "Go on", first=columns_of(at_a_table)),
    Action("new-bulk-draft", "olga", "Upload and review", {"uploads": BUNDLE}),
    Action("bulk-draft", "olga", "Create the test sets", NEW_ROW),
    Action("bulk-draft", "olga", "Save and check again", NEW_ROW),
    Action("bulk-draft-columns", "olga", "Leave this test set out"),
    Action("bulk-draft-columns", "olga", "Discard the whole upload"),
    Action("new-corpus", "olga", "Upload", {"source": OUTPUT, "references": COPY}),
    Action("corpus-columns", "olga", "Go on", first=columns_of(at_a_corpus_table)),
    Action("corpus", "olga", "Draw and preview", {"size": "5"}),
    Action("corpus", "olga", "Prepare the training data", first=without_training_data),
    Action("corpus", "olga", "Delete the training data"),
    Action("corpus", "olga", "Rename the corpus", {"name": "News"}),
    Action("corpus", "olga", "Delete the corpus"),
    Action("draw", "olga", "Create the test set", NEW),
    Action("draw", "olga", "Discard this draw"),
    Action("manage-test-set", "olga", "Add the copied source"),
    Action("manage-test-set", "olga", "Add the consensus"),
    Action("manage-test-set", "olga", "Try the failed jobs again", first=failed("score")),
    Action("test-set-settings", "olga", "Save", {"slug": "moved", "metrics": "bleu"}),
    Action("corrections", "olga", "Upload and preview", {"upload-file": OUTPUT}),
    Action(
        "corrections", "olga", "Preview the correction", {"edit-segment": 3, "edit-wording": "A"}
    ),
    Action("corrections", "olga", "Preview the removal"),
    Action("corrections", "olga", "Preview the change", {"drop-numbers": "3"}),
    Action("corrections", "olga", "Preview the documents", {"documents-file": DOCUMENTS}),
    Action("corrections", "olga", "Preview going back"),
    Action("correction", "olga", "Apply", first=at_a_preview),
    Action("correction", "olga", "Discard", first=at_a_preview),
    Action("correction", "olga", "Preview it again", first=at_an_overtaken_preview),
    Action("version-reason", "olga", "Save the reason", {"reason": "Typo"}),
    Action("outside-scores", "olga", "Upload and preview", {"scores": RATINGS}),
    Action("outside-scores", "olga", "Undo"),
    Action("task-scores", "olga", "Upload and preview", {"scores": RATINGS}),
    Action("scores-preview", "olga", "Add the scores", first=at_scores),
    Action("scores-preview", "olga", "Update the preview", {"replace": "on"}, at_scores),
    Action("scores-preview", "olga", "Discard the files", first=at_scores),
    Action("outside-metric", "olga", "Save", {"label": "People"}),
    Action("outside-scores", "olga", "Remove Human"),
    Action("remove-test-set", "olga", "Hide the test set"),
    Action("remove-test-set", "olga", "Show the test set", first=hidden),
    Action("remove-test-set", "olga", "Delete the test set", {"confirm": "en-de"}),
    Action("design", "olga", "Draw the public part again", can_be_meant_again=True),
    Action("design", "olga", "Check for overlap", {"file": OUTPUT}),
    Action("overlap", "olga", "Delete this check"),
    Action("new-round", "olga", "Open the round", {"segments": 6}, after="Estimate the work"),
    Action("round", "olga", "Add", {"unnamed": 1}),
    Action("round", "olga", "Open a tie-break", first=at_the_closed_round),
    Action("round-settings", "olga", "Save", {"instructions": "Take your time."}),
    Action("round-settings", "olga", "Save", {"name": "Jury", "official": 0}, at_the_closed_round),
    Action("close-round", "olga", "Close the round", {"official": 0}),
    Action("delete-round", "olga", "Delete the round"),
    Action("delete-round", "olga", "Delete the round", first=at_the_closed_round),
    Action("round-rater", "olga", "Save", {"name": "Renamed"}),
    Action("round-rater", "olga", "Leave them out"),
    Action("round-rater", "olga", "Leave them out", first=at_the_closed_round),
    Action("round-rater", "olga", "Count them again", first=left_out),
    Action("round-rater", "olga", "Remove from the round", first=at_an_idle_rater),
    Action("round-rater", "olga", "Replace the link"),
    Action("round-rater", "olga", "Revoke the link"),
    Action("round-rater", "olga", "Make a new link", first=revoked),
    Action("rate", None, "Start rating", first=at_an_idle_rater),
    Action("rate-screen", None, "Next", SCREEN),
    Action("rate-screen", None, "Back", SCREEN, at_the_last_screen),
    Action("rate-screen", None, "Next passage", SCREEN, at_the_last_screen),
]

CALLS = [
    Action("create_task", "olga", sent={"slug": "new", "title": "New"}),
    Action("change_task", "olga", sent={"slug": "moved", "archived": True}),
    Action("delete_task", "olga", sent={"confirm": "mt"}),
    Action("give_up_address", "olga", first=moved),
    Action("rename_track", "olga", sent={"old": "opn", "new": "open"}, first=with_a_track),
    Action("import_task", "olga", sent={"slug": "new", "file": BUNDLE}),
    Action("import_bundle", "olga", sent={"file": BUNDLE}),
    Action("add_organizer", "olga", sent={"account": "eve"}),
    Action("remove_organizer", "eve", first=with_eve_organizing),
    Action("reveal_results", "olga"),
    Action("publish_findings", "olga", first=revealed),
    Action("add_phase", "olga", sent={"slug": "new", "title": "New"}),
    Action("change_phase", "olga", sent={"slug": "moved"}),
    Action("delete_phase", "olga", first=with_spare_phase),
    Action("register_team", "eve", sent={"name": "New"}),
    Action("register_latecomer", "olga", sent={"account": "eve"}),
    Action("decide_on_team", "olga", sent={"approved": False, "extension": hours(7)}),
    Action("delete_team", "olga", sent={"confirm": True}, first=with_empty_team),
    Action("merge_team", "olga", sent={"into": "BETA", "confirm": True}),
    Action("join_team", "eve"),
    Action("change_own_team", "ada", sent={"name": "Renamed"}),
    Action("leave_team", "abe"),
    Action("add_member", "olga", sent={"account": "eve"}),
    Action("remove_member", "olga"),
    Action("take_back_invitation", "olga", first=with_invited),
    Action("add_test_set", "olga", sent={**NEW, "source": COPY}),
    Action("change_test_sets", "olga", sent={"metrics": ["chrf"]}),
    Action("change_test_set", "olga", sent={"slug": "moved", "hidden": True, "seed": 5}),
    Action("delete_test_set", "olga", sent={"confirm": "en-de"}),
    Action("upload_reference", "olga", sent={"file": OUTPUT}),
    Action("correct_segment", "olga", sent={"segment": 3, "text": "Neu"}),
    Action("remove_reference", "olga", sent={"based_on": 2}),
    Action("drop_segments", "olga", sent={"numbers": "3"}),
    Action("upload_documents", "olga", sent={"file": DOCUMENTS}),
    Action("remove_documents", "olga"),
    Action("upload_source", "olga", sent={"file": LINKS}),
    Action("remove_source", "olga"),
    Action("upload_outside_scores", "olga", sent=SCORES),
    Action("remove_outside_scores", "olga"),
    Action("upload_scores", "olga", sent=SCORES | {"test_set": "en-de"}),
    Action("undo_scores", "olga"),
    Action("change_reason", "olga", sent={"reason": "Typo"}),
    Action("restore_version", "olga"),
    Action("submit", "ada", sent={"file": OUTPUT, "name": "New", "primary": True}),
    Action("submit_upload", "ada", sent={"file": OUTPUT, "name": "New", "primary": True}),
    Action("change_submission", "ada", sent={"name": "Renamed", "separate": True}),
    Action("delete_baseline", "olga", first=at_the_baseline),
    Action("add_rated_entry", "olga", sent={"name": "refA", "reference": 1}),
    Action("mark_as_only_rated", "olga", first=at_the_baseline),
    Action("let_metrics_score", "olga", first=at_a_rated_entry),
    Action("set_rated_text", "olga", sent={"file": OUTPUT}, first=at_a_rated_entry),
    Action("remove_rated_text", "olga", first=at_a_rated_entry),
    Action("choose_primary", "ada"),
    Action("undo_primary", "ada", first=chosen),
    Action("withdraw", "ada"),
    Action("undo_withdrawal", "ada", first=withdrawn),
    Action("disqualify", "olga", sent={"reason": "Late"}),
    Action("give_slot_back", "olga"),
    Action("take_slot_back", "olga", first=slot_given_back),
    Action("change_system", "ada", sent={"name": "Renamed", "primary": True}),
    Action("claim_entry", "olga", sent={"label": "Judge"}),
    Action("post_scores", "olga", sent={"file": upload([[1] * 120])}, first=with_a_claim),
    Action("post_failure", "olga", sent={"error": "Why"}, first=with_a_claim),
    Action("stop_scorer", "olga", first=with_a_claim),
    Action("add_question", "olga", sent={"text": "Size"}),
    Action("change_question", "olga", sent={"text": "Base model", "position": 2}),
    Action("delete_question", "olga", sent={"discard_answers": True}),
    Action("open_round", "olga", sent={"name": "New", "segments": 6, "reference": 1}),
    Action("open_tie_break", "olga"),
    Action("change_round", "olga", sent={"name": "Jury"}, first=at_the_closed_round),
    Action("close_round", "olga", sent={"official": True}),
    Action("delete_round", "olga", first=at_the_closed_round),
    Action("add_raters", "olga", sent={"names": ["New"]}),
    Action("change_rater", "olga", sent={"team": "BETA", "left_out": True}),
    Action("remove_rater", "olga", first=at_an_idle_rater),
    Action("replace_rater_link", "olga", sent={"replaces": 1}),
    Action("revoke_rater_link", "olga"),
]
