"""Uploading scores as an organizer does, through the pages."""

from lxml import html

from tests.leaderboard.campaign import upload
from tests.leaderboard.web.open_forms import OpenForm
from tests.leaderboard.web.reading import main_text, words

OF_TASK = "/manage/mt/outside-scores/"
OF_TEST_SET = "/manage/mt/test-sets/en-de/outside-scores/"


def table(scores, metric="Human", segments=range(1, 121), name="scores.tsv"):
    """A file in which each system has one score for all of these segments."""
    rows = [f"{system}\t{n}\t{score}" for system, score in scores.items() for n in segments]
    return upload([f"system\tsegment\t{metric}", *rows], name)


def means(campaign, metric="human", **query):
    [ranking] = campaign.rankings("olga", metric=metric, **query)
    return {system["name"]: system["score"] for system in ranking["systems"]}


class Preview:
    """The page that uploaded files lead to. Its fields and their choices go by what they say."""

    def __init__(self, campaign, *files, path=OF_TASK):
        self.client = campaign.client("olga")
        self.response = self.client.post(path, {"scores": list(files)}, follow=True)
        assert self.response.redirect_chain, self.text
        self.path = self.response.redirect_chain[-1][0]

    @property
    def text(self):
        return main_text(self.response.text)

    @property
    def asked(self):
        """The labels of the fields that are not folded away."""
        fields = self._page.xpath("//form/*[@class='field']/*[self::label or self::legend]")
        return list(map(words, fields))

    @property
    def rows(self):
        return [words(row) for row in self._page.xpath("//tbody/tr")]

    def update(self, answers):
        return self._press("Update the preview", answers)

    def confirm(self, answers=None):
        return self._press("Add the scores", answers or {})

    def discard(self):
        return self._press("Discard the files", {})

    @property
    def _page(self):
        return html.fromstring(self.response.text)

    def _press(self, button, answers):
        edits = dict(self._edit(label, answer) for label, answer in answers.items())
        self.response = OpenForm(self.client, self.path, button, self.response.text).send(**edits)
        return self

    def _edit(self, label, answer):
        fields = self._page.find_class("field")
        [field] = [one for one in fields if words(one[0]).startswith(label)]
        control = field.xpath(".//input | .//select")[0]
        if isinstance(answer, bool):
            return control.name, "on" if answer else None
        if control.get("type") == "text":
            return control.name, answer
        choices = field.xpath(".//option | .//label[input]")
        [chosen] = [one for one in choices if words(one).startswith(answer)]
        return control.name, chosen.xpath("descendant-or-self::*/@value")[0]
