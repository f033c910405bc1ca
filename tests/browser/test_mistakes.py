"""Organizers and participants make one mistake of each kind, and mend it in the pages."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from tests import texts

RANKING, MANAGE = "/tasks/wmt/en-de/", "/manage/wmt/"
MANAGE_TEST_SET = f"{MANAGE}test-sets/en-de/"
TEST_SET = {"Title": "English to German", "Target language": "de"}
CHINESE = ["这是中文而不是德语的译文"] * len(texts.sources())
TABLE = [f"{source}\t{source}" for source in texts.sources()]


def in_hours(count):
    return f"{datetime.now(UTC) + timedelta(hours=count):%Y-%m-%dT%H:%M}"


def double_click(someone, button):
    """Send the form twice, the second time while the site still works on the first."""
    someone.page.get_by_role("button", name=button).evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 30); }"
    )
    return someone


def submit(someone, name, lines):
    someone.go(f"{RANKING}submit/").fill({"Output": lines, "System name": name})
    return someone.click("Submit")


def invitation_of(someone):
    return re.search(r"/join/[\w-]+/", someone.go("/team/wmt/").page.content())[0]


def set_up_the_task(olga):
    olga.click("New task").fill({"Title": "Oops", "Address": "oops"}).click("Create the task")
    olga.click("Archive or delete", "Delete the task").sees("is deleted")

    olga.click("New task").fill({"Title": "WMT", "Address": "wtm", "Contact": "wmt@example.org"})
    olga.fill({"Submissions a day": "1"}).click("Create the task", "Settings")
    olga.fill({"Address": "wmt"}).click("Save").go("/tasks/WTM/").sees("wmt@example.org")

    olga.go(MANAGE).click("Upload a test set").fill({"Source": TABLE})
    olga.page.get_by_label("The source is a table").check()
    olga.click("Upload and preview").sees("Choose the columns")
    olga.click("Discard the upload").sees("The upload is discarded")


def upload_a_reference_as_the_source(olga, ada):
    olga.click("Upload a test set").fill({"Source": texts.reference()}).click("Upload and preview")
    olga.fill(TEST_SET | {"Address": "en-de"})
    double_click(olga, "Create the test set").sees("120 scored segments")
    olga.click("Add the copied source")
    olga.click("Hide or delete").inspect().click("Hide the test set")
    ada.go(f"{RANKING}source").sees("There is nothing here")
    olga.go(MANAGE_TEST_SET).click("Hide or delete", "Delete the test set").sees("is deleted")

    olga.click("Upload a test set").fill({"Source": texts.sources()})
    olga.fill({"References": texts.reference()}).click("Upload and preview")
    olga.fill(TEST_SET | {"Address": "en-de"}).click("Create the test set")


def save_an_old_page_and_a_bad_deadline(olga):
    first_tab, olga.page = olga.go(f"{MANAGE}settings/").page, olga.page.context.new_page()
    olga.go(f"{MANAGE}settings/").fill({"Title": "WMT 27", "Deadline": in_hours(5)}).click("Save")
    olga.page = first_tab
    olga.fill({"Title": "WMT 2027"}).click("Save").sees("someone changed this to “WMT 27”")
    olga.inspect().click("Save", "Settings")
    expect(olga.page.get_by_label("Deadline")).not_to_have_value("")

    olga.fill({"Results date": in_hours(1)}).click("Save")
    summary = olga.page.locator(".error-summary")
    expect(summary).to_be_focused()
    expect(summary).to_be_in_viewport()
    summary.get_by_role("link", name="Results date").click()
    expect(olga.page.get_by_label("Results date", exact=False).first).to_be_in_viewport()
    olga.page.get_by_label("Results date").first.fill(in_hours(9))
    olga.click("Save").sees("The settings are saved")


def send_the_wrong_files(olga, ada):
    submit(ada, "Aurora", CHINESE).sees("Not submitted yet").inspect().click("Discard")
    entry = submit(ada, "Auroa", texts.output(0.6)).sees("Ranked").page.url
    ada.click("Edit the system").fill({"System name": "Aurora"}).click("Save").sees("is saved")
    ada.go(f"{RANKING}submit/").sees("has used today's quota")
    expect(ada.page.get_by_role("button", name="Submit", exact=True)).to_have_count(0)

    olga.go(entry).click("Quota", "Give the slot back").sees("The slot is given back")
    submit(ada, "Better", texts.output(0.2)).sees("Ranked").inspect()
    ada.click("Withdraw").sees("“Aurora”").click("Undo the withdrawal").sees("is undone")


def add_an_output_as_a_reference(olga):
    olga.go(f"{MANAGE_TEST_SET}corrections/").click("Add or replace a reference")
    olga.fill({"Reference file": texts.output(0.2)}).click("Upload and preview")
    olga.sees("equals the output of").inspect().click("Apply anyway").sees("Version 2 is saved")
    olga.click("Go back to version 1", "Preview going back", "Apply").sees("Version 3 is saved")


def end_up_in_the_wrong_teams(olga, ada, bob):
    link = invitation_of(ada)
    bob.go(link).sees("ada").click("Sign up").sign_up("bob").click("Join the team")
    bob.click("Leave the team").sees("You have left")
    submit(bob, "Borealis", texts.output(0.4)).sees("Ranked")

    olga.go(f"{MANAGE}teams/").click("bob", "Remove the last member", "Remove")
    olga.inspect().fill({"Username": "bob"}).click("Add to the team").sees("now in the team")
    olga.click("Decline the team", "Decline")
    expect(ada.go(RANKING).page.locator("main")).not_to_contain_text("Borealis")
    olga.click("bob", "Approve")

    bob.go(link).sees("stops being primary").inspect().click("Merge and join the team")
    bob.sees("Borealis").sees("Better")
    ada.go("/team/wmt/").click("Replace the link")
    bob.go(link).sees("an old one")


def reload_a_new_token(ada):
    ada.go("/account/").fill({"Name of a new token": "laptop"}).click("Make a token")
    token = ada.page.locator("#token").inner_text()
    ada.page.reload()
    ada.sees(token)
    expect(ada.page.get_by_role("button", name="Revoke")).to_have_count(1)


def test_each_kind_of_mistake_is_made_and_mended(embedded, person, first_organizer):
    embedded.serve()
    olga = first_organizer(embedded)
    ada, bob = person(embedded).go("/accounts/signup/").sign_up("ada"), person(embedded)
    set_up_the_task(olga)
    upload_a_reference_as_the_source(olga, ada)
    save_an_old_page_and_a_bad_deadline(olga)
    send_the_wrong_files(olga, ada)
    add_an_output_as_a_reference(olga)
    end_up_in_the_wrong_teams(olga, ada, bob)
    reload_a_new_token(ada)

    embedded.idle()
    systems = embedded.ranking("wtm", "en-de")[0]["systems"]
    assert [(one["name"], one["team"]) for one in systems] == [
        (name, "ada") for name in ("Better", "Borealis", "Aurora")
    ]
    assert systems[0]["score"] < 100
    assert "Traceback" not in embedded.logs
