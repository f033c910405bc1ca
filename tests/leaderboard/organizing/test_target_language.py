"""The warnings of a wrong script follow a test set's target language."""

from leaderboard.evaluation import rankings
from leaderboard.models import Submission, Version
from tests.leaderboard.campaign import work


def set_language(campaign, lang):
    reply = campaign.api("olga", "patch", "/mt/test-sets/en-de", {"target_lang": lang})
    assert reply.status_code == 200, reply.content


def warned(campaign):
    rows = [campaign.test_set.version, *Submission.objects.all()]
    return [sum("Wrong script" in warning for warning in row.warnings) for row in rows]


def test_the_warnings_come_and_go_with_the_language(entered):
    Submission.objects.update(warnings=["About the file."])
    Version.objects.update(warnings=["About the files."])
    for lang, count in [("ru", 1), ("el", 1), ("de", 0)]:
        set_language(entered, lang)
        work()
        assert warned(entered) == [count] * 4
    assert entered.test_set.version.warnings == ["About the files."]
    assert all(one.warnings == ["About the file."] for one in Submission.objects.all())


def test_they_follow_a_language_that_brings_a_new_version(entered):
    for lang, count in [("zh", 1), ("de", 0)]:
        set_language(entered, lang)
        work()
        assert warned(entered) == [count] * 4


def test_a_change_while_a_worker_ranks_is_not_missed(campaign):
    campaign.submit("ada", "Aurora")
    store = rankings.rebuild(campaign.test_set.pk, lambda share: None)
    set_language(campaign, "ru")
    store()
    work()
    assert warned(campaign) == [1, 1]
