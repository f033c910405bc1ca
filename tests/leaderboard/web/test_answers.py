"""Asking questions, answering them, and where the answers show."""

import csv
import io

from leaderboard.participating import answers
from tests.leaderboard.campaign import errors, hours, said

RANKING = "/tasks/mt/en-de/"


def ask(c, **body):
    response = c.api("olga", "post", "/mt/questions", body)
    assert response.status_code == 201, response.content
    return c.task.questions.get(key=response.json()["key"])


def answer(c, by, entry, **values):
    form = {f"answers.{key}": value for key, value in values.items()}
    return c.post(by, entry.system.get_absolute_url(), name=entry.name, **form)


def test_a_required_answer_is_asked_for_until_it_is_given(campaign):
    form = {"text": "Size", "kind": "number", "required": "on"}
    assert "is added" in said(campaign.post("olga", "/manage/mt/questions/new/", **form))
    entry, baseline = campaign.submit("ada", "Aurora"), campaign.submit("olga", "Weak", 0.6)
    campaign.set(deadline=hours(-1))

    def asks():
        return [
            "answers are missing for “Aurora”" in campaign.page("/team/mt/", "ada"),
            "need an answer to “Size”" in campaign.page(entry.get_absolute_url(), "ada"),
            "Aurora" in campaign.page("/manage/mt/questions/", "olga", lacking=1),
        ]

    assert "with no unit" in errors(answer(campaign, "ada", entry, size="7B"))
    assert asks() == [True] * 3
    answer(campaign, "ada", entry, size="0")
    assert asks() == [False] * 3
    answer(campaign, "ada", entry)  # This form is older than the question, and erases nothing.
    assert answers.of(entry.system) == {"size": 0}
    answer(campaign, "olga", baseline, size="1.5")
    assert answers.of(baseline.system) == {"size": 1.5}


def test_public_answers_are_optional_columns_and_are_exported(entered):
    ask(entered, text="Model")
    ask(entered, text="Data", kind="several", options=["Web", "Books"])
    ask(entered, text="Free", kind="yes-no")
    ask(entered, text="Budget", public=False)
    values = {"data": ["Books", "Web"], "free": "no", "budget": "Confidential"}
    answer(entered, "ada", entered.first, model="=<Llama>", **values)
    assert "Llama" not in entered.page(RANKING)
    chosen = ["model", "data", "budget"]
    page = entered.page(RANKING, answers=chosen)
    assert "=&lt;Llama&gt;" in page
    assert "Confidential" not in page
    assert page.count('type="hidden" name="answers"') == 3, "picking a system keeps the columns"
    assert "Web; Books" in entered.page(f"{RANKING}systems/{entered.first.pk}/")

    text = entered.page(f"{RANKING}ranking.csv")
    [row] = [row for row in csv.DictReader(io.StringIO(text)) if row["system"] == "Aurora"]
    assert list(row.items())[-3:] == [
        ("answer_model", "'=<Llama>"),
        ("answer_data", "Web; Books"),
        ("answer_free", "False"),
    ]
    answer(entered, "ada", entered.first, model="Qwen", **values)
    assert "Qwen" in entered.page(RANKING, answers=chosen), "no cache keeps the old answer"

    def in_json(by):
        return [one["answers"] for one in entered.rankings(by)[0]["systems"] if one["answers"]]

    assert in_json("bob") == [{"model": "Qwen", "data": ["Web", "Books"], "free": False}]
    entered.set(anonymity="all")
    assert (in_json("bob"), len(in_json("ada"))) == ([], 1)
    assert "Qwen" not in entered.page(RANKING, answers=chosen)


def test_the_page_asks_what_is_to_become_of_the_answers(campaign):
    question = ask(campaign, text="Model", kind="one", options=["Lama", "Qwen"], public=False)
    entry = campaign.submit("ada", "Aurora")
    answer(campaign, "ada", entry, model="Lama")
    path = f"/manage/mt/questions/{question.pk}/"
    form = {"action": "save", "text": "Model", "kind": "one", "options": "Llama\r\n\r\nQwen"}
    form["public"] = "on"
    first = campaign.post("olga", path, **form)
    assert "“Lama” (1 system) becomes" in first.content.decode()
    assert "publish the private answer" in errors(first)

    form |= {"old-0": "Lama", "new-0": "Llama"}
    second = campaign.post("olga", path, **form)
    assert '<option value="Llama" selected>' in second.content.decode()
    assert answers.of(entry.system) == {"model": "Lama"}
    assert "is saved" in said(campaign.post("olga", path, **form, publish="on"))
    assert answers.of(entry.system) == {"model": "Llama"}

    assert not said(campaign.post("olga", path, action="delete"))
    confirmed = {"action": "delete", "delete-discard_answers": "on"}
    assert "is deleted" in said(campaign.post("olga", path, **confirmed))


def test_the_api_changes_orders_and_deletes_questions(campaign):
    ask(campaign, text="Size")
    ask(campaign, text="Model", kind="one", options=["Lama"])
    entry = campaign.submit("ada", "Aurora")
    answer(campaign, "ada", entry, model="Lama")
    body = {"options": ["Llama"], "position": 1, "key": "base"}
    refusal = campaign.api("olga", "patch", "/mt/questions/model", body)
    assert refusal.json()["detail"].startswith("discard_answers: These answers would no longer fit")
    body["replace_answers"] = {"Lama": "Llama"}
    assert campaign.api("olga", "patch", "/mt/questions/model", body).json()["options"] == ["Llama"]
    listed = campaign.api(None, "get", "/mt/questions").json()["items"]
    assert [one["key"] for one in listed] == ["base", "size"]
    assert answers.of(entry.system) == {"base": "Llama"}
    assert campaign.api("olga", "delete", "/mt/questions/base").status_code == 422
    assert campaign.api("olga", "delete", "/mt/questions/base?discard_answers=1").status_code == 204
