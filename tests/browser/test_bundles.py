"""A check shows what a bundle would make, and leaves its file chosen for the import."""

from tests.leaderboard.organizing.bundles.samples import listed_test_set, zipped


def test_a_task_starts_from_a_bundle(embedded, first_organizer, tmp_path):
    bundle = tmp_path / "bundle.zip"
    bundle.write_bytes(zipped(listed_test_set()))
    embedded.serve()
    olga = first_organizer(embedded).click("New task", "Start from a bundle")
    olga.fill({"Address": "first", "Bundle": bundle}).click("Check only")
    olga.sees("would add the task “first”, with 1 test set").inspect()
    olga.click("Import").sees("12 segments")
