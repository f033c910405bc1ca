"""A whole campaign on two language pairs of WMT24."""

import zipfile
from datetime import UTC, datetime, timedelta

from tests.shared import lines

PAIRS = {"en-de": "English to German", "en-zh": "English to Chinese"}
TEAMS = {"ada": ("Alpha", "ONLINE-B"), "bob": ("Beta", "IKUN-C"), "cem": ("Gamma", "CycleL")}


def anywhere_on_earth(hours):
    return f"{datetime.now(UTC) + timedelta(hours=hours - 12):%Y-%m-%dT%H:%M}"


def test_from_registration_to_the_findings(embedded, data, person, first_organizer):
    embedded.serve()
    wmt = data / "wmt24"
    olga = first_organizer(embedded).click("New task").fill({"Title": "WMT24", "Address": "wmt"})
    olga.click("Create the task", "Settings").fill(
        {
            "Organizers approve each team": True,
            "Terms": "No training on the test set.",
            "Time zone": "Anywhere on Earth",
            "Deadline": anywhere_on_earth(2),
            "Results date": anywhere_on_earth(48),
            "Submissions in total": "2",
            "All entries are anonymous": True,
            "Scores on a public part; the rest stays hidden": True,
            "Release references and outputs": True,
        }
    )
    olga.inspect().click("Save")
    for pair, title in PAIRS.items():
        files = {"Source": "source.txt", "References": "refA.txt", "Document ids": "documents.tsv"}
        olga.click("Upload a test set").fill({k: wmt / pair / name for k, name in files.items()})
        olga.click("Upload and preview").sees("998 segments, 1 reference, 171 documents")
        olga.fill({"Title": title, "Address": pair, "Target language": pair[3:]})
        olga.click("Create the test set", "Manage the task")

    people = {}
    for name, (team, _) in TEAMS.items():
        people[name] = one = person(embedded, timezone_id="Asia/Tokyo").go("/tasks/wmt/")
        one.sees("(Anywhere on Earth)").sees("GMT+9 your time").click("Register", "sign up")
        one.sign_up(name).fill({"Team name": team, "I accept the terms": True}).click("Register")
        one.sees("awaits the organizers' approval")
    link = people["ada"].inspect().page.locator(".copy").inner_text()
    abe = person(embedded).go(link).click("Sign up").sign_up("abe")
    abe.fill({"I accept the terms": True}).click("Join the team").sees("Alpha")
    olga.inspect().click("Teams").inspect().click("Approve", "Approve", "Approve")

    def submit(one, pair, system):
        one.go(f"/tasks/wmt/{pair}/submit/")
        output = wmt / pair / "systems" / f"{system}.txt"
        return one.fill({"Output": output, "System name": system}).click("Submit")

    for pair in PAIRS:
        for name in ("ada", "bob"):
            submit(people[name], pair, TEAMS[name][1]).sees("Ranked").sees("public part")
    people["ada"].go("/tasks/wmt/en-de/submit/").click("ONLINE-B", "Choose as the primary system")
    submit(abe, "en-de", "Aya23").sees("Ranked").inspect()
    abe.go("/tasks/wmt/en-de/submit/").sees("used its quota of 2")

    olga.click("Settings").fill({"Deadline": anywhere_on_earth(-1)}).click("Save")
    people["cem"].go("/tasks/wmt/en-de/submit/").sees("The deadline was")
    olga.click("Teams", "Gamma").fill({"This team's deadline": anywhere_on_earth(5)})
    olga.click("Save the extension")
    for pair in PAIRS:
        submit(people["cem"], pair, "CycleL").sees("Ranked")
    people["bob"].go("/tasks/wmt/en-de/submit/").sees("The deadline was")

    olga.click("Overview", PAIRS["en-de"]).inspect().click("Design").sees("four times in five")
    olga.inspect().click("Corrections", "Add or replace a reference").inspect()
    olga.fill({"Reference file": wmt / "en-de" / "refB.txt", "Replaces": "Reference 1"})
    olga.click("Upload and preview").sees("Replaced reference 1.").inspect()
    olga.click("Apply").sees("From version 1 to version 2").inspect()

    visitor = person(embedded).go("/tasks/wmt/en-de/").sees("Anonymous")
    assert "ONLINE-B" not in visitor.page.content()
    olga.click("Manage the task", "Reveal the results now").sees("The results are out")
    visitor.go("/tasks/wmt/en-de/").sees("final scores").click("Primary")
    assert visitor.groups() == [["ONLINE-B"], ["IKUN-C"], ["CycleL"]]
    embedded.idle()
    visitor.click("WMT24").inspect().click("Overall ranking")
    assert visitor.groups() == [["Alpha"], ["Beta"], ["Gamma"]]

    olga.go("/manage/wmt/").click("Preview the findings").sees("have ended").inspect()
    olga.click("Publish the findings").sees("reproduce.sh")
    visitor.go("/tasks/wmt/").click("Official results, no. 1").inspect()
    visitor.sees("Register for this task first")
    with abe.go("/findings/wmt/1/").page.expect_download() as download:
        abe.page.get_by_role("link", name="Download tables").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        used = archive.read("test-sets/en-de/reference-1.txt").decode().split("\n")[:-1]
    assert 500 < len(used) < 900 and set(used) <= set(lines(wmt / "en-de" / "refB.txt"))
    olga.go("/manage/wmt/log/").sees("Extended the deadline of the team “Gamma”")
