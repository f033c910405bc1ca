import io
import zipfile

import pytest
from django.core import mail

from leaderboard.evaluation import overall
from leaderboard.models import Event, OverallRanking, Submission, TestSet
from leaderboard.organizing import disqualifying, overall_rules, phases
from leaderboard.organizing.findings import publishing
from leaderboard.organizing.findings.preview import FindingsPreview
from leaderboard.organizing.removal import hiding
from leaderboard.participating import result_emails
from tests import texts
from tests.leaderboard.campaign import hours, said, upload, work

MANAGE = "/manage/mt/test-sets/covert/"


def text_of(response):
    content = response.getvalue()
    if content.startswith(b"PK"):
        return " ".join(zipfile.ZipFile(io.BytesIO(content)).namelist())
    return content.decode()


@pytest.fixture
def covert(campaign, mail_server):
    """A test set that Aurora has entered as it has two others, and Lonely alone."""
    c = campaign
    c.add_test_set("two", metrics=["bleu"])
    c.covert = c.add_test_set("covert", metrics=["bleu"])
    TestSet.objects.update(example="sample")
    c.lonely = c.submit("ada", "Lonely", test_set="covert", mail_result=True)
    for slug in ("en-de", "two", "covert"):
        c.entry = c.submit("ada", "Aurora", test_set=slug)
    work()
    return c


def hide(c, hidden=True):
    hiding.set_hidden(c.users["olga"], c.covert, hidden)


def test_participants_find_no_trace_of_a_hidden_test_set_until_it_is_shown(covert):
    c = covert
    for counts in (False, True):  # This puts its title into public lines of the log.
        overall_rules.choose_test_sets(c.users["olga"], c.phase, {"covert": counts})
    work()
    api = "/api/v1/tasks/mt"
    lists = [
        *("/", "/tasks/mt/", "/tasks/mt/two/", "/overall/mt/", "/team/mt/", "/submit/mt/"),
        *("/sources/mt.zip", "/samples/mt.zip", c.entry.system.get_absolute_url()),
        *(api, f"{api}/phases", f"{api}/test-sets", f"{api}/ranking", f"{api}/systems"),
    ]
    own = [
        *(f"/tasks/mt/covert/{rest}" for rest in ("", "source", "sample", "submit/")),
        *(c.entry.get_absolute_url(), c.lonely.system.get_absolute_url()),
        f"{api}/test-sets/covert",
    ]

    def get(path):
        return c.client("ada").get(path, headers=c.token("ada"))

    def traces():
        found = {path: text_of(get(path)) for path in lists}
        return [path for path, text in found.items() if "covert" in text or "Lonely" in text]

    assert traces() == lists and c.page("/tasks/mt/covert/")
    assert "is hidden" in said(c.post("olga", f"{MANAGE}remove/", action="hide"))
    assert traces() == []
    assert c.client().get("/tasks/mt/covert/").status_code == 404
    work()
    assert traces() == []
    assert {get(path).status_code for path in own} == {404}
    assert "2 test sets · 1 team · 2 entries" in c.page("/")
    assert "Took a test set out of the overall ranking." in c.page("/overall/mt/")
    [system] = get(f"{api}/ranking").json()["rankings"][0]["systems"]
    assert set(system["scores"]) == {"en-de", "two"}

    c.post("olga", f"{MANAGE}remove/", action="show")
    work()
    assert traces() == lists
    assert {get(path).status_code for path in own} == {200}


def test_a_hidden_test_set_takes_no_entries_and_is_in_no_email_or_new_findings(covert):
    c = covert
    hide(c)
    assert c.send("bob", texts.output(0.3), test_set="covert").status_code == 404
    named = upload(texts.output(0.3), "covert.txt")
    assert c.api("bob", "post", "/mt/submissions", file=named, name="B").status_code == 422
    disqualifying.disqualify(c.users["olga"], Submission.objects.get(pk=c.lonely.pk), "Late")
    c.set(results_at=hours(-1))
    result_emails.send_due()
    work()
    assert mail.outbox and not any("covert" in one.body for one in mail.outbox)
    plan = FindingsPreview(c.phase).plan
    assert [one.slug for one in plan.test_sets] == ["en-de", "two"] and not plan.without_entries


def test_published_findings_stay_as_they_are(covert):
    publishing.publish(covert.users["olga"], covert.phase)
    hide(covert)
    work()
    assert "covert" in covert.page("/findings/mt/1/")


def test_organizers_reach_and_change_a_hidden_test_set(covert):
    c, path = covert, "/mt/test-sets/covert"
    for _ in range(2):
        assert c.api("olga", "patch", path, {"hidden": True}).json()["hidden"]
    assert Event.objects.filter(text__startswith="Hid").count() == 1
    assert "Hidden · " in c.page("/manage/mt/", "olga")
    tabs = ("", "settings/", "corrections/", "outside-scores/", "design/", "remove/")
    public = [f"/tasks/mt/covert/{rest}" for rest in ("", "versions/", "submit/")]
    for page in (*(MANAGE + tab for tab in tabs), *public, c.entry.get_absolute_url()):
        assert "This test set is hidden" in c.page(page, "olga")
    listed = c.api("olga", "get", "/mt/test-sets").json()["items"]
    assert [one["hidden"] for one in listed] == [False, False, True]
    changes = {"metrics": ["chrf"], "counts_overall": False}
    changed = c.api("olga", "patch", path, changes).json()
    assert (changed["version"], changed["counts_overall"], changed["hidden"]) == (2, False, True)
    c.submit("olga", "Weak", 0.6, test_set="covert")
    assert len(c.names("olga", test_set="covert")) == 3


def test_a_hidden_test_set_keeps_its_address_its_phase_and_its_split(campaign):
    c = campaign
    dev = c.add_phase("dev")
    c.covert = c.add_test_set("covert", phase="dev")
    hide(c)
    assert "has test sets" in phases.why_not_deletable(dev)
    form = {"slug": "covert", "target_lang": "de", "phase": "dev"}
    taken = c.api("olga", "post", "/mt/test-sets", source=upload(texts.sources()), **form)
    assert taken.status_code == 422
    assert c.add_test_set("sibling", phase="dev").split == c.covert.split
    assert not Event.objects.filter(public=True).exists()


def test_an_export_keeps_a_test_set_hidden(campaign):
    c = campaign
    c.covert = c.add_test_set("covert")
    c.submit("olga", "Weak", test_set="covert")
    hide(c)
    export = c.api("olga", "get", "/mt/export").getvalue()
    for path, form in (("import", {"slug": "next"}), ("tasks/mt/import", {})):
        form["file"] = upload(export, "export.zip")
        reply = c.client().post(f"/api/v1/{path}", form, headers=c.token("olga"))
        assert "nothing while the test set is hidden" in reply.content.decode()
    hidden = TestSet.objects.filter(hidden=True).values_list("task__slug", "slug")
    assert list(hidden) == [("mt", "covert"), ("next", "covert")]


def test_a_table_that_was_being_built_is_not_stored_with_a_hidden_test_set(covert):
    OverallRanking.objects.all().delete()
    store = overall.rebuild(covert.task.pk, lambda share: None)
    hide(covert)
    store()
    assert not OverallRanking.objects.exists()


def test_one_that_has_only_just_stopped_counting_leaves_the_overall_table_at_once(covert):
    covert.api("olga", "patch", "/mt/test-sets/covert", {"counts_overall": False, "hidden": True})
    assert "covert" not in covert.page("/overall/mt/")


def test_hiding_the_only_test_set_tells_participants_nothing_false(campaign):
    campaign.submit("ada", "Aurora")
    hiding.set_hidden(campaign.users["olga"], campaign.test_set, True)
    for path in ("/tasks/mt/", "/team/mt/", "/submit/mt/"):
        assert "There is no test set at the moment." in campaign.page(path, "ada")
    assert "They are kept" in campaign.page("/team/mt/", "ada")
    assert "They are kept" not in campaign.page("/team/mt/", "bob")
