"""The estimate of the gap that a test set can detect."""

from tests.leaderboard.campaign import work


def test_the_design_page_estimates_the_gap_that_can_be_detected(entered):
    path = "/manage/mt/test-sets/en-de/design/"
    assert "Estimating" in entered.page(path, "olga")
    work()
    gap = entered.test_set.power["estimate"]["gap"]
    page = entered.page(path, "olga", gap=gap / 2)
    assert f"{gap:.2f} BLEU" in page and "about 480 segments" in page
    assert entered.page(path, "olga", figure="power").startswith("<?xml")
