import pytest
from django.core.exceptions import ValidationError

from leaderboard.models import Question
from leaderboard.organizing import questions
from leaderboard.organizing.questions import AnswerHandling, AnswersAtStake
from leaderboard.participating import answers

OPTIONS = ["Llama", "Qwen", "Other"]


def ask(campaign, text="Base model", **settings):
    if settings.get("kind") in ("one", "several"):
        settings.setdefault("options", OPTIONS)
    return questions.add(
        campaign.users["olga"], Question(task=campaign.task, text=text, **settings)
    )


def answered(campaign, value, **settings):
    question = ask(campaign, **settings)
    system = campaign.alpha.systems.create(name="Aurora")
    answers.store(campaign.users["ada"], system, {question.key: value})
    return question, system


@pytest.mark.parametrize(
    ("kind", "given", "stored"),
    [
        ("text", " Llama\r\n3 ", "Llama 3"),
        ("text", " ", None),
        ("number", "7e9", 7_000_000_000),
        ("number", 0, 0),
        ("number", "0.5", 0.5),
        ("yes-no", False, False),
        ("yes-no", "Yes", True),
        ("one", "qwen", "Qwen"),
        ("several", ["Other", "llama", "Other"], ["Llama", "Other"]),
        ("several", [], None),
    ],
)
def test_an_answer_is_stored_in_one_form(kind, given, stored):
    assert repr(answers.checked(Question(kind=kind, options=OPTIONS), given)) == repr(stored)


@pytest.mark.parametrize(
    ("kind", "given"),
    [
        *[("text", bad) for bad in ("a\0b", "\ud800", "x" * 1001, ["a"], {"a": 1})],
        *[("number", bad) for bad in ("7B", "1,500", "nan", "1e999", True, 10**400)],
        ("yes-no", "perhaps"),
        ("one", ["Llama", "Qwen"]),
        ("several", ["Llama", "Gemma"]),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_bad_answer_is_refused(kind, given):
    with pytest.raises(ValidationError):
        answers.checked(Question(kind=kind, options=OPTIONS), given)


def test_one_bad_answer_stores_none(campaign):
    _, system = answered(campaign, "Llama")
    with pytest.raises(ValidationError) as refusal:
        answers.store(None, system, {"base-model": "Qwen", "size": 7})
    assert "Its questions are base-model" in refusal.value.message_dict["size"][0]
    assert answers.of(system) == {"base-model": "Llama"}


def test_questions_get_free_keys_and_keep_their_order(campaign):
    asked = [ask(campaign, text) for text in ("Size", "Size?", "模型")]
    questions.move(None, asked[2], 2)
    questions.move(None, asked[0], 3)
    assert [one.key for one in campaign.task.questions.all()] == ["question", "size-2", "size"]
    for bad in ({"key": "size"}, {"kind": "one", "options": ["a", "A"]}, {"options": ["a"]}):
        with pytest.raises(ValidationError):
            ask(campaign, **bad)


@pytest.mark.parametrize(
    ("old_kind", "old", "values", "new"),
    [
        ("text", "7", {"kind": "number"}, 7),
        ("text", "qwen", {"kind": "one", "options": OPTIONS}, "Qwen"),
        ("yes-no", False, {"kind": "text"}, "no"),
        ("one", "Qwen", {"kind": "several"}, ["Qwen"]),
        ("several", ["Qwen"], {"kind": "one"}, "Qwen"),
        ("several", ["Llama", "Qwen"], {"kind": "text"}, "Llama; Qwen"),
        ("one", "Llama", {"options": ["LLaMA"]}, "LLaMA"),
    ],
)
def test_an_answer_that_fits_is_carried_over(campaign, old_kind, old, values, new):
    question, system = answered(campaign, old, kind=old_kind)
    questions.change(None, question, values)
    assert answers.of(system) == {"base-model": new}


def test_an_answer_that_no_longer_fits_needs_a_decision(campaign):
    question, system = answered(campaign, OPTIONS, kind="several")
    values = {"options": ["Llama 3", "Qwen"]}
    with pytest.raises(AnswersAtStake) as refusal:
        questions.change(None, question, values)
    assert refusal.value.unfit == {"Llama": 1, "Other": 1}
    assert answers.of(system) == {"base-model": OPTIONS}
    handling = AnswerHandling({"Llama": "Llama 3"}, discard_answers=True)
    questions.change(None, question, values, handling)
    assert answers.of(system) == {"base-model": ["Llama 3", "Qwen"]}


def test_publishing_or_deleting_answers_is_confirmed(campaign):
    question, system = answered(campaign, "secret", public=False)
    with pytest.raises(AnswersAtStake, match="private answer of 1 system"):
        questions.change(None, question, {"public": True})
    with pytest.raises(ValidationError, match="would be lost"):
        questions.delete(None, question)
    assert questions.change(
        None, question, {"public": True}, AnswerHandling(publish_answers=True)
    ).public
    questions.delete(None, question, discard_answers=True)
    assert answers.of(system) == {}
