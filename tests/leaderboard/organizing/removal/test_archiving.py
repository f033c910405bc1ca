from leaderboard.models import Event
from tests import texts

PAGE = "/manage/mt/remove/"


def test_an_archived_task_leaves_the_main_list_and_takes_no_entries_until_it_returns(campaign):
    c = campaign
    assert "Archived tasks" not in c.page("/")
    assert "make it a draft" in c.page(PAGE, "olga")
    for _ in range(2):
        c.post("olga", PAGE, action="archive")
    assert Event.objects.filter(text="Archived the task.").count() == 1
    assert "A shared task" not in c.page("/") and "?archived=1" in c.page("/")
    assert "A shared task" in c.page("/", archived=1)
    for path in ("/tasks/mt/", "/tasks/mt/en-de/"):
        page = c.page(path)
        assert "This task is archived" in page
        assert ">Open<" not in page and "Register a team" not in page
    assert "archived" in c.send("ada", texts.output(0.2)).content.decode()
    assert not c.test_set.submissions.exists()

    c.post("olga", PAGE, action="unarchive")
    assert "A shared task" in c.page("/")
    c.submit("ada", "Aurora")


def test_the_api_archives_and_the_archive_keeps_a_draft_secret(campaign):
    c = campaign
    assert c.api("olga", "patch", "/mt", {"archived": True, "time_zone": "x"}).status_code == 422
    assert not c.api(None, "get", "/mt").json()["archived"]
    assert c.api("olga", "patch", "/mt", {"archived": True}).json()["archived"]
    assert c.api("olga", "patch", "/mt", {"visibility": "draft"}).json()["archived"]
    assert "A shared task" not in c.page("/", archived=1)
    assert "Archived tasks" not in c.page("/")
    assert not c.api("olga", "patch", "/mt", {"archived": False}).json()["archived"]
