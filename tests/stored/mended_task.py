"""The part of a saved site in which mistakes were mended: old addresses, and what is left out."""

from tests import texts

TASK, MOVED = "/api/v1/tasks/wtm", "/api/v1/tasks/mended"
VIEWS = [f"{TASK}/test-sets/typo/ranking", f"{MOVED}/test-sets/en-de/ranking?version=2"]
# These are there for the organizer otto, and for no visitor.
PAGES = ["/tasks/mended/secret/", "/manage/wtm/test-sets/secret/"]


def play(remote):
    def olga(method, path, **options):
        return remote.call("olga", method, TASK + path, **options)

    def lines(field, text):
        return {field: texts.encoded(text)}

    settings = {"slug": "wtm", "title": "Mended", "contact": "mt@example.org", "quota_total": 1}
    remote.call("olga", "POST", "/api/v1/tasks", json=settings)
    olga("POST", "/organizers", json={"account": "otto"})
    for slug in ("typo", "secret"):
        files = lines("source", texts.sources()) | lines("references", texts.reference())
        olga("POST", "/test-sets", data={"slug": slug, "target_lang": "de"}, files=files)
    for by, errors in (("ada", 0.3), ("bob", 0.1), ("ada", 0.2)):
        path, files = "/test-sets/typo/submissions", lines("file", texts.output(errors))
        entry = remote.call(by, "POST", TASK + path, data={"name": f"At {errors}"}, files=files)
        olga("POST", f"{path}/{entry['id']}/slot")
    rows = map("\t".join, zip(texts.output(0.6), texts.output(0.4), strict=True))
    table = {"file": ("beams.tsv", texts.encoded(["narrow\twide", *rows]))}
    choice = {"name": "From a table", "output_column": "wide"}
    assert "“wide”" in olga("POST", path, data=choice, files=table)["reading"]
    remote.site.idle()
    olga("POST", "/test-sets/typo/references", files=lines("file", texts.output(0.2)))
    remote.site.idle()
    olga("POST", "/test-sets/typo/versions/1/restore", json={"reason": "It was an output."})
    bobs = olga("GET", "/teams")["items"][-1]["id"]
    olga("PATCH", f"/teams/{bobs}", json={"approved": False, "reason": "Not a team."})
    olga("PATCH", "/test-sets/secret", json={"hidden": True})
    olga("PATCH", "/test-sets/typo", json={"slug": "en-de"})
    olga("PATCH", "", json={"slug": "mended", "archived": True})
    remote.site.idle()
