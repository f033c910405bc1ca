"""Reads a page as a person would: its sentences, and the rows of its ranking."""

from lxml import html


def words(element):
    return " ".join(element.text_content().split())


def main_text(page):
    return words(html.fromstring(page).find(".//main"))


def headline(page):
    return words(html.fromstring(page).find_class("headline")[0])


def rows_by_section(page):
    table = html.fromstring(page).find_class("ranking")[0]
    return [section.findall("tr") for section in table.findall("tbody")]


def rows(page):
    return [row for section in rows_by_section(page) for row in section]


def column(page, kind):
    """The text of each row's cells of this class."""
    return [" | ".join(map(words, row.find_class(kind))) for row in rows(page)]
