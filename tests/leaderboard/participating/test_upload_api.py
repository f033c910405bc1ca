"""One upload for several test sets, through the API."""

import io
import zipfile
from dataclasses import replace

from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leaderboard.models import Submission, System, Upload
from leaderboard.participating import result_emails
from leaderboard.participating.uploading import sending
from scoring.formats import File
from tests import texts
from tests.leaderboard.campaign import file, hours, upload, work
from tests.leaderboard.participating.uploading import add_pairs, archive, output, records, stored

ALL = ["en-de.txt", "en-fr.txt", "cs-pl.txt"]


def send(campaign, sent, by="ada", to="submissions", name="Aurora", **fields):
    return campaign.api(by, "post", f"/mt/{to}", file=sent, name=name, **fields)


def entered(response):
    assert response.status_code == 201, response.text
    return {one["test_set"]: one for one in response.json()["submissions"]}


def refusal(response):
    assert response.status_code in (422, 429), response.text
    return response.json()["detail"]


def test_an_archive_is_one_system_with_one_time_of_receipt(pairs):
    paths = ["run/sys.en-de.txt", "run/fr.hyp", "run/README.md", "__MACOSX/run/._fr.hyp"]
    response = send(pairs, archive(paths), description="Big")
    assert [one["file"] for one in entered(response).values()] == paths[:2]
    assert stored() == {"en-de": output(0), "en-fr": output(1)}
    assert (response.json()["missing"], response.json()["left_out"]) == (["cs-pl"], [paths[2]])
    shared = set(Submission.objects.values_list("system", "received_at", "description"))
    assert len(shared) == 1 and System.objects.get().description == "Big"
    assert pairs.names(test_set="en-fr") == ["Aurora"]


def test_several_files_and_an_archive_that_only_its_name_places(pairs):
    assert len(entered(send(pairs, [upload(output(), name) for name in ALL[:2]]))) == 2
    assert list(entered(send(pairs, archive(["hyp.txt"], "cs-pl.zip")))) == ["cs-pl"]


def test_one_file_of_records_is_split_and_only_what_changed_is_new(pairs):
    entered(send(pairs, records({"en-de": output(1), "cs-pl": output(2)})))
    assert stored() == {"en-de": output(1), "cs-pl": output(2)} and Upload.objects.count() == 1
    again = entered(send(pairs, records({"en-de": output(1), "cs-pl": output(3)})))
    assert [one["repeat"] for one in again.values()] == [True, False]


def test_a_refusal_names_every_faulty_file_and_stores_nothing(pairs):
    files = {name: output() for name in ("a.fr", "b.fr", "en-de.txt", "what.txt", "de.or.pl")}
    lines = refusal(send(pairs, archive(files | {"cs-pl.txt": output()[1:]}))).splitlines()
    assert lines[:3] == [
        "en-fr: a.fr and b.fr are for the same test set. Keep only one.",
        "what.txt matches no open test set.",
        "de.or.pl could be for en-de or cs-pl. Choose one.",
    ]
    assert "cs-pl.txt has 11 lines" in lines[3] and "en-de, en-fr and cs-pl" in lines[4]
    assert not Submission.objects.exists() and not Upload.objects.exists()


def test_files_that_match_nothing_can_be_skipped(pairs):
    response = send(pairs, archive(["en-de.txt", "what.txt"]), skip_unmatched=True)
    assert list(entered(response)) == ["en-de"] and response.json()["left_out"] == ["what.txt"]
    assert "No file goes" in refusal(send(pairs, archive(["what.txt"]), skip_unmatched=True))


def test_a_check_says_what_goes_where_and_stores_nothing(pairs):
    reply = send(pairs, archive({"fr.txt": ["", *output()[1:]]}), to="check").json()
    [checked] = reply["files"]
    assert checked["test_set"] == "en-fr" and "empty" in checked["warnings"][0]
    assert reply["missing"] == ["en-de", "cs-pl"] and not Submission.objects.exists()


def test_the_same_archive_twice_is_one_submission_and_a_quota_refuses_the_whole(pairs):
    pairs.set(quota_daily=1)
    first, second = (entered(send(pairs, archive(ALL[:2]))) for _ in range(2))
    assert [one["id"] for one in first.values()] == [one["id"] for one in second.values()]
    lines = refusal(send(pairs, archive(ALL), name="Other")).splitlines()
    assert [line[:33] for line in lines] == [
        f"{slug}: Your team has used today's" for slug in ("en-de", "en-fr")
    ]
    assert Submission.objects.count() == 2 and System.objects.count() == 1


def test_an_upload_is_charged_once_and_its_size_is_limited_as_a_whole(pairs, settings):
    settings.RATE_LIMITS = settings.RATE_LIMITS | {"upload": (1, 60)}
    entered(send(pairs, archive(ALL)))
    assert "too many requests" in refusal(send(pairs, archive(ALL)))
    settings.LIMITS = replace(settings.LIMITS, unpacked_bytes=2 * len(texts.encoded(output())))
    assert "DEADHEAT_MAX_UNPACKED_BYTES" in refusal(send(pairs, archive(ALL), by="bob"))


def test_a_track_is_required_and_the_primary_choice_holds_in_every_test_set(pairs):
    pairs.set(tracks=["open", "small"])
    assert "Choose a track" in refusal(send(pairs, archive(ALL)))
    entered(send(pairs, archive(ALL), track="open", primary=True))
    entered(send(pairs, archive(ALL), track="open", name="Later"))
    for slug in ("en-de", "cs-pl"):
        assert pairs.names(test_set=slug, primary=1) == ["Aurora"]


def test_an_upload_that_corrects_the_track_is_primary_in_that_track(pairs):
    pairs.set(tracks=["open", "small"])
    entered(send(pairs, archive(ALL), track="open", name="Old", primary=True))
    entered(send(pairs, archive(ALL), track="small", description="Tiny"))
    entered(send(pairs, archive(ALL), track="open", primary=True))
    assert list(pairs.phase.primary_systems.values_list(*System.DETAILS)) == [
        ("Aurora", "Tiny", "open")
    ]


def test_two_open_phases_need_a_choice_and_a_closed_one_says_so(pairs):
    pairs.add_phase("dev", deadline=hours(1))
    add_pairs(pairs, "dev-en-de", phase="dev")
    assert "choose the phase" in refusal(send(pairs, archive(["de.txt"])))
    assert list(entered(send(pairs, archive(["en-de.txt"]), phase="dev"))) == ["dev-en-de"]
    assert "no phase “x”" in refusal(send(pairs, archive(["de.txt"]), phase="x"))
    pairs.set_phase("dev", deadline=hours(-1))
    assert "The deadline was" in refusal(send(pairs, archive(["dev-en-de.txt", "en-fr.txt"])))
    assert list(entered(send(pairs, archive(["de.txt"])))) == ["en-de"]


def test_a_late_file_that_falls_to_an_open_phase_is_told_of_the_deadline(pairs):
    pairs.add_phase("dev")
    add_pairs(pairs, "dev-en-de", phase="dev")
    pairs.set_phase("main", deadline=hours(-1))
    late = refusal(send(pairs, archive({"en-de.txt": output()[1:]})))
    assert "If it is for en-de, that cannot take it. The deadline was" in late
    assert "deadline" not in refusal(send(pairs, archive({"dev-en-de.txt": output()[1:]})))


def test_records_tell_nothing_of_the_ids_in_a_phase_that_has_not_opened(pairs):
    pairs.add_phase("later", opens_at=hours(1))
    add_pairs(pairs, "en-it", phase="later")
    assert "all.jsonl matches no open" in refusal(send(pairs, records({"en-it": output()})))


def test_entries_on_a_standing_board_are_marked_and_change_no_primary(pairs):
    pairs.set(deadline=hours(-2), results_at=hours(-1), stays_open=True)
    late = entered(send(pairs, archive(ALL), primary=True))
    assert all(one["after_results"] and not one["primary"] for one in late.values())
    assert not pairs.phase.primary_systems.exists()


def plan_for(campaign, names):
    return sending.check(campaign.role("ada"), [file(output(), name) for name in names], hours(0))


def test_one_email_tells_of_the_whole_upload(pairs, mail_server):
    sending.submit(plan_for(pairs, ALL), sending.UploadDetails("Aurora", mail_result=True))
    for _ in range(3):
        result_emails.send_due()
        work()
    [message] = mail.outbox
    assert message.subject == "[A shared task] Aurora: ranked on 3 test sets"
    assert message.body.count("BLEU") == 3 and "/team/mt/" in message.body


def test_accepting_takes_as_many_queries_for_three_test_sets_as_for_two(pairs):
    pairs.set(quota_total=5, quota_daily=5)

    def queries(names):
        made = plan_for(pairs, names)
        with CaptureQueriesContext(connection) as captured:
            sending.submit(made, sending.UploadDetails(str(names), primary=True))
        return len(captured)

    queries(ALL[:1])  # Each of the next two then has a primary system to replace.
    assert queries(ALL[:2]) == queries(ALL)


def test_the_sources_are_those_that_are_out_and_their_names_lead_back(pairs):
    pairs.add_phase("later", opens_at=hours(1))
    add_pairs(pairs, "later-en-de", phase="later")

    def sources(by, **query):
        return zipfile.ZipFile(io.BytesIO(pairs.api(by, "get", "/mt/sources", **query).content))

    assert sources("olga", phase="later").namelist() == ["later-en-de.jsonl"]
    assert pairs.api("ada", "get", "/mt/sources", phase="later").status_code == 403
    plain = sources("ada", format="text")
    assert plain.namelist() == ALL and plain.read("en-de.txt") == texts.encoded(texts.sources(12))
    copies = [File.from_bytes(name, plain.read(name)) for name in ALL]
    made = sending.check(pairs.role("olga"), copies, hours(0))
    assert [one.test_set.slug for one in made.placed] == ["en-de", "en-fr", "cs-pl"]
