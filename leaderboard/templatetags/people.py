"""Tags that tell of a task's organizers, and of a person's teams."""

from django import template

from leaderboard.web.presenters import contacts, team_pages

register = template.Library()

register.simple_tag(contacts.of, name="organizer_contact")
register.simple_tag(contacts.url, name="organizers_url")
register.simple_tag(team_pages.after_account_deletion)
