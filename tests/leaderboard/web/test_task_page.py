from django.template.loader import render_to_string

from tests.leaderboard.campaign import work


def result_links(campaign):
    return render_to_string("tasks/result_links.html", {"task": campaign.task})


def test_the_overall_ranking_is_linked_only_where_there_can_be_one(campaign):
    assert not result_links(campaign).strip()
    campaign.add_test_set("en-cs", metrics=["chrf"])
    assert 'href="/overall/mt/"' in result_links(campaign)
    campaign.add_test_set("en-is", metrics=["bleu"])
    assert not result_links(campaign).strip()


def test_the_latest_findings_are_linked_once_they_are_built(entered, django_assert_num_queries):
    entered.post("olga", "/manage/mt/publish")
    assert "/findings/" not in result_links(entered)
    work()
    entered.submit("eve", "Late", 0.3)
    work()
    entered.post("olga", "/manage/mt/publish")
    assert "/findings/mt/1/" in result_links(entered)
    work()
    with django_assert_num_queries(2):
        links = result_links(entered)
    assert "/findings/mt/2/" in links and "/findings/mt/1/" not in links
