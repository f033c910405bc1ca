"""The tag by which a closed round's page offers a tie-break."""

from django import template

from leaderboard.web.presenters import round_plans

register = template.Library()

register.simple_tag(round_plans.tie_break_part)
